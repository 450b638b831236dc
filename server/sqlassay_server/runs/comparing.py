"""What became of each case between two runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.gate import CaseOutcome, Change
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.phrases import naming
from sqlassay_server.model.run import Result, Run, RunStatus

Outcomes = Mapping[str, CaseOutcome]


@dataclass(frozen=True, slots=True)
class RunComparison:
    comparable: bool
    differences: tuple[str, ...]
    notes: tuple[str, ...]
    cases: Mapping[Change, list[str]]
    p_value: float


def attempt_outcome(result: Result) -> CaseOutcome:
    prints = result.grade.fingerprints if result.grade else None
    return CaseOutcome(
        question=result.case.question,
        case_hash=case_hash(result.case),
        verdict=result.standing.verdict_on_agent,
        attempt=result.attempt,
        generated_sql=result.answer.sql if result.answer else "",
        sql_fingerprint=prints.sql if prints else "",
        expected_fingerprint=prints.expected if prints else "",
    )


def outcomes_of(results: Iterable[Result]) -> dict[str, CaseOutcome]:
    """From a run's results in their order, which keeps a case's attempts together."""
    return {
        case_id: CaseOutcome.typical([attempt_outcome(result) for result in attempts])
        for case_id, attempts in groupby(results, lambda result: result.case.id)
    }


def change_between(base: CaseOutcome | None, new: CaseOutcome | None) -> Change:
    if base is None or new is None:
        return Change.ADDED if base is None else Change.REMOVED
    if base.question != new.question or base.case_hash not in ("", new.case_hash):
        return Change.EDITED
    if base.verdict is None or new.verdict is None:
        return Change.UNKNOWN
    if (base.verdict is Verdict.GOOD) == (new.verdict is Verdict.GOOD):
        return Change.UNCHANGED
    # With other SQL the agent still answers for it, or moving data would hide every regression.
    if _data_moved(base, new) and base.sql_fingerprint == new.sql_fingerprint:
        return Change.DATA_MOVED
    return Change.FIXED if new.verdict is Verdict.GOOD else Change.REGRESSED


def fell_to(base: CaseOutcome | None, new: CaseOutcome | None) -> Verdict | None:
    """The verdict of a case that was Good and no longer is, whatever the cause."""
    was_good = base is not None and base.verdict is Verdict.GOOD
    return new.verdict if was_good and new and new.verdict is not Verdict.GOOD else None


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

    def lost(change: Change) -> list[str]:
        return [each for each in cases[change] if fell_to(before[each], after[each])]

    notes = (
        *_on_comparability(differences),
        *_on_databases(base, new),
        *(
            f"Run #{run.number} is {run.status}, so some of its cases may have no verdict."
            for run in (base, new)
            if run.status is not RunStatus.COMPLETED
        ),
        *naming("The data moved, and the same SQL is no longer Good", lost(Change.DATA_MOVED)),
        *naming("Edited, and no longer Good", lost(Change.EDITED)),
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
    )


def mcnemar(fixed: int, regressed: int) -> float:
    """The exact two-sided test: how often a fair coin splits the changed cases this unevenly."""
    changed = fixed + regressed
    ways = tail = 1
    for heads in range(1, min(fixed, regressed) + 1):
        ways = ways * (changed - heads + 1) // heads
        tail += ways
    return min(1.0, 2 * tail / (1 << changed))


def _data_moved(base: CaseOutcome, new: CaseOutcome) -> bool:
    prints = (base.expected_fingerprint, new.expected_fingerprint)
    return all(prints) and prints[0] != prints[1]


def _on_comparability(differences: Mapping[str, bool]) -> list[str]:
    notes = []
    if differences["cases"]:
        notes.append(
            "The scores are not comparable, because the cases differ. "
            "Only the cases that both runs share unchanged are compared."
        )
    if differences["grading"]:
        notes.append(
            "The scores are not comparable, because the policy, the judge, "
            "the time zone or as_of differs."
        )
    return notes


def _on_databases(base: Run, new: Run) -> list[str]:
    then, now = base.facts.databases, new.facts.databases
    return [
        f"Run #{base.number} read {then[name]}, and run #{new.number} read {now[name]}."
        for name in sorted(then.keys() & now.keys())
        if then[name] != now[name]
    ][:1]
