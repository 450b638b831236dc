"""How near a result has come to the expected one, which tells which edit to build on."""

from collections import Counter
from decimal import Decimal

from sqlassay_server.assessment.forms.numbers import numbers_of
from sqlassay_server.assessment.forms.series import Series, Side


def closeness(expected: Side, answer: Side) -> float:
    """From 0 to 1."""
    sizes = sorted(each.table.row_count for each in (expected, answer))
    columns = [max(_likeness(ours, theirs) for theirs in answer.sheet) for ours in expected.sheet]
    return (sizes[0] / (sizes[1] or 1) + 2 * sum(columns) / len(columns)) / 3


def _likeness(expected: Series, answer: Series) -> float:
    ours, theirs = Counter(map(_rough, expected.values)), Counter(map(_rough, answer.values))
    shared = (ours & theirs).total() / ((ours | theirs).total() or 1)
    one, other = numbers_of(expected), numbers_of(answer)
    if not (one and other and one.sizes and other.sizes):
        return shared
    # A percentage or an amount in cents comes as near as the plain number would.
    ratios = (sum(other.sizes) / sum(one.sizes) * factor for factor in (1, 100, 0.01))
    return max(shared, 0.9 * max(min(each, 1 / each) for each in ratios))


def _rough(value: object) -> object:
    return f"{value:.4g}" if isinstance(value, Decimal) else str(value).casefold()
