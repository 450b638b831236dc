"""Runs the installed command against a backend of its own."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median

import psutil

COMMAND = Path(sys.executable).with_name("sqlassay")


@contextmanager
def fresh_home():
    # An installed program has its bytecode, which a checkout may be told not to write.
    for package in ("protos", "server", "tui"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["SQLASSAY_HOME"] = f"{folder}/home"
        try:
            yield
        finally:
            sqlassay("stop")


def seconds_of(*command):
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def sqlassay(*arguments, check=True):
    done = subprocess.run([COMMAND, *arguments, "--json"], capture_output=True, check=check)
    return json.loads(done.stdout or "null")


def backend_processes():
    backend = psutil.Process(sqlassay("status")["pid"])
    return [backend, *backend.children()]


def spread(values, unit=""):
    """The median and the range. A `unit` of "ms" takes seconds."""
    values = [value * 1000 for value in values] if unit == "ms" else list(values)
    digits = 0 if median(values) >= 30 or unit == "MB" else 1 if median(values) >= 10 else 2
    middle, least, most = (f"{pick(values):,.{digits}f}" for pick in (median, min, max))
    return f"{middle} {unit}".strip() + f" ({least} to {most})"


def print_row(work, ours, baseline, theirs, unit="s", *, at_most=None, faster=None):
    """`ours` and `theirs` have a figure for each round. The target is for the median ratio."""
    ratios = [b / a if faster else a / b for a, b in zip(ours, theirs, strict=True)]
    is_met = median(ratios) >= faster if faster else median(ratios) <= at_most
    target = f"{faster} times faster" if faster else f"at most {at_most}"
    cells = work, spread(ours, unit), f"{baseline}: {spread(theirs, unit)}", spread(ratios), target
    print("|", " | ".join(cells), "| met |" if is_met else "| missed |", flush=True)
    return is_met
