"""What is worked out from a run's results: its scores, its gate, and its baseline."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

from sqlassay_server.model.gate import COST_AND_TIME, Baseline, GateOutcome
from sqlassay_server.model.run import Result, Run, RunStatus, Snapshot
from sqlassay_server.runs.budget import spent_by
from sqlassay_server.runs.comparing import is_regrade_of, on_regrading, outcomes_of
from sqlassay_server.runs.gate import Suspect, Suspicion, decide, suspect
from sqlassay_server.runs.scores import Scores, score
from sqlassay_server.runs.shared_causes import CauseGroups
from sqlassay_server.store import Store


@dataclass(frozen=True, slots=True)
class RunView:
    run: Run
    scores: Scores
    gate: GateOutcome | None
    # None without a budget.
    spent: float | None
    pinned: bool
    # The name of what its results are shown against.
    baseline: str
    warnings: tuple[str, ...]
    currency: str

    @property
    def budget(self) -> float | None:
        return self.run.facts.budget.limit if self.run.facts.budget else None


class RunViews:
    """Every change to a run adds an event, so a Run record is a sound key for what follows."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._snapshots = lru_cache(maxsize=8)(self._read_snapshot)
        self._assessments = lru_cache(maxsize=1024)(self._assess)
        self._baselines = lru_cache(maxsize=4)(self._read_baseline)
        self._causes = lru_cache(maxsize=2)(lambda run: CauseGroups(store.results.misses(run)))

    def forget(self) -> None:
        """After a restore, the same keys may stand for other things."""
        for cache in (self._snapshots, self._assessments, self._baselines, self._causes):
            cache.cache_clear()

    def snapshot(self, run: Run) -> Snapshot:
        return self._snapshots(run.id)

    def view(self, run: Run) -> RunView:
        """Reads the run afresh, so that its status, sequence and scores are of one moment."""
        with self._store.reading():
            run, pinned = self._store.runs.get(run.id), self._store.runs.pinned(run.product)
            is_pinned = pinned is not None and pinned.id == run.id
            baseline, warnings = run.facts.baseline, run.facts.warnings
            if run.facts.trial:
                baseline = f"run #{self._store.runs.get(run.facts.follow_up_of).number}"
            elif pinned and pinned.number < run.number and not baseline:
                baseline = f"run #{pinned.number}"
                if pinned.facts.before_rulings and run.facts.rulings:
                    warnings += (_on_old_baseline(pinned, run),)
            currency = self._currency_of(run)
            return RunView(run, *self._assessments(run), is_pinned, baseline, warnings, currency)

    def as_baseline(self, run: Run) -> Baseline:
        with self._store.reading():
            return self._baselines(self._store.runs.get(run.id))

    def causes(self, run: Run) -> CauseGroups:
        """Kept, since each page of a comparison tells them."""
        with self._store.reading():
            return self._causes(self._store.runs.get(run.id))

    def baseline_of(self, run: Run) -> Baseline | None:
        if run.facts.baseline:
            return self.snapshot(run).gate.baseline
        if run.facts.trial:
            return self.as_baseline(self._store.runs.get(run.facts.follow_up_of))
        pinned = self._store.runs.pinned(run.product)
        return self.as_baseline(pinned) if pinned and pinned.number < run.number else None

    def suspects(self, run: Run) -> list[Suspect]:
        """The cases that were GOOD in the gate's baseline, and are not in this run."""
        snapshot = self.snapshot(run) if run.facts.baseline else None
        if not (snapshot and snapshot.gate.baseline):
            return []
        outcomes, forgive = snapshot.gate.baseline.outcomes, snapshot.gate.forgive
        held = partial(suspect, can_ask=snapshot.agent is not None, forgive=forgive)
        found = (
            held(outcomes[case_id], self._store.results.attempts(run, case_id))
            for case_id in self._store.standings.missed(run)
            if case_id in outcomes
        )
        return list(filter(None, found))

    def confirmations_due(self, run: Run) -> list[Result]:
        """The latest attempt of each case that the gate wants asked once more."""
        due = (each for each in self.suspects(run) if each.suspicion is Suspicion.ASK_AGAIN)
        return [self._store.results.attempts(run, each.case_id)[-1] for each in due]

    def _currency_of(self, run: Run) -> str:
        return run.facts.currency or self._store.products.get(run.product).product.currency

    def _assess(self, run: Run) -> tuple[Scores, GateOutcome | None, float | None]:
        spent = spent_by(self._store, run) if run.facts.budget else None
        scores = score(
            self._store.standings.tallies(run),
            has_judge=run.has_judge,
            repeat=run.facts.repeat,
            conversations=self._store.standings.conversations(run),
            seconds=self._store.standings.answer_seconds(run),
        )
        if not run.facts.gated or run.status is RunStatus.RUNNING:
            return scores, None, spent
        missed = self._store.standings.missed(run, only_must_pass=True)
        snapshot = self.snapshot(run)
        audits = bool((snapshot.product.judge or {}).get("audit_matches"))
        gate = decide(run, snapshot.gate, scores, missed, self.suspects(run), audits_matches=audits)
        return scores, gate, spent

    def _read_snapshot(self, run_id: str) -> Snapshot:
        run = self._store.runs.get(run_id)
        snapshot = self._store.runs.snapshot(run)
        if not run.facts.before_rulings:
            return snapshot
        # Or resuming it would grade the rest of its cases by other rules than the first.
        return replace(snapshot, policy={**snapshot.policy, "rulings": False})

    def _read_baseline(self, run: Run) -> Baseline:
        outcomes = outcomes_of(self._store.results.all(run))
        older = run.number if run.facts.before_rulings else None
        scores = {name: getattr(self._assessments(run)[0], name) for name in COST_AND_TIME}
        grading = run.facts.hashes.grading
        return Baseline(
            f"run #{run.number}", outcomes, grading, older, scores, self._currency_of(run)
        )


def _on_old_baseline(pinned: Run, run: Run) -> str:
    """What to do about a pinned run from before rulings. Its own regrade only needs pinning."""
    if not is_regrade_of(run, pinned):
        return on_regrading(pinned.number)
    return (
        f"The baseline, run #{pinned.number}, was graded before rulings, and this is its regrade. "
        f"`sqlassay runs pin {run.number}` makes it the baseline."
    )
