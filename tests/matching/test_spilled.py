"""A spilled result gets just what it would get in memory."""

import gc
import random
import weakref
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from sqlassay_server.assessment.examination import Examination
from sqlassay_server.assessment.grade_rules import Evidence, Grading
from sqlassay_server.assessment.pipeline import assess
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.matching import chunks, diff
from sqlassay_server.matching.large_vectors import SeriesVector
from sqlassay_server.matching.spilled_vectors import SpilledVector
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import dialect_of
from sqlassay_server.warehouses.spilling import shelf
from sqlassay_server.warehouses.spilling.shelf import FileShelf
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session
from tests.conftest import ENGINES
from tests.matching.tables import on_path, outcome_of, table
from tests.warehouses.spilling import tiny_pieces

FOLDER = Path(__file__).parent
CASES = YAML(typ="safe").load(FOLDER / "cases.yaml")
IDS = "SELECT id FROM orders"


@pytest.fixture(scope="module")
def orders(make_database, engine):
    uri = make_database(engine, (FOLDER / "setup.sql").read_text(encoding="utf-8"))
    return Target(uri, dialect_of(uri), Limits())


@pytest.fixture
def session():
    session = Session(lambda step: None)
    yield session
    session.disconnect()


def test_each_worked_case_gets_the_same_grade_and_diff(session, engine, orders):
    def evidence(case):
        queries, sql = case["expected"], case["generated"]
        policy = Policy(**case.get("policy", {}))
        exam = Examination(session, orders, Submission(tuple(queries), sql, policy), {})
        *expected, generated = (exam.outcome_of(each, "", orders) for each in (*queries, sql))
        found = Evidence(tuple(expected), generated if sql else None, policy=policy)
        return exam._with_same_sql(found)

    on_disk = 0
    for case in (case for case in CASES if engine in case.get("engines", ENGINES)):
        in_memory = outcome_of(evidence(case))
        with tiny_pieces(), on_path("spilled"):
            spilled = evidence(case)
            outcome = outcome_of(spilled)
        on_disk += bool(getattr(spilled.generated, "whole", None))
        assert f"{outcome.grade.verdict} {outcome.grade.reason}" == case["want"], case["name"]
        assert outcome == in_memory or "random()" in case["generated"], case["name"]
    assert on_disk > 20


@settings(max_examples=25)
@given(st.integers(0, 2**32).map(random.Random))
def test_vectors_on_disk_do_what_those_in_memory_do(die):
    def both(items):
        series = pl.Series(items, dtype=pl.UInt64)
        return SeriesVector(series), SpilledVector(chunks.stored([series], FileShelf), FileShelf)

    def results(one, other, places):
        wanted = other.head(2)
        vectors = one.take(places), one.first_places(), one.places_of(wanted), *one.pair(other)
        facts = one.bag(), one.members(), one.sketch(), places.is_sorted(), one.equals(other)
        return facts, [(len(vector), vector.head(100)) for vector in vectors]

    # With few keys, one of them overfills its bucket.
    keys = [die.getrandbits(64) for _ in range(die.choice([1, 3, 50]))]
    one, other = (die.choices(keys, k=die.randint(least, 60)) for least in (1, 0))
    places = die.choice([sorted, list])(die.choices(range(len(one)), k=die.randint(0, 30)))
    with on_path("spilled", chunk_rows=die.choice([5, 16])):
        in_memory, on_disk = zip(*map(both, (one, other, places)), strict=True)
        assert results(*on_disk) == results(*in_memory)


@pytest.mark.parametrize("duplicates", ["count", "ignore"])
@pytest.mark.parametrize("path", ["python", "polars", "threaded", "spilled"], indirect=True)
def test_the_sample_of_a_match_is_the_start_of_its_full_diff(path, monkeypatch, duplicates):
    values = [n * n % 11 for n in range(20)]
    evidence = Evidence((table(values),), table(values[::-1]), policy=Policy(duplicates=duplicates))
    (full,) = Grading(evidence).comparisons()
    monkeypatch.setattr(diff, "MAX_ROW_PAIRS", 3)
    (sample,) = Grading(evidence).comparisons()
    assert (sample.summary, sample.rows) == (full.summary, full.rows.slice(0, 3))


def test_a_disk_that_fills_while_comparing_gives_too_large(session, orders, monkeypatch):
    def fill_disk(step):
        if step.name == "compare":
            monkeypatch.setattr(shelf, "SPARE_BYTES", 2**62)

    session._announce = fill_disk
    with tiny_pieces():
        submission = Submission((IDS,), f"{IDS} ORDER BY id DESC", Policy(duplicates="ignore"))
        monkeypatch.setattr("sqlassay_server.assessment.examination.settle_in_warehouse", ignore)
        graded = assess(session, orders, submission).grade
    assert graded.reason == "too_large"
    assert graded.explanation.startswith("reading the result stopped at 1 row, because the disk")


def test_a_worker_lost_while_spilling_is_not_the_answers_error(session, orders):
    session.fatal_steps = {"spill execute generated": "crashed its process"}
    with tiny_pieces():
        result = session.execute(orders, IDS, "generated")
    assert (result.whole, result.is_cut) == (None, True)


@pytest.mark.parametrize("answer", [f"{IDS} ORDER BY 1 DESC", "SELECT id + 1 FROM orders"])
def test_no_file_waits_for_the_garbage_collector(session, orders, monkeypatch, answer):
    shelves, start = [], FileShelf.__init__
    monkeypatch.setattr(FileShelf, "__init__", lambda s: shelves.append(weakref.ref(s)) or start(s))
    gc.disable()
    try:
        with tiny_pieces(), on_path("spilled"):
            assess(session, orders, Submission((IDS,), answer, Policy()))
        assert shelves
        assert not any(reference() for reference in shelves)
    finally:
        gc.enable()


def ignore(*_):
    return None
