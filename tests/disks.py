"""A disk that a test can fill."""

import os
import resource
import subprocess
from contextlib import contextmanager, suppress

from sqlassay.client import SqlassayError
from tests.workbench import status_of


class _Tmpfs:
    kind, cause = "a 64 MB tmpfs", "the disk is full"

    def __init__(self, folder):
        self._filler = folder / "filler"

    def fill(self, _server, leave=0):
        with suppress(OSError), self._filler.open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(1 << 20))
        os.truncate(self._filler, self._filler.stat().st_size - leave)

    def free(self):
        self._filler.unlink()


class _FileSizeLimit:
    kind, cause = "a limit on file size", "Cannot write"

    def fill(self, server):
        self._pid = server.process.pid
        resource.prlimit(self._pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))

    def free(self):
        resource.prlimit(self._pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@contextmanager
def small_disk(folder, *, mount=True):
    """Mounted where that is allowed. Otherwise, filling it forbids the server's files to grow."""
    folder.mkdir(exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", folder]
    if not mount or subprocess.run(command, capture_output=True).returncode:
        yield _FileSizeLimit()
        return
    try:
        yield _Tmpfs(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def cause_of_stop(bench, run):
    """The run is paused. Where not even that can be stored, its watchers are told why."""
    try:
        ended = bench.wait(run)
    except SqlassayError as error:
        assert error.reason == "STORE_UNAVAILABLE"
        return str(error)
    assert status_of(ended) == "PAUSED"
    return ended.status_detail
