"""What a trial will ask, of whom, and with which wording. It asks nobody and stores nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlassay.conversations import turns_before
from sqlassay.instructions import is_among
from sqlassay_server.agents.instructing import is_told, obstacle
from sqlassay_server.agents.registry import ANSWERS_KIND, FUNCTION_KIND
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.errors import InvalidInput, NotFound, WrongState
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.instructions import tidied_instruction
from sqlassay_server.model.phrases import naming, some_of
from sqlassay_server.model.product import Product
from sqlassay_server.model.run import Result, Run, RunStatus
from sqlassay_server.model.trial import TrialFacts
from sqlassay_server.runs.advising import Advice, advice_from
from sqlassay_server.runs.budget import spent_by
from sqlassay_server.runs.instruction_trials.at_risk import most_at_risk_first
from sqlassay_server.runs.instruction_trials.holding_out import (
    FEWEST_FAMILIES,
    families_of,
    held_out,
    spread_over_families,
)
from sqlassay_server.runs.options import RunOptions, Selection
from sqlassay_server.runs.origins import agent_named
from sqlassay_server.runs.views import RunViews
from sqlassay_server.store import Store

_NOTE_LENGTH = 200
_MOST_PASSING = 50


@dataclass(frozen=True, slots=True)
class TrialWish:
    advice_id: str = ""
    # The caller's own wording.
    instruction: str = ""
    agent: str = ""
    # 0 for the run's own.
    repeat: int = 0
    # Unset, every miss is asked.
    most_cases: int | None = None
    budget: float | None = None


@dataclass(frozen=True, slots=True)
class TrialPlan:
    instruction: str
    agent: str
    case_ids: tuple[str, ...]
    unseen: tuple[str, ...]
    passing: tuple[str, ...]
    passing_in_run: int
    questions: int
    likely_cost: float | None
    currency: str
    notes: tuple[str, ...]
    options: RunOptions


@dataclass(frozen=True, slots=True)
class _Wording:
    instruction: str
    case_ids: Sequence[str]
    unseen: frozenset[str] = frozenset()
    contrary: Sequence[str] = ()
    notes: tuple[str, ...] = ()


def gave_the_answers(run: Run, agent: str) -> bool:
    return agent == run.facts.agent and run.facts.agent_kind not in (ANSWERS_KIND, FUNCTION_KIND)


def agent_for(run: Run, product: Product, named: str) -> str:
    """The one that is named, else the run's, else the product's default. Empty without any."""
    if named:
        return agent_named(product, named)[0]
    askable = {k: v for k, v in product.agents.items() if v.get("kind") != ANSWERS_KIND}
    own = (name for name in askable if gave_the_answers(run, name))
    return next(own, replace(product, agents=askable).default_agent or "")


def plan_trial(
    store: Store, views: RunViews, databases: Databases, run: Run, wish: TrialWish, caller: str
) -> TrialPlan:
    _refuse_unfit(run, wish)
    with store.reading():
        product, snapshot = store.products.get(run.product).product, views.snapshot(run)
        agent = _agent_to_tell(run, product, wish.agent)
        results, outcomes = list(store.results.all(run)), views.as_baseline(run).outcomes
        today = {case.id: case_hash(case) for case in store.cases.each(run.product)}
    cases = {result.case.id: result.case for result in results}
    follows = {case.id: case.follows for case in cases.values() if case.follows}
    edited = {case.id for case in cases.values() if today.get(case.id) != case_hash(case)}
    stale = {each for each in cases if edited & {each, *turns_before(each, follows)}}
    good = {each for each, outcome in outcomes.items() if outcome.verdict is Verdict.GOOD}
    missed = [each for each, outcome in outcomes.items() if outcome.verdict and each not in good]
    families = families_of(results)
    advise = partial(advice_from, snapshot=snapshot, databases=databases)

    wording = _wording(run, product, wish, results, advise, missed, families)
    misses = [each for each in wording.case_ids if each not in stale]
    if not wording.case_ids:
        raise WrongState(f"Run #{run.number} has no miss to fix.")
    if not misses:
        raise WrongState(
            f"The cases to fix ({some_of(wording.case_ids)}) were edited or deleted since run "
            f"#{run.number}. Run again, or try another instruction with --only N."
        )
    chosen = set(spread_over_families(misses, families)[: wish.most_cases])
    to_fix = tuple(each for each in misses if each in chosen)
    others = good - stale - chosen
    candidates = spread_over_families([each for each in cases if each in others], families)
    at_risk = most_at_risk_first(
        [cases[each] for each in candidates],
        *(wording.instruction, set(wording.contrary), [cases[each] for each in to_fix], snapshot),
    )
    passing = tuple(case.id for case in at_risk[: wish.most_cases or _MOST_PASSING])
    asked = {x for each in (*to_fix, *passing) for x in (each, *turns_before(each, follows))}

    left_out = [
        each for each in cases if each in stale and (each in good or each in wording.case_ids)
    ]
    notes = (
        *_on_agent(run, product, agent, wording.instruction),
        *wording.notes,
        *_on_cap(len(to_fix), len(misses), len(passing), len(at_risk)),
        *naming("Left out, since the case or a turn before it was edited or deleted", left_out),
    )
    unseen = tuple(each for each in to_fix if each in wording.unseen)
    repeat = wish.repeat or run.facts.repeat
    options = RunOptions(
        created_by=caller,
        selection=Selection((*to_fix, *passing)),
        concurrency=run.facts.concurrency,
        repeat=repeat,
        policy=snapshot.policy,
        as_of=snapshot.as_of,
        note=f"Trial of: {' '.join(wording.instruction.split())}"[:_NOTE_LENGTH],
        follow_up_of=run.id,
        history=run.facts.history,
        budget=wish.budget,
        instruction=wording.instruction,
        trial=TrialFacts(wish.advice_id, to_fix, unseen, notes, bool(wish.instruction)),
    )
    questions = len(asked) * repeat
    is_priced_alike = gave_the_answers(run, agent) and run.facts.currency in ("", product.currency)
    each_costs = mean_cost([x for x in results if x.case.id in asked]) if is_priced_alike else None
    return TrialPlan(
        *(wording.instruction, agent, to_fix, unseen, passing, len(good - chosen), questions),
        likely_cost=None if each_costs is None else each_costs * questions,
        currency=product.currency,
        notes=notes,
        options=options,
    )


def control_of(
    store: Store, trial: Run, options: RunOptions, changed: Sequence[str]
) -> RunOptions | None:
    """Asks the cases that a trial changed, but without the instruction. None if none is due."""
    left = None if options.budget is None else options.budget - spent_by(store, trial)
    if not changed or trial.status is not RunStatus.COMPLETED or (left is not None and left <= 0):
        return None
    return replace(
        options,
        budget=left,
        selection=Selection(changed),
        note=f"Control of trial #{trial.number}",
        instruction="",
        trial=TrialFacts(control_of=trial.id),
    )


def _refuse_unfit(run: Run, wish: TrialWish) -> None:
    if run.facts.follow_up_of:
        raise WrongState(
            f"Run #{run.number} only follows up some cases. Try an instruction on a whole run."
        )
    if not (wish.advice_id or wish.instruction):
        raise InvalidInput("A trial needs the id of an advice, or an instruction.")
    if wish.most_cases is not None and wish.most_cases < 1:
        raise InvalidInput("A trial asks at least 1 case.")


def _agent_to_tell(run: Run, product: Product, named: str) -> str:
    if not (agent := agent_for(run, product, named)):
        remedy = f"Give --agent one of: {', '.join(product.agents)}."
        if all(each.get("kind") == ANSWERS_KIND for each in product.agents.values()):
            remedy = "Add one under `agents:` in the product file, and apply that."
        raise WrongState(
            f"Run #{run.number} is of `{run.facts.agent}`, which cannot be asked again, and a "
            f"trial needs an agent to ask. {remedy}"
        )
    if problem := obstacle(agent, product.agents[agent]):
        raise WrongState(problem)
    return agent


def _wording(
    run: Run,
    product: Product,
    wish: TrialWish,
    results: Sequence[Result],
    advise: Callable[..., list[Advice]],
    missed: Sequence[str],
    families: dict[str, str],
) -> _Wording:
    own = wish.instruction and tidied_instruction(wish.instruction)
    if not wish.advice_id:
        return _Wording(own, missed)
    if not (advice := _with_id(advise(results), wish.advice_id)):
        raise NotFound(
            f"Run #{run.number} has no advice `{wish.advice_id[:200]}`. "
            f"See `sqlassay advise {run.number}`."
        )
    whole = _Wording(own or advice.instruction, advice.case_ids, contrary=advice.contrary_case_ids)
    if own or is_among(advice.instruction, product.instructions):
        # Its author may have read any case, and an adopted one was derived from all.
        return whole
    if not (aside := held_out(advice.case_ids, families)):
        why = f"That takes {FEWEST_FAMILIES} different questions with this cause."
        return replace(whole, notes=(f"No case is held out. {why}",))
    seen = [result for result in results if result.case.id not in aside]
    from_seen = advise(seen, least=1, unseen=[x for x in results if x.case.id in aside])
    if not (derived := _with_id(from_seen, advice.id)):
        return replace(whole, notes=("No case is held out, since it takes all to derive it.",))
    differs = f"Derived from all its cases, it reads otherwise: {advice.instruction}"
    notes = (differs,) * (derived.instruction != advice.instruction)
    return replace(whole, instruction=derived.instruction, unseen=frozenset(aside), notes=notes)


def _with_id(advice: Sequence[Advice], advice_id: str) -> Advice | None:
    """Several causes may come to one instruction, which has the id of only the largest."""
    return next((each for each in advice if advice_id in (each.id, *each.cause_ids)), None)


def _on_agent(run: Run, product: Product, agent: str, instruction: str) -> Iterator[str]:
    if not gave_the_answers(run, agent):
        yield (
            f"This asks `{agent}`, but the answers of run #{run.number} came from "
            f"`{run.facts.agent}`. Without a control (--control), a change may be the agent's "
            "and not the instruction's."
        )
    is_sent, is_there = is_told(product.agents[agent]), is_among(instruction, product.instructions)
    if is_sent and is_there:
        yield "The product has this instruction already."
    elif not is_sent and product.instructions.strip() not in ("", instruction):
        yield (
            f"`{agent}` is also sent the product's own instructions, for the first time, as it "
            "would be once this is adopted."
        )


def _on_cap(to_fix: int, misses: int, asked: int, passing: int) -> Iterator[str]:
    if to_fix < misses:
        yield f"Only {to_fix:,} of the {misses:,} cases that it should fix are asked."
    if asked < passing:
        yield f"Only the {asked:,} most likely to break, of {passing:,} passing cases, are asked."


def mean_cost(results: Sequence[Result]) -> float | None:
    """Of the agent's answers. None unless each has its cost."""
    answers = [x.answer for x in results if x.answer and x.answer.failure is None]
    known = [x.usage.cost for x in answers if x.usage and x.usage.cost is not None]
    return sum(known) / len(known) if known and len(known) == len(answers) else None
