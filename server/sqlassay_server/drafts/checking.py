"""Runs a draft's query once, for its findings and the rows that the inbox shows."""

from dataclasses import replace

from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.draft import Draft
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.packed import FirstRows

_SHOWN_ROWS = 50


def checked(draft: Draft, databases: Databases) -> tuple[Draft, FirstRows | None]:
    """Raises InvalidSql for expected SQL that does not run. A disliked answer's need not."""
    case, redact = draft.case, databases.environment.redact
    if case.expected_sql or not draft.wrong_sql:
        audit = databases.audit(case, must_run=True, shown_rows=_SHOWN_ROWS)
        findings = tuple(replace(each, detail=redact(each.detail)) for each in audit.findings)
        return replace(draft, findings=findings, fingerprints=audit.fingerprints), audit.rows
    draft = replace(draft, findings=(), fingerprints={})
    try:
        table = databases.preview(case.database, draft.wrong_sql, _SHOWN_ROWS)
    except InvalidSql as error:
        detail = f"The disliked query does not run: {redact(' '.join(str(error).split()))}"
        return replace(draft, findings=(Finding("fails", detail),)), None
    return draft, FirstRows.of(table, _SHOWN_ROWS)
