"""The forms, for two results on made-up rows: a mere form is no counter-example."""

from collections.abc import Sequence
from decimal import Decimal

from sqlassay_server.assessment.forms.links import Certainty, Setting
from sqlassay_server.assessment.forms.reading import Reader, is_comparable
from sqlassay_server.assessment.forms.series import Side
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.model.table import Table

# The two results have one layout on the real data, so no other can explain them here.
_EXCUSED = frozenset({"rounded", "null_label", "zero_rows", "float_noise", "list_order", "list"})


def differ_only_in_form(
    pairs: Sequence[Pair], probe: Probe, place: int, expected: Table, generated: Table
) -> bool:
    """For the results of `pairs[place]`, whose queries match on the real data."""
    pair = pairs[place]
    setting = Setting.of(pair.question, pair.policy)
    ours = Side(EXPECTED, pair.expected_sql, expected, probe)
    theirs = Side(ANSWER, pair.generated_sql, generated, probe)
    if not (expected.row_count and generated.row_count):
        if (
            setting.question.asks_for_zeros
            if expected.row_count
            else setting.question.asks_for_only_some
        ):
            return False
        if expected.row_count:
            return _has_only_zeros(ours, range(len(expected.columns)))
        return _has_only_zeros(theirs, pair.grade.pairing)
    reading = is_comparable(expected, generated) and Reader(ours, theirs, setting, False).best
    # Results this small never have the digits or the rows that make a form sure.
    is_excused = reading and reading.certainty >= Certainty.POSSIBLE
    return bool(reading and is_excused and _EXCUSED.issuperset(x.rule for x in reading.forms))


def _has_only_zeros(side: Side, columns: Sequence[int]) -> bool:
    figures = [side.sheet[place] for place in columns if side.sheet[place].is_measure]
    return bool(figures) and all(x in (None, Decimal(0)) for each in figures for x in each.values)
