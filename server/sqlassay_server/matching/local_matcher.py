"""Compares the rows that were read, in memory or spilled.

A result that was cut at the size limit can still prove a miss, but never a match.
"""

from dataclasses import replace
from functools import cache

from sqlassay_server.matching.alignment import align, differing_columns
from sqlassay_server.matching.cell_wording import contrast
from sqlassay_server.matching.columns import KeyedColumn, Link, Results
from sqlassay_server.matching.diff import compare_results, side_of, summary_of
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.match import find_match
from sqlassay_server.matching.matcher import FoundMatch, Matcher, OutOfBudget, Pairing, shapes_fit
from sqlassay_server.matching.rows import first_rows
from sqlassay_server.matching.vectors import Vector, distinct
from sqlassay_server.model.comparison import Comparison, ComparisonSummary, Side
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table


def tables_differ(expected: Table, generated: Table, policy: Policy) -> bool:
    """Whether two results surely differ. False where that is left open, and for two empty ones."""
    if not (generated.row_count or generated.is_cut):
        return bool(expected.row_count or expected.is_cut)
    if expected.is_cut or generated.is_cut:
        return not LocalMatcher(expected, generated, policy).is_open()
    return _read_rows_differ(expected, generated, policy)


class LocalMatcher(Matcher):
    def __init__(self, expected: Table, generated: Table, policy: Policy) -> None:
        self._results = results = Results(expected, generated, policy)
        super().__init__(results.expected_table, results.generated_table, policy)
        self._is_cut = expected.is_cut or generated.is_cut

    def sides(self) -> tuple[Side, Side]:
        return side_of(self.expected), side_of(self.generated)

    def match(self) -> FoundMatch | None:
        if self._is_cut or not (match := find_match(self._results)):
            return None
        expected, generated = match.rows
        repeated = self.policy.duplicates == "ignore" and expected.bag() != generated.bag()
        if repeated:
            expected, generated = distinct(expected), distinct(generated)
        needed = self._allowances(
            match.pairing,
            reordered=self.policy.row_order == "ignore" and not expected.equals(generated),
            rounded=any(link.rule is Rule.ROUNDED for link in match.links),
            retyped=_count_retyped(match.links) > 0,
            repeated=repeated,
        )
        return FoundMatch(match.pairing, needed, match.doubts)

    def difference(self) -> ComparisonSummary:
        return summary_of(self._results, align(self._results))

    def comparison(self, pairing: Pairing) -> Comparison:
        return compare_results(self._results, pairing)

    def is_open(self) -> bool:
        expected, generated, policy = self.expected, self.generated, self.policy
        if not self._is_cut or not shapes_fit(expected, generated, policy):
            return False
        counted = policy.duplicates == "count"
        if expected.is_cut != generated.is_cut:
            cut, complete = (expected, generated) if expected.is_cut else (generated, expected)
            if (counted or not complete.row_count) and cut.row_count >= complete.row_count:
                return False
            if _holds_foreign_values(self._results):
                return False
        shared = min(expected.row_count, generated.row_count)
        if counted and policy.row_order == "require" and shared:
            starts = first_rows(expected, shared), first_rows(generated, shared)
            return not _read_rows_differ(*starts, policy)
        return True

    def differ_only_in_order(self) -> bool:
        if self.policy.row_order != "require":
            return False
        unordered = align(self._results.under(replace(self.policy, row_order="ignore")))
        return not (unordered.changed or unordered.missing or unordered.extra)

    def lone_cell(self) -> tuple[str, str] | None:
        found = align(self._results)
        if (found.changed, found.missing, found.extra) != (1, 0, 0):
            return None
        (((expected_row, generated_row), columns),) = differing_columns(found, 1).items()
        if len(columns) != 1:
            return None
        expected, generated, _ = found.links[columns[0]]
        return expected.name, contrast(generated, generated_row, expected, expected_row)

    def distance(self) -> tuple[float, ...]:
        spare = abs(len(self.generated.columns) - len(self.expected.columns))
        return *super().distance(), spare, _count_retyped(align(self._results).links)


def _count_retyped(links: list[Link]) -> int:
    return sum(link.expected.kind is not link.generated.kind for link in links)


def _read_rows_differ(expected: Table, generated: Table, policy: Policy) -> bool:
    try:
        return find_match(Results(expected, generated, policy)) is None
    except OutOfBudget:
        return False


def _holds_foreign_values(results: Results) -> bool:
    """Whether, for some expected column, the cut side has values that the other lacks."""

    @cache
    def values(column: KeyedColumn, rule: Rule) -> Vector:
        return distinct(column.keys(rule))

    def may_agree(link: Link) -> bool:
        cut, complete = values(link.expected, link.rule), values(link.generated, link.rule)
        if results.generated_table.is_cut:
            cut, complete = complete, cut
        return len(cut) <= len(complete) and not cut.pair(complete).left_over

    return not all(
        any(
            may_agree(Link.of(column, partner, rounded=rounded))
            for rounded in (True, False)
            for partner in results.generated
        )
        for column in results.expected
    )
