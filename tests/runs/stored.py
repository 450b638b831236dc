"""Runs made of records, for tests of what follows from a grade whatever rule gave it."""

from dataclasses import replace

from sqlassay_server.model.answer import Answer
from sqlassay_server.model.case import Case
from sqlassay_server.model.grade import Fault, Fingerprints, Grade, Reason, Ruling, Verdict
from sqlassay_server.model.product import Product
from sqlassay_server.model.run import Hashes, Result, RunFacts, RunStatus, Snapshot

GOOD, BAD, REVIEW = Verdict
PRODUCT = Product("shop", {"default": "sqlite:///shop.db"})
MATCH = Grade(GOOD, Reason.SAME_RESULT, "Same.")
ERROR = Grade(BAD, Reason.ERROR, "No such table.")
# As a run without rulings has it.
UNRULED = Grade(REVIEW, Reason.DIFFERENT_RESULT, "Other rows.", hint="a guess", cause="filter")
OPEN = replace(UNRULED, had_rulings=True)
TEST_ROWS = Fault("test rows", "don't leave out test accounts")


def ruled(verdict, grade=OPEN, detail="0.25 is 25%"):
    return replace(grade, ruling=Ruling(verdict, "percent", detail), had_rulings=True)


def faulty(*faults):
    return replace(OPEN, faults=faults)


def result(case_id, grade, sql="SELECT 1", attempt=1, **fields):
    case, grade = Case(case_id, f"{case_id}?", ("SELECT 2",)), _printed(grade, sql)
    return Result(0, "", 0, attempt, case, Answer(sql), grade, **fields)


def stored_run(store, results, *, rulings=True, gate=None, **more):
    """A completed run of a file's answers. `rulings` is None for one from before there were any."""
    facts = RunFacts("agent", "answers", Hashes("", "", "", f"on: {bool(rulings)}"), "owner", 1)
    facts, snapshot = replace(facts, rulings=rulings, **more), Snapshot(PRODUCT, {}, None)
    if gate:
        facts = replace(facts, gated=True, baseline=gate.baseline.name)
        snapshot = replace(snapshot, gate=gate)
    run = store.runs.create(facts, snapshot)
    store.results.add(run, results)
    for each, added in zip(results, list(store.results.pending(run)), strict=True):
        store.results.record_grade(run, replace(each, key=added.key))
        if each.label:
            store.results.take_over_label(added, each.label)
    return store.runs.set_status(run, RunStatus.COMPLETED)


def _printed(grade, sql):
    return replace(grade, fingerprints=Fingerprints(sql.lower()))
