"""What became of each case between two runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from operator import attrgetter

from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.gate import CaseOutcome, Change
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.phrases import naming
from sqlassay_server.model.run import Result, Run, RunStatus
from sqlassay_server.runs.accounts import AccountedOutcome, account_of, has_same_answer
from sqlassay_server.runs.change_causes import ChangeCause, causes_of, is_verdict_alone

Outcomes = Mapping[str, CaseOutcome]

_OUTCOME_FIELDS = attrgetter(*(each.name for each in fields(CaseOutcome)))


@dataclass(frozen=True, slots=True)
class RunComparison:
    comparable: bool
    differences: tuple[str, ...]
    notes: tuple[str, ...]
    cases: Mapping[Change, list[str]]
    p_value: float
    # By case id: why it changed, or why it still misses.
    causes: Mapping[str, ChangeCause]
    # Those of the fixed and the regressed cases whose answer is the same.
    verdicts_alone: frozenset[str]

    def by_the_agent(self, change: Change) -> set[str]:
        return set(self.cases[change]) - self.verdicts_alone


def attempt_outcome(result: Result) -> CaseOutcome:
    prints, standing = result.grade.fingerprints if result.grade else None, result.standing
    return CaseOutcome(
        question=result.case.question,
        case_hash=case_hash(result.case),
        verdict=standing.verdict_on_agent,
        attempt=result.attempt,
        generated_sql=result.answer.sql if result.answer else "",
        sql_fingerprint=prints.sql if prints else "",
        expected_fingerprint=prints.expected if prints else "",
        by_ruling=is_good_by_ruling(standing.verdict, standing.ruling, standing.label),
        unruled=result.unruled,
    )


def is_good_by_ruling(verdict: Verdict | None, ruling: Verdict | None, label: object) -> bool:
    """A judge that agrees was shown the ruling, and might not have said so without it."""
    return verdict is Verdict.GOOD and ruling is Verdict.GOOD and not label


def outcomes_of(results: Iterable[Result]) -> dict[str, CaseOutcome]:
    """From a run's results in their order, which keeps a case's attempts together."""
    return {
        case_id: _typical([_accounted(result) for result in attempts])
        for case_id, attempts in groupby(results, lambda result: result.case.id)
    }


def change_between(base: CaseOutcome | None, new: CaseOutcome | None) -> Change:
    if base is None or new is None:
        return Change.ADDED if base is None else Change.REMOVED
    if _is_edited(base, new):
        return Change.EDITED
    if base.verdict is None or new.verdict is None:
        return Change.UNKNOWN
    if (base.verdict is Verdict.GOOD) == (new.verdict is Verdict.GOOD):
        return Change.UNCHANGED
    if apart_by_rulings(base, new):
        return Change.UNCHANGED if has_same_answer(base, new) else Change.UNKNOWN
    # With other SQL the agent still answers for it, or moving data would hide every regression.
    if _data_moved(base, new) and base.sql_fingerprint == new.sql_fingerprint:
        return Change.DATA_MOVED
    return Change.FIXED if new.verdict is Verdict.GOOD else Change.REGRESSED


def fell_to(base: CaseOutcome | None, new: CaseOutcome | None) -> Verdict | None:
    """The verdict of a case that was Good and no longer is, whatever the cause."""
    if base is None or new is None or apart_by_rulings(base, new):
        return None
    return new.verdict if base.verdict is Verdict.GOOD and new.verdict is not Verdict.GOOD else None


def apart_by_rulings(base: CaseOutcome, new: CaseOutcome) -> bool:
    """Whether one is Good by a ruling that the other may lack only because none was sought."""
    is_apart = (base.by_ruling and new.unruled) or (base.unruled and new.by_ruling)
    return is_apart and not _is_edited(base, new)


def is_regrade_of(run: Run, old: Run) -> bool:
    """Whether it graded all of that run's answers again. A follow-up grades only some."""
    return run.facts.regraded_from == old.id and not run.facts.follow_up_of


def on_runs_before_rulings(runs: Sequence[Run]) -> str:
    """Why these runs' scores are not comparable, if only some were graded with rulings."""
    older = [run for run in runs if run.facts.before_rulings]
    if not (older and any(run.facts.rulings for run in runs)):
        return ""
    old = older[0]
    regrade = next((run for run in runs if run.facts.rulings and is_regrade_of(run, old)), None)
    if not regrade:
        return on_regrading(old.number)
    return (
        f"Run #{old.number} was graded before rulings, which settle many misses, and run "
        f"#{regrade.number} is its regrade. Their answers are the same, so a difference between "
        f"them is not the agent's. Compare other runs with #{regrade.number}."
    )


def on_regrading(number: int, report: str = "") -> str:
    """Tells why a run from before rulings scores lower, and the remedy. It may be in a `report`."""
    graded = f"{report} is of a run that was" if report else f"Run #{number} was"
    where = " where that run is stored" if report else ""
    return (
        f"{graded} graded before rulings, which settle many misses, so the scores are not "
        f"comparable. `sqlassay runs regrade {number}`{where} grades its answers again without "
        "asking the agent: compare with that."
    )


def compare_runs(base: Run, before: Outcomes, new: Run, after: Outcomes) -> RunComparison:
    cases: dict[Change, list[str]] = {change: [] for change in Change}
    for case_id in {**after, **before}:
        cases[change_between(before.get(case_id), after.get(case_id))].append(case_id)
    then, now = base.facts.hashes, new.facts.hashes
    differences = {
        "product": then.data_product != now.data_product,
        "agent": then.agent_config != now.agent_config,
        "grading": then.grading != now.grading,
        "cases": then.eval_set != now.eval_set,
    }
    flipped = (*cases[Change.REGRESSED], *cases[Change.FIXED])
    alone = {
        change: [x for x in cases[change] if is_verdict_alone(change, before[x], after[x])]
        for change in (Change.REGRESSED, Change.FIXED)
    }

    def lost(change: Change) -> list[str]:
        return [each for each in cases[change] if fell_to(before[each], after[each])]

    notes = (
        *_on_comparability(differences, base, new),
        *_on_databases(base, new),
        *(
            f"Run #{run.number} is {run.status}, so some of its cases may have no verdict."
            for run in (base, new)
            if run.status is not RunStatus.COMPLETED
        ),
        *(
            note
            for change, case_ids in alone.items()
            for note in naming(
                f"Counted as {change}, also in the p-value, though the SQL is the same and only "
                "its verdict changed",
                case_ids,
            )
        ),
        *naming("The data moved, and the same SQL is no longer Good", lost(Change.DATA_MOVED)),
        *naming("Edited, and no longer Good", lost(Change.EDITED)),
        *naming(
            "Unknown, since the SQL differs and only one run had the rulings that make it Good",
            [each for each in cases[Change.UNKNOWN] if apart_by_rulings(before[each], after[each])],
        ),
        *naming(
            "The data moved as well as the SQL",
            [case_id for case_id in flipped if _data_moved(before[case_id], after[case_id])],
        ),
    )
    return RunComparison(
        comparable=not (differences["cases"] or differences["grading"]),
        differences=tuple(what for what, differs in differences.items() if differs),
        notes=notes,
        cases=cases,
        p_value=mcnemar(len(cases[Change.FIXED]), len(cases[Change.REGRESSED])),
        causes=causes_of(cases, before, after),
        verdicts_alone=frozenset().union(*alone.values()),
    )


def mcnemar(fixed: int, regressed: int) -> float:
    """The exact two-sided test: how often a fair coin splits the changed cases this unevenly."""
    changed = fixed + regressed
    ways = tail = 1
    for heads in range(1, min(fixed, regressed) + 1):
        ways = ways * (changed - heads + 1) // heads
        tail += ways
    return min(1.0, 2 * tail / (1 << changed))


def _typical(attempts: list[AccountedOutcome]) -> CaseOutcome:
    typical, tries = CaseOutcome.typical(attempts), [each.sql_fingerprint for each in attempts]
    if len(tries) == 1 or not all(tries):
        return typical
    assert isinstance(typical, AccountedOutcome)
    return replace(typical, tries=tuple(sorted(tries)))


def _accounted(result: Result) -> AccountedOutcome:
    outcome = _OUTCOME_FIELDS(attempt_outcome(result))
    return AccountedOutcome(*outcome, account=account_of(result))  # type: ignore[misc]


def _is_edited(base: CaseOutcome, new: CaseOutcome) -> bool:
    return base.question != new.question or base.case_hash not in ("", new.case_hash)


def _data_moved(base: CaseOutcome, new: CaseOutcome) -> bool:
    prints = (base.expected_fingerprint, new.expected_fingerprint)
    return all(prints) and prints[0] != prints[1]


def _on_comparability(differences: Mapping[str, bool], base: Run, new: Run) -> list[str]:
    notes = []
    if differences["cases"]:
        notes.append(
            "The scores are not comparable, because the cases differ. "
            "Only the cases that both runs share unchanged are compared."
        )
    if note := on_runs_before_rulings((base, new)):
        notes.append(note)
    elif differences["grading"]:
        notes.append(
            "The scores are not comparable, because the policy, the judge, "
            "the time zone, as_of or --history differs."
        )
    return notes


def _on_databases(base: Run, new: Run) -> list[str]:
    then, now = base.facts.databases, new.facts.databases
    return [
        f"Run #{base.number} read {then[name]}, and run #{new.number} read {now[name]}."
        for name in sorted(then.keys() & now.keys())
        if then[name] != now[name]
    ][:1]
