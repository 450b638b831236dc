import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product

import pytest

from sqlassay_server.model.case import Case
from sqlassay_server.model.comparison import ComparisonSummary, Side
from sqlassay_server.model.errors import StoreUnavailable
from sqlassay_server.model.grade import Grade, Judgement, Label, Reason, Verdict
from sqlassay_server.model.packed import PackedComparison
from sqlassay_server.model.product import Product
from sqlassay_server.model.run import Hashes, Judging, Result, RunFacts, RunStatus, Snapshot
from sqlassay_server.store import Store, migrate

PRODUCT = Product("shop", {"default": "sqlite:///shop.db"})
FACTS = RunFacts("agent", "http", Hashes("", "", "", ""), "owner", 1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "store.db"


@pytest.fixture
def store(path):
    with closing(Store(path)) as store:
        store.products.put(PRODUCT)
        yield store


def new_run(store):
    return store.runs.create(FACTS, Snapshot(PRODUCT, {}, None))


def test_one_active_run_is_a_constraint(store):
    store.runs.set_status(new_run(store), RunStatus.PAUSED)
    new_run(store)
    with pytest.raises(sqlite3.IntegrityError), store.writing() as db:
        db.execute("UPDATE runs SET status = 'RUNNING'")


def test_nothing_is_announced_or_kept_unless_it_commits(store):
    with store.changes.subscribe(("cases", "shop")) as subscription:
        with pytest.raises(ZeroDivisionError), store.writing():
            store.cases.put("shop", [Case("a", "q")])
            raise ZeroDivisionError
        assert (subscription.wait(0), store.cases.count("shop")) == (set(), 0)
        store.cases.put("shop", [Case("a", "q")])
        assert subscription.wait(0) == {("cases", "shop")}


@pytest.mark.parametrize(("days", "kept"), [(6.9, True), (7.1, False)])
def test_tables_expire_after_seven_days_and_free_the_disk(store, path, days, kept):
    run = new_run(store)
    store.results.add(run, [Result(0, "", 0, 1, Case("a", "q"))])
    result = store.results.get(run, "a", 1)
    store.comparisons.put(
        result, [PackedComparison(ComparisonSummary(Side(), Side()), bytes(10**6))]
    )
    with store.writing() as db:
        db.execute("UPDATE comparisons SET executed_at = executed_at - ?", (days * 86400,))
    assert (store.comparisons.find(result, 0) is not None) == kept
    store.removal.sweep()
    assert (path.stat().st_size > 10**6) == kept


def test_a_later_migration_applies_once_and_an_older_release_refuses_it(store, path, monkeypatch):
    scripts = [*migrate.migrations(), "CREATE TABLE later (x);"]
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "migrations", lambda: scripts)
        for _ in range(2):
            with closing(Store(path)) as migrated:
                assert migrated.products.get("shop").product == PRODUCT
    with pytest.raises(StoreUnavailable, match="newer sqlassay"):
        Store(path)


def test_a_migration_that_fails_leaves_nothing_behind(store, path, monkeypatch):
    scripts = [*migrate.migrations(), "CREATE TABLE later (x);", "SELECT * FROM nowhere;"]
    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError):
        patch.setattr(migrate, "migrations", lambda: scripts)
        Store(path)
    Store(path).close()
    assert list((path.parent / "backups").iterdir()) == []


def test_a_result_and_the_store_s_filters_agree_on_each_mix_of_layers(store):
    run, decided = new_run(store), (None, Verdict.GOOD, Verdict.BAD)
    mixes = list(product(decided, decided, Verdict))
    store.results.add(run, [Result(0, "", n, 1, Case(str(n), "q")) for n in range(len(mixes))])
    for result, (label, judgement, grade) in zip(store.results.all(run), mixes, strict=True):
        judging = judgement and Judging(Judgement(judgement, ""))
        graded = replace(result, grade=Grade(grade, Reason.SAME_RESULT, ""), judging=judging)
        store.results.record_grade(run, graded)
        store.results.record_label(run, result, Label(label, "me", datetime.now(UTC)))

    verdicts = [label or judgement or grade for label, judgement, grade in mixes]
    misses = [str(n) for n, verdict in enumerate(verdicts) if verdict is not Verdict.GOOD]
    assert [result.standing.verdict for result in store.results.all(run)] == verdicts
    assert Counter(each.standing.verdict for each in store.standings.tallies(run)) == Counter(
        verdicts
    )
    assert store.standings.missed(run) == misses
    listed = store.results.graded_page(run, 0, 100, only_misses=True)
    assert [result.case.id for result in listed] == misses


def test_a_result_that_is_reopened_loses_its_judgement_with_its_grade(store):
    run = new_run(store)
    store.results.add(run, [Result(0, "", 0, 1, Case("a", "q"))])
    grade = Grade(Verdict.NEEDS_REVIEW, Reason.DIFFERENT_RESULT, "", lacked_a_table=True)
    judging = Judging(Judgement(Verdict.BAD, ""))
    result = store.results.get(run, "a", 1)
    store.results.record_grade(run, replace(result, grade=grade, judging=judging))
    store.results.reopen_outages(run, ask_agent=False)
    assert [each.standing.verdict for each in store.standings.tallies(run)] == [None]
