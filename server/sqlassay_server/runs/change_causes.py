"""Why each case changed between two runs, in terms that many cases can share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlassay_server.model.gate import CaseOutcome, Change
from sqlassay_server.model.grade import Reason, Verdict
from sqlassay_server.runs.accounts import Account, account_in, decider, has_same_answer

_VERDICTS = {
    Verdict.GOOD: "good",
    Verdict.BAD: "bad",
    Verdict.NEEDS_REVIEW: "to review",
    None: "without a verdict",
}
_WHOSE = {
    Change.REGRESSED: "the new answer",
    Change.FIXED: "the old answer",
    Change.UNCHANGED: "still not good: the answer",
}
_SAME_SQL = {
    "labelled": "the SQL is the same, and a label made the difference",
    "judged": "the SQL is the same, and the judge made the difference",
    "graded": "the SQL is the same, and it was graded differently",
}
_NO_VERDICT: Mapping[Reason | None, str] = {
    Reason.AGENT_FAILED: "the agent gave no answer",
    Reason.EXPECTED_FAILED: "the expected SQL failed",
}


@dataclass(frozen=True, slots=True)
class ChangeCause:
    # The cases that changed in one way and for one reason have the same id and summary.
    id: str
    summary: str
    # Of this case alone.
    detail: str


def causes_of(
    cases: Mapping[Change, Sequence[str]],
    before: Mapping[str, CaseOutcome],
    after: Mapping[str, CaseOutcome],
) -> dict[str, ChangeCause]:
    """By case id. A case that is Good in the new run, and did not change, has none."""
    causes: dict[str, ChangeCause] = {}
    for change, case_ids in cases.items():
        misses: dict[str, Account] = {}
        for case_id in case_ids:
            base, new = before.get(case_id), after.get(case_id)
            missed = base if change is Change.FIXED else new
            if found := _circumstance(change, base, new):
                kind, summary, detail = found
                causes[case_id] = ChangeCause(f"{change}:{kind}", summary, detail or summary)
            elif missed and missed.verdict is not Verdict.GOOD:
                misses[case_id] = account_in(missed)
        for case_id, kind, words in _grouped(misses):
            summary, detail = f"{_WHOSE[change]} {words}", misses[case_id].why
            if change is Change.FIXED and detail:
                # Or it would seem that the agent has mended what a person only let pass.
                decided = account_in(after[case_id]).decided
                detail = f"{decided} good; " * bool(decided) + f"before: {detail}"
            causes[case_id] = ChangeCause(f"{change}:{kind}", summary, detail or summary)
    return causes


def is_verdict_alone(change: Change, base: CaseOutcome, new: CaseOutcome) -> bool:
    """Whether a case counts as fixed or regressed, though the agent did as it did before."""
    return change in (Change.FIXED, Change.REGRESSED) and has_same_answer(base, new)


def _grouped(misses: Mapping[str, Account]) -> Iterator[tuple[str, str, str]]:
    """Each case under the fault that it shares with most others, or else under its kind."""
    sizes = Counter(fault for account in misses.values() for fault in account.faults)
    chosen = {
        case_id: max(sorted(account.faults), key=sizes.__getitem__, default="")
        for case_id, account in misses.items()
    }
    taken = Counter(chosen.values())
    for case_id, account in misses.items():
        if (fault := chosen[case_id]) and taken[fault] > 1:
            yield case_id, fault, account.faults[fault].summary
        else:
            yield case_id, account.kind, account.kind_words


def _circumstance(
    change: Change, base: CaseOutcome | None, new: CaseOutcome | None
) -> tuple[str, str, str] | None:
    """A kind, a summary and perhaps a detail, where the cause is not in what the agent wrote."""
    if base is None or new is None:
        return "case", f"only the {'base' if base else 'new'} run has the case", ""
    if change is Change.EDITED:
        if base.question != new.question:
            return "question", "the question was edited", ""
        return "case", "the case's expected SQL or settings were edited", ""
    if change is Change.DATA_MOVED:
        return "data", "the SQL is the same, and the data has changed", ""
    if change is Change.UNKNOWN:
        return _lack_of_verdict(base, new)
    return _other_verdict(base, new) if is_verdict_alone(change, base, new) else None


def _lack_of_verdict(base: CaseOutcome, new: CaseOutcome) -> tuple[str, str, str]:
    if base.verdict and new.verdict:
        return "rulings", "only one run had the rulings that make it good", ""
    run, account = ("base", account_in(base)) if new.verdict else ("new", account_in(new))
    what = _NO_VERDICT.get(account.reason, "it has no verdict")
    summary = f"{what} in the {run} run"
    detail = f"{summary}: {account.why}" * bool(account.why)
    return f"{run}_{account.reason or 'pending'}", summary, detail


def _other_verdict(base: CaseOutcome, new: CaseOutcome) -> tuple[str, str, str]:
    then, now = account_in(base), account_in(new)
    kind = decider(base, new)
    was, became = (
        f"{account.decided or 'graded'} {_VERDICTS[outcome.verdict]}"
        for account, outcome in ((then, base), (now, new))
    )
    detail, why = f"the same SQL was {was}, and is now {became}", now.why or then.why
    return kind, _SAME_SQL[kind], f"{detail}: {why}" if why else detail
