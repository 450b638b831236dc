"""A process that ends a query on its server if the query's owner is killed.

Most servers go on with a query whose caller is gone, and a killed process cannot tell them.
"""

import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Ends one query through a connection of its own. It can be pickled.
Ending = Callable[[], object]

_PATIENCE_SECONDS = 60


class Watchdog:
    """Its process starts when it is first given something to do."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def arm(self, ending: Ending | None) -> None:
        """Replaces what is to be done. A watchdog that fails must not fail the query."""
        with suppress(OSError):
            if ending and not (self._process and self._process.poll() is None):
                self.dismiss()
                # By its path, so that it imports nothing until it is needed.
                command = [sys.executable, "-P", __file__]
                self._process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, start_new_session=True
                )
            if self._process and self._process.stdin:
                # Not as an argument, where others could read a password.
                self._process.stdin.write(pickle.dumps(ending).hex().encode() + b"\n")
                self._process.stdin.flush()

    @contextmanager
    def armed(self, ending: Ending | None) -> Iterator[None]:
        self.arm(ending)
        try:
            yield
        finally:
            self.arm(None)

    def dismiss(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None


def _watch() -> None:
    last = pickle.dumps(None)
    # Only the owner holds the other end, so the lines end when the owner is gone.
    for line in sys.stdin:
        if line.endswith("\n"):
            last = bytes.fromhex(line)
    signal.alarm(_PATIENCE_SECONDS)
    try:
        if ending := pickle.loads(last):
            ending()
    except Exception as error:
        # Its text may quote a secret.
        sys.exit(f"The query of a killed worker could not be ended: {type(error).__name__}")


if __name__ == "__main__":
    _watch()
