import json

import pytest

from sqlassay.documents import case_document
from sqlassay.v1 import cases_pb2, products_pb2, runs_pb2
from sqlassay.v1.common_pb2 import File, Policy, ReadOptions
from tests.workbench import Bench, refusal

AWKWARD = [
    cases_pb2.Case(question="=1+1", expected_sql=["SELECT 'a;b' -- c\r\n, 2", "SELECT 2"]),
    cases_pb2.Case(
        question="'-1", tags=["x, y", "no"], context=" two \r\n\n  lines \n", must_pass=True
    ),
    cases_pb2.Case(question="null", group="007", rubric='"Ü" \x1b[31m \x85 \u2028 😀: #'),
    cases_pb2.Case(
        question="<r>x</r>", policy=Policy(strict=False, significant_digits=2, rulings=False)
    ),
    cases_pb2.Case(question="Then?", as_of="2024-01-02T09:30+01:00"),
]


def imported(bench, content, name, columns=None, **options):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    file = File(filename=name, content=content, options=ReadOptions(columns=columns))
    return bench.client.import_cases(
        cases_pb2.ImportCasesRequest(parent=bench.name, file=file, **options)
    )


def exported(bench, file_format="yaml"):
    return b"".join(bench.client.export_cases(bench.id, file_format))


def documents(bench):
    return [case_document(case) | {"findings": []} for case in bench.cases().values()]


@pytest.mark.parametrize("file_format", ["yaml", "csv", "json", "jsonl", "xlsx"])
def test_an_export_imports_unchanged_and_brings_its_labels(client, shop, file_format):
    desk, ci = Bench(client, shop), Bench(client, shop)
    for number, case in enumerate(AWKWARD):
        client.cases.CreateCase(
            cases_pb2.CreateCaseRequest(parent=desk.name, case_id=f"0{number}", case=case)
        )
    answers = {f"0{number}": "SELECT 9" for number in range(len(AWKWARD))}
    desk.label(desk.run(answers), "00", "GOOD", "=fine")
    content, name = exported(desk, file_format), f"cases.{file_format}"

    again = imported(desk, content, name)
    assert (again.unchanged, again.labels) == (len(AWKWARD), 0)
    assert imported(ci, content, name).labels == 1
    assert documents(ci) == documents(desk)
    assert exported(ci) == exported(desk)
    assert ci.results(ci.run(answers))["00"]["label"]["note"] == "=fine"


def test_an_imported_label_neither_outlives_an_edit_nor_beats_a_newer_one(client, shop):
    bench = Bench(client, shop, [{"id": "a", "question": "q", "sql": "SELECT 1"}])
    run = bench.run({"a": "SELECT 2"})
    bench.label(run, "a", "GOOD")
    content = exported(bench)
    bench.label(run, "a", "BAD")
    assert imported(bench, content, "c.yaml").labels == 0
    assert bench.results(bench.run({"a": "SELECT 2"}))["a"]["label"]["verdict"] == "BAD"
    edited = imported(Bench(client, shop), content.replace(b"SELECT 1", b"SELECT 3"), "c.yaml")
    assert (edited.added, edited.labels) == (1, 0)
    assert "case has changed" in edited.notes[0]


def test_answers_by_position_follow_the_imported_file_through_a_filter(client, shop):
    bench, databases = Bench(client, shop), ["far", "near", "far", "near"]
    cases = [
        {"question_id": 10 - n, "db_id": db, "question": f"q{n}", "SQL": f"SELECT {n}"}
        for n, db in enumerate(databases)
    ]
    assert "--database NAME" in imported(bench, cases, "dev.json").rejected[0].error
    summary = imported(bench, cases, "dev.json", databases=["near"])
    assert (summary.added, summary.skipped) == (2, 2)
    assert "They name: far, near" in str(
        refusal(imported, bench, cases, "dev.json", databases=["x"])
    )

    def run(databases):
        answers = {n: f"SELECT {n}\t----- bird -----\t{db}" for n, db in enumerate(databases)}
        file = File(filename="p.json", content=json.dumps(answers).encode())
        return bench.wait(
            client.runs.CreateRun(runs_pb2.CreateRunRequest(parent=bench.name, answers=file))
        )

    assert bench.reasons(done := run(databases)) == {"9": "same_sql", "7": "same_sql"}
    assert "in the order of dev.json" in done.warnings[0]
    assert "has 3 answers by position" in str(refusal(run, databases[:3]))
    assert "not in the order" in str(refusal(run, sorted(databases)))


def test_a_spaces_guidance_fills_gaps_and_replaces_only_when_asked(client, shop):
    bench = Bench(client, shop, instructions="Ours")
    guidance = {
        "text_instructions": [{"content": ["Theirs"]}],
        "example_question_sqls": [{"question": ["e"], "sql": ["SELECT 1"]}],
    }

    def after(**options):
        imported(bench, {"instructions": guidance, "benchmarks": {}}, "space.json", **options)
        product = client.products.GetProduct(products_pb2.GetProductRequest(name=bench.name))
        return product.instructions, len(product.examples)

    assert after(validate_only=True, replace_guidance=True) == ("Ours", 0)
    assert after() == ("Ours", 1)
    assert after(replace_guidance=True) == ("Theirs", 1)


def test_evalbench_gives_the_queries_of_the_products_dialect_or_of_a_chosen_one(client, shop):
    goldens = [
        {"mysql": ["SELECT 0"], "sqlite": ["SELECT 1;", "SELECT 2;"]},
        {"mysql": ["SELECT 3"], "sqlite": [None]},
        {"sqlite": ["DELETE FROM orders;"]},
    ]
    entries = [
        {"id": n, "nl_prompt": f"q{n}", "database": "db_shop", "golden_sql": each, "tags": ["a: b"]}
        for n, each in enumerate(goldens)
    ]
    bench = Bench(client, shop, [{"id": "old", "question": "q", "sql": "SELECT 1"}])

    def stored():
        return {id: list(case.expected_sql) for id, case in bench.cases().items()}

    lacking, writing = imported(bench, entries, "prompts.json", sync=True).rejected
    assert stored() == {"0": ["SELECT 1", "SELECT 2"]}
    assert "none for sqlite" in lacking.error
    assert lacking.error.endswith("--column sql=golden_sql.mysql.")
    assert "DELETE" in writing.error
    summary = imported(bench, entries, "prompts.json", {"sql": "golden_sql.mysql"})
    assert (stored(), summary.rejected_count) == ({"0": ["SELECT 0"], "1": ["SELECT 3"]}, 1)


def test_an_answer_file_is_graded_on_the_queries_in_what_the_model_wrote(client, shop):
    wrappings = ["{}\n```", "Here:\n```sql\n{}\n```", "SQLQuery: {}", "<think>SELECT 2</think>{}"]
    answers = {f"{n}-{x}": w.format(f"SELECT {x}") for n, w in enumerate(wrappings) for x in (1, 2)}
    bench = Bench(client, shop, [{"id": id, "question": id, "sql": "SELECT 1"} for id in answers])
    for id, result in bench.results(bench.run(answers)).items():
        assert (result["verdict"] == "GOOD") == id.endswith("1")
        assert result["generated_sql"] == f"SELECT {id[-1]}"


def test_a_damaged_row_is_not_passed_over_as_another_databases(client, shop):
    content = b'question,sql,database\na,SELECT 1,eu\n"b,SELECT 2,eu\nc,SELECT 3,us'
    summary = imported(Bench(client, shop), content, "c.csv", databases=["eu"])
    assert (summary.added, summary.skipped, [row.row for row in summary.rejected]) == (1, 1, [3])


def test_every_rejected_row_is_reported_however_many(client, shop):
    summary = imported(Bench(client, shop), b"question,sql\n" + b",SELECT 1\n" * 2500, "c.csv")
    assert [row.row for row in summary.rejected] == list(range(2, 2502))


def test_a_clearing_ends_only_its_own_label_and_no_import_undoes_it(client, shop):
    bench = Bench(client, shop, [{"id": "a", "question": "q", "sql": "SELECT 1+0"}])

    def carried():
        return (bench.results(bench.run({"a": "SELECT 2"}))["a"]["label"] or {}).get("verdict")

    first, second = bench.run({"a": "SELECT 2"}), bench.run({"a": "SELECT 2"})
    bench.label(first, "a", "GOOD")
    bench.label(second, "a", "BAD")
    bench.label(first, "a", None)
    bench.import_cases([{"id": "a", "question": "q", "sql": "select\n 1 + 0"}])
    assert carried() == "BAD"
    content = exported(bench)
    imported(bench, content.replace(b"BAD", b"GOOD"), "c.yaml")
    assert carried() == "GOOD"
    bench.label(second, "a", None)
    imported(bench, content, "c.yaml")
    assert carried() is None


def test_a_misspelt_key_does_not_wipe_a_cases_sql(client, shop):
    bench = Bench(client, shop, [{"id": "a", "question": "q", "sql": "SELECT 1"}])
    entries = [{"id": "a", "question": "q", "slq": "SELECT 2"}, {"question": "r", "sql": None}]
    assert [row.row for row in imported(bench, entries, "c.json").rejected] == [1]
    assert bench.cases()["a"].expected_sql == ["SELECT 1"]


def test_a_row_without_an_id_finds_its_case_again(client, shop):
    bench = Bench(client, shop)
    rows = [{"id": "a", "question": "Köln?", "sql": ""}, {"question": "Köln?", "sql": "SELECT 1"}]
    assert imported(bench, rows, "c.json").added == 2
    assert imported(bench, rows, "c.json").unchanged == 2
    rows[1]["question"] = "Ko\u0308ln?"
    assert imported(bench, rows, "c.json").updated == 1


def test_an_import_names_what_it_leaves_behind(client, shop):
    rows = [{"id": id, "question": id, "sql": "SELECT 1"} for id in "abcd"]
    bench = Bench(client, shop, rows)
    run = bench.run(dict.fromkeys("abcd", "SELECT 2"))
    for case_id in "ab":
        bench.label(run, case_id, "GOOD")
    edits = [{"sql": "SELECT 3"}, {"tags": "t"}, {"sql": ""}, {"id": "renamed"}]
    edited = [row | edit for row, edit in zip(rows, edits, strict=True)]
    assert bench.import_cases(edited, validate_only=True).notes == [
        "Rows with no SQL, for a person or a rubric: 4.",
        "Cases whose labels lapse with this change: a.",
        "Stored cases that the file lacks, and that stay: d.",
    ]
    assert not bench.import_cases(rows[:1]).notes


def test_applying_a_product_file_says_what_it_takes_away(client, shop):
    bench = Bench(client, shop, [{"question": "q", "sql": "SELECT 1"}])
    space = {"instructions": {"text_instructions": [{"content": ["Theirs"]}]}, "benchmarks": {}}
    imported(bench, space, "space.json")
    (warning,) = bench.apply().warnings
    assert "removes the product's instructions, which" in warning
    assert not bench.apply(database=None, databases={"eu": shop}).warnings
    (warning,) = bench.apply(databases={"eu": shop, "us": shop}).warnings
    assert warning.startswith("1 of the stored cases cannot run")
