"""Runs a program once, and leaves nothing of it behind."""

import asyncio
import copy
import errno
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import psutil

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import MAX_REPLY_BYTES, Outage, refuse_if_too_long
from sqlassay_server.model.errors import AgentMisconfigured

STDERR_BYTES = 32 * 1024
# For a killed process to be reaped and its pipes to drain.
_GRACE_SECONDS = 2.0
_LINGER_SECONDS = 1.0
_CANNOT_EVER_START = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR)


@dataclass(frozen=True, slots=True)
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def last_words(self) -> str:
        return (self.stderr.strip() or self.stdout.strip()).rpartition("\n")[2]

    def outage(self) -> Outage:
        how = f"exit status {self.status}" if self.status > 0 else f"signal {-self.status}"
        return Outage(f"ended with {how}", self.last_words)


class Program:
    def __init__(
        self, command: Sequence[str], variables: Mapping[str, str], context: AgentContext
    ) -> None:
        self.directory = Path(context.product.directory).absolute()
        self.variables = {"PATH": os.defpath, **context.environment.inherited, **variables}
        if not self.directory.is_dir():
            raise AgentMisconfigured(
                f"The agent's folder {self.directory} is gone. Apply the product file again."
            )
        names = "".join(variables)
        if "=" in names or "\0" in "".join([*command, names, *variables.values()]):
            raise AgentMisconfigured("`command` or `env` holds a character that cannot be passed.")
        executable = self._find(command[0])
        if executable is None:
            raise AgentMisconfigured(
                f"There is no program `{context.environment.redact(command[0])}` that can be run, "
                f"on PATH or from {self.directory}. Check `command`."
            )
        self.command = [executable, *command[1:]]

    def given(self, arguments: Sequence[str], variables: Mapping[str, str]) -> "Program":
        """The same program, with one question's arguments and variables."""
        program = copy.copy(self)
        program.command = [self.command[0], *arguments]
        program.variables = {**self.variables, **variables}
        return program

    async def run(self, stdin: str, exchange: Exchange) -> Finished:
        """Cancelling it kills the program with all that it started."""
        output = _Output()
        # Shielded: cancelled halfway, asyncio would kill the program but not its children.
        starting = asyncio.ensure_future(self._start(output))
        try:
            transport = await asyncio.shield(starting)
            with _ending_with_backend(transport.get_pid()):
                _send(stdin, transport)
                await output.done.wait()
                # A child, such as a `tee`, may still be passing the answer on.
                await output.drain(_LINGER_SECONDS)
        finally:
            transport = await starting
            await _end(transport, output)
            if stderr := tail_text(output.stderr):
                exchange.record("stderr", stderr)
        refuse_if_too_long(len(output.stdout))
        status = transport.get_returncode()
        assert status is not None, "only an exit or too much output ends the wait"
        return Finished(status, output.stdout.decode(errors="replace"), stderr)

    def _find(self, name: str) -> str | None:
        if os.sep in name:
            return shutil.which(str(self.directory / name))
        folders = [str(self.directory / entry) for entry in os.get_exec_path(self.variables)]
        return shutil.which(name, path=os.pathsep.join([*folders, str(self.directory)]))

    async def _start(self, output: "_Output") -> asyncio.SubprocessTransport:
        try:
            transport, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: output,
                *self.command,
                cwd=self.directory,
                env=self.variables,
                start_new_session=True,
            )
        except OSError as error:
            raise start_failure(error, self.command[0]) from None
        return transport


def _send(stdin: str, transport: asyncio.SubprocessTransport) -> None:
    pipe = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
    if not pipe.is_closing():
        pipe.write(stdin.encode())
        pipe.write_eof()


@contextmanager
def _ending_with_backend(group: int) -> Iterator[None]:
    """A shell waits on a pipe, which closes however the backend dies, and then kills the group."""
    command = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{group}"]
    try:
        watcher = subprocess.Popen(command, stdin=subprocess.PIPE, env={}, start_new_session=True)
    except OSError as error:
        raise start_failure(error, command[0]) from None
    with watcher:
        try:
            yield
        finally:
            watcher.kill()


def start_failure(error: OSError, program: str) -> Outage | AgentMisconfigured:
    if error.errno in _CANNOT_EVER_START:
        return AgentMisconfigured(
            f"{program} cannot be started: {error.strerror}. If it is a script, check its #! line."
        )
    return Outage("cannot start", str(error))


def tail_text(data: bytes | bytearray) -> str:
    if len(data) <= STDERR_BYTES:
        return data.decode(errors="replace")
    # The cut may fall inside a secret, whose rest could not be redacted, so that line goes too.
    return "[…]\n" + data[-STDERR_BYTES:].partition(b"\n")[2].decode(errors="replace")


class _Output(asyncio.SubprocessProtocol):
    """Unlike asyncio's Process, it sees the exit while a stray child still holds the pipes."""

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.done = asyncio.Event()
        self._drained = asyncio.Event()

    async def drain(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._drained.wait()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr += data
            del self.stderr[: -STDERR_BYTES - 1]
        elif len(self.stdout) <= MAX_REPLY_BYTES:
            self.stdout += data
        else:
            self.done.set()

    def process_exited(self) -> None:
        self.done.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()


async def _end(transport: asyncio.SubprocessTransport, output: _Output) -> None:
    pid = transport.get_pid()
    descendants = []
    if transport.get_returncode() is None:
        # These include children that left the process group.
        with suppress(psutil.Error):
            descendants = psutil.Process(pid).children(recursive=True)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
    try:
        await output.drain(_GRACE_SECONDS)
    finally:
        transport.close()
