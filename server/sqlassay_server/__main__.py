"""Runs a data folder's backend. Clients start it this way, and so does `sqlassay serve`."""

# ruff: noqa: E402
import gc

# Loading libraries makes many objects and little garbage.
gc.set_threshold(500_000)

import argparse
import json
import os
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path
from typing import NoReturn

import psutil
from filelock import FileLock, Timeout

from sqlassay.client import SqlassayError
from sqlassay.home import Home
from sqlassay_server.logs import start_logging
from sqlassay_server.model.errors import AssayError, InvalidInput, StoreUnavailable
from sqlassay_server.rpc.listeners import Address, Tls
from sqlassay_server.rpc.server import Backend
from sqlassay_server.serving import Serving, taking_over
from sqlassay_server.store import Store
from sqlassay_server.store.backups import ACTIVE_IN_BACKUP, copy_unopened, replace_unopened

# The backend before this one may still be pausing its runs.
_WAIT_FOR_LOCK_SECONDS = 30
_MEGABYTE = 1024 * 1024


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("home")
    for name in ("--listen", "--http"):
        parser.add_argument(name)
    for name in ("--tls-cert", "--tls-key", "--client-ca"):
        parser.add_argument(name, type=Path)
    for name in ("--allow-plain-text", "--alation-shape"):
        parser.add_argument(name, action="store_true")
    # Each does its one job and exits. They serve a store on which no backend can start.
    for name in ("--backup", "--restore"):
        parser.add_argument(name, type=Path)
    return parser.parse_args()


def _serving(given: argparse.Namespace) -> Serving | None:
    if given.listen is None:
        return None
    serving = Serving(
        Address.parse(given.listen),
        None if given.http is None else Address.parse(given.http),
        Tls(given.tls_cert, given.tls_key, given.client_ca) if given.tls_cert else None,
        given.allow_plain_text,
        given.alation_shape,
    )
    serving.check()
    return serving


def _setting(name: str, default: float) -> float:
    try:
        return float(os.environ.get(name) or default)
    except ValueError:
        raise InvalidInput(f"{name} must be a number.") from None


def _start(home: Home, serving: Serving | None) -> Backend:
    half_the_memory = psutil.virtual_memory().total / 2 / _MEGABYTE
    worker_megabytes = _setting("SQLASSAY_WORKER_MEMORY_MB", min(4096, half_the_memory))
    backend = Backend(
        home,
        idle_seconds=None if serving else _setting("SQLASSAY_IDLE_SECONDS", 300),
        worker_memory=int(worker_megabytes * _MEGABYTE),
    )
    # Under nohup, a closed terminal is no reason to stop.
    hangup = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
    for number in (signal.SIGTERM, signal.SIGINT, *hangup):
        signal.signal(number, lambda *_: backend.stopping.set())
    gc.freeze()
    gc.set_threshold(20_000)
    if serving:
        serving.open(backend, home)
    else:
        backend.start()
    return backend


def _restore(home: Home, backup: Path) -> None:
    try:
        saved, has_tokens = replace_unopened(home.store, backup)
    except OSError as error:
        raise StoreUnavailable(
            f"Cannot restore {backup}: {error.strerror}. It needs as much room as it takes in "
            f"{home.path}, where the present store is kept too."
        ) from None
    with closing(Store(home.store)) as store:
        for run in store.runs.running():
            store.runs.pause_abandoned(run, ACTIVE_IN_BACKUP)
    print(json.dumps({"saved_as": str(saved), "tokens_lost": not has_tokens}), flush=True)


def _leave(status: int, message: str = "") -> NoReturn:
    if message:
        print(f"error: {message}", file=sys.stderr, flush=True)
    # A call that is stuck on an agent or a database must not keep the process alive.
    os._exit(status)


def main() -> None:
    given = _arguments()
    home = Home.locate(given.home)
    try:
        serving = _serving(given)
        start_logging(every_call=serving is not None)
        home.prepare()
        with ExitStack() as life:
            with taking_over(home) if serving else nullcontext():
                # gRPC would take over a live socket without a word.
                lock = FileLock(home.backend_lock, timeout=_WAIT_FOR_LOCK_SECONDS, mode=0o600)
                life.enter_context(lock)
                if given.backup:
                    copy_unopened(home.store, given.backup)
                    _leave(0)
                if given.restore:
                    _restore(home, given.restore)
                    _leave(0)
                backend = _start(home, serving)
            backend.serve()
    except Timeout:
        _leave(3, f"Another backend holds {home.backend_lock}.")
    except (sqlite3.DatabaseError, OSError) as error:
        _leave(3, f"Cannot open {home.store}: {error}.")
    except (AssayError, SqlassayError) as error:
        _leave(2 if isinstance(error, InvalidInput) else 3, str(error))
    _leave(0)


main()
