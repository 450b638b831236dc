"""A waiting command that is ended by a signal, as in a cancelled CI job."""

import json
import os
import signal
import subprocess

import pytest

from tests.team import COMMAND
from tests.workbench import Bench, numbered, status_of, wait_until


@pytest.fixture
def bench(client, shop, paced_agent):
    paced_agent.held.add("1")
    return Bench(client, shop, numbered(4), agents=paced_agent.settings)


def ended(bench, folder, number, *options):
    """Starts a run, and sends the signal once the command follows it."""
    # A test runner in the background ignores SIGINT, and the command would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = subprocess.Popen(
        [COMMAND, "run", bench.id, "--concurrency", "1", "--json", *options],
        cwd=folder,
        env=os.environ | {"SQLASSAY_HOME": str(bench.client.backend.home.path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    run = wait_until(lambda: next(iter(bench.client.list_runs(bench.id)), None))
    wait_until(lambda: bench.get(run).scores.good)
    command.send_signal(number)
    return run, *command.communicate(), command.returncode


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_it_can_take_its_run_with_it(bench, paced_agent, tmp_path, number):
    options = "--cancel-on-exit", "--report", "junit.xml", "--report", "markdown=summary"
    run, printed, told, status = ended(bench, tmp_path, number, *options)
    assert (status, json.loads(printed)["status"]) == (128 + number, "CANCELLED")
    assert f"Run #{run.number} was cancelled, with 1 of 4 graded." in told
    assert "<testsuite" in (tmp_path / "junit.xml").read_text()
    assert "cancelled" in (tmp_path / "summary").read_text().lower()
    paced_agent.held.clear()
    assert status_of(bench.run()) == "COMPLETED"
    assert paced_agent.asked.count("2") == 1


def test_even_when_it_is_killed(bench, paced_agent, tmp_path):
    run, *_ = ended(bench, tmp_path, signal.SIGKILL, "--cancel-on-exit")
    assert status_of(bench.wait(run)) == "CANCELLED"
    assert paced_agent.asked == ["0", "1"]


def test_otherwise_it_says_that_the_run_goes_on(bench, paced_agent, tmp_path):
    run, printed, told, status = ended(bench, tmp_path, signal.SIGTERM)
    assert (status, json.loads(printed)["status"]) == (143, "RUNNING")
    assert f"sqlassay runs watch {run.number}" in told
    paced_agent.held.clear()
    assert bench.wait(run).scores.good == 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cancel-on-exit", "--detach"], "would cancel"),
        (["--answers", "a.json", "--report", "./a.json"], "would overwrite"),
        (["--report", "summary"], "markdown=FILE"),
        (["--report", "missing/junit.xml"], "its folder is missing"),
    ],
)
def test_bad_usage_starts_no_run(sqlassay, bench, options, cause):
    assert cause in sqlassay("run", bench.id, *options, status=2).stderr
    assert list(bench.client.list_runs(bench.id)) == []
