import csv
import io
import json
from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.worksheet.cell_range import CellRange

from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.formats.input_file import InputFile, ReadOptions
from sqlassay_server.model.errors import InvalidInput
from tests.formats.reading import read_cases

ROWS = [
    ["question", "sql"],
    ["Björn’s crème, in €?", 'SELECT "a;b",\n  2 FROM t'],
    ["Año más größe", ""],
]


def saved(rows=ROWS, encoding="utf-8", delimiter=",", newline="\n", before=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return (before + text.getvalue()).replace("\n", newline).encode(encoding)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def read(content, name="cases.csv", **options):
    return [
        [row.fields["question"], "".join(row.sql or ())]
        for row in CaseFile(InputFile(content, name, ReadOptions(**options)))
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_was_saved_it_reads_the_same(encoding, delimiter, newline):
    assert read(saved(encoding=encoding, delimiter=delimiter, newline=newline)) == ROWS[1:]


@pytest.mark.parametrize("word", ["é", "ñ", "Ü", "£5", "München", "naïve café", "“x” – y", "São"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("padding", ["", "?"])
def test_a_very_short_file_keeps_its_accents(word, encoding, padding):
    assert read(saved([ROWS[0], [word + padding, ""]], encoding)) == [[word + padding, ""]]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = [
        [" Question ", "Notes", "Expected SQL"],
        [],
        ["a", "", "SELECT\n1"],
        ["", "", ""],
        ["b"],
    ]
    cases = read_cases(saved(rows, before="Our cases\n"), "cases.csv")
    assert [(row.number, row.sql) for row in cases] == [(4, ("SELECT\n1",)), (6, None)]


def test_an_unquoted_comma_rejects_its_row_rather_than_cutting_the_sql():
    (row,) = read_cases(b"question,sql\nboth,SELECT 1, 2\n", "cases.csv")
    assert "double quotes" in row.error


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "It is empty."),
        (b"name,age\nx,1\n", "`sql`, and `question`. Its first row is: name,age"),
        (b"question,sql,sql\n", "two columns for `sql`: sql and sql. Rename"),
        (b"question,Sql,SQL\n", "--column 'sql=Sql' or 'sql=SQL'"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x9d\x00", "not a whole Excel"),
        (b"\xd0\xcf\x11\xe0\xa1", "Save it as .xlsx"),
        (b"\x89PNG\0\0", "not a text file"),
        (b"question,sql,gold sql\nq,SELECT 1,SELECT 2", "--column 'sql=sql'"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(content, said):
    with pytest.raises(InvalidInput) as caught:
        read_cases(content, "cases.csv")
    assert said in str(caught.value)


ENTRIES = [dict(zip(*[ROWS[0], row], strict=True)) for row in ROWS[1:]]
YAML = """
# Our cases
- Question: Björn’s crème, in €?
  Expected SQL: |
    SELECT "a;b",
      2 FROM t
- {question: Año más größe, sql: null}
"""
TOML = """[[cases]]
question = "Björn’s crème, in €?"
sql = '''
SELECT "a;b",
  2 FROM t'''
[[cases]]
question = "Año más größe"
"""
DOCUMENTS = [
    ("c.json", json.dumps(ENTRIES, indent=1, ensure_ascii=False)),
    ("c.json", json.dumps({"title": "Ours", "cases": ENTRIES})),
    ("c.json", json.dumps(dict(enumerate(ENTRIES)))),
    ("c.json", "\n".join(map(json.dumps, ENTRIES))),
    ("c.jsonl", "\n\n".join(map(json.dumps, ENTRIES)) + "\n"),
    ("stdin", json.dumps(ENTRIES)),
    ("c.json", json.dumps([ENTRIES[0], {"prompt": ROWS[2][0], "query": float("nan")}, {}])),
    ("c.yaml", YAML),
    ("c.toml", TOML),
    ("stdin", TOML),
    ("c.yml", YAML.replace("- {", "---\n{").replace("- Q", "  Q")),
]


@pytest.mark.parametrize(("name", "text"), DOCUMENTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_documents_read_as_the_csv_does(name, text, encoding, newline):
    assert read(text.replace("\n", newline).encode(encoding), name) == ROWS[1:]


def test_a_workbook_reads_as_the_csv_does():
    multiline = [ROWS[1][0], ROWS[1][1].replace("\n", "_x000D_\n")]
    rows = [["Our cases"], [], [None, "Prompt", "Query"], [7, *multiline], [], [8, *ROWS[2]]]
    content = workbook(Notes=[["Read me"]], Cases=rows)
    assert read(content, "renamed.csv") == ROWS[1:]
    assert [row.number for row in read_cases(content, "c.xlsx")] == [4, 6]


def test_ids_stay_as_they_were_written():
    yaml = b"- {id: 007, question: no, sql: ''}\n- {id: 1.10, question: 2024-01-02}"
    assert [(r.id, r.fields["question"]) for r in read_cases(yaml, "c.yaml")] == [
        ("007", "no"),
        ("1.10", "2024-01-02"),
    ]
    assert read_cases(workbook(A=[["id", *ROWS[0]], [12.0, "q"]]), "c.xlsx")[0].id == "12"


@pytest.mark.parametrize(
    "text",
    [
        "query,answer\nq,SELECT 1",
        "question,query,answer\nq,SELECT 1,42",
        "answer,prompt,question,ExpectedSQL:\nSELECT 2,p,q,SELECT 1",
        "question,sql\nq,SELECT 1\nquestion,sql\n",
        "```csv\nquestion,sql\nq,SELECT 1\n```\n",
    ],
)
def test_usual_headers_find_their_columns(text):
    assert read(text.encode()) == [["q", "SELECT 1"]]


@pytest.mark.parametrize(
    ("content", "flag", "options"),
    [
        (b"question,query,answer\nq,SELECT 2,SELECT 1", "--column", {"columns": {"sql": "Answer"}}),
        (
            b"Frage;Abfrage\nq;SELECT 1",
            "--column",
            {"columns": {"question": "Frage", "sql": "Abfrage"}},
        ),
        (workbook(Old=ROWS, New=[ROWS[0], ["q", "SELECT 1"]]), "--sheet", {"sheet": "new"}),
        ("question,sql\nq,SELECT 1".encode("utf-16-le"), "--encoding", {"encoding": "utf-16-le"}),
    ],
    ids=["two", "foreign", "sheets", "encoding"],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(content, flag, options):
    with pytest.raises(InvalidInput, match=flag):
        read(content)
    assert read(content, **options) == [["q", "SELECT 1"]]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("c.json", '[{"question": "q",\n "sql": }]', "line 2"),
        ("c.jsonl", '{"question": "q", "sql": ""}\n{', "line 2"),
        ("c.json", '[{"question": "q", "sql": "", "sql": "a"}]', "`sql` twice"),
        ("c.json", '[{"name": "x"}]', "Its first entry has: name"),
        ("c.json", "[" * 100_000, "Nested too deeply"),
        ("c.yaml", "[" * 100_000, "nested too deeply"),
        ("c.yaml", "- question: a: b", "line 1"),
        ("c.toml", "[[cases]]\nquestion = q", "not valid TOML.*line 2"),
        ("c.toml", "a = " + "[" * 100_000, "nested too deeply"),
        (
            "c.yaml",
            f"- {{question: &q {'x' * 10**6}, sql: }}\n" + "- {question: *q}\n" * 200,
            "stands for too much",
        ),
        ("c.csv", "question,sql\n" + "q,\n" * 250_001, "250,000 rows"),
    ],
    ids=range(11),
)
def test_a_damaged_or_oversized_file_is_refused(name, text, said):
    with pytest.raises(InvalidInput, match=said):
        read_cases(text.encode(), name)


def test_a_bad_entry_rejects_only_itself():
    entries = [
        "text",
        {"question": ["a"], "sql": ""},
        {"question": "\ud800", "sql": ""},
        ENTRIES[0],
    ]
    rows = read_cases(json.dumps(entries).encode(), "c.json")
    assert [(row.number, bool(row.error)) for row in rows] == [
        (1, True),
        (2, True),
        (3, True),
        (4, False),
    ]


def test_of_two_spellings_the_exact_one_is_meant():
    entries = [{"question": "q", "SQL": "SELECT 1", "sql": "SELECT 2"}, PLAIN | {"question": "r"}]
    entries[1]["sql"] = "SELECT 3"
    grid = saved([["question", "SQL", "sql"], ["q", "SELECT 1", "SELECT 2"], ["r", "", "SELECT 3"]])
    for content, name in ((json.dumps(entries).encode(), "c.json"), (grid, "c.csv")):
        assert read(content, name, columns={"sql": "SQL"}) == [["q", "SELECT 1"], ["r", ""]]
        for columns in ({"sql": "sql"}, {}):
            assert read(content, name, columns=columns) == [["q", "SELECT 2"], ["r", "SELECT 3"]]


def test_every_column_of_tags_counts_unless_one_is_chosen():
    def tags(content, name, **columns):
        file = CaseFile(InputFile(content, name, ReadOptions(columns=columns)))
        return [row.fields["tags"] for row in file]

    grid = b"question,sql,Difficulty,category,tags\nq,,hard,join,a\nr,,easy,,"
    assert tags(grid, "c.csv") == [("a", "join", "hard"), ("easy",)]
    assert tags(grid, "c.csv", tags="category") == [("join",), ()]
    assert tags(grid, "c.csv", group="category") == [("a", "hard"), ("easy",)]
    entries = [PLAIN | {"difficulty": 3, "categories": ["a", "b"]}, PLAIN]
    assert tags(json.dumps(entries).encode(), "c.json") == [("a", "b", "3"), ()]
    entries = [PLAIN | {"tags": "a", "categories": [{"id": 1}], "difficulty": True}]
    assert tags(json.dumps(entries).encode(), "c.json") == [("a",)]


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("```sql\nSELECT 1;\nSELECT 2\n```", "SELECT 1;\nSELECT 2"),
        ("Checked in May:\n```\nSELECT 1\n```\nIt is one.", "SELECT 1"),
        ("<think>SELECT 2?</think>SQLQuery: SELECT 1", "SELECT 1"),
        ("SELECT '```sql SELECT 2```'", "SELECT '```sql SELECT 2```'"),
        ("#standardSQL\nSELECT 1", "#standardSQL\nSELECT 1"),
        ("// Checked\nSELECT 1", "// Checked\nSELECT 1"),
        ("It is still to be written.", "It is still to be written."),
        ("SELECT 1;\nSELEC 2", "SELECT 1;\nSELEC 2"),
        ("```sql\nSELECT 1\n```\n```sql\nSELECT 2\n```", None),
        ("SELECT 1;\nThis is right too:\nSELECT 2", None),
    ],
)
def test_a_cases_sql_is_taken_out_of_its_text_unless_a_query_would_be_lost(cell, meant):
    (row,) = read_cases(saved([ROWS[0], ["q", cell]]), "c.csv")
    assert row.sql == (meant,) if meant else "several queries" in row.error


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_stray_byte_does_not_garble_the_rest(start):
    with pytest.raises(InvalidInput, match="line 3"):
        read(start + "question,sql\nKöln,\nit".encode() + b"\x92s,")


def test_yaml_takes_a_colon_between_braces():
    assert read(b"- {question: q, sql: SELECT 1::int}", "c.yaml") == [["q", "SELECT 1::int"]]


def test_a_cell_that_opens_with_a_quoted_sign_keeps_its_quote():
    rows = [["'@' signs?", "SELECT 1"], ["'-1' codes?", "SELECT 2"]]
    assert read(workbook(Cases=[["question", "sql"], *rows]), "c.xlsx") == rows


def merged(rows, *ranges):
    """Keeps what the merges hide, as LibreOffice does."""
    book = openpyxl.load_workbook(io.BytesIO(workbook(Cases=rows)))
    book["Cases"].merged_cells.ranges = set(map(CellRange, ranges))
    book.save(out := io.BytesIO())
    return [
        (row.number, row.fields["question"], row.sql, row.fields["group"])
        for row in read_cases(out.getvalue(), "c.xlsx")
    ]


def test_a_merged_cell_counts_for_each_of_its_rows():
    rows = [
        ["group", "question", "sql"],
        ["g", "a", "SELECT 1"],
        ["hidden", "b"],
        [],
        [None, "c", "SELECT 2"],
    ]
    assert merged(rows, "A2:A4", "C2:C3") == [
        (2, "a", ("SELECT 1",), "g"),
        (3, "b", ("SELECT 1",), "g"),
        (5, "c", ("SELECT 2",), ""),
    ]


def test_a_merged_question_is_one_case_unless_its_rows_differ_in_more_than_sql():
    rows = [
        ["question", "sql", "group", "notes"],
        ["a", "SELECT 1", "g"],
        [None, "SELECT 2"],
        [None, None, None, "a remark"],
        [None, "SELECT 3"],
        [None, "SELECT 4", "h"],
    ]
    assert merged(rows, "A2:A6") == [
        (2, "a", ("SELECT 1", "SELECT 2", "SELECT 3"), "g"),
        (6, "a", ("SELECT 4",), "h"),
    ]


def test_a_question_beside_a_note_that_is_merged_over_its_sql_is_a_case():
    rows = [["question", "notes", "sql", "group"], ["a", "To be written"]]
    assert merged(rows, "B2:C2") == [(2, "a", (), "")]


def test_merged_headings_are_no_cases():
    rows = [
        ["question", "sql", "group", "Review"],
        [None, None, None, "by", "on"],
        ["Revenue"],
        ["a", None, "g"],
    ]
    ranges = ("A1:A2", "B1:B2", "C1:C2", "D1:E1", "A3:XFD3", "A4:B4")
    assert merged(rows, *ranges) == [(4, "a", (), "g")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("other", ["{question: é😀, sql: ''}", "{question: q, sql: SELECT 1::int}"])
def test_yaml_does_not_silently_cut_a_question_at_a_number_sign(newline, other):
    def entries(question):
        return read(f"- {other}{newline}- question: {question}{newline}".encode(), "c.yaml")

    with pytest.raises(InvalidInput, match="line 2: YAML would drop"):
        entries("What is in order #12?")
    assert entries("'What is in order #12?' #1")[1][0] == "What is in order #12?"
    for comment in ("Why? # 12 times", "Why? #12", "Why  #12"):
        assert entries(comment)[1][0].rstrip("?") == "Why"


def test_a_yaml_comment_may_open_with_a_number():
    content = b"- id: a #12\n  question: q\n  sql: SELECT 1 #2024-01-02\n  must_pass: true #7\n"
    assert read(content, "c.yaml") == [["q", "SELECT 1"]]


PLAIN = {"question": "q", "sql": ""}


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        (
            "c.csv",
            b"question,sql,history,,Must pas\nq,",
            "`Must pas` (did you mean `must_pass`?), `history`",
        ),
        (
            "c.xlsx",
            workbook(A=[["question", "sql", "tgas"], ["q"]]),
            "`tgas` (did you mean `tags`?)",
        ),
        ("c.csv", b"question,sql,tags,category,labels\nq,,a,b,c", "`labels`"),
        ("c.json", [PLAIN] * 99 + [PLAIN | {"history": []}], "`history`"),
        ("c.json", [{"question": "q", "query": "", "history": {}}], "`history`"),
        (
            "c.yaml",
            [PLAIN | {"policy": {"strict": True, "row_ordr": 1}}],
            "`row_ordr` (did you mean `row_order`?)",
        ),
        (
            "c.yaml",
            {"defaults": {}, "cases": [PLAIN | {"grading": "lax"}]},
            "`defaults`, `grading`",
        ),
        (
            "c.json",
            [PLAIN | dict.fromkeys("0123456789AB")],
            "`0`, `1`, `2`, `3`, `4`, `5`, `6`, `7`, `8`, `9` and 2 more",
        ),
        ("c.json", [{"question": "q", "query": "", "sql": {}, "query_toks": [], "db_id": "d"}], ""),
        (
            "c.json",
            [PLAIN | {"question_id": 1, "evidence": "", "difficulty": "", "policy": None}],
            "",
        ),
    ],
    ids=range(10),
)
def test_whatever_is_ignored_is_named(name, content, named):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    file = CaseFile(InputFile(content, name))
    assert not any(row.error for row in file)
    assert file.notes == ((f"Ignored in {name}: {named}.",) if named else ())


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        (date(2024, 1, 2), "2024-01-02T00:00:00"),
        (datetime(2024, 1, 2, 9, 30), "2024-01-02T09:30:00"),
        ("2024-01-02T09:30+01:00", "2024-01-02T09:30:00+01:00"),
        ("2024/1/2 9:30", "2024-01-02T09:30:00"),
        ("31.12.2024", "2024-12-31T00:00:00"),
        ("12/31/24 1:30 PM", "2024-12-31T13:30:00"),
        ("2-Jan-2024", "2024-01-02T00:00:00"),
        ("", ""),
        ("01/02/2024", "could be 2024-01-02 or 2024-02-01"),
        ("31/12/24", "could be 2024-12-31 or 2031-12-24"),
        (45657, "written as 2024-12-31"),
    ],
)
def test_as_of_is_read_unless_it_is_ambiguous(cell, meant):
    (row,) = read_cases(workbook(A=[[*ROWS[0], "As of"], ["q", "", cell]]), "c.xlsx")
    assert meant in row.error if " " in meant else row.fields["as_of"] == meant


@pytest.mark.parametrize("header", ["feedback", "User Rating", "trace_id", "operating_cost"])
def test_a_log_is_imported_with_a_warning(header):
    file = CaseFile(InputFile(f"question,sql,{header}\nQ?,SELECT 1,down\n".encode(), "log.csv"))
    assert [row.sql for row in file] == [("SELECT 1",)]
    assert ("`cases draft`" in file.notes[-1]) == (header != "operating_cost")
