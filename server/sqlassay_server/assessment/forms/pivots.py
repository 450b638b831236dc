"""One result has as columns what the other has as rows, under labels that agree."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from sqlassay_server.assessment.forms.period_text import read_periods
from sqlassay_server.assessment.forms.series import Series, Sheet
from sqlassay_server.assessment.wording import words_of
from sqlassay_server.matching.swapped_names import NEGATIONS
from sqlassay_server.model.table import Kind

_MOST_LABELS = 60


def unpivoted(wide: Sheet, long: Sheet) -> Iterator[tuple[Sheet, Series]]:
    """The wide sheet laid out like the long one, with the column whose labels name its columns."""
    if len(wide) < 2 or len(long) < 2 or len(wide[0].values) > len(long[0].values):
        return
    figures = [each for each in wide if each.kind is not Kind.INSTANT and each.name_words]
    for labels in long:
        if 2 <= len(labels.distinct) <= _MOST_LABELS and (groups := _groups(labels, figures)):
            yield _melted(wide, labels, groups), labels


def _groups(labels: Series, figures: list[Series]) -> list[dict[Hashable, Series]]:
    """For each measure, its column for each label: `paid_orders` and `open_orders` are one."""
    by_rest: dict[frozenset[str], dict[Hashable, Series]] = {}
    nearest: dict[Hashable, Series] = {}
    for label in labels.distinct:
        rests = {x: rest for x in figures if (rest := _rest(label, labels, x)) is not None}
        for series, rest in rests.items():
            by_rest.setdefault(rest, {})[label] = series
        least = min(map(len, rests.values()), default=0)
        if len(best := [x for x, rest in rests.items() if len(rest) == least]) == 1:
            nearest[label] = best[0]
    groups = [each for each in by_rest.values() if len(each) >= max(len(nearest), 2)] or [nearest]
    groups = [each for each in groups if len(set(each.values())) == len(each) >= 2]
    return [each for each in groups if each.keys() == groups[0].keys()]


def _rest(label: Hashable, labels: Series, column: Series) -> frozenset[str] | None:
    """The words of a column's name beside the label's. None if it does not bear the label."""
    name = set(map(_plain, column.name_words))
    spellings = _spellings(label, labels)
    for words in (set(map(_plain, each)) for each in spellings):
        is_shortened = isinstance(label, str) and name <= words
        if words and (words <= name or is_shortened) and NEGATIONS.isdisjoint(words ^ name):
            return frozenset(name - words)
    return None


@lru_cache(maxsize=1024)
def _plain(word: str) -> str:
    """In the singular, with a month's name as its number, and a number without leading zeros."""
    month = next(read_periods([word]), [{}])[0].get("month") if word.isalpha() else None
    return re.sub("^0+(?=[0-9])", "", str(month or word)).removesuffix("s")


def _spellings(label: Hashable, labels: Series) -> list[tuple[str, ...]]:
    if isinstance(label, datetime):
        year, month, quarter = str(label.year), str(label.month), str((label.month + 2) // 3)
        if label.day > 1:
            return [(year, month, str(label.day))]
        starts = {each.month for each in labels.distinct if isinstance(each, datetime)}
        if starts == {1}:
            return [(year,)]
        return [("q", quarter)] if starts <= {1, 4, 7, 10} else [(year, month), (month,)]
    if isinstance(label, Decimal) and labels.is_flag:
        name = tuple(word for word in labels.name_words if word not in ("is", "has", "was"))
        denied = [("not", *name), ("non", *name), ("un" + "".join(name),), ("in" + "".join(name),)]
        return [("true",), name] if label else [("false",), *denied]
    return [words_of(f"{label.normalize():f}" if isinstance(label, Decimal) else str(label))]


def _melted(wide: Sheet, labels: Series, groups: list[dict[Hashable, Series]]) -> Sheet:
    names, height = list(groups[0]), len(wide[0].values)
    spread = {series for group in groups for series in group.values()}
    kept = [replace(each, values=each.values * len(names)) for each in wide if each not in spread]
    measures = [
        replace(
            first := group[names[0]],
            values=tuple(value for name in names for value in group[name].values),
            noise=max(first.noise, *(each.noise for each in group.values())),
        )
        for group in groups
    ]
    values = tuple(name for name in names for _ in range(height))
    return (*kept, replace(labels, values=values), *measures)
