"""What a ranking shows and what it does not, in plain sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict

from sqlassay import figures
from sqlassay.figures import counted
from sqlassay_server.model.phrases import naming, some_of
from sqlassay_server.model.run import RunStatus
from sqlassay_server.runs.comparing import on_runs_before_rulings
from sqlassay_server.runs.ranking.gaps import Gap
from sqlassay_server.runs.ranking.grid import Attempts
from sqlassay_server.runs.ranking.table import RankedAgent, Ranking

_NAMED = 5


def findings_of(ranking: Ranking) -> Iterator[str]:
    best, *others = ranking.agents
    if not others:
        yield "There is only one agent, so nothing is compared."
        return
    if unfinished := [x for x in ranking.agents if x.view.run.status is not RunStatus.COMPLETED]:
        yield f"Unfinished: {_names(unfinished)}. The order may yet change."
    behind, awaiting, level = (
        [agent for agent in others if agent.against_best.gap is gap]
        for gap in (Gap.REAL, Gap.AWAITS_REVIEW, Gap.CHANCE)
    )
    cases = counted(len(ranking.case_ids), "case")
    if len(behind) == len(others):
        yield f"{best.agent} is the most accurate, by more than chance would give on {cases}."
    elif len(level) == len(others):
        yield f"No winner: on {cases}, every gap to {best.agent} could be chance."
    else:
        if level:
            yield f"No winner: on {cases}, {best.agent} cannot be told from {_names(level)}."
        if behind:
            yield f"{best.agent} is ahead of {_names(behind)} by more than chance."
    if awaiting:
        yield (
            f"{best.agent} is ahead of {_names(awaiting)} as the verdicts stand, but the answers "
            "that are still open could undo that. Settle them first."
        )
    yield from _on_more_cases(best, level)
    yield from _on_the_cheapest([best, *level], ranking.currency)
    if alike := [case.case_id for case in ranking.cases if case.alike]:
        yield (
            f"Every agent fails {counted(len(alike), 'case')} in the same way, so the case or the "
            f"product's description is the likely fault: {some_of(alike, _NAMED)}."
        )


def notes_on(ranking: Ranking) -> Iterator[str]:
    agents = ranking.agents
    if left_out := len({each for agent in agents for each in agent.column}) - len(ranking.case_ids):
        yield (
            f"The figures leave out {counted(left_out, 'case')} that not every run has, or that "
            "changed between the runs."
        )
    yield from _on_grading(agents)
    for agent in agents:
        yield from _on_what_is_missing(agent)
    if open_answers := sum(x.scores.needs_review - x.scores.agent_failed for x in agents):
        yield (
            f"Accuracy is a range while answers await review ({open_answers:,} here). "
            "The order and the test count them as not Good."
        )
    unpriced = [agent.agent for agent in agents if agent.scores.mean_cost is None]
    yield from naming(f"No cost in {ranking.currency} is known for", unpriced, _NAMED)
    yield from naming(
        "The expected result moved between the runs on",
        _cases_where(ranking, lambda row: len({x for each in row for x in each.expected}) > 1),
        _NAMED,
    )
    yield from naming(
        "The same answer is Good in one run and not in another on",
        _cases_where(ranking, _has_two_verdicts),
        _NAMED,
    )


def _on_more_cases(best: RankedAgent, level: Sequence[RankedAgent]) -> Iterator[str]:
    needs = [(x.against_best.more_cases, x.agent) for x in level if x.against_best.more_cases]
    if needs:
        (fewest, furthest), (most, nearest) = min(needs), max(needs)
        also = f", and about {most:,} the one to {nearest}" if most != fewest else ""
        yield (
            f"About {fewest:,} more cases like these would settle the gap to {furthest}{also}, "
            f"if {'those gaps hold' if also else 'it holds'}. More repeats do not replace cases."
        )
    if tied := [agent for agent in level if not agent.against_best.more_cases]:
        yield f"Where both answered, {best.agent} is not ahead of {_names(tied)}."


def _on_the_cheapest(level: Sequence[RankedAgent], currency: str) -> Iterator[str]:
    """`level` are the best, and those that cannot be told from it."""
    costs = {x.agent: x.scores.mean_cost for x in level if x.scores.mean_cost is not None}
    if len(set(costs.values())) < 2:
        return
    best, least = level[0], min(costs.values())
    cheapest = next(agent for agent in level if costs.get(agent.agent) == least)
    own, bests = asdict(cheapest.scores), asdict(best.scores)
    among = "those that cannot be told apart" + ", where a cost is known" * (
        len(costs) < len(level)
    )
    # With its accuracy, since a few cases cannot tell even a far worse agent from the best.
    told = f"{figures.mean_cost(own, currency)} an answer at {figures.accuracy(own)}"
    if cheapest is not best and best.agent in costs:
        cost, accuracy = figures.mean_cost(bests, ""), figures.accuracy(bests)
        told += f", against {cost} at {accuracy} for {best.agent}"
    yield f"Of {among}, {cheapest.agent} is cheapest: {told}."


def _on_grading(agents: Sequence[RankedAgent]) -> Iterator[str]:
    runs = [agent.view.run for agent in agents]
    if note := on_runs_before_rulings(runs):
        yield note
    elif len({run.facts.hashes.grading for run in runs}) > 1:
        yield (
            "The runs were not graded alike: the policy, the judge, the time zone, as_of or "
            "--history differs. `sqlassay runs regrade RUN` grades one by today's settings."
        )
    places = {pair for run in runs for pair in run.facts.databases.items()}
    if len(places) > len(dict(places)):
        yield "The runs did not all read the same database."


def _on_what_is_missing(agent: RankedAgent) -> Iterator[str]:
    run, scores = agent.view.run, agent.scores
    whose = f"Run #{run.number} of {run.facts.agent}"
    if scores.mean_cost is not None and scores.unpriced_answers:
        unpriced = counted(scores.unpriced_answers, "answer")
        yield f"{whose} has {unpriced} of unknown cost. Its costs are those of the others."
    if run.status is not RunStatus.COMPLETED:
        cause = f" {run.status_detail}" if run.status_detail else ""
        yield f"{whose} is {run.status}, so its accuracy is not yet known.{cause}"
    elif scores.agent_failed:
        yield (
            f"{whose} lacks {counted(scores.agent_failed, 'answer')}, which the order counts as "
            "not Good and the test leaves out."
        )


def _cases_where(ranking: Ranking, holds: Callable[[Sequence[Attempts]], bool]) -> list[str]:
    return [row.case_id for row in ranking.cases if holds(row.attempts)]


def _has_two_verdicts(row: Sequence[Attempts]) -> bool:
    verdicts = {pair for each in row for pair in each.verdicts}
    return len(verdicts) > len(dict(verdicts))


def _names(agents: Sequence[RankedAgent]) -> str:
    return some_of([agent.agent for agent in agents], _NAMED)
