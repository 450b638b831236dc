"""The dialogs of the review page. Each is tied to the result that it was opened on."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from sqlassay.names import case_name, product_id
from sqlassay.v1.cases_pb2 import Case, GetCaseRequest
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD, Verdict
from sqlassay.v1.results_pb2 import (
    FindCounterExampleRequest,
    GetResultRequest,
    Label,
    ListLabelsRequest,
    Result,
)
from sqlassay.v1.runs_pb2 import Run
from sqlassay_tui.dialogs.form import Field, Form, Submit, Values
from sqlassay_tui.dialogs.question import Answer, Question
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.flows import cases
from sqlassay_tui.shell import InputError, Shell
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.state.labels import SentLabel
from sqlassay_tui.state.unsaved_text import Key
from sqlassay_tui.text import counter_example, result_text
from sqlassay_tui.text.whole_answer import expectation, step_number
from sqlassay_tui.wording import counted, few, mark_tally

_CONFLICTS_TOLD = 4


def ask_for_note(
    shell: Shell, run: Run, results: Sequence[Result], on_label: Callable[[Label], None]
) -> None:
    result, is_one = results[0], len(results) == 1

    async def label(verdict: Verdict.ValueType, values: Values) -> None:
        on_label(Label(verdict=verdict, note=values["note"]))

    submits = [
        Submit("Label good", partial(label, VERDICT_GOOD)),
        Submit("Label bad", partial(label, VERDICT_BAD)),
    ]
    if result.verdict == VERDICT_BAD:
        submits.reverse()
    which = result.case_id if is_one else counted(len(results), "answer")
    form = Form(
        f"Note on {which}",
        [Field("note", "Note", result.label.note * is_one, prose=True)],
        *submits,
        message=result.question[:300] if is_one else few([each.case_id for each in results]),
        # Enter alone never decides a verdict.
        enter_submits=is_one and result.HasField("label"),
        unsaved=Key(product_id(run.product), f"the note on {which} of run #{run.number}"),
    )
    shell.push_screen(form)


def ask_before_labelling(
    shell: Shell,
    verdict: Verdict.ValueType,
    chosen: Sequence[Result],
    unopposed: Sequence[Result],
    label: Callable[[Sequence[Result]], None],
) -> None:
    """`unopposed` are those of the chosen that have no label, or one with this verdict."""
    said = [f"They are now: {mark_tally(chosen)}."]
    answers: dict[str, Answer] = {}
    if opposed := [each.case_id for each in chosen if each.label.verdict not in (0, verdict)]:
        said.append(f"Labelled otherwise: {few(list(dict.fromkeys(opposed)))}.")
        if unopposed:
            answers[f"Only the other {len(unopposed):,}"] = partial(label, unopposed)
    answers |= {f"All {len(chosen):,}": partial(label, chosen), "Cancel": None}
    heading = f"Label {counted(len(chosen), 'answer')} {result_text.verdict_text(verdict)}?"
    shell.push_screen(Question(heading, "\n".join(said), answers))


def ask_before_overwriting(shell: Shell, conflicts: Sequence[SentLabel]) -> None:
    """Closing the question decides nothing: the labels then wait in the banner."""
    said = [str(sent.error)[:300] for sent in conflicts[:_CONFLICTS_TOLD]]
    said += [f"And {len(conflicts) - len(said):,} more."] * (len(conflicts) > len(said))
    if len(conflicts) == 1:
        label = conflicts[0].label
        mine = f"label it {result_text.verdict_text(label.verdict)}" if label else "clear it"
        said = [conflicts[0].result.question[:300], "", *said, f"You would {mine}."]
    answers: dict[str, Answer] = {
        "Keep theirs": partial(shell.labels.resolve, conflicts, overwrite=False),
        "Overwrite": partial(shell.labels.resolve, conflicts, overwrite=True),
    }
    whose = "another reviewer's label" + "s" * (len(conflicts) > 1)
    shell.push_screen(Question(f"Overwrite {whose}?", "\n".join(said), answers))


def accept(
    shell: Shell, product: str, result: Result, on_accepted: Callable[[Callable[[], None]], None]
) -> None:
    """`on_accepted` is given the way to take the query out again."""

    async def set_queries(case: Case, queries: list[str]) -> Case:
        return await cases.update(shell.client, case, Case(expected_sql=queries), "expected_sql")

    undoing = f"Take the accepted SQL out of {result.case_id}"

    async def confirmed() -> None:
        case = await _case_of(shell, product, result)
        queries = list(case.expected_sql)
        updated = await set_queries(case, list(dict.fromkeys([*queries, result.generated_sql])))
        on_accepted(lambda: shell.attempt(lambda: set_queries(updated, queries), undoing))

    key = shell.keymap.key
    if not result.generated_sql:
        shell.say("This answer has no SQL to accept.")
        return
    if result.expects:
        shell.say(
            f"This case expects {expectation(result.expects)}, so no query can pass. "
            f"{key('label_good')} labels this answer good, and {key('edit_case')} edits the case."
        )
        return
    also = " and its other phrasings" if result.group else ""
    message = (
        f"It becomes another expected query of {result.case_id}{also}, so that later runs "
        "pass with it. This answer is labelled good."
    )
    answers: dict[str, Answer] = {"Accept": confirmed, "Cancel": None}
    if match := step_number(result, "match"):
        # It is likely a mere check, by which wrong answers would pass.
        answers = dict(reversed(answers.items()))
        message += (
            f"\n\nThis is the graded query, and not step {match}, which already gives the expected "
            f"result. {key('label_good')} labels the answer good and leaves the case as it is."
        )
    shell.push_screen(Question("Accept the model's SQL?", message, answers))


def make_expected(
    shell: Shell, product: str, result: Result, sql: str, on_saved: Callable[[Case], None]
) -> None:
    """Asks whether the query replaces the case's expected SQL or joins it."""

    seen = list(result.expected_sql)

    async def store(*, replaces: bool) -> None:
        case = await _case_of(shell, product, result)
        if replaces and case.expected_sql != seen:
            seen[:] = case.expected_sql
            today = "; ".join(" ".join(query.split()) for query in seen)
            raise InputError(f"It was edited after this run. Choose again to replace: {today}")
        queries = [sql] if replaces else [*case.expected_sql, sql]
        paths = ["expected_sql", *["expects"] * bool(result.expects)]
        saved = await cases.update(shell.client, case, Case(expected_sql=queries), *paths)
        on_saved(saved)
        cases.warn_of_findings(shell, saved)

    count = len(result.expected_sql)
    also = " and its other phrasings" if result.group else ""
    message = (
        f"The query is executed, stored for {result.case_id}{also}, and the answer is graded "
        "again. Labels that were given for the old expected SQL no longer carry over."
    )
    if result.expects:
        message += (
            f"\n\nThe case then expects an answer, in place of {expectation(result.expects)}."
        )
    answers: dict[str, Answer] = {
        f"Replace all {count}" if count > 1 else "Replace": partial(store, replaces=True),
        "Add as another": partial(store, replaces=False),
    }
    if not count:
        answers = {"Store": partial(store, replaces=False)}
    shell.push_screen(Question("Make it the expected SQL?", message, answers | {"Cancel": None}))


def show_details(shell: Shell, result: Result, currency: str) -> None:
    async def load() -> list[Text]:
        await in_thread(shell.labels.catch_up)
        request = ListLabelsRequest(parent=result.name)
        history = await in_thread(shell.client.results.ListLabels, request)
        return result_text.details(await _whole(shell, result), history.labels, currency)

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


async def _case_of(shell: Shell, product: str, result: Result) -> Case:
    """The case as it is today, if it still asks what the result answers."""
    request = GetCaseRequest(name=case_name(product, result.case_id))
    case: Case = await in_thread(shell.client.cases.GetCase, request)
    if case.question != result.question:
        raise InputError("The question was edited after this run, so this SQL may not fit it.")
    return case


async def _whole(shell: Shell, result: Result) -> Result:
    return await in_thread(shell.client.results.GetResult, GetResultRequest(name=result.name))
