"""What is said of a repair, and of the causes that a run's misses share."""

from rich.text import Text

from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import ExplainRunResponse, RunBreakdown, SharedCause
from sqlassay_tui.text.lines import block, joined, line, prose
from sqlassay_tui.text.sql import mark_changed_words, sql_text
from sqlassay_tui.text.whole_answer import expectation, in_place_of_sql, step_number
from sqlassay_tui.wording import few, search_outcome

_NO_SEARCH = (
    "A repair is searched for only where the answer is not good, "
    "it ran, and the expected SQL finds rows."
)
_NO_PROOF = "A repair shows how the answer differs. It changes no verdict."


def why_no_search(result: Result) -> str:
    """Why a whole answer has neither a repair nor a counter-example. Empty if it may have one."""
    if result.expects:
        return f"This case expects {expectation(result.expects)}, so there is no SQL to compare."
    if in_place_of_sql(result):
        return "This answer has no SQL to repair or to test."
    if match := step_number(result, "match"):
        return f"No repair is needed: step {match} gives the expected result."
    return "The agent asked a question back." if result.cause == "clarification" else ""


def describe(result: Result) -> list[Text]:
    """The edit, and the answer with and without it. Or why there is none."""
    if not result.HasField("repair"):
        return [prose(result.repair_search or _NO_SEARCH)]
    answer, repaired = sql_text(result.generated_sql), sql_text(result.repair.sql)
    mark_changed_words([answer], [repaired])
    return [
        block(result.question, "strong"),
        prose(result.repair.edit),
        *(Text(), line("Repaired SQL", "heading"), repaired),
        *(Text(), line("Model SQL", "heading"), answer),
        *(Text(), line(_NO_PROOF, "muted")),
    ]


def cause_text(cause: SharedCause) -> Text:
    """Its summary and its first few cases, on one line."""
    return joined([prose(line(cause.summary).plain), line(few(cause.case_ids), "muted")])


def run_report(counts: ExplainRunResponse, found: RunBreakdown) -> list[Text]:
    """What a search of a whole run came to."""
    paragraphs = [line(search_outcome(counts), "strong")]
    if found.shared_causes:
        paragraphs += [Text(), line("Shared causes", "heading")]
        paragraphs += map(cause_text, found.shared_causes)
    return paragraphs
