"""Searching for repairs on demand, on any engine."""

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import ExplainRunRequest, ExplainRunResponse, Run
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import follow, in_thread
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text import repairs
from sqlassay_tui.text.lines import progress_text


def is_repairable(result: Result) -> bool:
    """Whether it is a miss for which a search can be made, or has been."""
    return result.explainable or result.HasField("repair") or result.HasField("repair_search")


def show_repair(shell: Shell, result: Result) -> None:
    """Searches first, unless a search has been made."""

    async def load() -> list[Text]:
        return repairs.describe(await in_thread(shell.client.explain_result, result))

    source = load if result.explainable else repairs.describe(result)
    waiting = "Searching for the smallest edit after which the answer matches…"
    shell.push_screen(Reader(f"Repair of {result.case_id}", source, waiting))


def explain_run(shell: Shell, workspace: Workspace, run: Run) -> None:
    """Searches each miss that has had no search. Closing the dialog stops it."""
    counts = ExplainRunResponse()
    stopping = f"{shell.keymap.key('close')} stops the search, and keeps what it found."

    def report(now: ExplainRunResponse) -> None:
        counts.CopyFrom(now)
        done = progress_text(now.searched, now.total, "answer")
        reader.report(f"{done}, {now.repaired:,} repaired\n{stopping}")

    async def load() -> list[Text]:
        try:
            stream = await in_thread(shell.client.runs.ExplainRun, ExplainRunRequest(name=run.name))
            await follow(stream, report)
        finally:
            workspace.reload_runs()
        return repairs.run_report(counts, await in_thread(shell.client.get_breakdown, run))

    reader = Reader(f"Repairs of run #{run.number}", load, "Searching for repairs…", hang=2)
    shell.push_screen(reader)
