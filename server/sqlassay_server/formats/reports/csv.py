"""One row per result."""

from collections.abc import Iterator
from typing import IO

from sqlassay.documents import Document
from sqlassay.verdicts import decider_of
from sqlassay_server.formats.delimited import write_delimited
from sqlassay_server.formats.reports.report import Report, printable

COLUMNS = (
    *("case_id", "attempt", "question", "verdict", "decided_by", "grade", "reason", "explanation"),
    *("hint", "cause", "generated_sql", "expected_sql", "database", "tags", "group", "doubts"),
    *("judgement", "judge_cause", "judge_reasoning", "label", "label_by", "label_note", "baseline"),
    *("execution_score", "judge_score", "answer_seconds"),
)


def write(report: Report, out: IO[bytes]) -> None:
    write_delimited(grid(report), out)


def grid(report: Report) -> Iterator[list[object]]:
    yield [*COLUMNS, "transcript_url" if report.has_links else "transcript"]
    for result in report.results():
        cells = result | _flattened(result)
        row = [*(cells[column] for column in COLUMNS), report.transcript_of(result)]
        yield [printable(cell) if isinstance(cell, str) else cell for cell in row]


def _flattened(result: Document) -> Document:
    judgement, label = result["judgement"] or {}, result["label"] or {}
    return {
        "decided_by": decider_of(result.get),
        "expected_sql": ";\n".join(result["expected_sql"]),
        "tags": ", ".join(result["tags"]),
        "doubts": "\n".join(f"{each['kind']}: {each['detail']}" for each in result["doubts"]),
        "judgement": judgement.get("verdict"),
        "judge_cause": judgement.get("cause"),
        "judge_reasoning": judgement.get("reasoning"),
        "label": label.get("verdict"),
        "label_by": label.get("by"),
        "label_note": label.get("note"),
        "baseline": (result["baseline"] or {}).get("change"),
    }
