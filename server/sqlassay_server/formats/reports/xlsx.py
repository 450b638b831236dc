"""A workbook: the results as the CSV has them, what to fix with the scores, and the tags."""

from typing import IO

from sqlassay import figures
from sqlassay_server.formats.reports.csv import grid
from sqlassay_server.formats.reports.report import Report, printable
from sqlassay_server.formats.workbook import write_workbook

_COUNTS = ("result_count", "good", "bad", "needs_review", "expected_failed", "cases_to_fix")


def write(report: Report, out: IO[bytes]) -> None:
    gate = report.run["gate"]
    verdict = [("Gate", " ".join([gate["status"], *gate["reasons"]]))] if gate else []
    summary = [*report.findings(), *report.scores(), *verdict, *report.facts()]
    tags = [
        [printable(tag), figures.accuracy(each), figures.interval(each), *map(each.get, _COUNTS)]
        for tag, each in report.breakdown["tags"].items()
    ]
    sheets = {
        "Results": grid(report),
        "Scores": [(report.title, "value"), *((name, printable(text)) for name, text in summary)],
        "Tags": [["tag", "accuracy", "95% interval", *_COUNTS], *tags],
    }
    write_workbook(sheets, out)
