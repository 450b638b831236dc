"""Turns the causes that misses share into instructions for the agent, without a model."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from sqlassay.instructions import is_among
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.jobs.write_advice import write_advice
from sqlassay_server.model.advice import Advice, Asked, Casebook, CauseToAdvise, Missed
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.run import Result, Run, Snapshot
from sqlassay_server.runs.shared_causes import CauseGroups, SharedCause

__all__ = ["Advice", "advice_from", "causes_left"]

_TOLD = "The product's instructions already said this. Check that the agent is given them."


def advice_from(
    results: Iterable[Result],
    snapshot: Snapshot,
    *,
    least: int = 2,
    unseen: Iterable[Result] = (),
    databases: Databases | None = None,
) -> list[Advice]:
    """An instruction for each cause of `least` or more of these results, largest first.

    It knows nothing of the run's other results, so an instruction can be tested on those. Give it
    the passing ones too: their expected SQL shows where an instruction does not hold. An
    instruction that would give away the answer to one of the `unseen` is left out.

    No query is run. The backend gives `databases`, so that SQL is read in a worker, under a
    deadline, and secrets are blanked.
    """
    causes, casebooks = _material(results, snapshot, least)
    if not causes:
        return []
    guarded, _ = _material(unseen, snapshot, 1)
    if databases is None:
        written = write_advice(None, causes, casebooks, least, guarded)
    else:
        written = databases.run(write_advice, causes, casebooks, least, guarded)
    redact = databases.environment.redact if databases else str
    return [_finished(each, snapshot.product.instructions, redact) for each in written]


def causes_left(run: Run, causes: Iterable[SharedCause], advice: Iterable[Advice]) -> list[str]:
    """A note on the shared causes that got no instruction, if there are any."""
    answered = {cause_id for each in advice for cause_id in each.cause_ids}
    if not (left := sum(each.id not in answered for each in causes)):
        return []
    subject = "1 shared cause has" if left == 1 else f"{left:,} shared causes have"
    return [
        f"{subject} no instruction: one would fit only one question, give away an answer, or "
        f"undo another. To see every cause: sqlassay runs show {run.number} --all"
    ]


def _material(
    results: Iterable[Result], snapshot: Snapshot, least: int
) -> tuple[list[CauseToAdvise], dict[str, Casebook]]:
    """Keeps no more of each result than advice needs, since a run may be very large."""
    groups = CauseGroups()
    cases: dict[str, dict[str, Asked]] = defaultdict(dict)
    misses: dict[str, list[Missed]] = defaultdict(list)
    places: dict[str, str] = {}
    for result in results:
        groups.add(result)
        case, grade, answer = result.case, result.grade, result.answer
        database = snapshot.product.database_named(case.database)
        asked = Asked(case.id, case.question, snapshot.expected_for(case))
        asked = cases[database].setdefault(case.id, asked)
        if grade and answer and asked.expected_sql and result.standing.verdict is not Verdict.GOOD:
            for cause_id, fault in result.faults.items():
                misses[cause_id].append(Missed(asked, fault, answer.sql, grade.expected_index or 0))
                places[cause_id] = database
    causes = [
        CauseToAdvise(each.id, each.summary, places[each.id], tuple(misses[each.id]))
        for each in groups.shared(least=least)
        if places.get(each.id) in snapshot.schemas
    ]
    has_several = len(snapshot.product.databases) > 1
    casebooks = {
        name: Casebook(snapshot.schemas[name], tuple(cases[name].values()), name * has_several)
        for name in {each.database for each in causes}
    }
    return causes, casebooks


def _finished(advice: Advice, instructions: str, redact: Callable[[str], str]) -> Advice:
    is_told = is_among(advice.instruction, instructions)
    caution = f"{_TOLD * is_told} {advice.caution}".strip()
    return replace(
        advice, instruction=redact(advice.instruction), cause=redact(advice.cause), caution=caution
    )
