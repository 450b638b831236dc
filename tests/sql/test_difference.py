"""What is marked in two queries: every difference in meaning, and none in names or order."""

import random
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay_server.jobs.align_sql import align_sql, named_part
from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from sqlassay_server.workers.session import Session
from tests.sql.spellings import MISTAKES, spelled

TABLES = {
    "customers": "id name region",
    "orders": "id customer_id status amount",
    "staff": "id name boss pay",
}
DIALECTS = "sqlite", "duckdb", "postgres"
PAIRS = YAML(typ="safe").load(Path(__file__).with_name("differences.yaml"))


def schema(dialect="sqlite"):
    columns = {name: (SchemaColumn(c, "") for c in TABLES[name].split()) for name in TABLES}
    return Schema(dialect, tuple(SchemaTable(name, tuple(columns[name])) for name in TABLES))


def compared(one, other, dialect="sqlite", overrun=(), **answer):
    session = Session(lambda step: None)
    session.begin(dict.fromkeys(overrun, "took too long"))
    return align_sql(session, one, other, named_part(schema(dialect), one, other), **answer)


def marked(lines, side, marks=""):
    spans = ((line, span) for line in lines for span in getattr(line, f"{marks or side}_marks"))
    return [getattr(line, side)[span.start : span.end] for line, span in spans]


def squeezed(words):
    return re.sub(r"\s", "", "".join(words)).upper()


@pytest.mark.parametrize(
    "pair", [pytest.param(p, id=n) for g in PAIRS.values() for n, p in g.items()]
)
def test_just_these_words_are_marked(pair):
    lines = compared(*(re.sub("[«»]", "", each) for each in pair))
    for side, sql in zip(("generated", "expected"), pair, strict=False):
        assert squeezed(marked(lines, side)) == squeezed(re.findall("«(.*?)»", sql))
    assert any(line.differs for line in lines) == ("«" in "".join(pair))


def with_own_result_names(sql):
    """A name that the other spelling gives to another column would be a difference."""
    names = re.findall(r"\bt\d+\b(?!\.)", re.search(r"(?m)^SELECT .*", sql)[0])
    return re.sub(r"\bt\d+\b", lambda found: "r" * (found[0] in names) + found[0], sql)


@pytest.mark.parametrize("seed", range(12))
def test_no_respelling_is_marked(seed):
    dice = random.Random(seed)
    lines = compared(spelled(dice), with_own_result_names(spelled(dice)), dice.choice(DIALECTS))
    assert marked(lines, "generated") == marked(lines, "expected") == []


@pytest.mark.parametrize("mistake", MISTAKES)
def test_every_mistake_is_marked_however_it_is_spelled(mistake):
    dice = random.Random(mistake)
    lines = compared(
        spelled(dice, mistake), with_own_result_names(spelled(dice)), dice.choice(DIALECTS)
    )
    assert 0 < sum(line.differs for line in lines) <= len(lines) / 4


@pytest.mark.parametrize("step", ["format", "compare"])
def test_after_an_overrun_the_text_is_compared(step):
    lines = compared("select o.id from orders o", "SELECT id FROM orders", overrun=[step])
    assert marked(lines, "generated") == ["o.", "o"]


def test_an_answer_that_failed_is_never_without_a_mark():
    pair = "SELECT id month FROM orders", "SELECT id AS month FROM orders"
    assert marked(compared(*pair, "duckdb", has_failed=True), "expected") == ["AS"]


def test_a_repair_marks_what_it_replaces_and_where_it_adds():
    answer = "select sum(id) from orders group by status"
    repaired = "select sum(amount) from orders where id > 1 group by status"
    lines = compared(answer, answer, repaired=repaired)
    assert [[(s.start, s.end) for s in line.repair_marks] for line in lines] == [
        [(len("SELECT SUM("), len("SELECT SUM(id"))],
        [(len("FROM orders"),) * 2],
        [],
    ]


def test_a_mark_on_a_string_of_several_lines_is_cut_at_their_ends():
    assert marked(compared("SELECT 'é\r\nb'", "SELECT 'é\nb'"), "generated") == ["'é", "b'"]
