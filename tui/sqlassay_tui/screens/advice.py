"""A run's instructions for its agent: to read, reword, try and adopt."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from sqlassay.instructions import is_among
from sqlassay.v1.advice_pb2 import Advice, AdviseRunRequest, AdviseRunResponse
from sqlassay.v1.runs_pb2 import Run
from sqlassay.v1.trials_pb2 import Trial, TryInstructionRequest
from sqlassay_tui import trial_wording as wording
from sqlassay_tui.flows import files, trials
from sqlassay_tui.screens.page import Page, Review
from sqlassay_tui.shell import PROBLEMS
from sqlassay_tui.state.advice import AdviceRow, rows_of
from sqlassay_tui.state.background import Load, follow, in_thread
from sqlassay_tui.state.filters import ids_term
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.lines import block, joined, line, progress_text, prose, wrap
from sqlassay_tui.widgets.key_bar import Hint
from sqlassay_tui.widgets.row_list import Column, RowList
from sqlassay_tui.widgets.text_pane import TextPane
from sqlassay_tui.wording import counted, few

_LABEL_WIDTH = 13
_TONES = dict.fromkeys(("Check", "Cannot try", "Note"), "review")


class AdvicePage(Page):
    tab = "show_runs"
    explanation = (
        "Each instruction answers a cause that several misses share. A trial asks the agent again "
        "with it, on the cases that it should fix and on passing ones that it could break, and "
        "changes neither the product nor the trend. Unseen cases are those that the instruction "
        "was not derived from. Adopting adds it to the product's instructions."
    )

    def __init__(self, workspace: Workspace, run: Run, review: Review) -> None:
        super().__init__(workspace)
        self._run, self._review = run, review
        self.loaded = self._loaded = Load()
        self._notes: Sequence[str] = ()
        columns: list[Column[AdviceRow]] = [
            Column("", lambda row: prose(line(row.instruction).plain), share=1),
            Column("", self._standing, width=36, right=True),
        ]
        heading = f"Advice on run #{run.number}"
        self.main = self._list = RowList(heading, columns, key=id, header=False)
        self._list.when_empty = "Loading…"
        self._list.on_moved = self._describe
        self._detail = TextPane()

    def compose(self) -> ComposeResult:
        yield self._list
        yield self._detail

    def on_mount(self) -> None:
        self.run_worker(self._load)  # type: ignore[arg-type]

    def on_resize(self) -> None:
        most = max(self.app.size.height // 5, 1)
        self._list.styles.height = min(max(len(self._list.rows), 1), most) + 2
        self._describe()

    @property
    def run(self) -> Run:
        return self.workspace.latest_of(self._run)

    def hints(self) -> Sequence[Hint]:
        if not (row := self._list.current):
            return [("edit_instruction", "write one")] * self._loaded.is_set()
        trying: list[Hint] = ["try_instruction"] * (not row.problem)
        reviewing = "open", "answers" if row.trial else "cases"
        return [*trying, "adopt_instruction", "edit_instruction", reviewing, "copy"]

    def opened(self) -> None:
        super().opened()
        # A review may have labelled a trial's answers.
        if self._loaded.is_set():
            self.shell.attempt(self._load_trials)

    def update(self) -> None:
        self._list.set_rows(self._list.rows)

    async def do_open(self) -> None:
        if (row := self._list.current) and row.trial:
            await self._review(row.trial.run, None, "")
        elif row and row.advice.case_ids:
            await self._review(self.run, None, ids_term("case", row.advice.case_ids))

    def do_try_instruction(self) -> None:
        if (row := self._list.current) and row.problem:
            self.shell.say(row.problem)
        elif row:
            trials.try_instruction(self.shell, row, partial(self._tried, row))

    def do_adopt_instruction(self) -> None:
        if row := self._list.current:
            trials.adopt(self.shell, self.workspace, row, self._plan_anew)

    def do_edit_instruction(self) -> None:
        own = AdviceRow(Advice(), TryInstructionRequest(name=self._run.name))
        row = self._list.current or own
        show = partial(self._show, self._list.rows or [row])
        trials.edit(self.shell, self.workspace, self._run, row, show)

    def do_copy(self) -> None:
        if row := self._list.current:
            files.copy(self.shell, row.instruction, "the instruction")

    def do_write(self) -> None:
        if row := self._list.current:
            files.write_text(self.shell, row.instruction, "instruction.txt")

    async def _load(self) -> None:
        last, client = AdviseRunResponse(), self.shell.client

        def report(update: AdviseRunResponse) -> None:
            last.CopyFrom(update)
            done = progress_text(update.search.searched, update.search.total, "answer")
            self._list.when_empty = f"Searching for repairs  {done}"
            self._list.refresh()

        async def advise() -> None:
            request = AdviseRunRequest(name=self._run.name)
            await follow(await in_thread(client.advice.AdviseRun, request), report)

        try:
            await self.shell.with_variables(advise)
            earlier = await in_thread(client.list_trials, self._run)
        except PROBLEMS as problem:
            self._notes, earlier = [str(problem)], []
            self._list.when_empty = "The advice could not be loaded."
        else:
            self._notes = last.notes
            self._list.when_empty = "No misses share a cause that an instruction could fix."
        self._loaded.set()
        self._show(rows_of(self._run.name, last.advice, earlier))

    async def _load_trials(self) -> None:
        stored = await in_thread(self.shell.client.list_trials, self._run)
        by_name = {trial.run.name: trial for trial in stored}
        for row in self._list.rows:
            row.trial = row.trial and by_name.get(row.trial.run.name)
        self.update()

    async def _load_plan(self, row: AdviceRow, planned: Load) -> None:
        request = TryInstructionRequest(validate_only=True)
        request.MergeFrom(row.terms)
        plan, problem = None, ""
        try:
            plan = await in_thread(
                lambda: next(self.shell.client.trials.TryInstruction(request)).plan
            )
        except PROBLEMS as error:
            problem = str(error)
        planned.set()
        # Or it was edited meanwhile.
        if row.planned is planned:
            row.plan, row.problem = plan, problem
            self._describe()

    def awaited_by(self, action: str) -> Load | None:
        row = self._list.current
        return row.planned if row and action == "try_instruction" else self._loaded

    def _tried(self, row: AdviceRow, trial: Trial | None) -> None:
        row.trial = trial or row.trial
        self.update()

    def _plan_anew(self) -> None:
        for row in self._list.rows:
            row.forget_plan()
        self.update()

    def _show(self, rows: Sequence[AdviceRow]) -> None:
        self._list.set_rows(rows)
        self.on_resize()

    def _describe(self) -> None:
        if (row := self._list.current) and row.planned is None:
            row.planned = Load()
            self.run_worker(partial(self._load_plan, row, row.planned))  # type: ignore[arg-type]
        self._detail.heading = "Instruction" if row else ""
        notes = [block(note, "review") for note in self._notes]
        self._detail.show([*(self._lines(row) if row else ()), *notes])
        if self.is_attached:
            self.refresh_hints()

    def _is_adopted(self, row: AdviceRow) -> bool:
        return is_among(row.instruction, self.workspace.product.instructions)

    def _standing(self, row: AdviceRow) -> Text:
        adopted = line("adopted", "tag") if self._is_adopted(row) else ""
        if not (trial := row.trial):
            cases = counted(len(row.advice.case_ids), "case") * bool(row.advice.case_ids)
            return joined([adopted, line(cases, "muted")])
        fixed = line(f"{len(trial.fixed):,} fixed", "good" if trial.fixed else "muted")
        regressed = line(f"{len(trial.regressed):,} regressed" * bool(trial.regressed), "bad")
        return joined([adopted, fixed, regressed])

    def _lines(self, row: AdviceRow) -> Iterator[Text]:
        """Wrapped here, so that the values stay in a column of their own."""
        yield prose(row.instruction)
        yield Text()
        for name, value in self._fields(row):
            pieces = wrap(prose(value), self.app.size.width - 4 - _LABEL_WIDTH) if value else []
            for place, piece in enumerate(pieces):
                label = name if place == 0 else ""
                yield line(label.ljust(_LABEL_WIDTH), _TONES.get(name, "muted")) + piece

    def _fields(self, row: AdviceRow) -> Iterator[tuple[str, str]]:
        advice, trial, plan = row.advice, row.trial, row.plan
        yield from wording.trial_fields(trial) if trial else ()
        yield "Check", advice.caution
        yield "Why", advice.cause
        yield "Cases", "" if trial else few(advice.case_ids, 10)
        yield "Cannot try", row.problem
        if plan:
            asks = f"{self.shell.keymap.key('try_instruction')} asks {wording.price_text([plan])}"
            control = ", then a control" * row.terms.control
            yield "Again" if trial else "Trial", f"{asks}: {wording.plan_text(plan)}{control}"
            yield "Tried as", plan.instruction * (plan.instruction != row.instruction)
        notes = trial.notes if trial else plan.notes if plan else ()
        yield from (("Note", note) for note in notes)
