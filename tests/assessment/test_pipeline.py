"""A check or a hint that fails in a real worker costs only its own finding."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from sqlassay_server.assessment.submission import Submission
from sqlassay_server.jobs.assess_answers import Batch, assess_answers
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Limits
from sqlassay_server.workers.pool import WorkerPool
from sqlassay_server.workers.protocol import Target
from tests.assessment.faulty_steps import assess_beside, crashes, overruns, raises

ROWS = "SELECT n FROM (SELECT 1 AS n UNION ALL SELECT 2) AS t"


@pytest.fixture(scope="module")
def pool():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
        with closing(WorkerPool(2**32)) as pool:
            yield pool


def with_and_without(pool, fault, tmp_path, answer):
    (tmp_path / "empty.db").touch()
    target = Target(f"sqlite:///{tmp_path}/empty.db", "sqlite", Limits())
    entry = "", target, Submission((f"{ROWS} ORDER BY n",), answer, Policy(strict=True))
    (sound,) = pool.run(assess_answers, Batch([entry], {}, ())).evaluations
    return pool.run(assess_beside, fault, entry), sound.grade


@pytest.mark.parametrize("fault", [raises, overruns, crashes])
def test_a_faulty_check_leaves_the_grade_and_the_other_doubts(pool, tmp_path, fault):
    graded, sound = with_and_without(pool, fault, tmp_path, f"{ROWS} ORDER BY n DESC")
    assert (sound.reason, [doubt.kind for doubt in sound.doubts]) == ("doubted", ["order_differs"])
    assert graded == sound


@pytest.mark.parametrize("fault", [raises, overruns, crashes])
def test_a_faulty_hint_leaves_the_grade(pool, tmp_path, fault):
    graded, sound = with_and_without(pool, fault, tmp_path, f"{ROWS} WHERE n > 1")
    assert sound.reason == "different_result"
    assert sound.hint
    assert graded == replace(sound, hint="", cause="")


def test_phrasings_with_one_answer_are_each_ruled_by_their_own_question(pool, tmp_path):
    (tmp_path / "empty.db").touch()
    target = Target(f"sqlite:///{tmp_path}/empty.db", "sqlite", Limits())
    first = Submission(("SELECT 12.5 AS pct",), "SELECT 0.125", Policy(), question="What share?")
    entries = [("", target, each) for each in (first, replace(first, question="What percentage?"))]
    rulings = []
    while entries:
        done = pool.run(assess_answers, Batch(entries, {}, ())).evaluations
        rulings += [each.grade.ruling and each.grade.ruling.verdict for each in done]
        entries = entries[len(done) :]
    assert rulings == ["GOOD", None]
