import pytest

from sqlassay.names import case_name
from sqlassay.v1 import cases_pb2
from tests.rpc.test_case_files import exported, imported
from tests.workbench import Bench, refusal

ROWS = [{"id": id, "question": f"{id}?", "sql": "SELECT 1"} for id in "abc"]


def test_the_file_is_the_whole_set_and_nothing_is_lost_for_good(client, shop):
    extras = {"tags": "t", "must_pass": "true", "strict": "true", "as_of": "2024-01-02"}
    bench = Bench(client, shop, [ROWS[0] | extras, *ROWS[1:]])
    bench.label(bench.run(dict.fromkeys("abc", "SELECT 2")), "b", "GOOD")
    before = bench.cases()
    dry = bench.import_cases(ROWS[:1], sync=True, validate_only=True)
    assert (dry.deleted, dry.notes, bench.cases()) == (2, ["Would be deleted: b, c."], before)

    summary = bench.import_cases(ROWS[:1], sync=True)
    assert (summary.updated, summary.deleted) == (1, 2)
    (case,) = bench.cases().values()
    assert not (case.tags or case.must_pass or case.policy.ListFields() or case.as_of)
    assert bench.import_cases(ROWS[:1], sync=True) == cases_pb2.ImportSummary(unchanged=1)

    client.cases.UndeleteCase(cases_pb2.UndeleteCaseRequest(name=case_name(bench.id, "b")))
    assert bench.results(bench.run({"b": "SELECT 2"}))["b"]["label"]["verdict"] == "GOOD"


@pytest.mark.parametrize(
    ("row", "left"),
    [
        ("b,b?,SELECT oops,", "ab"),
        ("b,,SELECT 1,", "ab"),
        ("new,New?,SELECT oops,", "a"),
        ('b,b?,"SELECT 1,\nc,Reworded?,SELECT 1",', "abc"),
        ('b,b?,"SELECT 1,\n,c?,SELECT 1",', "abc"),
        (",b?,SELECT oops,", "abc"),
        ("b,Reworded?,SELECT 1,maybe", "abc"),
        ("renamed,b?,SELECT oops,", "abc"),
        ("a,b?,SELECT 1,", "abc"),
        (",Reworded?,SELECT oops,", "abc"),
        ("torn,off,SELECT 1,2,3", "abc"),
    ],
)
def test_a_rejected_row_never_costs_its_case(client, shop, row, left):
    bench = Bench(client, shop, ROWS)
    content = f"id,question,sql,must_pass\na,a?,SELECT 1,\n{row}".encode()
    summary = imported(bench, content, "c.csv", sync=True)
    assert (summary.rejected_count, summary.deleted) == (1 + row.count("\n"), 3 - len(left))
    assert "".join(bench.cases()) == left
    assert summary.notes[0].startswith("Nothing is deleted" if left == "abc" else "Deleted")


@pytest.mark.parametrize(
    "extra",
    [
        {"sql": "SELECT 1; SELECT 2"},
        {"tags": "t", "category": "c", "context": "x", "rubric": "r", "group": "g"},
        {"must_pass": "true", "decimals": "2", "as_of": "2024-01-02"},
        {"follows": "a", "variables": '{"u": "1"}', "var_v": "2"},
        {"sql": "", "expects": "refusal"},
    ],
    ids=range(5),
)
def test_a_synced_store_equals_a_new_one_and_goes_back_with_the_file(client, shop, extra):
    rows = [ROWS[0], ROWS[1] | extra, ROWS[2]]
    laptop, ci = Bench(client, shop, rows), Bench(client, shop, ROWS[:2])
    before = exported(laptop)
    laptop.import_cases(ROWS[:2], sync=True)
    assert exported(laptop) == exported(ci)
    laptop.import_cases(rows, sync=True)
    assert exported(laptop) == before


def test_labels_that_the_file_lacks_stay_and_are_named(client, shop):
    bench = Bench(client, shop, ROWS)
    bench.label(bench.run({"b": "SELECT 2"}), "b", "GOOD")
    content = exported(bench)
    assert not imported(bench, content, "c.yaml", sync=True).notes
    (note,) = bench.import_cases(ROWS, sync=True).notes
    assert note.startswith("Cases that keep labels") and note.endswith(": b.")
    assert exported(bench) == content


def test_a_file_that_gives_no_case_deletes_none(client, shop):
    bench = Bench(client, shop, ROWS)
    assert "has no cases" in str(refusal(imported, bench, b"question,sql\n", "c.csv", sync=True))
    bench.import_cases([{"id": "x", "question": "x?", "sql": "SELECT oops"}], sync=True)
    assert "".join(bench.cases()) == "abc"


def test_only_the_chosen_databases_are_synced(client, shop):
    rows = [row | {"database": db} for row, db in zip(ROWS, ("eu", "eu", "us"), strict=True)]
    several = Bench(client, None, rows, databases={"eu": shop, "us": shop})
    several.import_cases(rows[:1], sync=True, databases=["eu"])
    one = Bench(client, shop, ROWS)
    one.import_cases(rows[::2], sync=True, databases=["eu"])
    assert "".join(several.cases()) == "".join(one.cases()) == "ac"


def test_a_phrasing_takes_no_sql_from_a_case_that_goes(client, shop):
    phrasing = {"id": "p", "question": "p?", "sql": "", "group": "g"}
    bench = Bench(client, shop, [ROWS[0] | {"group": "g"}, phrasing])
    assert bench.import_cases([phrasing], sync=True).updated == 1
    assert bench.import_cases([phrasing], sync=True).unchanged == 1
