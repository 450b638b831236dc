"""What a person does with a graded result: look at it beside the expected one, and probe it."""

from dataclasses import replace

from sqlassay_server.jobs.align_sql import align_sql, named_part
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.comparison import SqlLine
from sqlassay_server.model.counter_example import Search
from sqlassay_server.model.errors import InvalidInput, WrongState
from sqlassay_server.model.grade import Reason
from sqlassay_server.model.run import Result, Run
from sqlassay_server.runs.submitting import submission_of
from sqlassay_server.runs.views import RunViews
from sqlassay_server.store import Store
from sqlassay_server.workers.pool import WorkerPool
from sqlassay_server.workers.session import refuse_if_too_long

_MATCHES = (Reason.SAME_RESULT, Reason.DOUBTED, Reason.BOTH_EMPTY)


def graded(store: Store, run: Run, case_id: str, attempt: int) -> Result:
    result = store.results.get(run, case_id, attempt)
    if result.grade is None:
        raise WrongState(f"Case `{case_id}` has no grade yet in run #{run.number}.")
    return result


class Review:
    def __init__(self, store: Store, pool: WorkerPool, views: RunViews) -> None:
        self._store = store
        self._pool = pool
        self._snapshot = views.snapshot

    def expected_index(self, result: Result, asked: int | None) -> int:
        if asked is None:
            return (result.grade and result.grade.expected_index) or 0
        if not 0 <= asked < max(len(result.case.expected_sql), 1):
            raise InvalidInput(f"Case `{result.case.id}` has no expected query {asked}.")
        return asked

    def sql_lines(self, run: Run, result: Result, other_sql: str) -> list[SqlLine]:
        refuse_if_too_long(other_sql)
        snapshot = self._snapshot(run)
        schema = snapshot.schema_for(result.case)
        other_sql = snapshot.resolution_for(result.case.database).of(other_sql)
        generated = result.answer.sql if result.answer else ""
        grade = result.grade
        repaired = grade.repair.sql if grade and grade.repair else ""
        has_failed = grade is not None and grade.reason is Reason.ERROR
        schema = named_part(schema, generated, other_sql)
        return self._pool.run(align_sql, generated, other_sql, schema, repaired, has_failed)

    def execute_again(self, run: Run, result: Result, databases: Databases) -> None:
        submission = submission_of(self._snapshot(run), result, check_replies=False)
        comparisons = databases.evaluate(result.case.database, submission).comparisons
        self._store.comparisons.put(result, comparisons, refreshed=True)

    def search(self, run: Run, result: Result, databases: Databases) -> Result:
        """Looks for a counter-example. One that was found before stands."""
        case, grade, answer = result.case, result.grade, result.answer
        if not (grade and answer and answer.sql and grade.reason in _MATCHES):
            raise WrongState("Only other SQL with the same result can have a counter-example.")
        if grade.counter_example:
            return result
        again = submission_of(
            self._snapshot(run), result, counter_examples=True, check_replies=False
        )
        today = databases.evaluate(case.database, again)
        summary = today.grade.search or "no search was made: on today's data the two do not match"
        grade = grade.with_search(Search(summary, today.grade.counter_example))
        with self._store.writing():
            # A resume may have replaced the answer meanwhile, and the search says nothing of that.
            if (current := graded(self._store, run, case.id, result.attempt)).grade == result.grade:
                self._store.results.record_search(run, replace(current, grade=grade))
            return graded(self._store, run, case.id, result.attempt)
