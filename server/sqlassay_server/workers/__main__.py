"""A worker process: it does the jobs that arrive on one socket, one at a time."""

import gc
import importlib
import os
import sys
import threading
import traceback
from importlib.abc import MetaPathFinder
from multiprocessing.connection import Connection

from sqlassay_server.model.errors import AssayError, Unavailable
from sqlassay_server.model.pickling import pickled
from sqlassay_server.workers.protocol import Done, FatalStep, Job
from sqlassay_server.workers.session import Session

# A DuckDB file that is held open refuses its owner's writers.
_KEEP_FILES_SECONDS = 1.0
# Logging in to a warehouse is slow, and an agent may take this long between two answers.
_KEEP_SERVERS_SECONDS = 30.0


def _exit_with_backend() -> None:
    """Only the backend holds the other end of stdin, so this ends even a query in progress."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _do(job: Job, session: Session) -> Done:
    session.begin(job.fatal_steps)
    try:
        return Done(job.function(session, *job.arguments))
    except (AssayError, FatalStep) as error:
        if isinstance(error, Unavailable):
            session.disconnect()
        return Done(error=error)
    except Exception:
        session.disconnect()
        return Done(error=RuntimeError(f"in a worker:\n{traceback.format_exc()}"))


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _load_libraries(modules: list[str]) -> None:
    """Now, so that no step's deadline pays for it."""
    # pyarrow looks for pandas once, and where it finds it spends half a second on loading it.
    sys.meta_path.insert(0, finder := _NoPandas())
    importlib.import_module("pyarrow").array([0])
    sys.meta_path.remove(finder)
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
    gc.set_threshold(20_000)


def main() -> None:
    threading.Thread(target=_exit_with_backend, daemon=True).start()
    connection = Connection(int(sys.argv[1]))
    steps = int(sys.argv[2])
    session = Session(lambda step: os.write(steps, step.line()))
    _load_libraries(sys.argv[3:])
    try:
        while True:
            if session.connected and not connection.poll(_KEEP_FILES_SECONDS):
                session.disconnect(only_files=True)
                if not connection.poll(_KEEP_SERVERS_SECONDS):
                    session.disconnect()
            connection.send_bytes(pickled(_do(connection.recv(), session)))
    except (EOFError, ConnectionError):
        os._exit(0)


main()
