"""Cases that follow each other, hold back or have variables, as the catalog keeps them."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from sqlassay.conversations import places_of
from sqlassay.names import case_name
from sqlassay.v1 import cases_pb2 as pb
from tests.rpc.test_case_files import imported
from tests.workbench import Bench, refusal


def turns(text, **more):
    """`a b<a c<b!` is three rows that follow each other, the last with SQL that fails."""
    rows = []
    for word in text.split():
        case_id, _, follows = word.rstrip("!").partition("<")
        sql = "SELECT oops" if "!" in word else "SELECT 1"
        rows.append({"id": case_id, "question": "And?", "sql": sql, "follows": follows, **more})
    return rows


class Catalog(Bench):
    def links(self):
        return " ".join(f"{id}<{each.follows}".rstrip("<") for id, each in self.cases().items())

    def add(self, case_id, phrasing_of="", **fields):
        case = pb.Case(**{"question": "And?", **fields})
        return self.client.cases.CreateCase(
            pb.CreateCaseRequest(
                parent=self.name, case_id=case_id, case=case, phrasing_of=phrasing_of
            )
        )

    def edit(self, case_id, **fields):
        case = pb.Case(name=case_name(self.id, case_id), **fields)
        request = pb.UpdateCaseRequest(case=case, update_mask={"paths": list(fields)})
        return self.client.cases.UpdateCase(request)

    def delete(self, case_id):
        return self.client.cases.DeleteCase(pb.DeleteCaseRequest(name=case_name(self.id, case_id)))

    def restore(self, case_id):
        request = pb.UndeleteCaseRequest(name=case_name(self.id, case_id))
        return self.client.cases.UndeleteCase(request)


@pytest.fixture
def catalog(client, shop):
    return Catalog(client, shop)


@pytest.fixture
def two_databases(catalog, shop):
    del catalog.settings["database"]
    catalog.apply(databases={"eu": shop, "us": shop})
    return catalog


@pytest.mark.parametrize(
    ("rows", "sync", "left", "errors"),
    [
        ("d<c c<b e<b", False, "a b<a d<c c<b e<b", []),
        ("c<x d<c", False, "a b<a", ["no such case", "after `c` of row 2"]),
        ("c<c", False, "a b<a", ["follows itself"]),
        ("e<c c<d d<c", False, "a b<a", ["after `c` of row 3", "circle: c, d", "circle: c, d"]),
        ("a<b", False, "a b<a", ["circle"]),
        ("a<b b", False, "a<b b", []),
        ("a<b b!", False, "a b<a", ["after `b`", "oops"]),
        ("c! d<c e<d", False, "a b<a", ["oops", "after `c`", "after `c`"]),
        ("b<a x", True, "a b<a x", ["--sync would delete"]),
        ("c<b x", True, "a b<a x", ["--sync would delete"]),
        ("b! x", True, "a b<a x", ["oops"]),
        ("b", True, "b", []),
        ("x", True, "x", []),
    ],
)
def test_an_import_stores_only_whole_conversations(catalog, rows, sync, left, errors):
    def distinct(text):
        return [row | {"question": row["id"]} for row in turns(text)]

    catalog.import_cases(distinct("a b<a"))
    summary = catalog.import_cases(distinct(rows), sync=sync)
    assert catalog.links() == left
    for row, said in zip(summary.rejected, errors, strict=True):
        assert said in row.error
    assert ("a (followed by b)" in " ".join(summary.notes)) == bool(sync and errors)


def test_no_import_leaves_a_broken_link(two_databases):
    rng, rejected = random.Random(1), 0
    for _ in range(60):
        rows = [
            row | {"question": row["id"], "database": rng.choice(["eu"] * 4 + ["us"])}
            for case_id in rng.sample("abcde", rng.randint(1, 5))
            for row in turns(
                f"{case_id}<{rng.choice('abcde    ').strip()}{'!' * (rng.random() < 0.1)}"
            )
        ]
        rejected += two_databases.import_cases(rows, sync=rng.random() < 0.4).rejected_count
        cases = two_databases.cases()
        assert places_of({id: case.follows for id, case in cases.items()}).keys() == cases.keys()
        assert all(
            cases[case.follows or id].database == case.database for id, case in cases.items()
        )
    assert rejected


def test_a_conversation_stays_on_one_database(two_databases):
    two_databases.import_cases(turns("a b<a", database="eu"))
    assert "one database" in str(refusal(two_databases.add, "c", follows="b", database="us"))
    assert "one database" in str(refusal(two_databases.edit, "a", database="us"))
    assert "one database" in two_databases.import_cases(turns("a", database="us")).rejected[0].error
    assert two_databases.import_cases(turns("a b<a", database="us")).updated == 2


def test_a_conversation_has_at_most_100_turns(catalog):
    summary = catalog.import_cases(turns("x 1 " + " ".join(f"{n + 1}<{n}" for n in range(1, 102))))
    assert (summary.added, summary.rejected_count) == (101, 2)
    assert "at most 100" in summary.rejected[0].error
    assert "at most 100" in str(refusal(catalog.add, "y", follows="100"))
    assert "at most 100" in str(refusal(catalog.edit, "1", follows="x"))


def test_no_single_change_breaks_a_link(catalog):
    catalog.import_cases(turns("a b<a c<a"))
    assert "no such case" in str(refusal(catalog.add, "d", follows="x"))
    assert "itself" in str(refusal(catalog.add, "d", follows="d"))
    assert "circle: a, b" in str(refusal(catalog.edit, "a", follows="b")).replace("b, a", "a, b")
    assert "followed by b, c" in str(refusal(catalog.delete, "a"))
    for case_id in "cba":
        catalog.delete(case_id)
    assert "restore that turn" in str(refusal(catalog.restore, "b"))
    catalog.restore("a")
    catalog.restore("b")
    assert catalog.links() == "a b<a"


def test_of_a_delete_and_a_new_turn_at_once_only_one_succeeds(catalog):
    catalog.import_cases(turns("0 1 2 3 4"))
    with ThreadPoolExecutor() as threads:
        for first in "01234":
            adding = threads.submit(
                catalog.add, f"{first}b", follows=first, expected_sql=["SELECT 1"]
            )
            deleting = threads.submit(catalog.delete, first)
            assert bool(adding.exception()) != bool(deleting.exception())


def test_the_same_words_are_another_case_after_another_turn_or_for_another_user(catalog):
    settings = ({}, {"follows": "a"}, {"follows": "b"}, {"var_u": "1"}, {"var_u": "2"})
    rows = [*turns("a b"), *({"question": "And?", "sql": "SELECT 1"} | each for each in settings)]
    assert catalog.import_cases(rows).added == catalog.import_cases(rows).unchanged == 7
    assert "already asks" in str(refusal(catalog.add, "", variables={"u": "1"}))
    assert not catalog.add("", variables={"u": "3"}).findings
    assert [each.kind for each in catalog.add("twin", follows="a").findings] == ["duplicate"]


def test_a_row_without_an_id_keeps_its_case_when_that_gains_variables(catalog):
    rows = [{"question": "And?", "sql": "SELECT 1"}]
    catalog.import_cases(rows)
    (case_id,) = catalog.cases()
    assert catalog.edit(case_id, variables={"u": "1"}).variables == {"u": "1"}
    assert (
        catalog.import_cases(rows).unchanged == catalog.import_cases(rows, sync=True).updated == 1
    )
    assert not catalog.cases()[case_id].variables


def test_a_later_turn_is_not_audited_as_a_whole_question(catalog):
    fields = {"question": "How many?", "expected_sql": ["SELECT customer FROM orders"]}
    assert [each.kind for each in catalog.add("a", **fields).findings] == ["incoherent"]
    assert not catalog.add("b", follows="a", **fields).findings


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"expects": "maybe"}, "clarification or refusal"),
        ({"expects": "refusal", "expected_sql": ["SELECT 1"]}, "has no SQL"),
        ({"variables": {"a b": ""}}, "letters, digits"),
        ({"variables": {"now": ""}}, "{{now}}"),
    ],
)
def test_what_cannot_be_asked_is_refused(catalog, fields, said):
    assert said in str(refusal(catalog.add, "a", **fields))


def test_phrasings_share_their_turn_and_sql_but_not_holding_back(catalog):
    phrasings = [
        {"id": "c", "question": "c", "group": "g"},
        {"id": "vague", "question": "vague", "group": "g", "expects": "Clarification"},
    ]
    assert not catalog.import_cases([*turns("a"), *turns("b<a", group="g"), *phrasings]).notes
    catalog.add("d", phrasing_of="b")
    assert catalog.links() == "a b<a c<a vague d<a"
    catalog.edit("c", expects="refusal", expected_sql=[], variables={"u": "1"}, follows="")
    catalog.edit("b", expected_sql=["SELECT 2"])
    assert [(*each.expected_sql, each.expects) for each in catalog.cases().values()][1:] == [
        ("SELECT 2", ""),
        ("refusal",),
        ("clarification",),
        ("SELECT 2", ""),
    ]
    assert catalog.links() == "a b<a c vague d<a"
    assert catalog.import_cases([{"id": "b", "question": "b", "expects": "refusal"}]).updated == 1


def test_sparc_conversations_stay_apart_from_each_other_and_from_plain_cases(catalog):
    def conversation(*questions):
        sql = "SELECT id FROM orders WHERE customer ! = '! ='"
        said = [
            {"utterance": each, "query": sql, "sql": {"from": {}}, "utterance_toks": [each]}
            for each in questions
        ]
        return {"database_id": "shop", "interaction": said, "final": {"utterance": "All?"}}

    asked = [("Orders?", "Whose?"), ("Orders?", "When?"), ("Orders?", "When?"), ()]
    file = [conversation(*each) for each in asked]
    assert imported(catalog, file, "dev.json").added == 6
    assert catalog.import_cases([{"question": "Orders?", "sql": "SELECT 1"}]).added == 1
    assert imported(catalog, file[::-1], "dev.json") == pb.ImportSummary(unchanged=6)
    first, second = list(catalog.cases().values())[:2]
    assert (first.case_id[:5], second.case_id[-2:], second.follows) == (
        "shop-",
        "-2",
        first.case_id,
    )
    assert second.expected_sql == ["SELECT id FROM orders WHERE customer != '! ='"]
