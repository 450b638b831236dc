"""The script that runs an agent's program, and at its end kills all that the program started.

    keeper.py ROLE BACKEND_PID PSUTIL_FOLDER PROGRAM [ARGUMENT...]

On Linux it adopts the program's orphans, so it knows exactly which processes are the program's.
Elsewhere it finds them by a variable that they inherit. It exits as the program did.
It imports little, and nothing of sqlassay's, since it starts for every question.
"""

import os
import resource
import select
import signal
import sys
import time
from contextlib import suppress

# A COMMAND is over once it has exited and its output is in, and a SERVER once stdin is closed.
COMMAND, SERVER = "command", "server"
# The program's variables come under this prefix, since Python would heed some and alter others.
PREFIX = "AGENT_"
# Starts stderr, followed by the errno, if the program could not be started.
CANNOT_START = "\0keeper: errno "
# Tells the keeper of a COMMAND that nobody holds its stdout and stderr any more.
OUTPUT_IS_IN = signal.SIGUSR1

# A child, such as a `tee`, may still be passing the answer on.
_LINGER_SECONDS = 1.0
# The MCP SDK sends SIGTERM 2 s after it closed stdin, and SIGKILL 2 s later.
_SECONDS_AFTER_SIGTERM, _SECONDS_AFTER_STDIN = 1.0, 3.0
_KILLING_SECONDS = 2.0
_TICK_SECONDS = 0.1
_AWAITED = {signal.SIGCHLD, signal.SIGALRM, signal.SIGTERM, OUTPUT_IS_IN}
_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> bool:
    """Makes this process the parent of each descendant that loses its own, if the system can."""
    if sys.platform != "linux":
        return False
    import ctypes

    arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
    return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *arguments) == 0)


class _Family:
    """The program and all that it starts."""

    def __init__(self, command: list[str]) -> None:
        given = {k.removeprefix(PREFIX): v for k, v in os.environ.items() if k.startswith(PREFIX)}
        self._mark = "" if adopt_orphans() else f"SQLASSAY_TRY_{os.urandom(8).hex()}"
        self.status: int | None = None
        self._pid = os.posix_spawn(
            command[0],
            command,
            given | ({self._mark: "1"} if self._mark else {}),
            setpgroup=0,
            setsigmask=(),
            # Python ignores them, and the program would inherit that.
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for descriptor in (1, 2):
            os.dup2(nowhere, descriptor)
        self._guard = _guard_group(self._pid)

    def reap(self) -> bool:
        """Tells whether any child is left."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._pid and self.status is None:
                    self.status = os.waitstatus_to_exitcode(ended[1])
                elif ended[0] == self._guard:
                    self._guard = 0
            return True
        return False

    def signal_group(self, number: int) -> None:
        # Once the group is empty, its id may be another's.
        if self._guard or self.status is None:
            with suppress(OSError):
                os.killpg(self._pid, number)

    def kill(self) -> None:
        if self._mark:
            # While the program lives, its children are found even without the variable.
            self._kill_found()
        self.signal_group(signal.SIGKILL)
        if self._guard:
            os.kill(self._guard, signal.SIGKILL)
            os.waitpid(self._guard, 0)
        end = time.monotonic() + _KILLING_SECONDS
        # Again and again, since a process may start another just before it is killed.
        while (self.reap() or self._mark) and time.monotonic() < end:
            if not self._kill_found():
                break
            time.sleep(0.002)
        self.reap()

    def _kill_found(self) -> bool:
        """Tells whether to look again."""
        import psutil

        found = psutil.Process().children(recursive=True)
        if self._mark:
            found += (
                each
                for each in psutil.process_iter(["environ"])
                if self._mark in (each.info["environ"] or ())
            )
        refusals = 0
        for each in found:
            try:
                each.kill()
            except psutil.AccessDenied:
                refusals += 1
            except psutil.NoSuchProcess:
                continue
        return len(found) > refusals


def _guard_group(group: int) -> int:
    """Puts a shell in the group, which keeps its id taken, and kills it if the keeper is killed."""
    lifeline, _held_until_exit = os.pipe()
    script = "trap '' HUP INT TERM; read _; kill -s KILL 0"
    stdin = [(os.POSIX_SPAWN_DUP2, lifeline, 0)]
    with suppress(OSError):
        return os.posix_spawn(
            "/bin/sh", ["sh", "-c", script], {}, file_actions=stdin, setpgroup=group
        )
    return 0


def _wait_for_end(family: _Family, role: str, backend: int) -> None:
    stdin = select.poll()
    stdin.register(0, select.POLLHUP)
    is_finished, end = False, float("inf")
    signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    while os.getppid() == backend and time.monotonic() < end:
        number = signal.sigwait(_AWAITED)
        family.reap()
        now, has_exited = time.monotonic(), family.status is not None
        if role == COMMAND:
            is_finished |= number == OUTPUT_IS_IN
            if number == signal.SIGTERM:
                return
            if has_exited:
                end = min(end, now + _LINGER_SECONDS)
        else:
            if is_finished := bool(stdin.poll(0)):
                end = min(end, now + _SECONDS_AFTER_STDIN)
            if number == signal.SIGTERM:
                family.signal_group(signal.SIGTERM)
                end = min(end, now + _SECONDS_AFTER_SIGTERM)
        if has_exited and is_finished:
            return


def _exit_with(status: int) -> None:
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-status])
        signal.raise_signal(-status)
    os._exit(status)


def main() -> None:
    role, backend, psutil_folder, *command = sys.argv[1:]
    sys.path.append(psutil_folder)
    signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    # macOS drops a signal that is ignored by default, even while it is blocked.
    signal.signal(signal.SIGCHLD, lambda *_: None)
    try:
        family = _Family(command)
    except OSError as error:
        sys.exit(f"{CANNOT_START}{error.errno}")
    try:
        _wait_for_end(family, role, int(backend))
    finally:
        family.kill()
    _exit_with(-signal.SIGKILL if family.status is None else family.status)


if __name__ == "__main__":
    main()
