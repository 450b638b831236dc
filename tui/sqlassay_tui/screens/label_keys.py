"""The keys of the review that mark, label and take back, and where each leaves the cursor."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice

from rich.text import Text

from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD, VERDICT_UNSPECIFIED, Verdict
from sqlassay.v1.results_pb2 import Label, Result
from sqlassay_tui.flows import review
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.review_queue import ReviewQueue
from sqlassay_tui.state.run_feed import RunFeed, is_open, is_same_answer
from sqlassay_tui.text.lines import joined, line
from sqlassay_tui.text.result_text import has_suggestion, verdict_text
from sqlassay_tui.widgets.review_list import ReviewList
from sqlassay_tui.wording import counted, few

# Looking ahead must cost the same in a run of any size.
_ROWS_AHEAD = 300
# More marks than this, with no cause in common, have hardly all been read.
_MOST_UNASKED = 20
LabelFor = Callable[[Result], Label]


class LabelKeys:
    def __init__(
        self,
        shell: Shell,
        feed: RunFeed,
        results: ReviewList,
        product: str,
        go_to: Callable[[str], None],
        tell: Callable[[Text | str], None],
    ) -> None:
        self._shell, self._feed, self._results, self._product = shell, feed, results, product
        self._go_to, self._tell = go_to, tell
        self._queue = ReviewQueue(feed)
        # The result under the cursor, if it has been open since the cursor came to it.
        self._open_here: str | None = None

    def note_the_cursor(self) -> None:
        result = self._results.result
        if self._open_here != self._results.current:
            is_undecided = result and any(map(is_open, self._with_twins(result)))
            self._open_here = result.name if result and is_undecided else None

    def open_ahead(self, most: int) -> list[str]:
        """The open questions that come next."""
        rows, cursor = self._results.rows, self._results.cursor
        places = islice(chain(range(cursor + 1, len(rows)), range(cursor)), _ROWS_AHEAD)
        return [rows[place] for place in islice(self._queue.open_among(rows, places), most)]

    def next_open(self) -> int | None:
        results = self._results
        return self._queue.next_open(results.rows, results.cursor, results.taken)

    def do_mark(self) -> None:
        if name := self._results.current:
            self._results.marked ^= {name}
            self._results.move(1)
            self._tell("")

    def do_mark_all(self) -> None:
        self._results.mark_all()
        self._tell("")

    def do_label_good(self) -> None:
        self._label_as(VERDICT_GOOD)

    def do_label_bad(self) -> None:
        self._label_as(VERDICT_BAD)

    def do_take_suggestion(self) -> None:
        if (result := self._results.result) and has_suggestion(result):
            label = Label(verdict=result.suggested_label.verdict, note=result.suggested_label.note)
            self._label([result], lambda _: label)
        else:
            self._shell.say("No label is suggested for this answer.")

    def do_clear_label(self) -> None:
        if chosen := self._chosen():
            names = (each.name for result in chosen for each in self._with_twins(result))
            self._queue.label(dict.fromkeys(names))
            self._results.marked = set()
            self._tell(f"{_named(chosen)}: label{'s' * (len(chosen) > 1)} cleared")

    def do_note(self) -> None:
        def on_label(label: Label) -> None:
            self._label_with_care(chosen, lambda _: label, after_form=True)

        if chosen := self._chosen():
            review.ask_for_note(self._shell, self._feed.run_of(chosen[0].name), chosen, on_label)

    def do_accept(self) -> None:
        if result := self._results.result:
            label = Label(verdict=VERDICT_GOOD, note="Accepted as an expected query.")
            review.accept(
                self._shell,
                self._product,
                result,
                lambda undo: self._label([result], lambda _: label, undo),
            )

    def do_undo(self) -> None:
        if not self._queue.steps:
            self._shell.say("No label to undo.")
            return
        if not self._feed.knows(self._queue.steps[-1].before):
            self._shell.say("The run is still loading.")
            return
        step, stayed = self._queue.undo()
        self._go_to(next(iter(step.before)))
        undone = [self._feed.result(name) for name in step.before if name not in stayed]
        self._tell(f"{_named(undone)}: undone" if undone else "")
        if stayed:
            cases = few([self._feed.result(name).case_id for name in stayed])
            were = "were" if len(stayed) > 1 else "was"
            self._shell.complain(f"Not undone: {cases} {were} labelled again from elsewhere.")

    def _chosen(self) -> list[Result]:
        result = self._results.result
        return self._results.marked_results() or ([result] if result else [])

    def _with_twins(self, result: Result) -> list[Result]:
        """A follow-up's label also goes to the very same answer in the run under review."""
        earlier = self._feed.attempts(result) if result.name in self._feed.follow_ups else []
        return [result, *(each for each in earlier if is_same_answer(each, result))]

    def _label_as(self, verdict: Verdict.ValueType) -> None:
        def label_for(result: Result) -> Label:
            # A note explains the verdict that it was written for.
            return Label(
                verdict=verdict, note=result.label.note * (result.label.verdict == verdict)
            )

        if chosen := self._chosen():
            self._label_with_care(chosen, label_for)

    def _label_with_care(
        self, chosen: Sequence[Result], label_for: LabelFor, *, after_form: bool = False
    ) -> None:
        """Asks first where many marks would undo someone's work, or look like a slip."""
        verdict = label_for(chosen[0]).verdict
        rest = [each for each in chosen if each.label.verdict in (verdict, VERDICT_UNSPECIFIED)]
        has_one_cause = set(chosen[0].cause_ids).intersection(*(each.cause_ids for each in chosen))
        is_usual = len(rest) == len(chosen) and (has_one_cause or len(chosen) <= _MOST_UNASKED)
        if is_usual or len(chosen) == 1:
            self._label(chosen, label_for)
            return

        def label(some: Sequence[Result]) -> None:
            self._results.marked = {each.name for each in some}
            self._label(some, label_for)

        ask = partial(review.ask_before_labelling, self._shell, verdict, chosen, rest, label)
        if after_form:
            # A form closes whatever was opened over it.
            self._shell.call_later(ask)
        else:
            ask()

    def _label(
        self,
        chosen: Sequence[Result],
        label_for: LabelFor,
        undo_rest: Callable[[], None] | None = None,
    ) -> None:
        results = self._results
        labels = {
            each.name: label_for(result) for result in chosen for each in self._with_twins(result)
        }
        self._queue.label(labels, undo_rest)
        # Whoever has decided it since, the next key is meant for an open question. After the last
        # one the cursor stays, so that keys too many label no other case.
        were_marked = not results.marked.isdisjoint(labels)
        results.marked.difference_update(labels)
        following = results.next_cause_to_read() if were_marked else None
        if following is None:
            seeks_open = were_marked or self._open_here in labels
            following = self.next_open() if seeks_open else results.cursor + 1
        if following is not None:
            results.move_to(following)
        ending = line("no open question left", "strong") if following is None else ""
        given = verdict_text(label_for(chosen[0]).verdict)
        self._tell(joined([line(f"{_named(chosen)} ") + given, ending]))


def _named(results: Sequence[Result]) -> str:
    cases = {result.case_id for result in results}
    return results[0].case_id if len(cases) == 1 else counted(len(results), "answer")
