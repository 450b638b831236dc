"""One page that needs nothing else: no script, no font, no request."""

from typing import IO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sqlassay import figures
from sqlassay.documents import Document
from sqlassay_server.formats.reports.report import (
    Report,
    case_name,
    cases_in,
    printable,
    ruled,
    standing,
    why,
)

# The plot's area, in the units of its viewBox.
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 610, 12, 172
_MOST_LABELS = 12
_COMPARABLE_BY = ("eval_set_hash", "grading_hash")

_PAGES = Environment(
    loader=PackageLoader(__package__, "page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: value if isinstance(value, Markup) else printable(value),
)
_PAGES.globals.update(figures=figures, standing=standing, why=why, case_name=case_name)
_PAGES.globals.update(ruled=ruled, cases_in=cases_in)


def write(report: Report, out: IO[bytes]) -> None:
    levels = [(f"{share:.0%}", _height(share)) for share in (0, 0.25, 0.5, 0.75, 1)]
    page = _PAGES.get_template("report.html").generate(
        report=report, points=_points(report), levels=levels
    )
    out.writelines(piece.encode() for piece in page)


def _points(report: Report) -> list[Document]:
    runs = [run for run in report.trend if run["scores"]["accuracy_low"] is not None]
    step = (_RIGHT - _LEFT) / max(len(runs) - 1, 1)
    return [
        {
            "run": run,
            "x": round(_LEFT + step * at, 1),
            # Of the accuracy if every open case were Bad, and if it were Good.
            "low": _height(run["scores"]["accuracy_low"]),
            "high": _height(run["scores"]["accuracy_high"]),
            "comparable": all(run[key] == report.run[key] for key in _COMPARABLE_BY),
            "labelled": (len(runs) - 1 - at) % (len(runs) // _MOST_LABELS + 1) == 0,
        }
        for at, run in enumerate(runs)
    ]


def _height(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)
