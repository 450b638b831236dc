"""The one line that tells a person why a result got its grade."""

from dataclasses import replace

from sqlassay_server.matching.alignment import Alignment, align, differing_columns
from sqlassay_server.matching.cell_wording import contrast, count, precision, quoted_name
from sqlassay_server.matching.columns import Results
from sqlassay_server.model.grade import Allowance
from sqlassay_server.model.table import Table


def of_match(results: Results, allowances: tuple[Allowance, ...]) -> str:
    phrases = {
        Allowance.ROW_ORDER: "in another order",
        Allowance.DUPLICATES: "duplicates aside",
        Allowance.ROUNDING: f"to {precision(results.policy)}",
        Allowance.TYPES: "in other types",
        Allowance.COLUMN_ORDER: "columns reordered",
        Allowance.EXTRA_COLUMNS: count(
            len(results.generated) - len(results.expected), "extra column"
        ),
    }
    start = "same value" if is_single_cell(results.expected_table) else "same rows"
    return ", ".join([start, *(text for key, text in phrases.items() if key in allowances)])


def of_different_value(results: Results) -> str:
    return f"one value differs: {contrast(results.generated[0], 0, results.expected[0], 0)}"


def of_empty_result(expected: Table) -> str:
    return f"no rows, expected {_row_count(expected)}"


def of_too_large(results: Results) -> str:
    if results.generated_table.is_cut:
        subject, table = "the result", results.generated_table
    else:
        subject, table = "the expected result", results.expected_table
    rows = count(table.row_count, "row")
    if table.cut_because:
        return f"reading {subject} stopped at {rows}, because {table.cut_because}"
    return f"{subject} is past the size limit: reading stopped at {rows}"


def of_miss(results: Results) -> str:
    if shape := _shape_difference(results):
        return shape
    if results.expected_table.is_cut or results.generated_table.is_cut:
        return "the rows differ already in the part that was read"
    found = align(results)
    if None in found.pairing:
        lacking = results.expected[found.pairing.index(None)]
        return f"no column stands for {quoted_name(lacking.name)}"
    if results.policy.row_order == "require":
        unordered = align(results.under(replace(results.policy, row_order="ignore")))
        if not (unordered.changed or unordered.missing or unordered.extra):
            return "same rows, but not in the required order"
    return _single_difference(found) or _row_differences(found)


def is_single_cell(table: Table) -> bool:
    return table.row_count == len(table.columns) == 1 and not table.is_cut


def _shape_difference(results: Results) -> str:
    expected, generated = results.expected_table, results.generated_table
    parts = []
    if _row_counts_differ(expected, generated) and (
        results.policy.duplicates == "count" or not expected.row_count
    ):
        rows = ("over " if generated.is_cut else "") + count(generated.row_count, "row")
        parts.append(f"{rows}, expected {_row_count(expected)}")
    spare = len(generated.columns) - len(expected.columns)
    if spare < 0:
        parts.append(f"{count(len(generated.columns), 'column')}, expected {len(expected.columns)}")
    elif spare and results.policy.extra_columns == "forbid":
        parts.append(f"{count(spare, 'extra column')}, where none is allowed")
    return "; ".join(parts)


def _row_counts_differ(expected: Table, generated: Table) -> bool:
    return any(
        not shorter.is_cut and shorter.row_count < longer.row_count + longer.is_cut
        for shorter, longer in ((expected, generated), (generated, expected))
    )


def _row_count(table: Table) -> str:
    if table.is_cut:
        return f"over {table.row_count:,}"
    return f"{table.row_count:,}" if table.row_count else "none"


def _single_difference(found: Alignment) -> str:
    if (found.changed, found.missing, found.extra) != (1, 0, 0):
        return ""
    (((expected_row, generated_row), columns),) = differing_columns(found, 1).items()
    if len(columns) != 1:
        return ""
    expected, generated, _ = found.links[columns[0]]
    values = contrast(generated, generated_row, expected, expected_row)
    return f"one value differs in {quoted_name(expected.name)}: {values}"


def _row_differences(found: Alignment) -> str:
    counts = {"changed": found.changed, "missing": found.missing, "extra": found.extra}
    (first, number), *others = [(word, n) for word, n in counts.items() if n] or [("changed", 0)]
    parts = [f"{count(number, 'row')} {first}", *(f"{n:,} {word}" for word, n in others)]
    return ", ".join([*parts, f"{found.same:,} the same"] if found.same else parts)
