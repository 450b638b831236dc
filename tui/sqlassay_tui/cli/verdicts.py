"""`sqlassay label`, `sqlassay check` and `sqlassay judge`."""

import sys
from typing import Annotated, Literal

import typer

from sqlassay.client import Client
from sqlassay.documents import result_document
from sqlassay.names import product_name, result_ids, result_name, run_name
from sqlassay.v1 import results_pb2 as pb
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD, VERDICT_UNSPECIFIED, Policy
from sqlassay_tui import wording
from sqlassay_tui.cli import completion
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.diagnostics import Exit, tell, warn
from sqlassay_tui.cli.output import print_fields, print_json, print_table, say
from sqlassay_tui.cli.result_view import print_result, verdict_word

judge_app = p.command_group("The judge model.")


def label(
    run: p.RunId,
    case_ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CASE]...",
            help="The cases' ids.",
            autocompletion=completion.cases_then_verdict,
        ),
    ] = None,
    *,
    verdict: Annotated[
        Literal["good", "bad", "clear"],
        typer.Argument(metavar="good|bad|clear", case_sensitive=False),
    ],
    cause: Annotated[
        str, typer.Option(metavar="ID", help="The answers with this shared cause.")
    ] = "",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="With --cause, also those that have a label.")
    ] = False,
    note: Annotated[str, typer.Option(help="Why.")] = "",
    attempt: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, help="In a run with --repeat. Default: 1, or with --cause all."
        ),
    ] = None,
    as_json: p.AsJson = False,
) -> None:
    """Overrule grades, or settle those that need review."""
    client, case_ids = Client(), case_ids or []
    given = {"good": VERDICT_GOOD, "bad": VERDICT_BAD}.get(verdict, VERDICT_UNSPECIFIED)
    if len(case_ids) == 1 and not cause:
        name = result_name(run, case_ids[0], attempt or 1)
        one = pb.LabelResultRequest(name=name, verdict=given, clear=not given, note=note)
        result = client.results.LabelResult(one)
        document = result_document(result)
        outcome = f"{case_ids[0]} is {verdict_word(result.verdict)}."
    else:
        many = pb.LabelResultsRequest(
            parent=run_name(run),
            case_ids=case_ids,
            cause=cause,
            attempt=attempt or (0 if cause else 1),
            verdict=given,
            clear=not given,
            note=note,
            keep_labels=bool(cause) and not overwrite,
        )
        done = client.results.LabelResults(many)
        if done.kept:
            warn(f"Kept the labels of {wording.few(done.kept)}. --overwrite changes them too.")
        document = {"labelled": list(done.labelled), "kept": list(done.kept)}
        count = wording.counted(len(done.labelled), "case")
        outcome = f"Labelled {count} {verdict}." if given else f"Cleared the labels of {count}."
    if as_json:
        print_json(document)
        return
    scores = client.get_run(run).scores
    say(
        f"{outcome} The run has {wording.tally_text(scores)}; "
        f"accuracy {wording.accuracy_text(scores)}."
    )


def check(
    expected_sql: Annotated[
        str, typer.Argument(metavar="EXPECTED_SQL", help="Separate acceptable queries with ;")
    ],
    generated_sql: Annotated[str, typer.Argument(metavar="GENERATED_SQL")],
    db: Annotated[str, typer.Option(metavar="URI", help="The database to run both on.")],
    dbt: Annotated[
        str, typer.Option(metavar="PATH", help="A dbt manifest, for ref() in the expected SQL.")
    ] = "",
    question: Annotated[
        str, typer.Option(help="What was asked. Rulings read it for units and required columns.")
    ] = "",
    reply: Annotated[
        str, typer.Option(help="What the agent told the user, to check against the result.")
    ] = "",
    explain: Annotated[
        bool, typer.Option("--explain", help="Search for the edit that repairs a miss.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="Seconds for each query.")] = 30,
    time_zone: p.TimeZone = None,
    as_of: p.AsOf = None,
    significant_digits: p.SignificantDigits = None,
    decimals: p.Decimals = None,
    extra_columns: p.ExtraColumns = None,
    row_order: p.RowOrder = None,
    duplicates: p.Duplicates = None,
    expects_empty: p.ExpectsEmpty = None,
    strict: p.StrictPolicy = None,
    counter_examples: p.CounterExamples = False,
    rulings: p.Rulings = None,
    as_json: p.AsJson = False,
) -> None:
    """Grade one pair of queries, and store nothing.

    Exits 1 unless the verdict is Good. That is the ruling, else the grade.
    """
    result = Client().check(
        db,
        expected_sql,
        generated_sql,
        dbt=dbt,
        question=question,
        reply=reply,
        explain=explain,
        query_timeout=timeout,
        time_zone=time_zone or "",
        as_of=as_of or "",
        policy=Policy(
            significant_digits=significant_digits,
            decimals=decimals,
            extra_columns=extra_columns,
            row_order=row_order,
            duplicates=duplicates,
            expects_empty=expects_empty,
            strict=strict,
            counter_examples=counter_examples,
            rulings=rulings,
        ),
    )
    if as_json:
        print_json(result_document(result))
    else:
        print_result(result)
    sys.exit(Exit.DONE if result.verdict == VERDICT_GOOD else Exit.CHECK_SAID_NO)


@judge_app.command()
def agreement(product: p.ProductName, as_json: p.AsJson = False) -> None:
    """Show how often the judge agreed with people's labels, and where it did not."""
    request = pb.GetJudgeAgreementRequest(product=product_name(product))
    found = Client().results.GetJudgeAgreement(request)
    kappa = found.kappa if found.HasField("kappa") else None
    if as_json:
        disagreements = [
            {"run_id": _run_id(result)} | result_document(result) for result in found.disagreements
        ]
        share = found.agreement if found.compared else None
        counts = {"compared": found.compared, "agreed": found.agreed}
        print_json(counts | {"agreement": share, "kappa": kappa, "disagreements": disagreements})
    elif not found.compared:
        tell("No answer has both a judgement and a label yet. Label some that the judge decided.")
    else:
        if found.disagreements:
            print_table(["CASE", "JUDGE", "LABEL", "REASONING"], map(_row, found.disagreements))
            say()
        agreed = f"{wording.percent(found.agreement)}, {found.agreed} of {found.compared}"
        print_fields([("Agreement", agreed), ("Kappa", "n/a" if kappa is None else f"{kappa:.2f}")])


def _run_id(result: pb.Result) -> str:
    return result_ids(result.name)[0]


def _row(result: pb.Result) -> list[str]:
    verdicts = map(verdict_word, (result.judgement.verdict, result.label.verdict))
    return [result.case_id, *verdicts, result.judgement.reasoning]
