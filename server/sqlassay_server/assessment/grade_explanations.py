"""The one line that tells a person why a result got its grade."""

from sqlassay_server.matching.cell_wording import contrast, count, precision, quoted_name
from sqlassay_server.matching.columns import Results
from sqlassay_server.matching.matcher import Matcher
from sqlassay_server.model.comparison import ComparisonSummary, Side
from sqlassay_server.model.grade import Allowance
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table


def of_match(matcher: Matcher, allowances: tuple[Allowance, ...]) -> str:
    spare = len(matcher.generated.columns) - len(matcher.expected.columns)
    phrases = {
        Allowance.ROW_ORDER: "in another order",
        Allowance.DUPLICATES: "duplicates aside",
        Allowance.ROUNDING: f"to {precision(matcher.policy)}",
        Allowance.TYPES: "in other types",
        Allowance.COLUMN_ORDER: "columns reordered",
        Allowance.EXTRA_COLUMNS: count(spare, "extra column"),
    }
    start = "same value" if is_single_cell(matcher.expected) else "same rows"
    return ", ".join([start, *(text for key, text in phrases.items() if key in allowances)])


def of_different_value(matcher: Matcher) -> str:
    cells = Results(matcher.expected, matcher.generated, matcher.policy)
    return f"one value differs: {contrast(cells.generated[0], 0, cells.expected[0], 0)}"


def of_empty_result(matcher: Matcher) -> str:
    return f"no rows, expected {_row_count(matcher.sides()[0])}"


def of_too_large(matcher: Matcher) -> str:
    if matcher.generated.is_cut:
        subject, table = "the result", matcher.generated
    else:
        subject, table = "the expected result", matcher.expected
    rows = count(table.row_count, "row")
    if table.cut_because:
        return f"reading {subject} stopped at {rows}, because {table.cut_because}"
    return f"{subject} is past the size limit: reading stopped at {rows}"


def of_miss(matcher: Matcher) -> str:
    expected, generated = matcher.sides()
    if shape := _shape_difference(expected, generated, matcher.policy):
        return shape
    if expected.truncated or generated.truncated:
        return "the rows differ already in the part that was read"
    found = matcher.difference()
    if None in found.pairing:
        lacking = expected.columns[found.pairing.index(None)]
        return f"no column stands for {quoted_name(lacking.name)}"
    if matcher.differ_only_in_order():
        return "same rows, but not in the required order"
    if cell := matcher.lone_cell():
        return f"one value differs in {quoted_name(cell[0])}: {cell[1]}"
    return _row_differences(found)


def is_single_cell(table: Table) -> bool:
    return table.row_count == len(table.columns) == 1 and not table.is_cut


def _shape_difference(expected: Side, generated: Side, policy: Policy) -> str:
    parts = []
    if _row_counts_differ(expected, generated) and (
        policy.duplicates == "count" or not expected.row_count
    ):
        rows = ("over " if generated.truncated else "") + count(generated.row_count, "row")
        parts.append(f"{rows}, expected {_row_count(expected)}")
    spare = len(generated.columns) - len(expected.columns)
    if spare < 0:
        parts.append(f"{count(len(generated.columns), 'column')}, expected {len(expected.columns)}")
    elif spare and policy.extra_columns == "forbid":
        parts.append(f"{count(spare, 'extra column')}, where none is allowed")
    return "; ".join(parts)


def _row_counts_differ(expected: Side, generated: Side) -> bool:
    return any(
        not shorter.truncated and shorter.row_count < longer.row_count + longer.truncated
        for shorter, longer in ((expected, generated), (generated, expected))
    )


def _row_count(side: Side) -> str:
    if side.truncated:
        return f"over {side.row_count:,}"
    return f"{side.row_count:,}" if side.row_count else "none"


def _row_differences(found: ComparisonSummary) -> str:
    counts = {
        "changed": found.changed_rows,
        "missing": found.missing_rows,
        "extra": found.extra_rows,
    }
    (first, number), *others = [(word, n) for word, n in counts.items() if n] or [("changed", 0)]
    parts = [f"{count(number, 'row')} {first}", *(f"{n:,} {word}" for word, n in others)]
    return ", ".join([*parts, f"{found.same_rows:,} the same"] if found.same_rows else parts)
