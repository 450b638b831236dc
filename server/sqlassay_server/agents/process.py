"""Runs a program once, and leaves nothing of it behind."""

import asyncio
import copy
import errno
import os
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import psutil

from sqlassay_server.agents import keeper
from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.agents.outage import MAX_REPLY_BYTES, Outage, refuse_if_too_long
from sqlassay_server.model.errors import AgentMisconfigured

STDERR_BYTES = 32 * 1024
# For the keeper to kill the processes, and for their pipes to drain.
_GRACE_SECONDS = 3.0
_KEEPER = (sys.executable, "-I", "-S", keeper.__file__)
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

    def kept(self, role: str, defaults: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
        """The command and the variables that run it under a keeper."""
        libraries = str(Path(psutil.__file__).parents[1])
        variables = {keeper.PREFIX + k: v for k, v in {**defaults, **self.variables}.items()}
        # Some builds of Python do not start without it.
        variables |= {k: v for k, v in os.environ.items() if k.endswith("LD_LIBRARY_PATH")}
        return [*_KEEPER, role, str(os.getpid()), libraries, *self.command], variables

    def refuse_if_unstarted(self, stderr: str) -> None:
        """Raises the error that its keeper met in starting it, if any."""
        number = stderr.removeprefix(keeper.CANNOT_START).strip()
        if stderr.startswith(keeper.CANNOT_START) and number.isdecimal():
            error = OSError(int(number), os.strerror(int(number)))
            raise start_failure(error, self.command[0]) from None

    async def run(self, stdin: str, exchange: Exchange) -> Finished:
        """However it ends, the program is killed with all that it started."""
        output = _Output()
        # Shielded: cancelled halfway, asyncio would kill the keeper before it has done its work.
        starting = asyncio.ensure_future(self._start(output))
        try:
            transport = await asyncio.shield(starting)
            _send(stdin, transport)
            await output.done.wait()
        finally:
            ending = asyncio.ensure_future(_end(starting, output))
            try:
                await asyncio.shield(ending)
            finally:
                await ending
            stderr = tail_text(output.stderr)
            if stderr and not stderr.startswith(keeper.CANNOT_START):
                exchange.record("stderr", stderr)
        self.refuse_if_unstarted(stderr)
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
        command, variables = self.kept(keeper.COMMAND, {})
        try:
            transport, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: output,
                *command,
                cwd=self.directory,
                env=variables,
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
        self._open_pipes = {1, 2}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def tell_keeper(self, number: int) -> None:
        # The transport's own method may reap the process, whose status asyncio would then miss.
        if self._transport.get_returncode() is None:
            with suppress(ProcessLookupError):
                os.kill(self._transport.get_pid(), number)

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

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if self._open_pipes == {fd}:
            self.tell_keeper(keeper.OUTPUT_IS_IN)
        self._open_pipes.discard(fd)

    def process_exited(self) -> None:
        self.done.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()


async def _end(starting: asyncio.Future[asyncio.SubprocessTransport], output: _Output) -> None:
    transport = await starting
    output.tell_keeper(signal.SIGTERM)
    try:
        await output.drain(_GRACE_SECONDS)
    finally:
        transport.close()
