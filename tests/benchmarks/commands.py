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


def print_row(work, figure, baseline, ratio, most):
    outcome = "met" if ratio <= most else "missed"
    print(
        f"| {work} | {figure} | {baseline} | {ratio:.2f} | at most {most} | {outcome} |", flush=True
    )
