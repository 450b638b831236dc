"""`sqlassay cases audit`."""

import sys
from collections import Counter
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.documents import plain_document
from sqlassay.names import product_name
from sqlassay.v1.audit_pb2 import AuditCasesRequest, CaseFindings
from sqlassay_tui.cli import completion
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import Exit, fail, tell
from sqlassay_tui.cli.output import print_json, print_table, say
from sqlassay_tui.cli.progress import progress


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
        typer.Option("--coverage", help="With --json, also give the tables that no case reads."),
    ] = False,
    as_json: p.AsJson = False,
) -> None:
    """Look for what is wrong with the expected SQL. Exits 1 if some no longer runs."""
    if coverage and case_ids:
        fail("--coverage needs an audit of all cases. Name no CASE.")
    request = AuditCasesRequest(
        parent=product_name(product), case_ids=case_ids, accept_drift=accept_drift
    )
    cases: list[CaseFindings] = []
    with progress("Auditing") as report:
        for update in Client().audit.AuditCases(request):
            cases += update.cases
            report(update.checked_cases, update.total_cases, "")
    rows = [[case.case_id, each.kind, each.detail] for case in cases for each in case.findings]
    kinds = Counter(kind for _, kind, _ in rows)
    documents, uncovered = [_document(case) for case in cases], list(update.uncovered_tables)
    if as_json:
        print_json({"cases": documents, "uncovered_tables": uncovered} if coverage else documents)
    else:
        if rows:
            print_table(["CASE", "FINDING", "DETAIL"], rows)
            say()
        counts = ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
        share = f"{len(cases):,} of {update.total_cases:,} cases have findings"
        say(f"{share}: {counts}." if counts else f"{share}.")
    if uncovered:
        (tell if as_json else say)(f"No case reads: {', '.join(uncovered)}.")
    sys.exit(Exit.CHECK_SAID_NO if kinds["fails"] else Exit.DONE)


def _document(case: CaseFindings) -> dict[str, object]:
    return {"case_id": case.case_id, "findings": [plain_document(each) for each in case.findings]}
