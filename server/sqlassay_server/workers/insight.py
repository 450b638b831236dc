"""What is learnt of an answer beyond its grade: hints, further doubts and counter-examples."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeVar

from sqlassay_server.assessment.checks import doubts_of
from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.assessment.hints.precedence import hint_for
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.result_fingerprint import result_fingerprint
from sqlassay_server.counter_examples import Searcher
from sqlassay_server.model.clock import is_zone
from sqlassay_server.model.counter_example import Search
from sqlassay_server.model.digest import digest
from sqlassay_server.model.errors import AssayError, InvalidSql
from sqlassay_server.model.grade import Fingerprints, Grade, Reason, Verdict
from sqlassay_server.model.schema import Schema
from sqlassay_server.model.table import Failure, Table
from sqlassay_server.sql import single_query
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint
from sqlassay_server.warehouses.zones import process_in
from sqlassay_server.workers.protocol import FatalStep, Target
from sqlassay_server.workers.session import Session

Value = TypeVar("Value")

_PROBE_SECONDS = 5.0
_STEP_SECONDS = 60
_SEARCHED = (Reason.SAME_RESULT, Reason.DOUBTED, Reason.BOTH_EMPTY)


class Inspector:
    """One database as a worker knows it, for as long as one run or call lasts."""

    def __init__(self, session: Session, target: Target) -> None:
        self._session = session
        self._target = target
        self.probe = Probe(target.dialect, lambda: self._schema, self._query, self._pinned)

    def attempt(self, step: str, work: Callable[[], Value]) -> Value | None:
        """None if it fails. It must not cost an answer its grade, so only an outage is raised."""
        self._session.warehouse(self._target)
        if any(name.startswith("parse") for name in self._session.fatal_steps):
            return None
        try:
            self._session.step(step, _STEP_SECONDS)
            return work()
        except (FatalStep, InvalidSql):
            return None
        except AssayError:
            raise
        except Exception:
            traceback.print_exc()
            return None

    def explain(self, graded: Grade, queries: Sequence[str], sql: str, evidence: Evidence) -> Grade:
        index, policy = graded.expected_index, evidence.policy
        if index is None or not isinstance(expected := evidence.expected[index], Table):
            return graded
        pair = Pair(queries[index], sql, expected, evidence.generated, policy, graded)
        if graded.reason in (Reason.SAME_RESULT, Reason.DOUBTED):
            graded = self.attempt("doubt", lambda: self._doubted(pair, queries, evidence)) or graded
        elif graded.reason not in (Reason.SAME_SQL, Reason.AGENT_FAILED, Reason.EXPECTED_MOVED):
            hint = self.attempt("hint", lambda: hint_for(pair, self.probe))
            graded = replace(graded, hint=hint.text, cause=hint.cause.value) if hint else graded
        if policy.counter_examples and graded.reason in _SEARCHED:
            gave_up = Search("the search could not be finished, which proves nothing")
            search = (
                self.attempt("search", lambda: self._search(pair, queries, evidence)) or gave_up
            )
            graded = graded.with_search(search)
        if policy.strict and graded.doubts and graded.reason is Reason.SAME_RESULT:
            why = graded.doubts[0].detail
            return replace(
                graded, verdict=Verdict.NEEDS_REVIEW, reason=Reason.DOUBTED, explanation=why
            )
        return graded

    def _doubted(self, pair: Pair, queries: Sequence[str], evidence: Evidence) -> Grade:
        """The grade with its doubts, or that of an acceptable query that matches beyond doubt."""
        doubts = doubts_of(pair, self.probe)
        for other in _other_matches(pair, queries, evidence) if doubts else ():
            if not (other.grade.doubts or doubts_of(other, self.probe)):
                return replace(other.grade, expected_index=queries.index(other.expected_sql))
        return replace(pair.grade, doubts=pair.grade.doubts + doubts)

    def _search(self, pair: Pair, queries: Sequence[str], evidence: Evidence) -> Search:
        others = [other.expected_sql for other in _other_matches(pair, queries, evidence)]
        answer, *matched = map(self._pinned, (pair.generated_sql, pair.expected_sql, *others))
        # The made-up rows of a SQLite database are in this process, and follow its zone.
        zone = pair.expected.time_zone if self._target.dialect == "sqlite" else None
        with process_in(zone) if zone and is_zone(zone) else nullcontext():
            return self._searcher.search(matched, answer, pair.policy, pair.grade.pairing)

    def _pinned(self, sql: str) -> str:
        return self._session.pinned(self._target, sql)

    @cached_property
    def _schema(self) -> Schema:
        return self._session.warehouse(self._target).schema()

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._schema, self._query)

    def _query(self, sql: str, max_rows: int) -> Table:
        limits = self._target.limits
        limits = replace(limits, seconds=min(limits.seconds, _PROBE_SECONDS), max_rows=max_rows)
        query = self._pinned(single_query(sql, self._target.dialect))
        return self._session.warehouse(self._target).query(query, limits)


@lru_cache(maxsize=64)
def inspector_of(session: Session, target: Target) -> Inspector:
    return Inspector(session, target)


def _other_matches(pair: Pair, queries: Sequence[str], evidence: Evidence) -> list[Pair]:
    matches = []
    for index, expected in enumerate(evidence.expected):
        if index != pair.grade.expected_index and isinstance(expected, Table):
            alone = grade(Evidence((expected,), evidence.generated, policy=evidence.policy))
            if alone.reason in _SEARCHED:
                matches.append(
                    replace(pair, expected_sql=queries[index], expected=expected, grade=alone)
                )
    return matches


def fingerprints_of(sql: str, reply: str, probe: Probe, evidence: Evidence) -> Fingerprints:
    generated = evidence.generated
    expected = [result_fingerprint(x) if isinstance(x, Table) else "" for x in evidence.expected]
    of_result = ""
    if isinstance(generated, Table) and generated.data.num_rows:
        # An answer that repeats an expected query shares its table.
        shared = (
            each for x, each in zip(evidence.expected, expected, strict=True) if x is generated
        )
        of_result = next(shared, "") or result_fingerprint(generated)
    of_sql = digest(" ".join(reply.split()))[:24]
    if sql:
        of_sql = sql_fingerprint(sql, probe.dialect, lambda: probe.catalogue)
    return Fingerprints(
        sql=Fingerprints.of_failed(of_sql) if isinstance(generated, Failure) else of_sql,
        result=of_result,
        expected=digest(sorted(expected))[:24] if expected and all(expected) else "",
    )
