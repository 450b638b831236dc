"""A run's results, summed up by tag, reason, cause and phrasing group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlassay.verdicts import decider_of
from sqlassay_server.model.grade import Verdict
from sqlassay_server.model.run import Result, Run, Standing, Tally
from sqlassay_server.runs.scores import Scores, score


@dataclass(frozen=True, slots=True)
class PhrasingGroup:
    group: str
    case_count: int
    failing: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Breakdown:
    # Weakest first.
    tags: Mapping[str, Scores]
    reasons: Counter[str]
    causes: Counter[str]
    deciders: Counter[str]
    groups: tuple[PhrasingGroup, ...]
    flaky: tuple[str, ...]


def break_down(run: Run, results: Iterable[Result]) -> Breakdown:
    by_tag: dict[str, Counter[Standing]] = defaultdict(Counter)
    reasons, causes, deciders = Counter[str](), Counter[str](), Counter[str]()
    members: dict[str, dict[str, None]] = defaultdict(dict)
    passed, missed = set[str](), dict[str, None]()
    for result in results:
        case, grade, standing = result.case, result.grade, result.standing
        for tag in case.tags:
            by_tag[tag][standing] += 1
        if grade is None:
            continue
        reasons[grade.reason.value] += 1
        deciders[decider_of(standing.said_by)] += 1
        if case.group:
            members[case.group][case.id] = None
        if standing.verdict is Verdict.GOOD:
            passed.add(case.id)
            continue
        causes[counted_cause(result, standing.verdict)] += 1
        if standing.verdict_on_agent:
            missed[case.id] = None
    tags = {tag: _scores(run, standings) for tag, standings in sorted(by_tag.items())}
    groups = (
        PhrasingGroup(name, len(ids), tuple(id for id in ids if id in missed or id not in passed))
        for name, ids in members.items()
    )
    return Breakdown(
        tags=dict(sorted(tags.items(), key=lambda item: item[1].accuracy_low or 0)),
        reasons=reasons,
        causes=causes,
        deciders=deciders,
        groups=tuple(sorted(groups, key=lambda group: not group.failing)),
        flaky=tuple(case_id for case_id in missed if case_id in passed),
    )


def counted_cause(result: Result, verdict: Verdict | None) -> str:
    """Empty unless it is a miss. The judge's comes first, since it may blame the expected SQL."""
    if result.grade is None or verdict is Verdict.GOOD:
        return ""
    judged = result.judgement.cause if result.judgement else ""
    overruled = "overruled" if result.grade.verdict is Verdict.GOOD else ""
    return judged or result.grade.cause or overruled or result.grade.reason.value


def _scores(run: Run, standings: Counter[Standing]) -> Scores:
    tallies = [Tally(standing, count) for standing, count in standings.items()]
    return score(tallies, has_judge=run.has_judge, repeat=run.facts.repeat)
