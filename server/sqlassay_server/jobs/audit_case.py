"""The jobs that check a case's expected SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.packed import FirstRows
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.resolution import Resolution
from sqlassay_server.model.strength import Strength
from sqlassay_server.model.table import Table
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session

_DUPLICATES_SECONDS = 300


@dataclass(frozen=True, slots=True)
class CaseAudit:
    findings: tuple[Finding, ...]
    # Of the result of each query that ran.
    fingerprints: Mapping[str, str]
    tables: frozenset[str]
    # Of the first query, where they were asked for.
    rows: FirstRows | None = None


def validate(
    session: Session, target: Target, queries: Sequence[str], resolution: Resolution
) -> list[str]:
    from sqlassay_server.assessment.result_fingerprint import result_fingerprint

    tables = (_execute(session, target, queries, at, resolution) for at in range(len(queries)))
    return list(map(result_fingerprint, tables))


def audit(
    session: Session,
    target: Target,
    case: Case,
    policy: Policy,
    must_run: bool,
    resolution: Resolution,
    shown_rows: int,
) -> CaseAudit:
    from sqlassay_server.assessment.audit.coverage import tables_used
    from sqlassay_server.assessment.audit.query_checks import audit_query
    from sqlassay_server.assessment.inspector import inspector_of
    from sqlassay_server.assessment.result_fingerprint import result_fingerprint

    inspector = inspector_of(session, target)
    findings: list[Finding] = []
    fingerprints, tables, rows = {}, set[str](), None
    for index, written in enumerate(case.expected_sql):
        sql = resolution.of(written)
        tables.update(inspector.attempt(f"tables {index}", tables_used, sql, inspector.probe) or ())
        try:
            table = _execute(session, target, case.expected_sql, index, resolution)
        except InvalidSql as error:
            if must_run:
                raise
            findings.append(Finding("fails", " ".join(str(error).split())))
            continue
        fingerprints[written] = result_fingerprint(table)
        if shown_rows and not index:
            rows = FirstRows.of(table, shown_rows)
        # A later turn's words are only a part of what it asks.
        subject = "" if case.follows else case.question, sql, table, policy, inspector.probe
        which = f"Query {index + 1}: " if len(case.expected_sql) > 1 else ""
        for finding in inspector.attempt(f"audit {index}", audit_query, *subject) or ():
            findings.append(replace(finding, detail=which + finding.detail))
    return CaseAudit(tuple(findings), fingerprints, frozenset(tables), rows)


def strength(
    session: Session,
    target: Target,
    queries: tuple[str, ...],
    policy: Policy,
    questions: Sequence[str],
) -> dict[str, Strength]:
    from sqlassay_server.assessment.strength.trial import StrengthTrial

    return StrengthTrial(session, target, queries, policy, questions).strengths()


def duplicates(session: Session, cases: Sequence[Case], dialect: str) -> dict[str, Finding]:
    from sqlassay_server.assessment.audit.duplicates import duplicate_questions

    session.step("duplicates", _DUPLICATES_SECONDS)
    return duplicate_questions(cases, dialect)


def _execute(
    session: Session, target: Target, queries: Sequence[str], index: int, resolution: Resolution
) -> Table:
    """Reads the result to its end, since a query can fail on its last row."""
    try:
        if why := resolution.refused.get(queries[index]):
            raise InvalidSql(why)
        return session.execute(target, resolution.of(queries[index]), f"expected {index}")
    except InvalidSql as error:
        which = f"Expected query {index + 1}" if len(queries) > 1 else "The expected SQL"
        raise InvalidSql(f"{which} failed: {error}", expected_index=str(index)) from None
