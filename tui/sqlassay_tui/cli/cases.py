"""`sqlassay cases`."""

from typing import Annotated, Any

import typer
from google.protobuf.field_mask_pb2 import FieldMask

from sqlassay.client import Client
from sqlassay.documents import case_document
from sqlassay.names import case_name, product_name
from sqlassay.v1 import cases_pb2 as pb
from sqlassay.v1.common_pb2 import Policy
from sqlassay_tui.cli import completion, drafts
from sqlassay_tui.cli import parameters as p
from sqlassay_tui.cli.audit import audit
from sqlassay_tui.cli.case_files import export_cases, import_cases
from sqlassay_tui.cli.case_listing import list_cases, show_case
from sqlassay_tui.cli.diagnostics import fail, warn
from sqlassay_tui.cli.output import print_json, say

app = p.command_group("A product's questions and their expected SQL.")

Question = Annotated[str | None, typer.Option(help="The question, as a user would ask it.")]
Sql = Annotated[
    list[str] | None,
    typer.Option(help="An acceptable query. Repeat it for several, or give '' for none."),
]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="Repeat it for several.")]
Group = Annotated[str | None, typer.Option(help="Phrasings of one question share a group.")]
Context = Annotated[str | None, typer.Option(help="Shown to the agent and the judge.")]
Rubric = Annotated[str | None, typer.Option(help="What the judge should look for.")]
MustPass = Annotated[bool | None, typer.Option(help="Mark the case as essential.")]
Follows = Annotated[
    str | None,
    typer.Option(
        metavar="CASE",
        help="The turn before this one, or '' for none.",
        autocompletion=completion.cases,
    ),
]
Expects = Annotated[
    str | None,
    typer.Option(
        help="clarification or refusal, where the agent should hold back. '' for neither.",
        autocompletion=completion.one_of("clarification refusal"),
    ),
]

_PRECISION = frozenset({"policy.significant_digits", "policy.decimals"})


app.command("import")(import_cases)
app.command("export")(export_cases)
app.command("list")(list_cases)
app.command("show")(show_case)


@app.command()
def add(
    product: p.ProductName,
    question: Annotated[str, typer.Option(help="The question, as a user would ask it.")],
    sql: Sql = None,
    case_id: Annotated[str, typer.Option("--id", help="Default: a short one.")] = "",
    phrasing_of: Annotated[
        str,
        typer.Option(
            metavar="CASE",
            help="Share this case's SQL and settings.",
            autocompletion=completion.cases,
        ),
    ] = "",
    database: p.Database = None,
    tags: Tags = None,
    group: Group = None,
    context: Context = None,
    rubric: Rubric = None,
    must_pass: MustPass = None,
    follows: Follows = None,
    expects: Expects = None,
    variables: p.Variables = None,
    as_of: p.AsOf = None,
    significant_digits: p.SignificantDigits = None,
    decimals: p.Decimals = None,
    extra_columns: p.ExtraColumns = None,
    row_order: p.RowOrder = None,
    duplicates: p.Duplicates = None,
    expects_empty: p.ExpectsEmpty = None,
    strict: p.StrictPolicy = None,
    counter_examples: p.CounterExamplesPolicy = None,
    rulings: p.Rulings = None,
    as_json: p.AsJson = False,
) -> None:
    """Add a case. Its SQL is executed first; with none, a person decides."""
    case, given = _case_from_options(locals())
    if phrasing_of and given != ["question"]:
        fail("--phrasing-of takes its SQL and settings from that case: give only --question.")
    request = pb.CreateCaseRequest(
        parent=product_name(product), case_id=case_id, case=case, phrasing_of=phrasing_of
    )
    _report("Added", Client().cases.CreateCase(request), as_json)


@app.command()
def edit(
    product: p.ProductName,
    case_id: p.CaseId,
    question: Question = None,
    sql: Sql = None,
    database: p.Database = None,
    tags: Tags = None,
    group: Group = None,
    context: Context = None,
    rubric: Rubric = None,
    must_pass: MustPass = None,
    follows: Follows = None,
    expects: Expects = None,
    variables: p.Variables = None,
    as_of: p.AsOf = None,
    significant_digits: p.SignificantDigits = None,
    decimals: p.Decimals = None,
    extra_columns: p.ExtraColumns = None,
    row_order: p.RowOrder = None,
    duplicates: p.Duplicates = None,
    expects_empty: p.ExpectsEmpty = None,
    strict: p.StrictPolicy = None,
    counter_examples: p.CounterExamplesPolicy = None,
    rulings: p.Rulings = None,
    as_json: p.AsJson = False,
) -> None:
    """Change a case or a draft. Phrasings that shared the old SQL get the new."""
    case, given = _case_from_options(locals())
    if not given:
        fail("Say what to change, as with --question or --sql.")
    if not _PRECISION.isdisjoint(given):
        # Either replaces the other, which the mask clears.
        given += sorted(_PRECISION.difference(given))
    case.name = case_name(product, case_id)
    request = pb.UpdateCaseRequest(case=case, update_mask=FieldMask(paths=given))
    _report("Changed", Client().cases.UpdateCase(request), as_json)


@app.command()
def delete(product: p.ProductName, case_id: p.CaseId, as_json: p.AsJson = False) -> None:
    """Delete a case. Past runs keep their copy, and `cases restore` undoes it."""
    request = pb.DeleteCaseRequest(name=case_name(product, case_id))
    _report("Deleted", Client().cases.DeleteCase(request), as_json)


@app.command()
def restore(product: p.ProductName, case_id: p.CaseId, as_json: p.AsJson = False) -> None:
    """Bring back a deleted case."""
    request = pb.UndeleteCaseRequest(name=case_name(product, case_id))
    _report("Restored", Client().cases.UndeleteCase(request), as_json)


app.command()(audit)
for command in (drafts.draft, drafts.approve, drafts.reject, drafts.reopen, drafts.rephrase):
    app.command()(command)


def _case_from_options(options: dict[str, Any]) -> tuple[pb.Case, list[str]]:
    """A case from the options that are named as its fields are, and the paths of those given."""
    given = {name: value for name, value in options.items() if value is not None}
    if "sql" in given:
        given["expected_sql"] = given["sql"]
    if "variables" in given:
        given["variables"] = p.variables_in(given["variables"])
    fields = {
        k: given[k] for k in pb.Case.DESCRIPTOR.fields_by_name if k in given and k != "case_id"
    }
    policy = {k: given[k] for k in Policy.DESCRIPTOR.fields_by_name if k in given}
    return pb.Case(**fields, policy=Policy(**policy)), [*fields, *(f"policy.{k}" for k in policy)]


def _report(done: str, case: pb.Case, as_json: bool) -> None:
    if as_json:
        print_json(case_document(case))
    else:
        say(f"{done} {case.case_id}: {case.question}")
    for finding in case.findings if done != "Deleted" else ():
        warn(finding.detail)
