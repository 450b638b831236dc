from datetime import date
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlassay_server.assessment.claims.checking import (
    Source,
    rests_on,
    stated_value,
    unsupported_claims,
)
from sqlassay_server.assessment.claims.facts import MOST_COLUMNS, MOST_ROWS
from sqlassay_server.assessment.claims.prose import MOST_CHARACTERS
from sqlassay_server.model.policy import Decimals
from sqlassay_server.model.table import Column, Kind, Table
from tests.assessment.assessor import load_pairs

EXAMPLES = load_pairs(Path(__file__).with_name("claims.yaml"))


def source_of(columns, sql="", truncated=False):
    def kind(cells):
        first = next((cell for cell in cells if cell is not None), 0)
        return {str: Kind.TEXT, date: Kind.INSTANT}.get(type(first), Kind.NUMBER)

    data = pa.table({f"c{index}": cells for index, cells in enumerate(columns.values())})
    names = tuple(Column(name, kind(cells)) for name, cells in columns.items())
    return Source(Table(names, data, truncated), sql)


def result(name):
    """Its question, and its source."""
    entry = EXAMPLES["results"][name]
    return entry.get("asked", ""), source_of(entry["columns"], entry.get("sql", ""))


def marked(section):
    """Each reply without its «marks», with what they enclose."""
    return [
        pytest.param(
            names.split(),
            text.replace("«", "").replace("»", ""),
            [part.partition("»")[0] for part in text.split("«")[1:]],
            id=text[:70],
        )
        for names, texts in EXAMPLES[section].items()
        for text in texts
    ]


@pytest.mark.parametrize(("names", "reply", "quotes"), marked("claims"))
def test_what_the_result_does_not_support_is_quoted(names, reply, quotes):
    (asked, answer), *others = map(result, names)
    claims = unsupported_claims(reply, answer, asked, [source for _, source in others])
    assert [claim.quote for claim in claims] == quotes


@pytest.mark.parametrize(("names", "reply", "quotes"), marked("stated"))
def test_only_a_plain_answer_states_the_value(names, reply, quotes):
    asked, expected = result(*names)
    assert stated_value(reply, expected, asked) == next(iter(quotes), None)


@pytest.mark.parametrize(("names", "reply", "quotes"), marked("rests"))
def test_a_reply_rests_only_on_the_result_that_it_presents(names, reply, quotes):
    (asked, source), *rivals = map(result, names)
    assert rests_on(reply, source, [rival for _, rival in rivals], asked) == bool(quotes)


@pytest.mark.parametrize(("reply", "why"), EXAMPLES["reasons"].items())
def test_a_claim_says_why(reply, why):
    asked, answer = result("channels")
    assert [claim.why for claim in unsupported_claims(reply, answer, asked)] == [why]


@pytest.mark.parametrize(
    ("reply", "precision", "quote"),
    [
        ("$116k", None, "$116k"),
        ("$116k", 4, None),
        ("$116,200", 4, "$116,200"),
        ("$116,204", Decimals(2), None),
        ("$116,204.10", Decimals(2), "$116,204.10"),
    ],
)
def test_a_stated_value_meets_the_precision_that_was_set(reply, precision, quote):
    asked, expected = result("revenue")
    assert stated_value(reply, expected, asked, precision) == quote


def test_unread_rows_may_support_a_total_but_not_another_figure_of_a_read_row():
    columns = {"name": [f"shop{x}" for x in range(30)], "sales": [1000 + 7 * x for x in range(30)]}
    reply = "They sold 9,876,543 in all.\n\n| Name | Sales |\n|---|---|\n| shop3 | 5,555 |"
    quotes = [
        [claim.quote for claim in unsupported_claims(reply, source_of(columns, "", is_cut), "")]
        for is_cut in (False, True)
    ]
    assert quotes == [["9,876,543", "5,555"], ["5,555"]]


def test_what_lies_past_a_limit_is_not_doubted():
    long = source_of({"sales": [3 * row for row in range(MOST_ROWS + 9)]})
    wide = source_of({f"sales{x}": [1000.5 + x] for x in range(MOST_COLUMNS + 9)})
    assert not unsupported_claims(f"The most is {3 * (MOST_ROWS + 8)}.", long, "")
    assert not unsupported_claims(f"One is {1000.5 + MOST_COLUMNS + 8}.", wide, "")


def test_a_huge_reply_is_checked_at_its_ends_and_proves_nothing():
    asked, source = result("count")
    filler = " That is all." * (MOST_CHARACTERS // 10)
    reply = f"There were 919.{filler} Then 555.{filler} So 17,000."
    claims = unsupported_claims(reply, source, asked)
    assert [reply[claim.start : claim.end] for claim in claims] == ["919", "17,000"]
    assert stated_value(f"There were 991.{filler}", source, asked) is None
    assert not rests_on(f"There were 991.{filler}", source, [], asked)


PIECES = st.sampled_from(EXAMPLES["pieces"].split("¦")) | st.text(max_size=2)
NUMBERS = st.none() | st.floats() | st.sampled_from([0.0, 1.0, 2024.0, 991.0])
CELLS = {
    "orders": NUMBERS,
    "change": NUMBERS,
    "year": NUMBERS,
    "id": NUMBERS,
    "channel": st.none() | PIECES,
    "day": st.none() | st.dates(),
    "is_open": st.none() | st.booleans(),
}


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(PIECES, max_size=30).map("".join), st.data())
def test_any_text_and_any_cells_give_quotes_of_the_reply(reply, data):
    size = data.draw(st.integers(0, 3))
    names = data.draw(st.lists(st.sampled_from(sorted(CELLS)), min_size=1, unique=True))
    cells = {x: data.draw(st.lists(CELLS[x], min_size=size, max_size=size)) for x in names}
    source, (asked, rival) = source_of(cells), result("channels")
    for claim in unsupported_claims(reply, source, asked, [rival]):
        assert claim.quote == reply[claim.start : claim.end] != ""
    assert (stated_value(reply, source, asked) or "") in reply
    assert not rests_on(reply, source, [rival], asked) or reply.strip()
