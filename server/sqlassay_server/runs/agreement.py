"""How far a judge agrees with people."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.run import Result


@dataclass(frozen=True, slots=True)
class Agreement:
    compared: int
    agreed: int
    agreement: float | None
    kappa: float | None
    disagreements: tuple[Result, ...]


def agreement(latest_first: Iterable[Result]) -> Agreement:
    """Of results with a judgement and a label. An answer that runs repeat counts once."""
    distinct: dict[object, Result] = {}
    for result in latest_first:
        case, answer = result.case, result.answer
        said = answer and (answer.sql or answer.reply)
        distinct.setdefault((case.database, case.question, case.expected_sql, said), result)
    standings = [result.standing for result in distinct.values()]
    total = len(standings)
    disagreements = tuple(r for r in distinct.values() if r.standing.judgement != r.standing.label)
    if not total:
        return Agreement(0, 0, None, None, ())
    agreed = total - len(disagreements)
    judge_good = sum(standing.judgement is Verdict.GOOD for standing in standings) / total
    label_good = sum(standing.label is Verdict.GOOD for standing in standings) / total
    by_chance = judge_good * label_good + (1 - judge_good) * (1 - label_good)
    kappa = (agreed / total - by_chance) / (1 - by_chance) if by_chance < 1 else None
    return Agreement(total, agreed, agreed / total, kappa, disagreements)
