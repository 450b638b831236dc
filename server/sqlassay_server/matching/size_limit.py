"""What a result that was cut at the size limit can still prove: a miss, never a match."""

from functools import cache

from sqlassay_server.matching.columns import KeyedColumn, Link, Results
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.match import find_match, shapes_fit
from sqlassay_server.matching.pairing_search import OutOfBudget
from sqlassay_server.matching.rows import first_rows
from sqlassay_server.matching.vectors import Vector, distinct
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table


def tables_differ(expected: Table, generated: Table, policy: Policy) -> bool:
    """Whether two results surely differ. False where that is left open, and for two empty ones."""
    if not (generated.row_count or generated.is_cut):
        return bool(expected.row_count or expected.is_cut)
    results = Results(expected, generated, policy)
    try:
        return surely_differ(results) if is_cut(results) else find_match(results) is None
    except OutOfBudget:
        return False


def is_cut(results: Results) -> bool:
    return results.expected_table.is_cut or results.generated_table.is_cut


def surely_differ(results: Results) -> bool:
    """Whether the results differ whatever the unread rows hold."""
    if not shapes_fit(results):
        return True
    expected, generated = results.expected_table, results.generated_table
    counted = results.policy.duplicates == "count"
    if expected.is_cut != generated.is_cut:
        cut, complete = (expected, generated) if expected.is_cut else (generated, expected)
        if (counted or not complete.row_count) and cut.row_count >= complete.row_count:
            return True
        if _holds_foreign_values(results):
            return True
    return counted and results.policy.row_order == "require" and _start_differently(results)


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


def _start_differently(results: Results) -> bool:
    tables = results.expected_table, results.generated_table
    shared = min(table.row_count for table in tables)
    expected, generated = (first_rows(table, shared) for table in tables)
    try:
        return shared > 0 and find_match(Results(expected, generated, results.policy)) is None
    except OutOfBudget:
        return False
