"""A run's scores and facts in words, the same in commands, screens and reports."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

# The `scores` of a run's JSON.
Scores = Mapping[str, Any]

_DATABASES_NAMED = 3


def percent(share: float | None) -> str:
    """Never rounds a score that has a miss up to 100%, nor one that has a pass down to 0%."""
    if share is None:
        return "n/a"
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def span(low: float | None, high: float | None) -> str:
    return percent(low) if low == high else f"{percent(low).removesuffix('%')}-{percent(high)}"


def accuracy(scores: Scores) -> str:
    """The accuracy, or the range that it can still take."""
    return span(scores["accuracy_low"], scores["accuracy_high"])


def interval(scores: Scores) -> str:
    return span(scores["interval_low"], scores["interval_high"])


def tally(scores: Scores) -> str:
    parts = (
        f"{scores['good']} good" + (f" ({scores['doubted']} doubted)" if scores["doubted"] else ""),
        f"{scores['bad']} bad",
        f"{to_review(scores)} to review",
        cases_to_fix(scores),
        f"{scores['expected_failed']} broken" if scores["expected_failed"] else "",
        f"{scores['pending']} pending" if scores["pending"] else "",
    )
    return ", ".join(filter(None, parts))


def to_review(scores: Scores) -> int:
    """How many answers await review, leaving out those whose case is the likely fault."""
    count: int = scores["needs_review"] - scores["cases_to_fix"]
    return count


def cases_to_fix(scores: Scores) -> str:
    """The tally's part for results whose expected query finds nothing. Empty without any."""
    if not (count := scores["cases_to_fix"]):
        return ""
    # With `repeat`, the count is of attempts.
    if scores["result_count"] > scores["case_count"]:
        return f"{count:,} on cases to fix"
    return f"{count:,} {'case' if count == 1 else 'cases'} to fix"


def rulings(scores: Scores) -> str:
    """How many verdicts a ruling gave, such as "3 good, 1 bad". Empty without any."""
    counts = {word: scores[f"ruled_{word}"] for word in ("good", "bad")}
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)


def regressions(worse: int, undecided: int) -> str:
    """Tells the cases that became Bad from those that only await review."""
    return f"{worse:,} worse and {undecided:,} undecided" if undecided else f"{worse:,} regressed"


def counted_as(change: str, worse: bool, undecided: bool) -> str:
    """A change's name in a tally. As in the gate, moved data or an edit excuses no regression."""
    return "undecided" if undecided else "regressed" if worse else change


def changes(counts: Counter[str]) -> str:
    """What became of cases since a baseline, from how many have each change or are "undecided"."""
    others = (name for name in ("fixed", "data_moved", "edited") if counts[name])
    parts = (f"{counts[name]:,} {name.replace('_', ' ')}" for name in others)
    return ", ".join([regressions(counts["regressed"], counts["undecided"]), *parts])


def databases(run: Mapping[str, Any]) -> str:
    """Where a run's queries ran, from the run's JSON."""
    zones = run["time_zones"]
    places = [
        uri + (f" ({zones[name]})" if zones.get(name, "UTC") != "UTC" else "")
        for name, uri in run["databases"].items()
    ]
    more = f" and {len(places) - _DATABASES_NAMED} more" if len(places) > _DATABASES_NAMED else ""
    return ", ".join(places[:_DATABASES_NAMED]) + more
