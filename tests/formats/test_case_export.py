import csv
import io
import random
from datetime import UTC, datetime

import openpyxl
import pytest

from sqlassay_server.formats.case_export import entry_of, write_cases
from sqlassay_server.model.case import Case
from sqlassay_server.model.grade import Label, LastingLabel, Verdict
from tests.formats.reading import read_cases

PIECES = [*"a \n\t\x1b\x85\u2028\ufeff😀é'\"=-~\\,|1", "\r\n", ": ", " #1", "...", "null", "<<"]


def written(file_format, entries):
    write_cases(file_format, lambda: entries, out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("file_format", ["yaml", "csv", "json", "jsonl", "xlsx"])
def test_any_text_reads_back_as_it_was(file_format):
    rng, entries, expected = random.Random(1), [], []
    for number in range(500):
        question, sql, note = ("".join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(3))
        question, note = question.replace("\r", "").strip(), note + "\n" * (number % 3)
        label = Label(Verdict.GOOD, "owner", datetime(2026, 1, 2, tzinfo=UTC), note)
        lasting = LastingLabel("0" * 64, "1", "", sql, label)
        entries.append(entry_of(Case(str(number), question), [lasting]))
        expected.append((question, sql, note))
    rows = read_cases(written(file_format, entries), f"cases.{file_format}")
    assert [(r.fields["question"], r.labels[0].sql, r.labels[0].note) for r in rows] == expected


def test_yaml_keeps_lines_and_quotes_what_other_tools_would_misread():
    case = Case("007", "no", ("SELECT 1\nFROM t",), tags=("é",), policy={"strict": False})
    assert written("yaml", [entry_of(case, ())]).decode().splitlines() == [
        "- id: '007'",
        "  question: 'no'",
        "  sql: |-",
        "    SELECT 1",
        "    FROM t",
        "  tags:",
        "  - é",
        "  strict: false",
    ]


def test_a_csv_that_was_saved_as_a_workbook_loses_its_escapes():
    case = Case("a", "'-1", ("-- why\nSELECT 1",), context="- a bullet")
    book = openpyxl.Workbook()
    for cells in csv.reader(io.StringIO(written("csv", [entry_of(case, ())]).decode())):
        book.active.append(cells)
    book.save(out := io.BytesIO())
    (row,) = read_cases(out.getvalue(), "cases.xlsx")
    assert (row.sql, row.fields) == (
        case.expected_sql,
        {"question": "'-1", "context": "- a bullet"},
    )
