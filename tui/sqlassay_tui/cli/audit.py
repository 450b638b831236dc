"""`sqlassay cases audit`."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.documents import finding_document
from sqlassay.names import product_name
from sqlassay.v1.audit_pb2 import AuditCasesRequest, AuditCasesResponse, CaseFindings, CaseStrength
from sqlassay_tui.cli import completion
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import Exit, fail, tell
from sqlassay_tui.cli.output import print_json, print_table, say
from sqlassay_tui.cli.progress import progress
from sqlassay_tui.cli.strength import strength_document, weak_case_lines
from sqlassay_tui.strength_wording import WEAK, strength_summary
from sqlassay_tui.wording import models_covered


def audit(
    product: p.ProductName,
    case_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[CASE]...", autocompletion=completion.cases)
    ] = None,
    accept_drift: Annotated[
        bool, typer.Option("--accept-drift", help="Take today's results as the right ones.")
    ] = False,
    coverage: Annotated[
        bool,
        typer.Option(
            "--coverage",
            help="With --json, also give the tables and dbt models that no case reads.",
        ),
    ] = False,
    strength: Annotated[
        bool,
        typer.Option(
            "--strength",
            help="Also find the plausible mistakes that a case would pass. "
            "It tries up to 40 for each case, at a query or more each.",
        ),
    ] = False,
    as_json: p.AsJson = False,
) -> None:
    """Look for what is wrong with the expected SQL. Exits 1 if some no longer runs."""
    if coverage and case_ids:
        fail("--coverage needs an audit of all cases. Name no CASE.")
    request = AuditCasesRequest(
        parent=product_name(product),
        case_ids=case_ids,
        accept_drift=accept_drift,
        strength=strength,
    )
    cases: list[CaseFindings] = []
    strengths: list[CaseStrength] = []
    with progress("Auditing") as report:
        for update in Client().audit.AuditCases(request):
            cases += update.cases
            strengths += update.case_strengths
            report(update.checked_cases, update.total_cases, "")
    rows = [[case.case_id, each.kind, each.detail] for case in cases for each in case.findings]
    kinds = Counter(kind for _, kind, _ in rows)
    documents, uncovered = [_document(case) for case in cases], list(update.uncovered_tables)
    if as_json:
        whole = {"cases": documents, "uncovered_tables": uncovered, **_models_document(update)}
        if strength:
            whole["strength"] = strength_document(update.strength, strengths)
        print_json(whole if coverage else documents)
    else:
        if rows := [row for row in rows if row[1] != WEAK]:
            print_table(["CASE", "FINDING", "DETAIL"], rows)
            say()
        for line in weak_case_lines(cases, strengths, shows_all=bool(case_ids)):
            say(line)
        counts = ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
        share = f"{len(cases):,} of {update.total_cases:,} cases have findings"
        say(f"{share}: {counts}." if counts else f"{share}.")
    summary = strength_summary(update.strength, strengths) if strength else ()
    for sentence in (*summary, *_on_coverage(update)):
        (tell if as_json else say)(sentence)
    sys.exit(Exit.CHECK_SAID_NO if kinds["fails"] else Exit.DONE)


def _on_coverage(last: AuditCasesResponse) -> Iterator[str]:
    unread = last.uncovered_models if last.total_models else last.uncovered_tables
    if last.total_models:
        yield f"{models_covered(last.total_models, len(unread))}."
    if unread:
        yield f"No case reads: {', '.join(unread)}."
    if last.total_models and last.uncovered_other_tables:
        yield f"Other tables that no case reads: {', '.join(last.uncovered_other_tables)}."


def _models_document(last: AuditCasesResponse) -> dict[str, object]:
    total, unread = last.total_models, list(last.uncovered_models)
    counts = {"total_models": total, "covered_models": total - len(unread)}
    return {**counts, "uncovered_models": unread} if total else {}


def _document(case: CaseFindings) -> dict[str, object]:
    return {"case_id": case.case_id, "findings": list(map(finding_document, case.findings))}
