"""Rulings, repairs, shared causes and cases to fix, in each format of a report."""

import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from sqlassay.v1.runs_pb2 import ExportRunRequest
from sqlassay_server.formats.answer_file import read_answers
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.model.grade import Fault, Repair
from sqlassay_server.rpc.exporting import export_run
from sqlassay_server.rpc.parts import Parts
from sqlassay_server.rpc.presenter import Presenter
from tests.runs.stored import BAD, GOOD, OPEN, REVIEW, UNRULED, faulty, result, ruled, stored_run

MARKUP = "<script>x</script> [a](http://b) `c` | ]]>"
FAULT = Fault("f", f"leave out {MARKUP}")
REPAIR = Repair(f"=matches with {MARKUP}", f"SELECT '{MARKUP}' FROM t")
RESULTS = [
    result("form", ruled(GOOD, detail=f"a form {MARKUP}")),
    result("wrong", replace(ruled(BAD, faulty(FAULT), f"no form {MARKUP}"), repair=REPAIR)),
    result("reopened", ruled(REVIEW, faulty(FAULT))),
    result("nothing", replace(OPEN, expected_finds_nothing=True)),
]


@pytest.fixture
def export(store, views):
    old = stored_run(store, [result("form", UNRULED)], rulings=None)
    store.runs.pin(old, pinned=True)
    run, parts = stored_run(store, RESULTS), Parts(None, store, None, None, views, None)
    parts = replace(parts, presenter=Presenter(store, views))

    def write(name):
        export_run(parts, run, ExportRunRequest(format=name), out := io.BytesIO())
        return out.getvalue()

    return write


def text_of(name, content):
    if name == "xlsx":
        sheets = reversed(openpyxl.load_workbook(io.BytesIO(content)).worksheets[:2])
        return " ".join(str(cell) for sheet in sheets for row in sheet.values for cell in row)
    if name == "junit":
        parts = ElementTree.fromstring(content).iter()
        return " ".join(" ".join([*each.attrib.values(), each.text or ""]) for each in parts)
    if name == "markdown":
        content = MarkdownIt("commonmark").enable("table").render(content.decode())
    soup = BeautifulSoup(content, "html.parser")
    assert not soup.find_all(["script", "a"])
    return soup.get_text().replace("\u200b", "")


@pytest.mark.parametrize("name", ["html", "markdown", "junit", "xlsx"])
def test_a_report_leads_with_shared_causes_and_shows_rulings_and_repairs_as_text(export, name):
    text = text_of(name, export(name))
    assert text.index(f"2 answers leave out {MARKUP}") < text.index("Execution accuracy")
    for shown in (f"a form {MARKUP}", f"no form {MARKUP}", REPAIR.edit, "Cases to fix"):
        assert shown in text
    assert "1 to review, 1 case to fix" in text
    assert "sqlassay runs regrade 1" in text


def test_markdown_lists_cases_to_fix_apart(export):
    headings = [line for line in export("markdown").decode().splitlines() if line[:3] == "###"]
    assert headings == ["### Cases to fix: 1", "### Not good: 2", "### Good by a ruling: 1"]


def test_new_columns_follow_the_released_ones(export):
    form, wrong, reopened, nothing = csv.DictReader(io.StringIO(export("csv").decode()))
    assert list(form)[25:28] == ["answer_seconds", "transcript", "ruling"]
    assert (form["ruling"], form["ruling_rule"], form["decided_by"]) == ("GOOD", "percent", "rules")
    assert (wrong["repair"], wrong["repair_sql"]) == (f"'{REPAIR.edit}", REPAIR.sql)
    assert (reopened["decided_by"], reopened["shared_causes"][:9]) == ("nobody", "2 answers")
    assert (nothing["case_to_fix"], form["case_to_fix"]) == ("yes", "")


def test_json_has_shared_causes_at_the_top(export):
    report = json.loads(export("json"))
    assert [each["case_ids"] for each in report["shared_causes"]] == [["wrong", "reopened"]]
    form, wrong, _, nothing = report["results"]
    assert form["ruling"] == {"verdict": "GOOD", "rule": "percent", "detail": f"a form {MARKUP}"}
    assert wrong["repair"] == {"edit": REPAIR.edit, "sql": REPAIR.sql}
    assert (nothing["ruling"], nothing["repair"]) == (None, None)


@pytest.mark.parametrize("name", ["csv", "json", "xlsx"])
def test_a_report_read_as_answers_gives_the_agents_sql_and_never_the_repair(export, name):
    rows = read_answers(InputFile(export(name), f"report.{name}"))
    assert {row.sql for row in rows} == {"SELECT 1"}
