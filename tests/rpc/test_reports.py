import csv
import io
import json
from xml.etree import ElementTree

import openpyxl
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.workbench import Bench, refusal

HOSTILE = "=cmd|<script>x</script> [a](http://b) `c` @all \x1b[2J ]]> &amp;"
SHOWN = HOSTILE.replace("\x1b", "\\x1b")
CASES = [
    {"id": "right", "question": "One?", "sql": "SELECT 1", "tags": "easy"},
    {"id": "wrong", "question": HOSTILE, "sql": "SELECT 2", "tags": HOSTILE.replace(";", "")},
    {"id": "open", "question": "Who?", "sql": "SELECT customer FROM orders"},
    {"id": "lost", "question": "Four?", "sql": "SELECT 4"},
]


@pytest.fixture
def export(client, shop):
    bench = Bench(client, shop, CASES)
    bench.run({"right": "SELECT 0"})
    run = bench.run({"right": "SELECT 1", "wrong": "SELECT '<b>'", "open": "SELECT id FROM orders"})
    bench.label(run, "wrong", "BAD", HOSTILE)
    return lambda name, **options: b"".join(client.export_run(run, name, **options))


def test_every_report_has_the_same_score_and_points_to_transcripts(export):
    pointer = f"sqlassay runs show {json.loads(export('json'))['id']}"
    book = openpyxl.load_workbook(io.BytesIO(export("xlsx")))
    texts = [export(name).decode() for name in ("junit", "markdown", "html")]
    for text in [*texts, str([list(sheet.values) for sheet in book])]:
        assert "25.0-75.0%" in text
        assert "1 good, 1 bad, 2 to review" in text
        assert pointer in text
    assert "one of csv" in str(refusal(export, "pdf"))


def test_spreadsheets_keep_text_as_text(export):
    rows = list(csv.DictReader(io.StringIO(export("csv").decode())))
    assert (rows[1]["question"], rows[1]["decided_by"]) == (f"'{SHOWN}", "person")
    cell = openpyxl.load_workbook(io.BytesIO(export("xlsx")))["Results"]["C3"]
    assert (cell.value, cell.data_type) == (SHOWN, "s")


def test_junit_tells_a_miss_from_an_outage(export):
    suite = ElementTree.fromstring(export("junit"))[0]
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["4", "2", "1"]
    assert [case[0].tag for case in suite[1:]] == ["system-out", "failure", "failure", "error"]
    assert suite[2].get("name") == f"wrong: {SHOWN}"


def test_junit_has_what_gitlab_reads(export):
    (suite,) = root = ElementTree.fromstring(export("junit"))
    for problem in (*suite.iter("failure"), *suite.iter("error")):
        assert problem.text.startswith(f"{problem.get('message')}\n")
    seconds = sum(float(case.get("time")) for case in suite.iter("testcase"))
    assert float(root.get("time")) == float(suite.get("time")) == pytest.approx(seconds)


def test_pages_keep_text_as_text(export):
    markdown = MarkdownIt("commonmark").enable("table").render(export("markdown").decode())
    for page in (markdown, export("html", with_rows=True)):
        soup = BeautifulSoup(page, "html.parser")
        assert not soup.find_all(["script", "a", "link", "img"])
        assert SHOWN in soup.get_text().replace("\u200b", "")


def test_html_has_a_trend_and_result_rows_only_if_asked(export):
    assert export("html").count(b"<circle") == 2
    assert b"birch" not in export("html")
    assert b"birch" in export("html", with_rows=True)
