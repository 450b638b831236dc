"""Finds, starts and stops the backend of one data folder."""

import os
import socket
import sys
import time
from pathlib import Path
from typing import Any

import grpc

from sqlassay import __version__
from sqlassay.build import installed_build, version_text
from sqlassay.client.errors import SqlassayError
from sqlassay.home import Home
from sqlassay.v1.backend_pb2 import Backend, GetBackendRequest, StopBackendRequest
from sqlassay.v1.backend_pb2_grpc import BackendServiceStub

_START_SECONDS = 60
_STOP_SECONDS = 60
_POLL_SECONDS = 0.01
_A_LINE_OF_THE_LOG_BYTES = 64 * 1024
# The backend's exit status.
_BAD_INPUT = 2
_OPTIONS = [("grpc.max_receive_message_length", -1), ("grpc.use_local_subchannel_pool", 1)]


class LocalBackend:
    def __init__(self, home: Home) -> None:
        self.home = home
        # -P keeps the working folder's files from shadowing installed modules.
        self.command = [sys.executable, "-P", "-m", "sqlassay_server", str(home.path)]

    @property
    def variables(self) -> dict[str, str]:
        # Or what one of its threads has freed is of no use to the next.
        return {"MALLOC_ARENA_MAX": "2", **os.environ}

    def connect(self) -> grpc.Channel:
        """A channel to a backend of the installed build, which is started if need be."""
        channel = self._channel()
        running = self._ask(channel)
        if running and _is_current(running):
            return channel
        channel.close()
        self._start_alone()
        return self._channel()

    def status(self) -> Backend | None:
        """The backend that is running, if any. It starts none."""
        with self._channel() as channel:
            return self._ask(channel)

    def stop(self, *, only_if_idle: bool = False) -> Backend | None:
        """Waits for the backend to exit, and returns what it last said of itself."""
        with self._channel() as channel:
            running = self._ask(channel)
            if running is None:
                return None
            try:
                request = StopBackendRequest(only_if_idle=only_if_idle)
                BackendServiceStub(channel).StopBackend(request)
            except grpc.RpcError as error:
                # A backend that was leaving anyway may be gone before it replies.
                if error.code() is grpc.StatusCode.ABORTED:
                    raise SqlassayError.from_rpc(error) from None
        _wait_for_exit(running.pid)
        return running

    def back_up(self, destination: Path) -> None:
        """Copies a store on which no backend starts."""
        self._without_serving(f"--backup={destination.absolute()}")

    def restore(self, backup: Path) -> dict[str, Any]:
        """Stops the backend and puts a backup in place, for a store on which none can work.

        Returns `saved_as`, where the store was moved, and `tokens_lost`.
        """
        import json

        return dict(json.loads(self._without_serving(f"--restore={backup.absolute()}")))

    def is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.home.socket)) == 0

    def _without_serving(self, job: str) -> bytes:
        import subprocess

        from filelock import FileLock

        # Or an open UI would start a backend in between.
        with FileLock(self.home.start_lock, mode=0o600):
            self.stop()
            done = subprocess.run([*self.command, job], capture_output=True, check=False)
        if done.returncode == _BAD_INPUT:
            code = grpc.StatusCode.INVALID_ARGUMENT
            raise SqlassayError(_cause_in(done.stderr), code, "INVALID_INPUT")
        if done.returncode:
            raise SqlassayError(_cause_in(done.stderr), reason="STORE_UNAVAILABLE")
        return done.stdout

    def _channel(self) -> grpc.Channel:
        return grpc.insecure_channel(self.home.address, _OPTIONS)

    def _ask(self, channel: grpc.Channel) -> Backend | None:
        if not self.is_listening():
            return None
        try:
            return BackendServiceStub(channel).GetBackend(GetBackendRequest(), timeout=20)
        except grpc.RpcError as error:
            if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
                raise SqlassayError(
                    f"The backend does not answer. Its log is {self.home.log}."
                ) from None
            return None

    def _start_alone(self) -> None:
        from filelock import FileLock

        try:
            self.home.prepare()
            with FileLock(self.home.start_lock, mode=0o600):
                running = self.status()
                if running and _is_current(running):
                    return
                if running:
                    self._retire(running)
                self._spawn()
        except OSError as error:
            raise SqlassayError(
                f"Cannot use the data folder {self.home.path}: {error}. "
                "Set SQLASSAY_HOME to a folder that you can write to.",
                grpc.StatusCode.FAILED_PRECONDITION,
                "BAD_HOME",
            ) from None

    def _retire(self, other: Backend) -> None:
        try:
            self.stop(only_if_idle=True)
        except SqlassayError as error:
            state, remedy = "is busy", "Wait for it, or run `sqlassay stop`, which pauses its runs"
            if other.shared:
                state, remedy = "serves a team", "Restart `sqlassay serve`, which resumes its runs"
            its = version_text(other.version, other.build)
            raise SqlassayError(
                f"A backend of version {its} {state} as pid {other.pid}, and this is version "
                f"{version_text(__version__, installed_build())}. {remedy}.",
                error.code,
                error.reason,
            ) from None

    def _spawn(self) -> None:
        import subprocess
        import threading

        with self.home.log.open("ab") as log:
            log_start = log.tell()
            process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.home.path,
                start_new_session=True,
                env=self.variables,
            )
        # Reaps it, so that a long-lived client is not left with a zombie.
        threading.Thread(target=process.wait, daemon=True).start()
        deadline = time.monotonic() + _START_SECONDS
        while not self.is_listening():
            if process.returncode is not None or time.monotonic() > deadline:
                cause = _cause_in(self.home.log.read_bytes()[log_start:]) or self._why_silent()
                raise SqlassayError(f"The backend did not start: {cause} (log: {self.home.log})")
            time.sleep(_POLL_SECONDS)

    def _why_silent(self) -> str:
        import shutil

        is_full = shutil.disk_usage(self.home.path).free < _A_LINE_OF_THE_LOG_BYTES
        return "the disk is full. Free some space." if is_full else "it gave no reason"


def _cause_in(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("error: ")


def _is_current(running: Backend) -> bool:
    return running.version == __version__ and running.build == installed_build()


def _wait_for_exit(pid: int) -> None:
    import psutil

    deadline = time.monotonic() + _STOP_SECONDS
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                raise SqlassayError(f"The backend (pid {pid}) has not exited. End it with `kill`.")
            time.sleep(_POLL_SECONDS)
    except psutil.NoSuchProcess:
        pass
