import json

import pytest

from sqlassay_server.formats.answer_file import read_answers
from sqlassay_server.formats.input_file import InputFile, ReadOptions
from sqlassay_server.model.errors import InvalidInput
from tests.formats.test_case_file import saved, workbook

GOLD, ANSWER, OTHER = "SELECT 1", "SELECT 1 + 1", "SELECT 3"
FENCED = f"Here it is:\n```sql\n{ANSWER};\n```"


def files(entries):
    yield "f.json", json.dumps(entries).encode()
    if not any(isinstance(cell, dict | list) for each in entries for cell in each.values()):
        header = list({key: None for each in entries for key in each})
        rows = [header, *([each.get(key) for key in header] for each in entries)]
        yield from (("f.csv", saved(rows)), ("f.xlsx", workbook(Answers=rows)))


def read(name, content, **columns):
    return [row.sql for row in read_answers(InputFile(content, name, ReadOptions(columns=columns)))]


@pytest.mark.parametrize(
    "entry",
    [
        {"answer": GOLD, "predict": ANSWER},
        {"answer": GOLD, "prediction_sql": ANSWER},
        {"query": GOLD, "Predicted": ANSWER},
        {"query": GOLD, "generated_query": ANSWER},
        {"expected_sql": GOLD, "llm_output": ANSWER},
        {"gold_sql": GOLD, "sql": ANSWER},
        {"query": GOLD, "sql": {"from": []}, "query_toks": ["SELECT"], "pred": {"sql": ANSWER}},
        {"query": GOLD, "sql": {"from": []}, "predictions": [ANSWER]},
        {"answer": GOLD, "predictions": [{"model": "m", "sql": ANSWER}]},
        {"sql": ANSWER, "model": "m", "generated_at": "today", "model_answer": "It is 2."},
        {"query": GOLD, "prediction": {"text": ANSWER}},
        {"sql": ANSWER, "response": FENCED},
        {"sql": ANSWER, "prediction": FENCED},
        {"sql": ANSWER, "raw_output": FENCED, "steps": [{"sql": OTHER}], "usage": {"tokens": 1}},
        {"sql": ANSWER, "remark": "Select the right table."},
        {"answer": ANSWER, "output": "2"},
        {"answer": ANSWER, "model": "m", "agent": "a", "model_name": "m"},
        *({gold: GOLD, "sql": ANSWER} for gold in ("gt_sql", "trueSQL", "original_sql", "goldsql")),
        *({gold: GOLD, "output": ANSWER} for gold in ("label", "ideal", "gt")),
        {"solution": GOLD, "answer": ANSWER},
        {"sql": ANSWER, "case": {"sql": GOLD}},
        {"sql": ANSWER, "prediction": "42"},
        {"sql": ANSWER, "predicted": "42"},
        {"sql": ANSWER, "prediction": {"rows": [[2]]}},
        {"sql": ANSWER, "prediction": '{"rows": [[2]]}'},
        {"sql": ANSWER, "retrieved": [{"sql": OTHER}]},
        {"sql": ANSWER, "feedback": f"Try:\n```sql\n{OTHER}\n```"},
        {"sql": ANSWER, "system_prompt": f"As in:\n```sql\n{OTHER}\n```"},
        {"sql": ANSWER, "messages": [{"role": "user", "content": OTHER}]},
        {"sql": ANSWER, "tool_calls": [{"args": {"sql": sql}} for sql in (OTHER, ANSWER)]},
        {"pred_sql": ANSWER, "candidate_sql": OTHER},
        {"generated_sql": ANSWER, "predictions": [OTHER, ANSWER]},
        {"sql": [ANSWER]},
    ],
    ids=",".join,
)
def test_a_clear_prediction_is_taken(entry):
    for file in files([{"question": "q", **entry}]):
        assert read(*file) == [ANSWER]


@pytest.mark.parametrize(
    ("entry", "advised"),
    [
        ({"sql": GOLD, "predicted_sql": ANSWER}, "predicted_sql"),
        ({"query": GOLD, "raw_pred": ANSWER}, "raw_pred"),
        ({"sql": GOLD, "raw_prediction": ANSWER}, "raw_prediction"),
        ({"sql": GOLD, "assistant_message": ANSWER}, "assistant_message"),
        ({"sql": GOLD, "prediction": {"rows": [[2]], "sql": ANSWER}}, "prediction.sql"),
        ({"gold": GOLD, "output": {"sql": ANSWER}}, "output.sql"),
        ({"answer": GOLD, "gpt4": ANSWER}, "gpt4"),
        ({"query": GOLD, "claude": OTHER, "gpt4_prediction": ANSWER}, "gpt4_prediction"),
        ({"sql": GOLD, "prediction": {"sql": ANSWER}}, "prediction.sql"),
        ({"sql": GOLD, "predictions": [ANSWER, OTHER]}, "predictions.0"),
        ({"sql": GOLD, "predictions": {"gpt4": ANSWER}}, "predictions.gpt4"),
    ],
    ids=str,
)
def test_an_unclear_file_is_refused_with_advice_that_works(entry, advised):
    for file in files([{"id": "a", **entry}]):
        with pytest.raises(InvalidInput, match=f"--column 'sql={advised}'"):
            read(*file)
        assert read(*file, sql=advised) == [ANSWER]


@pytest.mark.parametrize(
    ("gold", "name", "cell", "advised"),
    [
        *(
            ("sql", name, ANSWER, "HEADER")
            for name in ("answer", "zero_shot", "few_shot_sql", "multistep_sql", "tool_sql")
        ),
        ("sql", "raw_output", ANSWER, "HEADER"),
        ("sql", "response", {"choices": [{"message": {"content": ANSWER}}]}, "HEADER"),
        ("sql", "messages", [{"role": "assistant", "content": ANSWER}], "HEADER"),
        ("sql", "tool_calls", [{"args": {"sql": ANSWER}}], "HEADER"),
        ("sql", "prediction", {"error": "timeout", "rows": []}, "prediction"),
        ("output", "zero_shot", ANSWER, "HEADER"),
        ("query", "runs", [{"sql": ANSWER}], "HEADER"),
        ("query", "zero_shot_sql", ANSWER, "HEADER"),
        ("query", "corrected_sql", ANSWER, "HEADER"),
        ("query", "original_response", ANSWER, "HEADER"),
        ("query", "generated", f"<think>Hm.</think> {ANSWER}", "generated"),
        ("query", "model_out", f"<answer>{ANSWER}</answer>", "model_out"),
        ("query", "result", f"SQL: {ANSWER}", "HEADER"),
        ("answer", "response", ANSWER, "HEADER"),
        ("answer", "deepseek_reasoner", ANSWER, "HEADER"),
        ("answer", "new_prompt", ANSWER, "HEADER"),
        ("answer", "new_prompt_sql", FENCED, "HEADER"),
        ("answer", "predictions", '["SELECT a FROM t"]', "predictions"),
        ("answer", "llm_output", json.dumps({"sql": ANSWER}), "llm_output"),
        ("answer", "model_response", "I cannot answer that.", "model_response"),
    ],
    ids=str,
)
def test_what_may_be_the_gold_is_neither_graded_nor_advised(gold, name, cell, advised):
    for file in files([{"question": "q", gold: GOLD, name: cell}]):
        with pytest.raises(InvalidInput, match=f"--column 'sql={advised}'") as refusal:
            read(*file)
        listed = str(refusal.value).partition("`sql`: ")[2].partition(". ")[0].split(", ")
        assert {each.partition(".")[0] for each in listed} == {gold, name}


def test_sql_among_a_files_settings_is_no_answer():
    document = {"cases": [{"id": "a", "sql": ANSWER}], "config": {"probe": "select 1 from t"}}
    assert read("f.json", json.dumps(document).encode()) == [ANSWER]


@pytest.mark.parametrize("failure", [None, "", "I cannot tell."])
def test_an_agent_that_fails_on_its_first_rows_is_not_graded_on_the_gold(failure):
    def entries(gold, name, last):
        rest = [{} if failure is None else {name: failure}] * 60 + [{name: last}]
        return [{"id": str(n), gold: GOLD, **each} for n, each in enumerate(rest)]

    for file in files(entries("answer", "predict", ANSWER)):
        assert read(*file) == [failure or ""] * 60 + [ANSWER]
    for name, last in (("gpt4", FENCED), ("predicted_sql", ""), ("prediction", "No.")):
        for file in files(entries("sql", name, last)):
            with pytest.raises(InvalidInput, match=f"'sql={name}'"):
                read(*file)


def test_a_nested_prediction_that_failed_is_no_sql():
    predictions = [{"error": "timeout"}, None, {"sql": ANSWER}]
    entries = [{"id": "a", "query": GOLD, "prediction": each} for each in predictions]
    assert read(*next(files(entries))) == ["", "", ANSWER]


@pytest.mark.parametrize(
    "part",
    [
        {"predictions": [{"id": "a", "sql": ANSWER}]},
        {"predictions": {"a": ANSWER}},
        {"answers": [{"id": "a", "sql": ANSWER}]},
    ],
)
def test_predictions_beside_a_list_of_cases_are_taken(part):
    document = {"cases": [{"id": "a", "sql": GOLD}], **part}
    assert read("f.json", json.dumps(document).encode()) == [ANSWER]


def test_query_is_the_question_only_where_it_is_no_sql():
    content = f"id,query,pred\na,{GOLD},{ANSWER}".encode()
    assert read_answers(InputFile(content, "f.csv"))[0].question == ""
    content = f"query,answer\nSelect the orders.,{ANSWER}".encode()
    assert read_answers(InputFile(content, "f.csv"))[0].question == "Select the orders."
