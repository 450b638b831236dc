"""Where the page's plot of accuracy puts its runs and its levels."""

from collections.abc import Sequence

from sqlassay import figures
from sqlassay.documents import Document

# The plot's area, in percent of its size, so that its text keeps its size on a narrow screen.
_LEFT, _RIGHT, _TOP, _BOTTOM = 6, 94, 5, 86
_MOST_LABELS = 8
_COMPARABLE_BY = ("eval_set_hash", "grading_hash")


def plot_of(trend: Sequence[Document], reported: Document) -> Document:
    runs = [run for run in trend if run["scores"]["accuracy_low"] is not None]
    axis = figures.trend_axis(run["scores"] for run in runs)
    # No full run has the cases of a subset.
    standard = runs[-1] if runs and reported["partial"] else reported
    step = (_RIGHT - _LEFT) / max(len(runs) - 1, 1)

    def height(share: float) -> str:
        return f"{_BOTTOM - axis.place(share) * (_BOTTOM - _TOP):.1f}%"

    points = [
        {
            "run": run,
            "x": f"{_LEFT + step * at:.1f}%",
            # Of the accuracy if every open case were Bad, and if it were Good.
            "low": height(run["scores"]["accuracy_low"]),
            "high": height(run["scores"]["accuracy_high"]),
            "comparable": all(run[key] == standard[key] for key in _COMPARABLE_BY),
            "labelled": (len(runs) - 1 - at) % ((len(runs) - 1) // _MOST_LABELS + 1) == 0,
        }
        for at, run in enumerate(runs)
    ]
    levels = [(f"{level}%", height(level / 100)) for level in axis.levels]
    return {"axis": axis, "levels": levels, "points": points}
