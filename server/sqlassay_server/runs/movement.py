"""Works out what a report opens with: what moved since an earlier run, and what misses most."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from sqlassay_server.model.gate import Baseline, CaseOutcome, Change
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.movement import CASE_TO_FIX, Miss, MovedCase, Movement
from sqlassay_server.model.run import Result, Run, RunStatus
from sqlassay_server.runs.accounts import account_in, decider, has_same_answer
from sqlassay_server.runs.breakdown import counted_cause
from sqlassay_server.runs.change_causes import is_verdict_alone
from sqlassay_server.runs.comparing import apart_by_rulings, change_between, mcnemar
from sqlassay_server.store import Store

_PAGE = 100


def full_runs(store: Store, product: str, before: int) -> Iterator[Run]:
    """The completed runs of every case, newest first, however many others lie between them."""
    while page := store.runs.page(product, before, _PAGE):
        yield from (r for r in page if r.status is RunStatus.COMPLETED and not r.facts.partial)
        before = page[-1].number


def last_comparable(store: Store, run: Run) -> Run | None:
    """What a run without a baseline is held against."""
    ours = run.facts.hashes
    for earlier in full_runs(store, run.product, run.number):
        theirs = earlier.facts.hashes
        if (theirs.eval_set, theirs.grading) == (ours.eval_set, ours.grading):
            return earlier
    return None


def movement(before: Baseline, after: Baseline, flaky: Collection[str]) -> Movement:
    """By cases and not by scores, which a baseline from a report or of other cases cannot give."""
    counts, moved = Counter[str](), []
    for case_id, now in after.outcomes.items():
        if (then := before.outcomes.get(case_id)) is None:
            counts["added"] += 1
        elif then.verdict is None or now.verdict is None:
            counts["without_verdict"] += 1
        elif apart_by_rulings(then, now):
            counts["apart"] += 1
        else:
            counts.update(compared=1, good=then.verdict is Verdict.GOOD)
            change = change_between(then, now)
            alone = decider(then, now) if is_verdict_alone(change, then, now) else ""
            if not (alone or (change is Change.UNCHANGED and has_same_answer(then, now))):
                counts["open_then"] += then.verdict is Verdict.NEEDS_REVIEW
                counts["open_now"] += now.verdict is Verdict.NEEDS_REVIEW
            if (then.verdict is Verdict.GOOD) != (now.verdict is Verdict.GOOD):
                facts = (case_id, now.question, change, then.verdict, now.verdict, case_id in flaky)
                moved.append(MovedCase(*facts, alone, _is_half_reviewed(then, now)))
    return Movement(
        against=before.name,
        compared=counts["compared"],
        good_then=counts["good"],
        cases=tuple(moved),
        open_then=counts["open_then"],
        open_now=counts["open_now"],
        p_value=_p_value(moved),
        settled_p_value=_p_value(each for each in moved if not each.is_open),
        added=counts["added"],
        removed=len(before.outcomes.keys() - after.outcomes.keys()),
        without_verdict=counts["without_verdict"],
        apart_by_rulings=counts["apart"],
        graded_otherwise=before.grading_hash not in ("", after.grading_hash),
    )


def misses_by_cause(misses: Iterable[Result]) -> list[Miss]:
    counts, questions = Counter[tuple[str, Verdict | None]](), {}
    for result in misses:
        standing = result.standing
        cause = CASE_TO_FIX if standing.case_to_fix else counted_cause(result, standing.verdict)
        counts[key := (cause, standing.verdict_on_agent)] += 1
        if key not in questions:
            questions[key] = result.case.question
    return [Miss(*key, count, questions[key]) for key, count in counts.most_common()]


def _is_half_reviewed(then: CaseOutcome, now: CaseOutcome) -> bool:
    accounts = (account_in(then), account_in(now))
    return any(each.overruled for each in accounts) and not all(each.decided for each in accounts)


def _p_value(cases: Iterable[MovedCase]) -> float:
    better = Counter(each.is_better for each in cases if each.is_the_agents)
    return mcnemar(better[True], better[False])
