"""The labels given in one sitting: where each leads, and how to take it back."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from sqlassay.v1.results_pb2 import Label, Result
from sqlassay_tui.state.labels import Step
from sqlassay_tui.state.run_feed import RunFeed, is_open, is_same_answer, label_of


class ReviewQueue:
    def __init__(self, feed: RunFeed) -> None:
        self._feed = feed
        self.steps = feed.steps

    def label(
        self, labels: Mapping[str, Label | None], undo_rest: Callable[[], None] | None = None
    ) -> None:
        # Even one that changes nothing is a step, or its undo would take back another case's label.
        before = {name: label_of(self._feed.result(name)) for name in labels}
        self.steps.append(step := Step(before, labels, undo_rest))
        self._give(labels, step)

    def undo(self) -> tuple[Step, list[str]]:
        """The last step, and those of its results that stay because someone has relabelled them."""
        step = self.steps.pop()
        undone = {
            name: was for name, was in step.before.items() if self._has(name, step.after[name])
        }
        # Backwards, since one attempt's label may have reached the next.
        self._give(dict(reversed(undone.items())), step, undoes=True)
        if undone and step.undo_rest:
            step.undo_rest()
        return step, [name for name in step.before if name not in undone]

    def next_open(self, names: Sequence[str], start: int, taken: Container[str] = ()) -> int | None:
        """The first open question from `start` on, going round to the top.

        A case to fix has its turn once no answer is left to review, and the cases that another
        reviewer has `taken` after that.
        """
        fallbacks: dict[tuple[bool, bool], int] = {}
        for place in self.open_among(names, chain(range(start, len(names)), range(start))):
            result = self._feed.result(names[place])
            rank = result.case_id in taken, result.case_to_fix
            if not any(rank):
                return place
            fallbacks.setdefault(rank, place)
        return fallbacks[min(fallbacks)] if fallbacks else None

    def open_among(self, names: Sequence[str], places: Iterable[int]) -> Iterator[int]:
        for place in places:
            result = self._feed.result(names[place])
            if is_open(result) and not self._is_being_settled(result):
                yield place

    def _give(
        self, labels: Mapping[str, Label | None], step: Step, *, undoes: bool = False
    ) -> None:
        for name, label in labels.items():
            if self._feed.label_failed(name) or not self._has(name, label):
                self._feed.label(name, label, step, undoes=undoes)

    def _has(self, name: str, label: Label | None) -> bool:
        now = label_of(self._feed.result(name))
        if now is None or label is None:
            return now is label
        return (now.verdict, now.note) == (label.verdict, label.note)

    def _is_being_settled(self, result: Result) -> bool:
        """The server is about to give it the label of another attempt with the same answer."""
        twins = (
            other
            for other in self._feed.attempts(result)
            if other.HasField("label") and is_same_answer(other, result)
        )
        is_settled = any(self._was_touched(other.name) for other in twins)
        return is_settled and not self._was_touched(result.name)

    def _was_touched(self, name: str) -> bool:
        return any(name in step.after for step in self.steps)
