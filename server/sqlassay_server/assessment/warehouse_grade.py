"""Gives the rules another go at results that were cut, with the warehouse to compare them."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from sqlassay_server.assessment.checks import WORDS_OF_DOUBT
from sqlassay_server.assessment.grade_rules import Evidence, Grading
from sqlassay_server.matching.in_warehouse.inputs import EmbeddedQuery, RunQuery
from sqlassay_server.matching.matcher import Unsettled
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.errors import AssayError
from sqlassay_server.model.grade import Grade, Reason
from sqlassay_server.model.table import Table
from sqlassay_server.sql import single_query
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.tokens import TokenKind, tokenize
from sqlassay_server.workers.protocol import FatalStep, Target
from sqlassay_server.workers.session import Session

_OWN_WORK_SECONDS = 120
_MOST_ROWS, _MOST_BYTES = 10_000, 16 * 1024 * 1024

log = logging.getLogger(__name__)


def settle_in_warehouse(
    session: Session, target: Target, queries: Sequence[str], sql: str, evidence: Evidence
) -> tuple[Grade, Sequence[Comparison]] | None:
    """For a `too_large` grade: the grade, and a comparison for each expected query."""
    limits = replace(target.limits, max_rows=_MOST_ROWS, max_bytes=_MOST_BYTES)
    for_counts = replace(target, limits=limits)
    steps = (f"in the warehouse {number}" for number in count())

    def run(query: str) -> Table:
        try:
            return session.query(for_counts, query, next(steps))
        except AssayError as error:
            # Even an outage: if this query causes it, a retry would never get past the case.
            raise Unsettled(str(error)) from error
        finally:
            session.step(next(steps), _OWN_WORK_SECONDS)

    try:
        if not session.warehouse(target).has_known_types:
            return None
        session.step(next(steps), _OWN_WORK_SECONDS)
        work = partial(settle, run, target.dialect, queries, sql, evidence)
        return session.on_one_snapshot(target, work)[0]
    except (Unsettled, FatalStep, AssayError) as why:
        log.warning("A large result was not settled in the warehouse: %s", why)
    except Exception:
        # A fault here must not cost an answer the grade that it has.
        log.exception("A large result was not settled in the warehouse")
    return None


def settle(
    run: RunQuery, dialect: str, queries: Sequence[str], sql: str, evidence: Evidence
) -> tuple[Grade, list[Comparison]]:
    """The grade, and a comparison for each expected query. Raises Unsettled, as `run` may."""
    # Not at the top, since most workers never need these.
    from sqlassay_server.matching.in_warehouse.queries import Queries
    from sqlassay_server.matching.in_warehouse.remote_matcher import RemoteMatcher

    policy, answer = evidence.policy, evidence.generated
    assert isinstance(answer, Table)
    if not (engine := dialect_named(dialect).in_warehouse):
        raise Unsettled(f"results are not compared in {dialect}")
    if policy.row_order == "require":
        raise Unsettled("SQL does not keep the order of a subquery's rows")
    generated = EmbeddedQuery("generated", single_query(sql, dialect), answer)
    matchers = {}
    for index, outcome in enumerate(evidence.expected):
        if isinstance(outcome, Table):
            expected = EmbeddedQuery("expected", single_query(queries[index], dialect), outcome)
            asked = Queries((expected, generated), engine, policy)
            matchers[index] = RemoteMatcher(asked, run)

    grading = Grading(evidence, matchers)
    graded = grading.grade
    if graded.reason is Reason.SAME_RESULT:
        matched = queries[graded.expected_index or 0]
        if policy.strict and (policy.counter_examples or _may_be_doubted(dialect, matched, sql)):
            raise Unsettled("`strict` needs doubts that are not looked for there")
    elif grading.unsettled:
        # A match that could not be tried would give another verdict.
        raise Unsettled("; ".join(grading.unsettled.values()))
    elif graded.reason is Reason.DIFFERENT_RESULT:
        sides = [side for matcher in matchers.values() for side in matcher.sides()]
        if all(side.row_count == len(side.columns) == 1 for side in sides):
            raise Unsettled("one cell is past the size limit")
        for matcher in matchers.values():
            matcher.confirm_miss()
    why = f"{graded.explanation}; compared in the warehouse"
    return replace(graded, explanation=why), list(grading.comparisons())


def _may_be_doubted(dialect: str, *queries: str) -> bool:
    tokens = (token for sql in queries for token in tokenize(sql, dialect))
    return bool(WORDS_OF_DOUBT.search(" ".join(t.key for t in tokens if t.kind is TokenKind.WORD)))
