"""The dialogs of the review page. Each is tied to the result that it was opened on."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from sqlassay.names import case_name
from sqlassay.v1.cases_pb2 import Case, GetCaseRequest
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD, Verdict
from sqlassay.v1.results_pb2 import (
    FindCounterExampleRequest,
    GetResultRequest,
    Label,
    ListLabelsRequest,
    Result,
)
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.dialogs.question import Question
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import cases
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.text import counter_example, result_text


def ask_for_note(shell: Shell, result: Result, on_label: Callable[[Label], None]) -> None:
    async def label(verdict: Verdict.ValueType, values: Values) -> None:
        on_label(Label(verdict=verdict, note=values["note"]))

    submits = [
        Submit("Label good", partial(label, VERDICT_GOOD)),
        Submit("Label bad", partial(label, VERDICT_BAD)),
    ]
    if result.verdict == VERDICT_BAD:
        submits.reverse()
    form = Form(
        f"Note on {result.case_id}",
        [Field("note", "Note", result.label.note)],
        *submits,
        message=result.question[:300],
        # Enter alone never decides a verdict.
        enter_submits=result.HasField("label"),
    )
    shell.push_screen(form)


def accept(
    shell: Shell, product: str, result: Result, on_accepted: Callable[[Callable[[], None]], None]
) -> None:
    """`on_accepted` is given the way to take the query out again."""

    async def set_queries(case: Case, queries: list[str]) -> Case:
        return await cases.update(shell.client, case, Case(expected_sql=queries), "expected_sql")

    async def confirmed() -> None:
        request = GetCaseRequest(name=case_name(product, result.case_id))
        case = await in_thread(shell.client.cases.GetCase, request)
        if case.question != result.question:
            raise InputError("The question was edited after this run, so this SQL may not fit it.")
        queries = list(case.expected_sql)
        updated = await set_queries(case, list(dict.fromkeys([*queries, result.generated_sql])))
        on_accepted(lambda: shell.attempt(lambda: set_queries(updated, queries)))

    if not result.generated_sql:
        shell.say("This answer has no SQL to accept.")
        return
    also = " and its other phrasings" if result.group else ""
    message = (
        f"It becomes another expected query of {result.case_id}{also}, so that later runs "
        "pass with it. This answer is labelled good."
    )
    shell.push_screen(
        Question("Accept the model's SQL?", message, {"Accept": confirmed, "Cancel": None})
    )


def show_details(shell: Shell, result: Result) -> None:
    async def load() -> list[Text]:
        await in_thread(shell.labels.catch_up)
        request = ListLabelsRequest(parent=result.name)
        history = await in_thread(shell.client.results.ListLabels, request)
        run = await in_thread(shell.client.get_run, result.name.split("/")[1])
        return result_text.details(await _whole(shell, result), history.labels, run.currency)

    shell.push_screen(Reader(result.case_id, load))


def show_counter_example(shell: Shell, result: Result) -> None:
    """Searches first, unless one is known."""

    async def load() -> list[Text]:
        found = result
        if result_text.counter_example_of(result) is None:
            request = FindCounterExampleRequest(result=result.name)
            found = await in_thread(shell.client.results.FindCounterExample, request)
        return counter_example.describe(found, reader.text_width)

    waiting = "Searching for a small database on which the two queries differ…"
    reader = Reader(f"Counter-example for {result.case_id}", load, waiting)
    shell.push_screen(reader)


def show_transcript(shell: Shell, result: Result) -> None:
    async def load() -> list[Text]:
        return result_text.transcript((await _whole(shell, result)).transcript)

    shell.push_screen(Reader(f"Transcript of {result.case_id}", load))


async def _whole(shell: Shell, result: Result) -> Result:
    return await in_thread(shell.client.results.GetResult, GetResultRequest(name=result.name))
