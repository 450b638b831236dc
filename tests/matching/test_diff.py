import pickle

import pyarrow as pa
import pytest

from sqlassay_server.matching import compare, diff
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Failure
from tests.matching.tables import table


def row_pairs(expected, generated, **policy):
    """Each as the expected row, the generated row and the columns that differ."""
    rows = compare(expected, generated, Policy(**policy)).rows
    fields = ("expected_row", "generated_row", "differing_columns")
    return list(zip(*(rows[field].to_pylist() for field in fields), strict=True))


def test_differing_rows_come_first_with_both_sides_values(path):
    expected = table(region=["north", "south", "east", "west"], total=[1, 2, 3, 4])
    generated = table(sum=[9, 30, 1, 4], name=["mars", "east", "north", "west"])
    comparison = compare(expected, generated, Policy())
    summary = comparison.summary
    assert summary.pairing == (1, 0)
    counts = summary.same_rows, summary.changed_rows, summary.missing_rows, summary.extra_rows
    assert counts == (2, 2, 0, 0)
    assert comparison.rows.to_pydict() == {
        "generated_row": [0, 1, 2, 3],
        "expected_row": [1, 2, 0, 3],
        "differing_columns": [[0, 1], [1], [], []],
        "g0": [9, 30, 1, 4],
        "g1": ["mars", "east", "north", "west"],
        "e0": ["south", "east", "north", "west"],
        "e1": [2, 3, 1, 4],
    }


def test_changed_rows_are_paired_by_a_key_of_several_columns(path):
    expected = table(year=[1, 1, 2, 2], month=[1, 2, 1, 2], total=[5, 6, 7, 8])
    generated = table(year=[2, 2, 1], month=[2, 1, 1], total=[80, 70, 50])
    assert row_pairs(expected, generated) == [(0, 2, [2]), (1, None, []), (2, 1, [2]), (3, 0, [2])]


def test_rows_with_nothing_in_common_are_missing_and_extra(path):
    pairs = row_pairs(table([1, 2, 2]), table([2, 8, 9]))
    assert pairs == [(0, None, []), (2, None, []), (None, 1, []), (None, 2, []), (1, 0, [])]


def test_a_required_order_shows_as_changed_rows(path):
    pairs = row_pairs(table([1, 2, 3]), table([1, 3, 2]), row_order="require")
    assert pairs == [(1, 1, [0]), (2, 2, [0]), (0, 0, [])]


def test_one_missing_row_does_not_shift_the_ordered_rows_after_it(path):
    pairs = row_pairs(table([1, 2, 3]), table([2, 3]), row_order="require")
    assert pairs == [(0, None, []), (1, 0, []), (2, 1, [])]


def test_ignored_duplicates_are_no_difference(path):
    pairs = row_pairs(table([1, 2]), table([2, 2, 1, 1]), duplicates="ignore")
    assert pairs == [(0, 2, []), (1, 0, [])]


@pytest.mark.parametrize(
    ("generated", "pairing"),
    [
        (table(age=[30, 40], name=["Ana", "Bo"]), (1, 0)),
        (table(name=["x", "y"], who=["Bo", "Ana"], n=[1, 2]), (1, 2)),
        (table(id=[1, 2, 3], n=[30, 41, 50], who=["Ana", "Bo", "Cy"]), (2, 1)),
        (table(id=[1, 2], AGE=[3, 4]), (0, 1)),
        (table(n=[30, 41]), (None, 0)),
    ],
)
def test_columns_are_paired_by_values_then_names_then_kinds(path, generated, pairing):
    expected = table(name=["Ana", "Bo"], age=[30, 41])
    assert compare(expected, generated, Policy()).summary.pairing == pairing


def test_a_lone_table_keeps_its_rows():
    failed = compare(table([1, 2]), Failure("timed out"), Policy())
    assert (failed.summary.generated.error, failed.summary.missing_rows) == ("timed out", 0)
    assert failed.rows["e0"].to_pylist() == [1, 2]
    assert compare(None, table(["a"]), Policy()).rows["g0"].to_pylist() == ["a"]
    assert compare(None, None, Policy()).rows.num_rows == 0


@pytest.mark.parametrize("arrow_type", [pa.null(), pa.string(), pa.float32(), pa.date32()])
@pytest.mark.parametrize("other", [[], [1], ["a"]])
def test_empty_tables_compare(path, arrow_type, other):
    empty = table(pa.array([], arrow_type))
    assert compare(empty, table(other), Policy()).summary.extra_rows == len(other)
    assert compare(table(other), empty, Policy()).summary.missing_rows == len(other)


def test_a_table_without_columns_compares():
    assert compare(table([1]), table(), Policy()).summary.pairing == (None,)
    assert compare(table(), table([1]), Policy()).summary.extra_rows == 1


def test_a_pairing_that_does_not_fit_is_ignored():
    assert compare(table([1]), table([1]), Policy(), (3,)).summary.pairing == (0,)


def test_counts_cover_the_rows_that_are_not_kept():
    names = [f"row {n}" for n in range(50_000)]
    expected = table(names, [0] * 50_000)
    comparison = compare(expected, table(names[::-1], [1] + [0] * 49_999), Policy())
    assert (comparison.summary.same_rows, comparison.summary.changed_rows) == (49_999, 1)
    assert comparison.rows.num_rows == diff.MAX_ROW_PAIRS
    assert comparison.rows["expected_row"][:2].to_pylist() == [49_999, 0]


def test_a_flood_of_missing_rows_leaves_room_for_the_extra_ones():
    rows = compare(table([f"row {n}" for n in range(20_000)]), table(["a", "b"]), Policy()).rows
    assert rows["g0"].drop_null().to_pylist() == ["a", "b"]


def test_long_cells_are_cut_and_the_sample_is_bounded():
    texts = ["short"] + ["é" * 5_000] * 1_000
    wide = table(texts, [text.encode() for text in texts])
    rows = compare(wide, wide, Policy()).rows
    assert rows["g0"][:2].to_pylist() == ["short", "é" * diff.MAX_CELL_LENGTH + "…"]
    assert rows["g1"][1].as_py().endswith("…".encode())
    assert diff.MAX_BYTES / 2 < len(pickle.dumps(rows)) < diff.MAX_BYTES * 1.01
