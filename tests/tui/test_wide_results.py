"""The pane of tables, drawn without an app from pages as the server makes them."""

import re
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.text import Text
from textual.geometry import Size

from sqlassay_server.matching.diff import compare
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Column, Kind, Table
from sqlassay_server.rpc.messages.table_pages import comparison_page
from sqlassay_tui.state.comparisons import Compared, _decoded
from sqlassay_tui.text.column_layout import Need, lay_out
from sqlassay_tui.text.comparison import row_details
from sqlassay_tui.text.shortening import shortened
from sqlassay_tui.widgets.table_diff import TableDiff


def table(columns):
    kinds = [Kind.TEXT if isinstance(each[0], str) else Kind.NUMBER for each in columns.values()]
    data = pa.table({f"c{at}": values for at, values in enumerate(columns.values())})
    return Table(tuple(map(Column, columns, kinds)), data)


def page(expected, generated, start=0):
    return comparison_page(compare(table(expected), table(generated), Policy()), start, 100)


def pane(expected, generated, width=80, height=8):
    class Sized(TableDiff):
        outer_size = Size(width, height)

    tables = Sized()
    tables.show(_decoded(page(expected, generated)), Text(), Text())
    return tables


def drawn(tables):
    return "\n".join(tables.draw(y).plain for y in range(tables.outer_size.height))


def only_differences(tables):
    tables.only_differences = True
    tables.show(tables.compared, Text(), Text())
    return drawn(tables)


def wide(rows=3, **gaps):
    """25 columns. `gaps` has the rows in which a column is off, by its name."""
    expected = {"shop": [f"shop {row}" for row in range(rows)]}
    for n in range(1, 25):
        expected[f"m{n}"] = [Decimal(f"{n * 3000 + row}.25") for row in range(rows)]
    generated = dict(expected)
    for name, off in gaps.items():
        generated[name] = [
            v - Decimal("1102.89") * (n in off) for n, v in enumerate(expected[name])
        ]
    return expected, generated


@pytest.mark.parametrize(
    ("columns", "key"),
    [
        ({"id": [1, 2], "name": ["a", "b"]}, ["id"]),
        ({"share": [0.5, 0.25], "name": ["a", "b"]}, ["name"]),
        ({"region": ["a", "a", "b"], "year": [1, 2, 1]}, ["region", "year"]),
        ({"share": [0.5, 0.25], "kind": ["a", "a"], "id": [7, 8]}, ["id"]),
        ({"kind": ["a", "a"]}, []),
        ({"count": [3]}, []),
    ],
)
def test_the_key_is_what_tells_the_rows_apart(columns, key):
    count = len(next(iter(columns.values())))
    expected = columns | {"total": [100.5 + n for n in range(count)]}
    found = page(expected, columns | {"total": [900.5 + n for n in range(count)]})
    assert [name for name, pair in zip(expected, found.columns, strict=True) if pair.key] == key


def test_the_first_page_has_every_kind_of_difference_and_no_row_is_lost():
    expected, generated = wide(130, m3=range(130), m20=[125])
    small = [{name: side[name] for name in ("shop", "m3", "m20")} for side in (expected, generated)]
    small[1]["shop"] = [*generated["shop"][:-2], "x", "y"]
    small[1]["m20"] = [*generated["m20"][:-2], Decimal("1.25"), Decimal("2.25")]
    first, second = page(*small), page(*small, start=100)
    assert [pair.differs for pair in second.columns] == [False, True, True]
    assert [list(row.differing_columns) for row in first.rows[:4]] == [[1], [1, 2], [], []]
    rows = [*first.rows, *second.rows]
    for side in ("generated", "expected"):
        assert sorted(getattr(row, side) for row in rows if row.HasField(side)) == list(range(130))


@pytest.mark.parametrize("width", [80, 120])
def test_the_key_stays_while_the_view_goes_from_difference_to_difference(width):
    tables = pane(*wide(m9=[0], m20=[0, 2]), width)
    assert "2 of 25 columns differ: m9 off by -1102.89, m20" in drawn(tables)
    assert re.search(r"shop 0 ┆.*\[25897.36\].*shop 0 ┆.*\[27000.25\] +-1102.89 ", drawn(tables))
    assert tables.go_to_difference(1)
    assert re.search(r"shop 0 ┆.*\[60000.25\]", drawn(tables))
    assert [tables.go_to_difference(1), tables.cursor, tables.go_to_difference(1)] == [1, 1, 0]
    assert [tables.go_to_difference(-1) for _ in range(3)] == [True, True, False]
    seen = set()
    for move in [tables.do_left] * 25 + [tables.do_right] * 25:
        move()
        assert "shop 0 ┆" in drawn(tables)
        seen.update(re.findall(r"m\d+", tables.header_line().plain))
    assert len(seen) == 24


@pytest.mark.parametrize("width", [0, 12, 30])
def test_a_pane_without_room_can_still_be_used(width):
    tables = pane(*wide(m9=[0], m20=[0]), width, height=4)
    for compared in (tables.compared, Compared()):
        tables.show(compared, Text(), Text())
        tables.do_right()
        assert tables.go_to_difference(1) == bool(compared.rows)
        assert drawn(tables)


def keyed(width, **key):
    sides = wide(len(next(iter(key.values()))), m9=[0])
    return pane(*(key | {n: v for n, v in side.items() if n != "shop"} for side in sides), width)


def test_a_long_key_keeps_the_part_that_differs():
    screen = drawn(keyed(80, account=[f"Enterprise account number {n}" for n in (1, 2, 3)]))
    assert re.findall(r"Enter[\w ]*…[\w ]*(\d) *┆", screen) == list("112233")


@pytest.mark.parametrize(
    "texts",
    [
        [f"{kind}_revenue_month_{n:02}" for kind in ("web", "app") for n in (1, 8)],
        [f"The account {a} of the branch {b} in the north" for a in "12" for b in "34"],
        [f"{'a' * 20}{n}{'b' * 20}" for n in "xy"],
        [f"東京都の大きな会社の口座{n}" for n in (1, 2)],
        ["2024-01-01 00:00:00", "2024-01-01 00:00:01", "2024-01-02 00:00:00"],
        ["2024-01-01 00:00:00+01:00", "2024-01-01 00:00:00+02:00"],
    ],
)
def test_texts_that_are_cut_stay_apart(texts):
    cuts = set(shortened(frozenset(texts), 11).values())
    assert len(cuts) == len(texts)
    assert max(Text(cut).cell_len for cut in cuts) <= 11


def test_a_key_of_several_columns_is_pinned_whole_or_says_that_it_is_not():
    key = {
        "month": [f"2024-0{n}-01 00:00:00" for n in (1, 1, 1, 2)],
        "country": ["US", "US", "DE", "US"],
        "segment": ["enterprise", "consumer", "consumer", "consumer"],
    }
    assert re.search(r"2024-01-01  US +enterprise ┆", drawn(keyed(120, **key)))
    narrow = drawn(keyed(80, **key))
    assert re.search(r"country \+.*\n.*2024-01-01  US +┆", narrow)
    assert "key + segment" in narrow


@pytest.mark.parametrize(
    ("width", "title"), [(120, "app_revenue_month_09"), (80, "month_09"), (64, "…_09")]
)
def test_a_title_takes_spare_room_and_keeps_its_end(width, title):
    def renamed(side):
        return {f"app_revenue_month_{n[1:]:0>2}" if n[0] == "m" else n: v for n, v in side.items()}

    assert re.search(title, pane(*map(renamed, wide(m9=[0])), width).header_line().plain)


def test_equal_columns_are_hidden_and_counted():
    screen = only_differences(pane(*wide(m9=[0], m20=[0])))
    assert "hidden: 2 rows, 22 columns" in screen
    assert re.search(r"shop 0 \[25897.36\]\[58897.36\]", screen)


@pytest.mark.parametrize("name", ["x", "a name of 17 signs", "a name that is far too long to fit"])
@pytest.mark.parametrize("amount", ["8962.25", "123456789012345.678"])
def test_off_by_is_whole_on_a_narrow_screen(name, amount):
    expected = {"shop": [name, "b"], "month": ["2024-01", "2024-02"], "sum": [Decimal(amount)] * 2}
    screen = drawn(pane(expected, expected | {"sum": [Decimal("1102.89"), Decimal(amount)]}))
    assert "off by" in screen
    assert f" {Decimal('1102.89') - Decimal(amount)} " in screen
    assert f"[{amount}]" in screen


def test_off_by_is_told_in_a_pane_of_one_row():
    assert "m9 off by -1102.89" in drawn(pane(*wide(1, m9=[0], m10=[0]), height=4))


def test_a_side_whose_rows_are_out_of_view_says_where_they_are():
    tables = pane({"n": list(range(150))}, {"n": list(range(36))})
    assert "↓ 36 equal rows below" in drawn(tables)
    assert "36 equal rows hidden" in only_differences(tables)


def test_a_side_that_lacks_the_only_column_in_view_says_so():
    names = {"name": ["x" * 30] * 2}
    tables = pane(names | {"a long name": [0.5, 1.5]}, names)
    tables.do_right()
    assert "Only the other side has this." in drawn(tables)


def test_a_flood_of_missing_rows_does_not_push_the_extra_ones_off_the_page():
    tables = pane({"n": list(range(150))}, {"n": [500, 600]})
    assert re.search(r"> 500 +│ < +0", drawn(tables))
    tables.move_to(50)
    assert "↑ 2 rows above" in drawn(tables)


def test_a_rows_details_begin_with_its_key_and_its_differences():
    tables = pane(*wide(m20=[0]))
    details = [
        " ".join(t.plain.split()) for t in row_details(tables.compared.comparison, tables.rows[0])
    ]
    assert details[:8] == [
        *("shop", "both shop 0"),
        *("m20 ~ differs", "model 58897.36", "expected 60000.25", "off by -1102.89"),
        *("", "m1"),
    ]


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.builds(Need, st.integers(0, 24), st.integers(0, 40), st.booleans(), st.booleans()),
        min_size=1,
        max_size=8,
    ),
    st.integers(26, 70),
    st.data(),
)
def test_a_layout_fits_has_its_target_and_cuts_no_number(needs, room, data):
    first, target = (data.draw(st.integers(0, len(needs) - 1)) for _ in range(2))
    layout = lay_out(dict(enumerate(needs)), room, first, target)
    assert layout.width <= room
    assert target in layout.widths
    assert all(width >= needs[n].values for n, width in layout.widths.items() if needs[n].is_number)
