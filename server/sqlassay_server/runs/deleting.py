"""Which runs may be deleted. Labels carry over from a table of their own, which stays."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from sqlassay_server.model.errors import InvalidInput, RunActive, WrongState
from sqlassay_server.model.run import Run, RunStatus
from sqlassay_server.runs.older_labels import recover_manners
from sqlassay_server.store import Store

_PINNED, _ACTIVE, _LAST_COMPLETED = "the pinned baseline", "active", "the last that completed"
_FAILED = (RunStatus.CANCELLED, RunStatus.ERROR)
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Retention:
    """A run stays if any of these keeps it."""

    keep: int
    older_than_days: float = 0.0
    up_to_number: int = 0


@dataclass(frozen=True, slots=True)
class Deletion:
    deleted: tuple[int, ...]
    follow_ups: tuple[int, ...]
    spared: Mapping[int, str]
    remaining: int
    freed_bytes: int


@dataclass(frozen=True, slots=True)
class _Choice:
    runs: list[Run]
    follow_ups: list[Run]
    spared: dict[int, str]


def delete_run(store: Store, run: Run, *, dry_run: bool) -> Deletion:
    return _carry_out(store, run.product, partial(_choose_one, store, run), dry_run)


def prune_runs(store: Store, product: str, retention: Retention, *, dry_run: bool) -> Deletion:
    if not (retention.keep >= 0 and retention.older_than_days >= 0):
        raise InvalidInput("The runs to keep, and their age in days, must be 0 or more.")
    return _carry_out(store, product, partial(_choose_old, store, product, retention), dry_run)


def _choose_one(store: Store, run: Run) -> _Choice:
    choice = _sparing(store, run.product, [store.runs.get(run.id)])
    if choice.spared.get(run.number) == _PINNED:
        raise WrongState(
            f"Run #{run.number} is {_PINNED}. Pin another, or first unpin it with "
            f"`sqlassay runs pin {run.number} --unpin`."
        )
    if choice.spared:
        active = next(each for each in store.runs.running() if each.product == run.product)
        whose = "" if active.id == run.id else f", a follow-up of #{run.number},"
        raise RunActive(
            f"Run #{active.number}{whose} is active. Pause or cancel it first.", run_id=active.id
        )
    return choice


def _choose_old(store: Store, product: str, retention: Retention) -> _Choice:
    now, least_age = datetime.now(UTC), retention.older_than_days * _SECONDS_A_DAY
    runs = store.runs.page(product, None, -1)
    old = [
        run
        for run in reversed(runs[retention.keep :])
        if not least_age or (now - run.created_at).total_seconds() >= least_age
        if run.number <= (retention.up_to_number or run.number)
    ]
    # A row of cancelled CI jobs must not push out every run that has a score.
    has_only_failures = retention.keep and all(r.status in _FAILED for r in runs[: retention.keep])
    completed = (run for run in runs if run.status is RunStatus.COMPLETED)
    return _sparing(store, product, old, next(completed, None) if has_only_failures else None)


def _sparing(
    store: Store, product: str, runs: Sequence[Run], last_completed: Run | None = None
) -> _Choice:
    pinned, choice = store.runs.pinned(product), _Choice([], [], {})
    follow_ups = defaultdict(list)
    for each in store.runs.follow_ups(product):
        follow_ups[each.facts.follow_up_of].append(each)
    for run in runs:
        if pinned and pinned.id == run.id:
            choice.spared[run.number] = _PINNED
        elif any(each.status is RunStatus.RUNNING for each in (run, *follow_ups[run.id])):
            choice.spared[run.number] = _ACTIVE
        elif run is last_completed:
            choice.spared[run.number] = _LAST_COMPLETED
        else:
            choice.runs.append(run)
            choice.follow_ups.extend(follow_ups[run.id])
    return choice


def _carry_out(
    store: Store, product: str, choose: Callable[[], _Choice], dry_run: bool
) -> Deletion:
    with store.reading():
        choice = choose()

    def choose_again() -> list[Run]:
        nonlocal choice
        choice = choose()
        # The last chance to learn it from the labelled results.
        recover_manners(store, product)
        return [*choice.runs, *choice.follow_ups]

    freed = 0 if dry_run else store.removal.drop_runs(choose_again)
    still_there = sum(not run.facts.follow_up_of for run in choice.runs) if dry_run else 0
    return Deletion(
        deleted=tuple(run.number for run in choice.runs),
        follow_ups=tuple(sorted(run.number for run in choice.follow_ups)),
        spared=choice.spared,
        remaining=store.runs.count(product) - still_there,
        freed_bytes=freed,
    )
