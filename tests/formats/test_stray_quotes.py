import csv
import io

import pytest

from sqlassay_server.formats.answer_file import read_answers
from sqlassay_server.formats.input_file import InputFile, ReadOptions
from sqlassay_server.model.errors import InvalidInput
from tests.formats.reading import read_cases

AFTER = [
    ('next,SELECT 8\nlast,"SELECT\n9"\n', [("next", "SELECT 8"), ("last", "SELECT\n9")]),
    ('"next\none","SELECT 8, 9"', [("next\none", "SELECT 8, 9")]),
    ('Next?,\nA 5",SELECT 9\n', [("Next?", ""), ('A 5"', "SELECT 9")]),
    ("", []),
]


def read(text):
    rows = read_cases(text.encode(), "c.csv")
    assert [row.number for row in rows] == list(range(2, len(rows) + 2))
    return [None if row.error else (row.fields["question"], "".join(row.sql)) for row in rows]


@pytest.mark.parametrize(("after", "others"), AFTER, ids=range(len(AFTER)))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("row", "meant"),
    [
        ('"How many, in all". Count.,SELECT 1', ('"How many, in all". Count.', "SELECT 1")),
        ('"A, b" too,"SELECT a,\n b FROM t"', ('"A, b" too', "SELECT a,\n b FROM t")),
        ('"A, b" too,SELECT a FROM "t"', ('"A, b" too', 'SELECT a FROM "t"')),
        ('"Is it "in" now?","SELECT "a b" FROM t"', ('Is it "in" now?', 'SELECT "a b" FROM t')),
        ('"A 5" disk",SELECT 1', ('A 5" disk', "SELECT 1")),
        ('"q" ,"SELECT\n1" ', ("q", "SELECT\n1")),
        ('"A, b" or c, d,SELECT 1', None),
        ('"Never closed,SELECT 1', None),
        ('q,"SELECT 1', None),
        ('q,"SELECT a,\n b,\n c FROM t', None),
        ('q,"SELECT "a", b FROM t"', None),
        ('q,"SELECT "a"\nFROM t"', None),
        ('q,"SELECT a,\n "b",\n c FROM t"', None),
        ('"Two\nlines" more,SELECT 1', None),
        ('Two\nlines",SELECT 1', None),
        ('q,SELECT a\nFROM t"', None),
        ('q,"SELECT a",\n b,\n c\nFROM t"', None),
    ],
)
def test_a_stray_quote_costs_at_most_its_own_row(row, meant, after, others, newline):
    text = f"question,sql\nfirst,SELECT 0\n{row}\n{after}".replace("\n", newline)
    assert read(text) == [("first", "SELECT 0"), meant, *others]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        'id,sql\n"a,SELECT 1\nb,SELECT 2\nc",SELECT 3',
        'id,sql\na,"SELECT 1\nb,SELECT 2\nc",SELECT 3',
        'id,sql\na,"SELECT 1\nb,"SELECT 2"',
    ],
)
def test_an_answer_file_is_refused_rather_than_lose_a_row(rows, delimiter):
    with pytest.raises(InvalidInput, match=r"row 2: A quote"):
        read_answers(InputFile(rows.replace(",", delimiter).encode(), "a.csv"))


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("columns", [("question", "sql"), ("sql", "question")])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT a\nFROM t;SELECT b\nFROM t; SELECT c",
        "SELECT a, b FROM t UNION\nSELECT a, b FROM u",
        "SELECT * FROM (\n\tSELECT a,\n\tb,(SELECT 1))",
        'SELECT "a", b, c FROM t UNION\nSELECT "a", b, c FROM u',
        "SELECT a FROM (\nSELECT 1 a\n);SELECT b FROM t",
        "SELECT a\nFROM\tt\nUNION\tSELECT b FROM u",
        "SELECT a FROM t WHERE b LIKE\n'x,SELECT y'",
    ],
)
def test_a_cell_of_several_lines_is_no_swallowed_row(sql, columns, delimiter):
    writer = csv.DictWriter(text := io.StringIO(), columns, delimiter=delimiter)
    writer.writeheader()
    writer.writerow({"question": "q", "sql": sql})
    assert read(text.getvalue()) == [("q", sql)]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("columns", [("sql", "reply", "id"), ("id", "reply", "sql")])
def test_a_reply_may_show_queries(columns, delimiter):
    reply = "Like so:\nSELECT a, b, c, d FROM t"
    writer = csv.DictWriter(text := io.StringIO(), columns, delimiter=delimiter)
    writer.writeheader()
    writer.writerow({"id": "a", "sql": "SELECT 1", "reply": reply})
    options = ReadOptions(columns={"sql": "sql"})
    [row] = read_answers(InputFile(text.getvalue().encode(), "a.csv", options))
    assert (row.sql, row.given.reply) == ("SELECT 1", reply)
