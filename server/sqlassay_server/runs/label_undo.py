"""Takes a label back exactly, with its copies on other attempts and what later runs get."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.grade import Label, LastingLabel
from sqlassay_server.model.run import Result, Run
from sqlassay_server.runs.labels import lasting_label_of
from sqlassay_server.store import Store

_MOST_KEPT = 20_000
_LONGEST_ID = 64


@dataclass(frozen=True, slots=True)
class _State:
    by_attempt: Mapping[int, Label | None]
    lasting: LastingLabel | None

    def of(self, *attempts: int) -> "_State":
        return _State({each: self.by_attempt.get(each) for each in attempts}, self.lasting)


class LabelUndo:
    """In memory, and only used inside the store's write transaction, which is its lock."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._changes: OrderedDict[tuple[object, ...], tuple[_State, _State]] = OrderedDict()

    def remember(
        self, request_id: str, by: str, run: Run, result: Result, give: Callable[[], None]
    ) -> None:
        """Gives a label, and notes what that changed."""
        if len(request_id) > _LONGEST_ID:
            raise InvalidInput(f"`request_id` takes at most {_LONGEST_ID} characters.")
        key, before = (request_id, by, run.id, result.key), self._state(run, result)
        give()
        # A request that is sent twice still leads back to what was there at first.
        if (first := self._changes.get(key)) and first[1].by_attempt[
            result.attempt
        ] == result.label:
            before = _State({**before.by_attempt, **first[0].by_attempt}, first[0].lasting)
        after = self._state(run, result)
        changed = [n for n, now in after.by_attempt.items() if now != before.by_attempt.get(n)]
        self._changes[key] = before.of(*changed, result.attempt), after.of(*changed, result.attempt)
        if len(self._changes) > _MOST_KEPT:
            self._changes.popitem(last=False)

    def take_back(self, request_id: str, clearing: Label, run: Run, result: Result) -> bool:
        """False if that label is not known, or no longer stands. Later changes are left alone."""
        change = self._changes.get((request_id, clearing.by, run.id, result.key))
        if change is None:
            return False
        before, after = change
        if result.label != after.by_attempt[result.attempt]:
            return result.label == before.by_attempt[result.attempt]
        for each in self._store.results.attempts(run, result.case.id):
            was = before.by_attempt.get(each.attempt)
            if was != each.label == after.by_attempt.get(each.attempt):
                self._store.results.record_label(run, each, was or clearing)
        now = lasting_label_of(self._store, run, result)
        if now and after.lasting and now.label == after.lasting.label:
            self._store.lasting_labels.remove(run.product, now)
            self._store.lasting_labels.put(run.product, filter(None, [before.lasting]))
        return True

    def _state(self, run: Run, result: Result) -> _State:
        attempts = self._store.results.attempts(run, result.case.id)
        labels = {each.attempt: each.label for each in attempts}
        return _State(labels, lasting_label_of(self._store, run, result))
