import math
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from sqlassay_server.model.table import Kind
from tests.matching.tables import graded, spelled, table

pytestmark = pytest.mark.usefixtures("path")

NOON = datetime(2024, 1, 5, 12)


def single(value):
    return pa.array([value], pa.float32())


def long_number(text):
    return spelled(Kind.NUMBER, text)


def json(text):
    return spelled(Kind.NESTED, text)


def nanoseconds(count):
    return pa.array([count], pa.timestamp("ns"))


EQUAL = [
    ([100.10 + 23.35], [Decimal("123.45")]),
    ([1.2344996], [Decimal("1.234")]),
    ([1.2344999999999], [1.235]),
    ([Decimal("1.2344999999999")], [1.234]),
    ([Decimal("1.2344999999999")], [1.2344999999999]),
    ([-1.2345], [-1.235]),
    ([12345], [12350]),
    ([1234499999999999999], [1234 * 10**15]),
    (pa.array([2**64 - 1], pa.uint64()), [Decimal(2**64 - 1)]),
    ([9999.5], [10000]),
    (single(100.35), [100.4]),
    ([-0.0], [0]),
    ([1e308], long_number("1" + "0" * 308)),
    ([1.7976931348623157e308], [1.7976e308]),
    ([5e-324], long_number("0." + "0" * 323 + "5")),
    (long_number("1" + "0" * 5000), long_number("1" + "0" * 4999 + "1")),
    ([math.inf], long_number("Infinity")),
    ([-math.nan], long_number("NaN")),
    ([True], [1.0]),
    (pa.array([None], pa.date32()), pa.array([None], pa.float64())),
    ([None], pa.array([None], pa.binary())),
    (["2024"], [2024]),
    (["2.50"], [2.5]),
    (["-3"], [Decimal("-3.00")]),
    (["100.35"], single(100.35)),
    (["0.30000000000000004"], [0.1 + 0.2]),
    (["9007199254740993"], [9007199254740993]),
    (["2024-01-05"], [date(2024, 1, 5)]),
    (["2024-01-05 00:00:00"], [date(2024, 1, 5)]),
    (["2024-01-05T12:00"], [NOON]),
    (["2024-01-05T12:00:00.000Z"], [NOON.replace(tzinfo=UTC)]),
    (["2024-01-05 17:30:00+05:30"], [NOON]),
    (["2024-01-05 04:00:00-08"], pa.array([NOON], pa.timestamp("s"))),
    (["1969-12-31 23:59:59.999999999"], nanoseconds(-1)),
    ([date(9999, 12, 31)], pa.array([datetime(9999, 12, 31)], pa.timestamp("ms"))),
    (spelled(Kind.INSTANT, "10000-01-01"), spelled(Kind.INSTANT, "10000-01-01T00:00:00")),
    (spelled(Kind.INSTANT, "infinity"), ["infinity"]),
    (spelled(Kind.TIME, "12:00:00"), ["12:00:00"]),
    (spelled(Kind.INTERVAL, "1 day"), ["1 day"]),
    *((json("[1,2]"), [text]) for text in ("[1,2]", "[1, 2.0]")),
    (json('{"a":2,"b":1}'), ['{"b": 1, "a": 2}']),
    *((json('"Zoë"'), [text]) for text in ("Zoë", '"Zoë"', '"Zo\\u00eb"')),
    (json('"[1, 2]"'), ["[1, 2]"]),
    (json('"\\"open"'), ['"open']),
    (json('"\\ud800"'), ['"\\ud800"']),
    (json('""'), [""]),
    (json("1.5"), ["1.50"]),
    (json("true"), ["true"]),
    (json("true"), [True]),
    (json("1.5"), [Decimal("1.50")]),
    (json('"5"'), [5]),
    (json('"2024-01-05T12:00:00"'), [NOON]),
    ([b"\xff"], [b"\xff"]),
]
UNEQUAL = [
    ([1.2344996], [1.235]),
    ([Decimal("1.2344999999999")], [1.235]),
    ([1234499999999999999], [1235 * 10**15]),
    ([-1], [-2]),
    ([1], [-1]),
    ([5e-324], [0.0]),
    ([5e-324], [1e-323]),
    (long_number("0." + "0" * 400 + "1"), [0]),
    (long_number("1" + "0" * 400), long_number("1" + "0" * 401)),
    (long_number("1" + "0" * 400), [math.inf]),
    ([1.7976931348623157e308], [math.inf]),
    ([math.inf], [-math.inf]),
    ([math.nan], [None]),
    ([math.nan], ["NaN"]),
    ([None], ["null"]),
    ([""], [0]),
    *(([text], [1]) for text in ("01", " 1", "1 ", "1\n", "+1", "1e0", "1.", "١", "1.00001")),
    (["1"], ["1.0"]),
    (["0.3"], [0.1 + 0.2]),
    (["9007199254740993"], [9007199254740992]),
    (["a"], ["A"]),
    (["é"], ["e\u0301"]),
    (["\0\0\x01"], ["\u0100"]),
    (["2024-01-05"], ["2024-01-05 00:00:00"]),
    (["2024-02-30"], [date(2024, 3, 1)]),
    (["20240105"], [date(2024, 1, 5)]),
    (["2024-01-05 12:00:00+01"], [NOON]),
    (["1970-01-01 00:00:00.0000000001"], nanoseconds(0)),
    (nanoseconds(1), nanoseconds(2)),
    ([date(1970, 1, 1)], [0]),
    ([date(2024, 1, 5)], [NOON]),
    (spelled(Kind.INSTANT, "infinity"), spelled(Kind.INSTANT, "-infinity")),
    (spelled(Kind.TIME, "01:00:00"), spelled(Kind.INTERVAL, "01:00:00")),
    ([b"a"], ["a"]),
    *((json('"Ana"'), [text]) for text in ("ana", "Ana ", '"Ana" ')),
    *((json("1"), [text]) for text in ("01", " 1", "1.0 ", "true")),
    (json('"5"'), json("5")),
    (json('"01"'), [1]),
    (json('"true"'), [True]),
    (json("[5]"), [5]),
    (json("10001"), [10002]),
    (json("null"), [None]),
    (json("[1,2]"), ["[2, 1]"]),
]


@pytest.mark.parametrize(("one", "other"), EQUAL)
def test_equal_values(one, other):
    assert graded(table(one), table(other)).reason == "same_result"
    assert graded(table(other), table(one)).reason == "same_result"


@pytest.mark.parametrize(("one", "other"), UNEQUAL)
def test_unequal_values(one, other):
    assert graded(table(one), table(other)).reason == "different_value"
    assert graded(table(other), table(one)).reason == "different_value"


def test_the_rule_is_chosen_for_each_pair_of_columns():
    expected = table([1.23451, 2.0], [1.23451, 2.0])
    assert graded(expected, table([1.235, 2.0], ["1.23451", "2"])).verdict == "GOOD"
    assert graded(expected, table([1.23451, 2.0], ["1.235", "2"])).verdict != "GOOD"


def test_json_finds_its_exact_number_among_columns_that_round_alike():
    expected = table(spelled(Kind.NESTED, "10002", "1"), [5.00001, 6.0])
    assert graded(expected, table([10001, 1], [5, 6], [10002, 1])).pairing == (2, 1)


def test_text_that_only_starts_as_numbers_is_read_to_its_end():
    numbers = list(range(20))
    assert graded(table([*numbers, 0]), table([*map(str, numbers), "n/a"])).verdict != "GOOD"


def test_a_column_in_chunks_equals_the_same_in_one():
    chunks = pa.chunked_array([[math.nan], [None], [], [1.00001, -5.0], [math.nan]], pa.float64())
    whole = [math.nan, -5.0, 1.0, None, math.nan]
    assert graded(table(chunks), table(whole)).verdict == "GOOD"


def test_all_38_digits_of_a_decimal_count():
    below_half = Decimal("1.2344" + "9" * 33)
    assert graded(table([below_half]), table([1.234])).verdict == "GOOD"
    assert graded(table([below_half]), table([str(below_half)[:-1] + "8"])).verdict == "BAD"
