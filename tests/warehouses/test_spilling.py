import errno
import os
import pickle
import shutil
import stat
import time
from dataclasses import replace
from itertools import permutations

import pytest

from sqlassay_server.model import table
from sqlassay_server.model.errors import InvalidSql, QueryTimeout
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses.spilling import shelf
from tests.warehouses.spilling import all_values, read_spilled
from tests.warehouses.test_queries import ENDLESS, FLOODS

THOUSAND = f"{ENDLESS.replace('FROM r', 'FROM r WHERE n < 1000')} SELECT n FROM r"
# In each list, the type that a value is cleaned to depends on the values beside it.
MIXED = {
    "sqlite": [["NULL", "1", "2.5", "9007199254740993", "1e300", "'a'", "x'ff'", "9e999"]],
    "duckdb": [
        [f"{n}::HUGEINT" for n in ("NULL", 1, -(2**127) + 1, 10**38)],
        [f"{at}::DATE" for at in ("NULL", "'2024-01-05'", "'infinity'", "'10000-01-01'")],
        [f"{at}::TIMESTAMPTZ" for at in ("NULL", "'2024-01-05 01:02:03.4'", "'-infinity'")],
        ["[DATE '2024-01-05']", "[DATE 'infinity']", "NULL::DATE[]"],
    ],
    "postgresql": [
        [f"{n}::numeric" for n in ("NULL", "1.50", "-7", "1e-12", "'NaN'", "1e30", "1e40")],
        [f"{at}::timestamp" for at in ("NULL", "'2024-01-05 01:02:03'", "'infinity'")],
    ],
}


def test_pieces_come_out_in_the_type_of_the_whole_column(warehouse, engine):
    for values in MIXED[engine]:
        columns = list(permutations(values, 3))
        rows = (f"SELECT {', '.join(row)}" for row in zip(*columns, strict=True))
        sql = " UNION ALL ".join(rows)
        whole = warehouse.query(sql, Limits())
        for piece_rows in (1, 2):
            spilled = read_spilled(warehouse, sql, piece_rows)
            assert spilled.columns == whole.columns
            assert spilled.data == whole.data.slice(0, 1)
            for index, column in enumerate(columns):
                assert all_values(spilled, index) == whole.data.column(index), column


def test_to_other_code_a_spilled_result_is_a_truncated_one(warehouse):
    result = read_spilled(warehouse, THOUSAND, 100)
    assert all_values(result, 0).to_pylist() == list(range(1, 1001))
    assert (result.truncated, result.row_count, result.is_cut) == (True, 1000, False)
    for copy in (pickle.loads(pickle.dumps(result)), replace(result, data=result.data.slice(0))):
        assert (copy.whole, copy.row_count, copy.is_cut) == (None, 1, True)


@pytest.mark.parametrize(("max_rows", "is_cut"), [(999, True), (1000, False)])
def test_the_row_limit_holds_on_disk(warehouse, max_rows, is_cut):
    result = read_spilled(warehouse, THOUSAND, 64, max_rows=max_rows)
    assert (result.row_count, result.is_cut, result.cut_because) == (max_rows, is_cut, "")


def test_the_byte_limit_holds_on_disk(warehouse, engine):
    result = read_spilled(warehouse, FLOODS[engine], 500, max_bytes=100_000)
    assert result.is_cut
    assert 50_000 < sum(all_values(result, index).nbytes for index in (0, 1)) <= 101_000


def test_without_spilling_reading_stops_at_the_memory_threshold(warehouse, monkeypatch):
    monkeypatch.setattr(table, "MEMORY_ROWS", 10)
    unasked = warehouse.query(THOUSAND, Limits())
    monkeypatch.setattr(warehouse, "can_spill", False)
    unable = warehouse.query(THOUSAND, Limits(), pytest.fail)
    for result in (unasked, unable):
        assert (result.whole, result.row_count, result.is_cut) == (None, 10, True)


def test_the_deadline_cuts_a_flood_that_is_being_spilled(warehouse, engine):
    started = time.monotonic()
    result = read_spilled(warehouse, FLOODS[engine], 500, seconds=0.5, max_rows=10**12)
    assert time.monotonic() - started < 20
    assert (result.is_cut, result.cut_because) == (True, "the time limit of 0.5 s was reached")
    assert not read_spilled(warehouse, THOUSAND, 500).is_cut


def test_a_slow_query_with_few_rows_still_times_out(warehouse):
    with pytest.raises(QueryTimeout):
        warehouse.query(ENDLESS + "SELECT n FROM r WHERE n < 3", Limits(0.1), pytest.fail)


def test_an_error_after_spilled_rows_is_the_querys_own(warehouse_on):
    with pytest.raises(InvalidSql, match="malformed JSON"):
        read_spilled(warehouse_on("sqlite"), ENDLESS + "SELECT iif(n < 50, n, json('{')) FROM r")


def test_a_nearly_full_disk_cuts_the_result(warehouse, engine, monkeypatch):
    monkeypatch.setattr(shelf, "SPARE_BYTES", shutil.disk_usage("/").total * 1000)
    result = read_spilled(warehouse, FLOODS[engine], 100)
    assert (result.whole, result.row_count, result.is_cut) == (None, 100, True)
    assert result.cut_because.endswith("is full")
    assert warehouse.query("SELECT 1", Limits()).row_count == 1


@pytest.mark.parametrize("writes", [0, 3, 6])
def test_a_write_that_fails_cuts_the_result(warehouse, monkeypatch, writes):
    """The seventh is of the last rows, after the query has ended."""
    allowed, write = iter(range(writes)), os.pwrite

    def failing(*arguments):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(*arguments)

    monkeypatch.setattr(os, "pwrite", failing)
    result = read_spilled(warehouse, THOUSAND, 128)
    assert (result.whole, result.row_count, result.is_cut) == (None, 128, True)
    assert "No space left on device" in result.cut_because


def test_a_shelf_is_private_and_has_no_name_to_leave_behind():
    one = shelf.FileShelf()
    file = one._file
    status = os.fstat(file.fileno())
    assert (stat.S_IMODE(status.st_mode), status.st_nlink) == (0o600, 0)
    del one
    assert file.closed
