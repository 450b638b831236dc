from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.from_arrow import clean_column

ID = UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
NOON = datetime(2024, 2, 29, 12, tzinfo=UTC)
HUGE = "1" * 40 + ".5"
NUMERIC = pa.opaque(pa.string(), "numeric", "PostgreSQL")
RECORD = pa.struct([("z", pa.large_string()), ("a", pa.large_list(pa.decimal256(76, 38)))])


@pytest.mark.parametrize(
    ("arrow_type", "value", "kind", "clean"),
    [
        (pa.large_string(), "é", Kind.TEXT, "é"),
        (pa.string_view(), "é", Kind.TEXT, "é"),
        (pa.dictionary(pa.int8(), pa.int64()), 5, Kind.NUMBER, 5),
        (pa.binary_view(), b"\xff", Kind.BYTES, b"\xff"),
        (pa.binary(1), b"\xff", Kind.BYTES, b"\xff"),
        (pa.decimal32(5, 2), Decimal("1.50"), Kind.NUMBER, Decimal("1.5")),
        (pa.decimal128(5, -2), Decimal("1E+3"), Kind.NUMBER, 1000),
        (pa.decimal256(76, 38), Decimal("1e-9"), Kind.NUMBER, Decimal("1e-9")),
        (pa.decimal256(76, 20), Decimal(HUGE), Kind.NUMBER, HUGE),
        (NUMERIC, "nan", Kind.NUMBER, "NaN"),
        (NUMERIC, "-inf", Kind.NUMBER, "-Infinity"),
        (pa.bool8(), 2, Kind.NUMBER, True),
        (pa.uuid(), ID.bytes, Kind.TEXT, str(ID)),
        (pa.json_(), '{"b": 1.0, "a": []}', Kind.NESTED, '{"a":[],"b":1}'),
        (pa.date64(), date(2024, 2, 29), Kind.INSTANT, datetime(2024, 2, 29)),
        (pa.timestamp("s", "Asia/Tokyo"), NOON, Kind.INSTANT, NOON),
        (pa.time32("ms"), time(1, 2, 3, 400_000), Kind.TIME, "01:02:03.4"),
        (pa.duration("s"), timedelta(hours=49), Kind.INTERVAL, "2 days 01:00:00"),
        (pa.month_day_nano_interval(), (1, 1, 5), Kind.INTERVAL, "31 days 00:00:00.000000005"),
        (pa.list_(pa.int8(), 2), [1, None], Kind.NESTED, "[1,null]"),
        (pa.list_view(pa.int8()), [1, 2], Kind.NESTED, "[1,2]"),
        (pa.map_(pa.int8(), pa.string()), [(2, "b"), (1, None)], Kind.NESTED, '{"1":null,"2":"b"}'),
        (RECORD, {"z": "x", "a": [Decimal("1.5")]}, Kind.NESTED, '{"a":[1.5],"z":"x"}'),
    ],
    ids=str,
)
def test_any_type_arrives_as_its_kind(arrow_type, value, kind, clean):
    # Sliced, as a result that was cut is.
    column = clean_column(pa.array([value, None, value], arrow_type).slice(1))
    assert (column.kind, column.values.to_pylist()) == (kind, [None, clean])
    assert clean_column(pa.array([], arrow_type)).values.to_pylist() == []


def test_runs_are_spelled_out():
    assert clean_column(pc.run_end_encode(pa.array([1, 1, 2]))).values.to_pylist() == [1, 1, 2]
