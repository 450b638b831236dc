"""A result as a row of the table `results`.

Each of its records is kept whole as JSON, so a new field of one needs no column. The other columns
repeat what scores and filters need, so that those read no JSON.
"""

import sqlite3
from dataclasses import replace

from sqlassay.verdicts import AUTOMATIC_LAYERS
from sqlassay_server.model.answer import CLARIFICATION, Answer, Usage
from sqlassay_server.model.grade import Grade, Label
from sqlassay_server.model.run import Judging, Result
from sqlassay_server.store.case_store import CASE
from sqlassay_server.store.codec import Codec

# Values by the name of their column.
Cells = dict[str, object]

JUDGING = Codec(Judging)
LABEL = Codec(Label)
_ANSWER = Codec(Answer)
_GRADE = Codec(Grade)
# Only what `result_in` reads. Fetching every column would slow down the listing of a run.
RESULT_COLUMNS = """key, position, attempt, confirmation, conversation, turn,
    case_json, answer_json, grade_json, judging_json, label_json, suggestion_json"""


def case_cells(result: Result) -> Cells:
    """What a result has from the start."""
    return {
        "position": result.position,
        "attempt": result.attempt,
        "confirmation": result.confirmation,
        "conversation": result.conversation,
        "turn": result.turn,
        "case_id": result.case.id,
        "has_expected": bool(result.case.expected_sql),
        "must_pass": result.case.must_pass,
        "case_json": CASE.dump(result.case),
    }


def answer_cells(answer: Answer) -> Cells:
    return {
        "answered": answer.failure is None,
        "answer_seconds": answer.seconds if answer.failure is None else None,
        "answer_json": _ANSWER.dump(replace(answer, transcript=())),
        **_usage_cells("agent", answer.usage),
    }


def grade_cells(result: Result) -> Cells:
    """All that grading and judging give a result, which is never its label."""
    grade, judging, standing = result.grade, result.judging, result.standing
    return {
        **{layer: standing.said_by(layer) for layer in AUTOMATIC_LAYERS},
        "reason": standing.reason,
        "expected_finds_nothing": standing.expected_finds_nothing,
        "doubted": bool(grade and grade.doubts),
        "asked_back": bool(grade and grade.cause == CLARIFICATION),
        "judge_failed": bool(judging and judging.unreachable),
        "grade_json": _GRADE.dump_optional(grade),
        "judging_json": JUDGING.dump_optional(judging),
        "suggestion_json": LABEL.dump_optional(result.suggested_label),
        **_usage_cells("judge", judging.usage if judging else None),
    }


def result_in(row: sqlite3.Row) -> Result:
    return Result(
        key=row["key"],
        run_id=row["run_id"],
        position=row["position"],
        attempt=row["attempt"],
        case=CASE.load(row["case_json"]),
        answer=_ANSWER.load_optional(row["answer_json"]),
        grade=_GRADE.load_optional(row["grade_json"]),
        judging=JUDGING.load_optional(row["judging_json"]),
        label=LABEL.load_optional(row["label_json"]),
        suggested_label=LABEL.load_optional(row["suggestion_json"]),
        confirmation=bool(row["confirmation"]),
        conversation=row["conversation"],
        turn=row["turn"],
    )


def _usage_cells(party: str, usage: Usage | None) -> Cells:
    amounts = ("input_tokens", "output_tokens", "cost")
    return {f"{party}_{amount}": getattr(usage, amount, None) for amount in amounts}
