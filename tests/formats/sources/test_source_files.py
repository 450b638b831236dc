"""Files as people save them, damaged ones, and those that are no source."""

import csv
import gzip
import io
import json
import random

import pytest

from sqlassay_server.formats.sources import reading
from sqlassay_server.formats.sources.reading import read_sources
from sqlassay_server.formats.sources.record import LONGEST_RECORD, TOO_LONG
from sqlassay_server.formats.workbook import write_workbook
from tests.formats.sources.found import found_in, source, told

A, B = "SELECT a FROM t", "SELECT b FROM t"
QUERIES = ["SELECT a, \"b\"\nFROM t WHERE c = 'Zoë; €'", B]
ROWS = [["QUERY_ID", "QUERY_TEXT"], *enumerate(QUERIES)]
ENTRIES = [{"query_text": each} for each in QUERIES]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in ENTRIES)
STRAY = "unreadable: a quote is not closed properly"


def delimited(rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


def workbook(rows):
    write_workbook({"Notes": [["Exported in May"]], "History": rows}, out := io.BytesIO())
    return out.getvalue()


TEXTS = {
    "csv": delimited(ROWS),
    "semicolons and a title": delimited([["Query history", ""], [], *ROWS, ["", ""]], ";"),
    "tabs, joined": delimited([*ROWS[:2], ROWS[0], ROWS[2]], "\t"),
    "jsonl": LINES,
    "json": json.dumps(ENTRIES, indent=2, ensure_ascii=False),
    "wrapped": json.dumps({"count": 2, "data": ENTRIES, "next": None}, indent=1),
    "objects in a row": "\n".join(json.dumps(each, indent=2) for each in ENTRIES),
    "sql": "".join(f"{each};\n" for each in QUERIES),
}
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("windows-1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", TEXTS)
def test_every_way_of_saving_gives_the_same_queries(form, saved):
    assert told(SAVED[saved](TEXTS[form])) == QUERIES


@pytest.mark.parametrize("indent", [None, 2])
def test_a_record_that_holds_a_list_is_no_wrapper(indent):
    assert told(json.dumps({"id": 1, "results": [{"a": 1}], "query": A}, indent=indent)) == [A]


def test_a_workbook():
    rows = [["Query history"], *ROWS, [3, f"{A} {'x' * 40_000}"]]
    *queries, why = told(workbook(rows))
    assert queries == QUERIES
    assert "cut short" in why


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_first_accent_far_into_the_file(encoding):
    rows = [ROWS[0], *[["x" * 30_000, A]] * 10, ROWS[1]]
    assert told(delimited(rows).encode(encoding))[-1] == QUERIES[0]


def test_a_literal_that_is_not_in_the_files_encoding_is_not_passed_on():
    content = "query\nSELECT 'Zoë'\n".encode() + "SELECT 'Zoë'\n".encode("windows-1252")
    assert told(content) == ["SELECT 'Zoë'", reading.MISDECODED]
    assert told("query\nSELECT 'Юля'\n".encode("cp1251"), encoding="cp1251") == ["SELECT 'Юля'"]
    assert "encoding" in told(content, encoding="rot13")[0]


@pytest.mark.parametrize("last", [B, f'"{B}"', f'{B} AS b"'])
def test_a_stray_quote_costs_its_own_row_alone(last):
    found = found_in(f'id,query,status\n1,"{A},ok\n2,{A},ok\n3,{last},ok\n')
    assert [each[1:3] for each in found[:2]] == [("line 2", STRAY), ("line 3", A)]
    assert found[2].sql.startswith(B)


def test_damaged_first_and_last_lines():
    cut = "unreadable: not a whole JSON object"
    assert told(LINES[-9:] + LINES + LINES[:20]) == [cut, *QUERIES, cut]
    assert told(delimited([*ROWS, [3, "SELECT a,\nb\nFROM t"]])[:-4]) == [*QUERIES, STRAY]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(ENTRIES * 20)[:-30], "JSON is cut short"),
        (json.dumps({"res": ENTRIES * 20})[:-30], "JSON is cut short"),
        (gzip.compress(LINES.encode() * 20, 0)[:-300], "gzip is cut short"),
    ],
    ids=["list", "wrapper", "gzip"],
)
def test_a_file_that_breaks_midway_gives_its_start_and_spares_the_next(content, cause):
    *start, broken, last = read_sources([source(content), source(A)], "duckdb")
    assert [each.sql for each in start[:30]] == QUERIES * 15
    assert (broken.place, cause in broken.why, last.sql) == ("", True, A)


def test_entries_that_straddle_the_pieces_of_a_long_document():
    entries = [{"pad": "x" * 9_001, "query": f"SELECT {n} FROM t"} for n in range(70)]
    assert told(json.dumps(entries)) == [each["query"] for each in entries]


def test_a_huge_line_is_passed_over():
    content = f"query\n{A}\n{'x' * (LONGEST_RECORD + 5)}\n{B}\n"
    assert told(content) == [A, f"unreadable: {TOO_LONG}", B]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", reading.EMPTY),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"PK\x03\x04 and no more", "zip archive"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected workbook"),
        ("# Queries\n\nSelect the one that you need.\n", reading.UNKNOWN),
        ("[" * 5000 + "{}", reading.UNKNOWN),
        (f"question,expected_sql\nHow many?,{A}\n", "`cases import`"),
        (json.dumps([{"question": "How many?", "gold_sql": A}]), "`cases import`"),
        (f"- question: How many?\n  sql: {A}\n", "`cases import`"),
        ("// May\n" + json.dumps(ENTRIES), "above its JSON"),
        (f"1,{A}\n2,{B}\n3,{A}\n", reading.NO_HEADER),
    ],
    ids=lambda each: repr(each[:20]),
)
def test_a_file_that_is_no_source_says_what_it_is(content, why):
    (found,) = found_in(content)
    assert found.place == ""
    assert why in found.why


def test_no_damage_surprises_a_reader(caplog):
    dice = random.Random(1)
    card = {"dataset_query": {"native": {"query": "SELECT [[{{x}}]]", "template-tags": {"x": {}}}}}
    log = f"[1] LOG:  execute s: {A} LIMIT $1\n[1] DETAIL:  parameters: $1 = '1'\n"
    for text in [*TEXTS.values(), json.dumps(card), log] * 30:
        content = bytearray(text.encode())
        for _ in range(3):
            at = dice.randrange(len(content))
            content[at : at + dice.randrange(3)] = dice.choice(b"\"'{}[],\n\r\\\0\xff").to_bytes()
        assert found_in(bytes(content)), content
    assert not caplog.records
