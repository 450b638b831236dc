import pytest

from sqlassay_server.formats.case_export import entry_of
from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import InvalidInput
from tests.formats.reading import read_cases
from tests.formats.test_case_export import written
from tests.formats.test_whole_answers import in_each_format

AWKWARD = {"Id": "007", "id": "=1+1", "empty": "", "null": "null", "1": " a\r\n_x000D_ ", "é": '"'}


@pytest.mark.parametrize("file_format", ["yaml", "csv", "json", "jsonl", "xlsx"])
def test_variables_read_back_as_they_were(file_format):
    cases = [Case("a", "A?", variables=AWKWARD), Case("b", "B?")]
    content = written(file_format, [entry_of(case, ()) for case in cases])
    rows = read_cases(content, f"f.{file_format}")
    assert [row.fields["variables"] for row in rows] == [AWKWARD, {}]


def test_an_export_has_no_column_that_no_case_uses():
    assert written("csv", [entry_of(Case("a", "A?"), ())]) == b"id,question,sql\na,A?,\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.yaml", "{question: q, sql: '', variables: {N: 1.10, n: true, gone: null}}"),
        ("f.json", '{"question": "q", "query": "", "variables": {"N": 1.10}, "var_n": true}'),
        ("f.csv", "question,sql,VAR_N, var_n,var_gone\nq,,1.10,true,"),
    ],
)
def test_numbers_and_truth_values_are_text_as_written(name, text):
    (row,) = read_cases(text.encode(), name)
    assert row.fields["variables"] == {"N": "1.10", "n": "true"}


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"variables": "user=ada"}, "must be a mapping"),
        ({"variables": "{'user': 'ada'}"}, "not valid JSON"),
        ({"variables": {"user": ["ada"]}}, "`user` must be text"),
        ({"variables": {"user": "ada"}, "var_user": "bo"}, "two values"),
    ],
)
def test_damaged_variables_reject_their_row(cells, said):
    for name, content in in_each_format([{"question": "q", "sql": "SELECT 1", **cells}]):
        assert said in read_cases(content, name)[0].error


def test_columns_that_mean_something_else_are_ignored_and_named():
    entry = {"question": "q", "sql": "SELECT 1", "expects": "a count", "variables": ["x", "y"]}
    for name, content in in_each_format([entry]):
        (row,) = file = CaseFile(InputFile(content, name))
        assert (row.fields, row.error) == ({"question": "q"}, "")
        assert file.notes == (f"Ignored in {name}: `expects`, `variables`.",)


def test_expects_stands_in_for_the_sql_column_unless_it_holds_sql():
    for name, content in in_each_format([{"question": "q", "expects": "Refusal"}]):
        assert read_cases(content, name)[0].fields["expects"] == "Refusal"
    for name, content in in_each_format([{"question": "q", "expects": "SELECT 1"}]):
        with pytest.raises(InvalidInput, match="--column sql=HEADER"):
            read_cases(content, name)
