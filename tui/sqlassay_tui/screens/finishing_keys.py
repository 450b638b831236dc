"""The keys of the review that fix a case and show what then becomes of its answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import RUN_STATUS_RUNNING
from sqlassay_tui.dialogs.question import Answer
from sqlassay_tui.flows import cases
from sqlassay_tui.flows.follow_ups import FollowUps, Scopes
from sqlassay_tui.screens.case_editor import open_stored_case
from sqlassay_tui.screens.scratch import Scratch
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.run_feed import RunFeed
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.widgets.review_list import ReviewList
from sqlassay_tui.wording import mark_tally, result_mark

_ASKED = ("question", "database", "follows", "variables")
_DECISIVE = (*_ASKED, "expected_sql", "expects")


class FinishingKeys:
    def __init__(
        self,
        shell: Shell,
        workspace: Workspace,
        feed: RunFeed,
        results: ReviewList,
        go_to: Callable[[str], None],
        tell: Callable[[str], None],
    ) -> None:
        self._shell, self._workspace, self._feed, self._results = shell, workspace, feed, results
        self._go_to, self._tell = go_to, tell
        self.follow_ups = FollowUps(shell, workspace, feed, self._show_outcome)
        self._scratched: dict[str, dict[str, str]] = defaultdict(dict)

    def regrades(self) -> dict[str, Answer]:
        """The ways to regrade less than the whole run."""
        regrade = self.follow_ups.regrade
        scopes = {} if self._feed.run.status == RUN_STATUS_RUNNING else self._scopes()
        return {words.capitalize(): partial(regrade, some) for words, some in scopes.items()}

    def do_edit_case(self, *, outside: bool = False) -> None:
        if result := self._results.result:
            saved = partial(self._saved, result)
            open_stored_case(self._shell, self._workspace, result.case_id, saved, outside=outside)

    def do_edit_case_outside(self) -> None:
        self.do_edit_case(outside=True)

    def do_scratch(self) -> None:
        if result := self._results.result:
            as_of = result.as_of or self._feed.run_of(result.name).as_of
            edits, saved = self._scratched[result.name], partial(self._saved, result)
            self._shell.push_screen(Scratch(self._workspace, result, as_of, edits, saved))

    def do_ask_case(self) -> None:
        if scopes := self._scopes():
            self.follow_ups.ask(scopes)

    def _scopes(self) -> Scopes:
        results = self._results
        some = {f"{len(each):,} {word}": each for word, each in results.subsets().items()}
        here: Scopes = {"this case": [results.result]} if results.result else {}
        return {**some, **here} if results.marked else {**here, **some}

    def _saved(self, result: Result, case: Case) -> None:
        """Shows at once what other expected SQL makes of the answer."""
        say, key = self._shell.say, self._shell.keymap.key
        changed = {name for name in _DECISIVE if getattr(case, name) != getattr(result, name)}
        if changed.intersection(_ASKED):
            say(f"Saved. {key('ask_case')} asks the agent the new question.")
        elif not changed or self._feed.run.status == RUN_STATUS_RUNNING:
            say(f"Saved. This run keeps its own copy: {key('regrade')} uses the new one.")
        else:
            # Once the editor has closed.
            self._shell.call_later(self._regrade_saved, result, case)

    def _regrade_saved(self, result: Result, case: Case) -> None:
        self.follow_ups.regrade([result])
        # Opening a dialog clears the warning that the editor gave.
        cases.warn_of_findings(self._shell, case)

    def _show_outcome(self, graded: Sequence[Result]) -> None:
        self._results.marked.difference_update(
            each.name for result in graded for each in self._feed.attempts(result)
        )
        # Another attempt may have other SQL, and the next key is meant for the one in view.
        here = self._results.result or Result()
        nearest = min(graded, key=lambda x: (x.case_id != here.case_id, x.attempt != here.attempt))
        self._go_to(nearest.name)
        if len(graded) == 1:
            self._tell(f"{nearest.case_id} is now {' '.join(result_mark(nearest))}")
        else:
            self._tell(f"now {mark_tally(graded)}")
