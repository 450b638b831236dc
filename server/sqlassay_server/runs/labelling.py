"""Giving labels: to one result with care for another reviewer's, or to many at once."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlassay_server.model.errors import InvalidInput, LabelConflict, NotFound, StaleEtag
from sqlassay_server.model.grade import Label, Verdict
from sqlassay_server.model.phrases import some_of
from sqlassay_server.model.run import Result, Run
from sqlassay_server.runs.labels import give_label
from sqlassay_server.runs.review import graded
from sqlassay_server.store import Store

_LONGEST_NOTE = 20_000
_FRESH = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Choice:
    """Which of a run's results to label. Each part that is set narrows the others."""

    case_ids: Collection[str] = ()
    cause: str = ""
    attempt: int = 0


def new_label(verdict: Verdict | None, by: str, note: str) -> Label:
    if len(note) > _LONGEST_NOTE:
        raise InvalidInput(f"A note holds at most {_LONGEST_NOTE:,} characters.")
    return Label(verdict, by, datetime.now(UTC), note)


def label_one(
    store: Store,
    run: Run,
    result: Result,
    label: Label,
    *,
    seen_sql: str | None = None,
    known_time: datetime | None = None,
) -> Result:
    """Refused if the answer, or its label, is no longer as the person knows it."""
    with store.writing():
        # Again in the transaction: a resume may be about to replace this answer.
        result = graded(store, run, result.case.id, result.attempt)
        if result.answer and seen_sql not in (None, result.answer.sql):
            raise StaleEtag(f"Case `{result.case.id}` has a new answer. Look at it again.")
        if known_time and (theirs := result.label) and _overturns(label, theirs):
            is_fresh = theirs.by != label.by and label.at - theirs.at < _FRESH
            if is_fresh or theirs.at > known_time:
                raise LabelConflict(_told(result.case.id, theirs), by=theirs.by)
        _give(store, run, result, label)
        return graded(store, run, result.case.id, result.attempt)


def label_many(
    store: Store, run: Run, choice: Choice, label: Label, *, keep_labels: bool
) -> tuple[list[str], list[str]]:
    """The ids of the cases that were labelled, and of those that kept a label. All or nothing."""
    labelled, kept = [], []
    with store.writing():
        for result in _chosen(store, run, choice):
            if not (label.verdict or result.label):
                continue
            if keep_labels and result.label and (label.verdict or not _is_own(result.label, label)):
                kept.append(result.case.id)
                continue
            # Another attempt's label may have reached it since it was chosen.
            _give(store, run, graded(store, run, result.case.id, result.attempt), label)
            labelled.append(result.case.id)
    return list(dict.fromkeys(labelled)), list(dict.fromkeys(kept))


def _give(store: Store, run: Run, result: Result, label: Label) -> None:
    # Timed in the transaction, so that of two labels the later is the one that stands.
    give_label(store, run, result, new_label(label.verdict, label.by, label.note))


def _chosen(store: Store, run: Run, choice: Choice) -> list[Result]:
    if not (choice.case_ids or choice.cause):
        raise InvalidInput("Name the cases to label, or a shared cause.")
    wanted, chosen, found = set(choice.case_ids), [], set()
    for result in store.results.graded(run):
        is_named = not wanted or result.case.id in wanted
        if is_named and choice.attempt in (0, result.attempt):
            found.add(result.case.id)
            if not choice.cause or _has_cause(result, choice.cause):
                chosen.append(result)
    if unknown := wanted - found:
        what = f"attempt {choice.attempt} at" if choice.attempt > 1 else "answer to"
        raise NotFound(
            f"Run #{run.number} has no graded {what} {some_of(sorted(unknown))}. "
            f"Nothing was labelled. See `sqlassay runs show {run.number} --all`."
        )
    if not chosen:
        raise NotFound(
            f"No such answer of run #{run.number} has the cause `{choice.cause}`. "
            f"`sqlassay runs show {run.number} --all` lists the causes with their ids."
        )
    return chosen


def _has_cause(result: Result, cause: str) -> bool:
    """One that a person called Good counts too, so that the label can be taken back."""
    counts = result.label is not None or result.standing.verdict is not Verdict.GOOD
    return counts and cause in result.faults


def _is_own(label: Label, new: Label) -> bool:
    return label.by == new.by and not label.carried_from


def _overturns(new: Label, old: Label) -> bool:
    """A carried label is nobody's work on this result, and stays where it was given."""
    return not old.carried_from and (new.verdict != old.verdict or old.note not in ("", new.note))


def _told(case_id: str, label: Label) -> str:
    note = f": {label.note}" if label.note else "."
    return f"{label.by} has just labelled `{case_id}` {str(label.verdict).lower()}{note}"
