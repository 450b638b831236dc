import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay_server.formats.answer_file import read_answers
from sqlassay_server.formats.input_file import InputFile, ReadOptions
from sqlassay_server.model.answer import Answer, ShownTable
from sqlassay_server.model.errors import InvalidInput
from tests.formats.test_case_file import saved, workbook

EXAMPLES = YAML(typ="safe").load(Path(__file__).with_name("whole_answers.yaml"))


def in_each_format(entries):
    yield "f.jsonl", "\n".join(map(json.dumps, entries)).encode()
    yield "f.yaml", json.dumps(entries).encode()
    header = list({key: None for each in entries for key in each})
    cells = ([each.get(key) for key in header] for each in entries)
    rows = [[json.dumps(x) if isinstance(x, list | dict) else x for x in row] for row in cells]
    yield from (("f.csv", saved([header, *rows])), ("f.xlsx", workbook(Rows=[header, *rows])))


def answer(queries=(), table=None, **parts):
    return Answer(
        queries=tuple(queries), table=table and ShownTable((*table[0],), table[1]), **parts
    )


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_an_entry_is_read_alike_from_each_format(example):
    entries = [{"id": f"c{n}", **entry} for n, entry in enumerate(example["entries"])]
    for name, content in in_each_format(entries):
        source = InputFile(content, name, ReadOptions(columns=example.get("columns", {})))
        if "refused" in example:
            with pytest.raises(InvalidInput, match=example["refused"]):
                read_answers(source)
        else:
            read = [row.given for row in read_answers(source)]
            assert read == [answer(**each) for each in example["read"]], name


def test_a_reply_is_bounded_and_storable():
    content = json.dumps({"id": "a", "reply": "\ud800" + "word " * 50_000}).encode()
    (row,) = read_answers(InputFile(content, "f.json"))
    assert 100_000 < len(row.given.reply.encode()) < 100_100


def test_a_sheet_with_sql_outranks_one_with_replies():
    content = workbook(
        Notes=[["id", "reply"], ["a", "Hm."]], Sql=[["id", "sql"], ["a", "SELECT 1"]]
    )
    assert [row.sql for row in read_answers(InputFile(content, "f.xlsx"))] == ["SELECT 1"]
