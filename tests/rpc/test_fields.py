"""A field that a record gains reaches all that follows from it, or one of these fails."""

import io
from dataclasses import fields, replace
from datetime import UTC, datetime

import pytest

from sqlassay.documents import case_document, result_document
from sqlassay.v1 import cases_pb2, products_pb2, results_pb2
from sqlassay_server.catalog.case_rules import tidied
from sqlassay_server.formats.case_export import entry_of, write_cases
from sqlassay_server.model.answer import Answer
from sqlassay_server.model.case import PLAIN_FIELDS, Case, Mark, marked
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.grade import Grade, Label, Reason, Verdict
from sqlassay_server.model.product import Product
from sqlassay_server.model.run import Result
from sqlassay_server.rpc.messages.case_messages import case_record
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.messages.product_messages import product_message, product_record
from sqlassay_server.rpc.messages.result_messages import label_message, result_message
from tests.formats.reading import read_cases

BARE = Case("a", "Why?")
# A text that every field takes, `as_of` too.
TEXT = "2024-12-31T00:00:00"
VALUES = {str: TEXT, bool: True, tuple[str, ...]: ("x", "y")}
SHOP = Product("shop", {"default": "sqlite:///a.db", TEXT: "sqlite:///b.db"})


@pytest.mark.parametrize("name", PLAIN_FIELDS)
def test_a_field_of_a_case_is_sent_exported_imported_and_hashed(name):
    value = "refusal" if name == "expects" else VALUES[PLAIN_FIELDS[name]]
    case = replace(BARE, **{name: value})
    message = message_of(cases_pb2.Case, case)
    assert case_record("a", message) == case, "cases.proto needs a field of this name"
    assert case_document(message)[name] == (list(value) if isinstance(value, tuple) else value)
    for file_format in ("csv", "json"):
        write_cases(file_format, lambda: [entry_of(case, ())], out := io.BytesIO())
        (row,) = read_cases(out.getvalue(), f"cases.{file_format}")
        read = tidied(Case("a", **{"database": "default", **row.fields}), SHOP)
        assert getattr(read, name) == value
    assert (case_hash(case) == case_hash(BARE)) == (name in marked(Mark.UNHASHED))


def test_each_field_of_a_result_s_message_has_a_source():
    """The converter goes by names, and would leave a misspelt one empty without a word."""
    records = {field.name for kind in (Result, Grade, Answer, Case) for field in fields(kind)}
    worked_out = {
        *("name", "case_id", "case_hash", "generated_sql", "answer_seconds", "judgement"),
        *("counter_example_search", "expected_fingerprint", "sql_fingerprint", "judge_error"),
        *("ended_label", "execution_score", "judge_score", "counted_cause", "baseline"),
        *("cause_ids", "case_to_fix", "explainable", "unruled", "rows_only", "next_page_token"),
    }
    assert set(results_pb2.Result.DESCRIPTOR.fields_by_name) - records <= worked_out


def test_a_result_s_json_has_each_field_of_its_message():
    result = Result(0, "", 0, 1, BARE, Answer("SELECT 1"), Grade(Verdict.BAD, Reason.ERROR, "No."))
    document = result_document(result_message(result, has_judge=False))
    left_out = set(results_pb2.Result.DESCRIPTOR.fields_by_name) - document.keys()
    assert left_out == {"name", "position", "transcript", "confirmation", "counted_cause"}


@pytest.mark.parametrize("at", ["1969-12-31T23:59:59.5+00:00", "2024-06-01T01:00:00.000001+05:30"])
def test_a_time_is_sent_as_the_same_moment(at):
    moment = datetime.fromisoformat(at)
    assert label_message(Label(None, "me", moment)).create_time.ToDatetime(UTC) == moment


def test_a_product_comes_back_from_its_message_but_for_its_file():
    product = replace(SHOP, agents={"a": {"seed": 7}}, judge={}, keep_tables_days=0, file="a.yaml")
    assert product_record("shop", product_message(product)) == replace(product, file="")
    assert product_record("shop", products_pb2.Product()) == Product("shop", {})
