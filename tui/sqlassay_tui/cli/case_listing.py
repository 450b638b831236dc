"""`sqlassay cases list` and `show`."""

from collections.abc import Mapping
from typing import Annotated

import typer

from sqlassay.client import Client
from sqlassay.conversations import places_of
from sqlassay.documents import case_document
from sqlassay.names import case_name
from sqlassay.v1 import cases_pb2 as pb
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import tell
from sqlassay_tui.cli.output import print_fields, print_json, print_table
from sqlassay_tui.text.drafts import draft_marks
from sqlassay_tui.wording import verdict_mark

_LONGEST_SQL = 200


def list_cases(
    product: p.ProductName,
    drafts: Annotated[
        bool, typer.Option("--drafts", help="The drafts that wait for approval, best first.")
    ] = False,
    as_json: p.AsJson = False,
) -> None:
    """List a product's cases, with their verdicts in the last five runs."""
    cases = list(Client().list_cases(product, with_recent_verdicts=not as_json, drafts=drafts))
    if as_json:
        print_json(map(case_document, cases))
    elif cases and drafts:
        print_table(["ID", "SEEN", "QUESTION", "NOTES", "SQL"], map(_draft_row, cases))
    elif cases:
        _print_cases(cases)
    elif drafts:
        tell(f"No drafts wait. Make some with `sqlassay cases draft {product} SOURCE`.")
    else:
        tell(
            f"No cases yet. Add some with `sqlassay cases import {product} FILE`, or draft them "
            f"from logs with `sqlassay cases draft {product} SOURCE`."
        )


def show_case(product: p.ProductName, case_id: p.CaseId, as_json: p.AsJson = False) -> None:
    """Show a case or a draft, under the turns that lead to it."""
    client = Client()

    def get(wanted: str) -> pb.Case:
        return client.cases.GetCase(pb.GetCaseRequest(name=case_name(product, wanted)))

    document = case_document(case := get(case_id))
    if as_json:
        print_json(document)
        return
    turns = {case.case_id: case}
    while (before := turns[next(reversed(turns))].follows) and before not in turns:
        turns[before] = get(before)
    earlier = enumerate(list(turns.values())[:0:-1], start=1)
    print_fields(
        [
            *((f"Turn {number}", f"{each.case_id}: {each.question}") for number, each in earlier),
            (f"Turn {len(turns)}" if case.follows else "Case", f"{case.case_id}: {case.question}"),
            *(("SQL", sql) for sql in case.expected_sql),
            ("Expects", case.expects),
            ("Variables", _pairs(case.variables)),
            ("Database", case.database),
            ("Tags", ", ".join(case.tags)),
            ("Group", case.group),
            ("Context", case.context),
            ("Rubric", case.rubric),
            ("Must pass", "yes" * case.must_pass),
            ("As of", case.as_of),
            ("Grading", _pairs(document["policy"])),
            *(_draft_fields(case.draft) if case.HasField("draft") else ()),
            *(("Finding", finding.detail) for finding in case.findings),
        ]
    )


def _print_cases(cases: list[pb.Case]) -> None:
    """Each turn is under the one that it follows."""
    by_id = {case.case_id: case for case in cases}
    places = places_of({case.case_id: case.follows for case in cases})
    header = ["ID", "QUESTION", "TAGS", "QUERIES", "LAST 5"]
    if any(case.variables for case in cases):
        header.append("VARIABLES")
    rows = (_row(by_id[case_id], place.turn) for case_id, place in places.items())
    print_table(header, (row[: len(header)] for row in rows))


def _row(case: pb.Case, turn: int) -> list[str]:
    history = "".join(verdict_mark(each.verdict, each.reason)[0] for each in case.recent_verdicts)
    queries = case.expects or str(len(case.expected_sql) or "none")
    question = f"↳ {turn}. {case.question}" if turn > 1 else case.question
    return [case.case_id, question, ", ".join(case.tags), queries, history, _pairs(case.variables)]


def _draft_row(case: pb.Case) -> list[str]:
    question = f"↳ {case.question} (after {case.follows})" if case.follows else case.question
    sql = " ".join("".join(case.expected_sql[:1]).split())[:_LONGEST_SQL]
    return [case.case_id, f"{case.draft.seen:,}", question, ", ".join(draft_marks(case)), sql]


def _draft_fields(draft: pb.Draft) -> list[tuple[str, str]]:
    return [
        ("Draft of", draft.source),
        ("Seen", f"{draft.seen:,}" * bool(draft.seen)),
        *(("Also asked", wording) for wording in draft.wordings),
        ("Went wrong", draft.wrong_sql),
        ("Agent said", draft.reply),
        ("User said", draft.comment),
        ("Adds", ", ".join(draft.new_tables)),
    ]


def _pairs(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={values[name]}" for name in sorted(values))
