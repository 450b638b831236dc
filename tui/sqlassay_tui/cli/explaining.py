"""Searching a run's misses for repairs, while a command waits."""

import sys

from sqlassay.client import Client, SqlassayError
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.cli.diagnostics import fail, tell, warn
from sqlassay_tui.cli.interruption import exit_status_of, signals_as_interrupts
from sqlassay_tui.cli.progress import progress
from sqlassay_tui.cli.run_views import gate_word
from sqlassay_tui.wording import accuracy_text, search_outcome, tally_text


def explain_run(client: Client, run: Run) -> None:
    """Searches with progress, and tells what came of it."""
    try:
        with signals_as_interrupts(), progress("Searching for repairs") as report:
            counts = client.explain_run(
                run, lambda now: report(now.searched, now.total, f"{now.repaired:,} found")
            )
    except KeyboardInterrupt as interrupt:
        tell(f"The repairs found so far are kept. {_to_go_on(run)}")
        sys.exit(exit_status_of(interrupt))
    tell(search_outcome(counts))


def explain_after_verdict(client: Client, run: Run) -> None:
    """Searches a run that has just ended. Its outcome is told first, and no failure changes it."""
    tell(f"Run #{run.number}: {tally_text(run.scores)}; accuracy {accuracy_text(run.scores)}.")
    if run.HasField("gate"):
        tell(" ".join([f"Gate: {gate_word(run)}.", *run.gate.reasons]))
    try:
        explain_run(client, run)
    except SqlassayError as error:
        warn(f"The search for repairs did not finish. {error}\n{_to_go_on(run)}")


def refuse_to_explain_detached(*, explain: bool, detach: bool) -> None:
    """Called before a run is started, so that bad usage changes nothing."""
    if explain and detach:
        fail("--explain waits for the run. Drop --detach, or use `sqlassay runs explain` later.")


def _to_go_on(run: Run) -> str:
    return f"To go on: sqlassay runs explain {run.number}"
