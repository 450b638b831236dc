"""Times `run` on Spider beside a checkout of an earlier release, each with a backend of its own.

    python -m tests.benchmarks.against_release FOLDER CHECKOUT

FOLDER is laid out as `spider.py` says. `git worktree add CHECKOUT COMMIT` makes a checkout.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.commands import COMMAND, print_row

ROUNDS, MOST_RATIO = 9, 1.2


class Version:
    def __init__(self, checkout, home):
        packages = [checkout / name for name in ("protos", "server", "tui")]
        for package in packages:
            compileall.compile_dir(package, quiet=1)
        path = os.pathsep.join(map(str, packages))
        self._environment = os.environ | {"PYTHONPATH": path, "SQLASSAY_HOME": home}

    def seconds_of(self, *arguments):
        started = time.perf_counter()
        subprocess.run(
            [COMMAND, *arguments], env=self._environment, capture_output=True, check=True
        )
        return time.perf_counter() - started


def compare(folder, ours, theirs):
    for version in (ours, theirs):
        version.seconds_of("products", "apply", folder / "product.yaml")
        version.seconds_of("cases", "import", "spider", folder / "cases.csv")
    for answers in sorted((folder / "answers").glob("*.csv")):
        times = {ours: [], theirs: []}
        # They take turns at going first, since the machine's speed drifts.
        for turn in range(ROUNDS):
            for version in (ours, theirs) if turn % 2 else (theirs, ours):
                times[version].append(version.seconds_of("run", "spider", "--answers", answers))
        work = f"Spider, {answers.stem}"
        print_row(work, times[ours], "The release", times[theirs], at_most=MOST_RATIO)


if __name__ == "__main__":
    spider, release = (Path(each).resolve() for each in sys.argv[1:])
    with tempfile.TemporaryDirectory() as homes:
        checkouts = enumerate((Path(__file__).parents[2], release))
        versions = [Version(checkout, f"{homes}/{place}") for place, checkout in checkouts]
        try:
            compare(spider, *versions)
        finally:
            for each in versions:
                each.seconds_of("stop")
