"""The labels given in one sitting: where each leads, and how to take it back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlassay.v1.results_pb2 import Label, Result
from sqlassay_tui.state.run_feed import RunFeed, is_open, label_of


@dataclass(frozen=True)
class Step:
    name: str
    before: Label | None
    after: Label | None
    # Takes back what came with the label, such as an accepted query.
    undo_rest: Callable[[], None] | None = None


class ReviewQueue:
    def __init__(self, feed: RunFeed) -> None:
        self._feed = feed
        self.steps: list[Step] = []

    def label(
        self, name: str, label: Label | None, undo_rest: Callable[[], None] | None = None
    ) -> None:
        # Even one that changes nothing is a step, or its undo would take back another case's label.
        self.steps.append(Step(name, label_of(self._feed.result(name)), label, undo_rest))
        self._give(name, label)

    def undo(self) -> tuple[Step, bool]:
        """The last step, and whether it was undone: it is not if someone has relabelled since."""
        step = self.steps.pop()
        if not _alike(label_of(self._feed.result(step.name)), step.after):
            return step, False
        self._give(step.name, step.before)
        if step.undo_rest:
            step.undo_rest()
        return step, True

    def next_open(self, names: Sequence[str], start: int) -> int | None:
        """The first open question from `start` on, going round to the top.

        A case to fix has its turn once no answer is left to review.
        """
        touched = {step.name for step in self.steps}
        case_to_fix = None
        for place in (place % len(names) for place in range(start, start + len(names))):
            result = self._feed.result(names[place])
            if not is_open(result) or self._is_being_settled(result, touched):
                continue
            if not result.case_to_fix:
                return place
            if case_to_fix is None:
                case_to_fix = place
        return case_to_fix

    def _give(self, name: str, label: Label | None) -> None:
        if self._feed.label_failed(name) or not _alike(label_of(self._feed.result(name)), label):
            self._feed.label(name, label)

    def _is_being_settled(self, result: Result, touched: set[str]) -> bool:
        """The server is about to give it the label of another attempt with the same SQL."""
        if result.name in touched or not result.generated_sql:
            return False
        return any(
            other.name in touched
            and other.HasField("label")
            and other.generated_sql == result.generated_sql
            for other in self._feed.attempts(result)
        )


def _alike(one: Label | None, other: Label | None) -> bool:
    if one is None or other is None:
        return one is other
    return (one.verdict, one.note) == (other.verdict, other.note)
