"""One sentence on how a miss differs. What the results prove comes before what the SQL suggests."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sqlassay_server.assessment.emptiness import found_nothing, misspelled_value, unmet_condition
from sqlassay_server.assessment.forms.reading import is_comparable
from sqlassay_server.assessment.hints import filters, joins, shapes, structure, windows
from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.errors import error_hint
from sqlassay_server.assessment.hints.fan_out import fan_out
from sqlassay_server.assessment.hints.other_form import other_form
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.hints.sides import Sides
from sqlassay_server.assessment.hints.tied_rows import tie_cut_differently
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.rulings.ruling import Hearing
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.model.grade import MISSES, Reason
from sqlassay_server.model.table import Failure, Table
from sqlassay_server.sql.query.outline import whole_outline_of

_IN_THE_SQL = (
    joins.undone_outer_join,
    joins.count_of_padded_rows,
    filters.other_subject,
    filters.other_constant,
    filters.other_connective,
    filters.one_sided_filter,
    joins.other_join,
    joins.unrelated_join,
    joins.missing_join,
    structure.other_sorting,
    structure.other_limit,
    structure.set_operation,
    structure.average_of_averages,
    structure.other_aggregate,
    windows.other_window,
    joins.outer_join,
    structure.other_grouping,
    structure.one_sided_aggregate,
    windows.other_window_at_ties,
    structure.other_selection,
    joins.other_tables,
)


def hint_for(pair: Pair, probe: Probe, hearing: Hearing | None = None) -> Hint | None:
    """None for what is no miss. Where nothing is learnt, it repeats the grade's explanation."""
    generated, reason = pair.generated, pair.grade.reason
    if reason is Reason.NO_SQL:
        hint = Hint("", Cause.NO_SQL)
    elif reason is Reason.ERROR and isinstance(generated, Failure):
        hint = error_hint(generated.message, pair.generated_sql, probe)
    elif reason in MISSES and isinstance(generated, Table):
        hints = _Miss(pair, generated, probe).hints(hearing or Hearing(pair, probe))
        hint = next(filter(None, hints))
    else:
        return None
    return hint if hint.text else replace(hint, text=pair.grade.explanation)


class _Miss:
    def __init__(self, pair: Pair, generated: Table, probe: Probe) -> None:
        self._pair, self._generated, self._probe = pair, generated, probe
        self._overlap = None
        if is_comparable(pair.expected, generated):
            self._overlap = Overlap(pair.expected, generated, pair.policy)

    def hints(self, hearing: Hearing) -> Iterator[Hint | None]:
        """Best first, and lazily, since some take a query."""
        if overlap := self._overlap:
            yield shapes.forbidden_difference(overlap)
            yield None if hearing.is_same else self._misspelled_value()
            yield self._with_distinct(shapes.duplicates(overlap))
            yield shapes.missing_columns(overlap)
            yield other_form(hearing.reading)
        yield from self._unmet_conditions()
        if self._pair.grade.reason is Reason.BOTH_EMPTY:
            yield Hint("", Cause.BOTH_EMPTY)
        if overlap:
            yield tie_cut_differently(self._pair, self._generated, self._probe)
        yield self._too_narrow()
        if sides := self._sides:
            yield fan_out(sides, self._probe)
            yield structure.other_column(sides, overlap)
            yield from (self._with_rows(rule(sides)) for rule in _IN_THE_SQL)
        yield self._with_rows(self._one_sided_distinct())
        yield self._containment
        yield Hint("", Cause.OTHER_RESULT)

    @cached_property
    def _containment(self) -> Hint | None:
        return shapes.containment(self._overlap) if self._overlap else None

    @cached_property
    def _sides(self) -> Sides | None:
        pair, schema_index = self._pair, self._probe.schema_index
        expected = whole_outline_of(pair.expected_sql, schema_index)
        generated = whole_outline_of(pair.generated_sql, schema_index)
        if not (expected and generated):
            return None
        ours, theirs = self._generated, pair.expected
        is_contained = bool(self._containment) or not (ours.row_count and theirs.row_count)
        return Sides(expected, generated, self._smaller, is_contained)

    @property
    def _smaller(self) -> str:
        ours, theirs = self._generated, self._pair.expected
        return ANSWER if _has_fewer(ours, theirs) else EXPECTED if _has_fewer(theirs, ours) else ""

    def _one_sided_distinct(self) -> Hint | None:
        owner, ours, theirs = self._smaller, self._pair.generated_sql, self._pair.expected_sql
        own, other = (ours, theirs) if owner == ANSWER else (theirs, ours)
        return (
            structure.one_sided_distinct(owner, own, other, self._probe.dialect) if owner else None
        )

    def _unmet_conditions(self) -> Iterator[Hint]:
        ours, theirs = found_nothing(self._generated), found_nothing(self._pair.expected)
        expected, generated = self._pair.expected_sql, self._pair.generated_sql
        # A condition that both have cannot be why only one of them finds nothing.
        is_amiss = theirs and not self._pair.policy.expects_empty
        if is_amiss and (
            unmet := unmet_condition(expected, self._probe, "" if ours else generated)
        ):
            yield Hint(f"in {EXPECTED}, {unmet.text}", Cause.EXPECTED_FINDS_NOTHING)
        if ours and (unmet := unmet_condition(generated, self._probe, expected)):
            cause = Cause.EMPTY_JOIN if unmet.is_join else Cause.NO_SUCH_VALUE
            yield Hint(unmet.text, cause, unmet.faults)

    def _misspelled_value(self) -> Hint | None:
        unmet = misspelled_value(self._pair.generated_sql, self._probe, self._pair.expected_sql)
        return Hint(unmet.text, Cause.NO_SUCH_VALUE, unmet.faults) if unmet else None

    def _too_narrow(self) -> Hint | None:
        width, wanted = len(self._generated.columns), len(self._pair.expected.columns)
        text = f"{ANSWER} has {count(width, 'column')} where {EXPECTED} has {wanted}"
        return Hint(text, Cause.MISSING_COLUMN) if width < wanted else None

    def _with_distinct(self, hint: Hint | None) -> Hint | None:
        why = self._one_sided_distinct() if hint else None
        return replace(hint, text=f"{hint.text}; {why.text}") if hint and why else hint

    def _with_rows(self, hint: Hint | None) -> Hint | None:
        rows = self._containment
        return replace(hint, text=f"{hint.text}; {rows.text}") if hint and rows else hint


def _has_fewer(table: Table, other: Table) -> bool:
    return not table.is_cut and table.row_count < other.row_count + other.is_cut
