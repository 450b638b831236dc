"""The comparison that review shows: counts over the whole results, and a bounded sample."""

from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.matching.alignment import Alignment, align, differing_columns
from sqlassay_server.matching.columns import Results
from sqlassay_server.matching.rows import have_identical_rows, values_at
from sqlassay_server.model.comparison import Comparison, ComparisonSummary, Side
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Failure, Outcome, Table

MAX_ROW_PAIRS = 10_000
MAX_BYTES = 8 * 1024 * 1024
MAX_CELL_LENGTH = 4_000

_COLUMN_LIST = pa.list_(pa.int32())


class _Pair(NamedTuple):
    expected: int | None
    generated: int | None
    differing: list[int]


def compare(
    expected: Outcome | None,
    generated: Outcome | None,
    policy: Policy,
    pairing: tuple[int, ...] = (),
) -> Comparison:
    """`pairing` is the grade's, if this is the expected result that matched."""
    if isinstance(expected, Table) and isinstance(generated, Table):
        return compare_results(Results(expected, generated, policy), pairing)
    sides = side_of(generated), side_of(expected)
    summary = ComparisonSummary(*sides, (None,) * len(sides[1].columns))
    pairs = _unpaired(summary.expected.row_count, summary.generated.row_count)
    return Comparison(summary, _sample(pairs, expected, generated))


def compare_results(results: Results, pairing: tuple[int, ...]) -> Comparison:
    expected, generated = results.expected_table, results.generated_table
    # Most right answers give the very rows that are expected, and those need no pairing.
    is_row_for_row = expected is generated or results.policy.duplicates == "count"
    is_in_place = bool(pairing) and pairing == tuple(range(len(expected.columns)))
    if is_row_for_row and is_in_place and have_identical_rows(expected, generated):
        return _row_for_row(expected, generated, pairing)
    found = align(results, pairing, MAX_ROW_PAIRS)
    rows = _sample(_differing_first(found), expected, generated)
    return Comparison(summary_of(results, found), rows)


def summary_of(results: Results, found: Alignment) -> ComparisonSummary:
    sides = side_of(results.generated_table), side_of(results.expected_table)
    counts = found.same, found.changed, found.missing, found.extra
    return ComparisonSummary(*sides, found.pairing, *counts)


def _row_for_row(expected: Table, generated: Table, pairing: tuple[int, ...]) -> Comparison:
    pairs = [_Pair(place, place, []) for place in range(min(expected.row_count, MAX_ROW_PAIRS))]
    summary = ComparisonSummary(side_of(generated), side_of(expected), pairing, expected.row_count)
    return Comparison(summary, _sample(pairs, expected, generated))


def side_of(outcome: Outcome | None) -> Side:
    if outcome is None:
        return Side()
    if isinstance(outcome, Failure):
        return Side(error=outcome.message)
    return Side(outcome.columns, outcome.row_count, outcome.is_cut, outcome.seconds)


def _unpaired(missing: int, extra: int) -> list[_Pair]:
    return _share_room(
        [_Pair(place, None, []) for place in range(min(missing, MAX_ROW_PAIRS))],
        [_Pair(None, place, []) for place in range(min(extra, MAX_ROW_PAIRS))],
    )


def _differing_first(found: Alignment) -> list[_Pair]:
    if found.rows is None:
        return _unpaired(found.missing, found.extra)
    changed = differing_columns(found, MAX_ROW_PAIRS)
    missing, extra = (places.head(MAX_ROW_PAIRS) for places in found.rows.unpaired)
    wanted = [_Pair(*places, columns) for places, columns in changed.items()]
    wanted += [_Pair(place, None, []) for place in missing]
    wanted.sort(key=lambda pair: pair.expected or 0)
    pairs = _share_room(wanted, [_Pair(None, place, []) for place in extra])
    expected, generated = (places.head(MAX_ROW_PAIRS - len(pairs)) for places in found.rows.same)
    return pairs + [_Pair(one, other, []) for one, other in zip(expected, generated, strict=True)]


def _share_room(wanted: list[_Pair], extra: list[_Pair]) -> list[_Pair]:
    """Keeps a flood of missing rows from hiding all that the answer has in their place."""
    wanted = wanted[: max(MAX_ROW_PAIRS // 2, MAX_ROW_PAIRS - len(extra))]
    return wanted + extra[: MAX_ROW_PAIRS - len(wanted)]


def _sample(pairs: list[_Pair], expected: Outcome | None, generated: Outcome | None) -> pa.Table:
    generated_rows = pa.array([pair.generated for pair in pairs], pa.int64())
    expected_rows = pa.array([pair.expected for pair in pairs], pa.int64())
    fields: dict[str, Any] = {
        "generated_row": generated_rows,
        "expected_row": expected_rows,
        "differing_columns": pa.array([pair.differing for pair in pairs], _COLUMN_LIST),
    }
    for prefix, outcome, rows in (("g", generated, generated_rows), ("e", expected, expected_rows)):
        if isinstance(outcome, Table) and outcome.columns:
            for index, values in enumerate(_columns_at(outcome, rows)):
                fields[f"{prefix}{index}"] = outcome.to_show(values)
    return _within_size(pa.Table.from_arrays(list(fields.values()), names=list(fields)))


def _columns_at(table: Table, rows: Any) -> list[Any]:
    places = rows.to_pylist()
    if table.whole:
        width = len(table.columns)
        return [values_at(table, index, places, _with_long_cells_cut) for index in range(width)]
    # Most results are shown whole and in their order, and `take` costs more than matching them.
    is_as_read = len(places) == len(table.data) and places == list(range(len(places)))
    data = table.data if is_as_read else table.data.take(rows)
    return [_with_long_cells_cut(values) for values in data.columns]


def _with_long_cells_cut(values: Any) -> Any:
    is_text = values.type in (pa.string(), pa.large_string())
    is_bytes = values.type in (pa.binary(), pa.large_binary())
    if not (is_text or is_bytes) or values.get_total_buffer_size() <= MAX_CELL_LENGTH:
        return values
    # This replaces what lies past the limit, but would also append to a cell that ends before it.
    replace_tail: Any = pc.utf8_replace_slice if is_text else pc.binary_replace_slice
    lengths = pc.utf8_length(values) if is_text else pc.binary_length(values)
    longest = pc.max(lengths).as_py() or 0
    if longest <= MAX_CELL_LENGTH:
        return values
    too_long = pc.greater(lengths, pa.scalar(MAX_CELL_LENGTH))
    return pc.if_else(too_long, replace_tail(values, MAX_CELL_LENGTH, longest, "…"), values)


def _within_size(rows: pa.Table) -> pa.Table:
    if rows.get_total_buffer_size() <= MAX_BYTES:
        return rows
    count = rows.num_rows
    while count > 1 and (size := rows.slice(0, count).nbytes) > MAX_BYTES:
        count = max(1, count * MAX_BYTES // size)
    # A slice would keep all the buffers alive.
    return rows.take(pa.array(range(count), pa.int64()))
