"""The last rules of grading, for results that only the warehouse has seen whole."""

from collections.abc import Sequence
from dataclasses import replace

from sqlassay_server.assessment import warehouse_explanations as explanations
from sqlassay_server.assessment.grade_rules import Evidence
from sqlassay_server.matching import compare
from sqlassay_server.matching.in_warehouse.engines import ENGINES
from sqlassay_server.matching.in_warehouse.inputs import RunQuery, Source, Unsettled
from sqlassay_server.matching.in_warehouse.queries import Queries
from sqlassay_server.matching.in_warehouse.remote_diff import comparison_under, likeliest_links
from sqlassay_server.matching.in_warehouse.remote_match import Match, find_match
from sqlassay_server.matching.in_warehouse.remote_results import Results
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.grade import Grade, Reason, Verdict
from sqlassay_server.model.table import Table
from sqlassay_server.sql import single_query
from sqlassay_server.sql.text.tokens import tokenize

_SORTS_OR_CUTS = frozenset({"ORDER", "LIMIT", "FETCH", "OFFSET"})


def settle(
    run: RunQuery, dialect: str, queries: Sequence[str], sql: str, evidence: Evidence
) -> tuple[Grade, list[Comparison]]:
    """The grade, and a comparison for each expected query. Raises Unsettled, as `run` may."""
    policy, answer = evidence.policy, evidence.generated
    assert isinstance(answer, Table)
    if dialect not in ENGINES:
        raise Unsettled(f"results are not compared in {dialect}")
    if policy.row_order == "require":
        raise Unsettled("SQL does not keep the order of a subquery's rows")
    generated = Source("generated", single_query(sql, dialect), answer)
    pairs = {}
    for index, outcome in enumerate(evidence.expected):
        if isinstance(outcome, Table):
            expected = Source("expected", single_query(queries[index], dialect), outcome)
            pairs[index] = Results(Queries((expected, generated), ENGINES[dialect], policy), run)

    found = _best_match(pairs)
    grade, known = _matched(pairs, *found) if found else _missed(pairs)
    for index, outcome in enumerate(evidence.expected):
        if index not in pairs:
            known[index] = compare(outcome, answer, policy)
        elif index not in known:
            known[index] = _beside_a_match(pairs[index])
    return grade, [known[index] for index in sorted(known)]


def _best_match(pairs: dict[int, Results]) -> tuple[int, Match] | None:
    doubted, unsettled = None, None
    for index, results in pairs.items():
        try:
            match = find_match(results)
        except Unsettled as why:
            unsettled = why
            continue
        if match and not match.doubts:
            return index, match
        if match and not doubted:
            doubted = index, match
    if unsettled and (not doubted or pairs[doubted[0]].policy.strict):
        raise unsettled
    return doubted


def _matched(
    pairs: dict[int, Results], index: int, match: Match
) -> tuple[Grade, dict[int, Comparison]]:
    results = pairs[index]
    strict = results.policy.strict
    if strict and not match.doubts and _may_have_other_doubts(results):
        raise Unsettled("`strict` needs doubts that are not looked for there")
    needed = explanations.allowances(results, match.links)
    pairing = tuple(link.generated for link in match.links)
    why = explanations.of_match(results, needed)
    grade = Grade(Verdict.GOOD, Reason.SAME_RESULT, why, index, pairing, needed, match.doubts)
    if strict and match.doubts:
        why = match.doubts[0].detail
        grade = replace(grade, verdict=Verdict.NEEDS_REVIEW, reason=Reason.DOUBTED, explanation=why)
    return grade, {index: comparison_under(results, match.links)}


def _may_have_other_doubts(results: Results) -> bool:
    dialect = results.queries.engine.dialect
    tokens = (
        token for source in results.queries.sources for token in tokenize(source.sql, dialect)
    )
    return results.policy.counter_examples or any(t.key in _SORTS_OR_CUTS for t in tokens)


def _missed(pairs: dict[int, Results]) -> tuple[Grade, dict[int, Comparison]]:
    if not all(results.row_counts[1] for results in pairs.values()):
        raise Unsettled("the results changed while they were compared")
    if all(map(_are_single_cells, pairs.values())):
        raise Unsettled("one cell is past the size limit")
    known = {index: _of_miss(results) for index, results in pairs.items()}
    closest = max(known, key=lambda index: _likeness(known[index]))
    why = explanations.of_miss(known[closest].summary, pairs[closest].policy)
    return Grade(Verdict.NEEDS_REVIEW, Reason.DIFFERENT_RESULT, why, closest), known


def _of_miss(results: Results) -> Comparison:
    comparison = comparison_under(results, likeliest_links(results))
    summary = comparison.summary
    differs = summary.changed_rows or summary.missing_rows or summary.extra_rows
    if results.shapes_fit and None not in summary.pairing and not differs:
        raise Unsettled("the results changed while they were compared")
    return comparison


def _are_single_cells(results: Results) -> bool:
    widths = len(results.expected.columns), len(results.generated.columns)
    return widths == results.row_counts == (1, 1)


def _likeness(comparison: Comparison) -> float:
    found = comparison.summary
    rows = found.same_rows + found.changed_rows + found.missing_rows + found.extra_rows
    columns = sum(partner is not None for partner in found.pairing) / len(found.pairing)
    return columns * (found.same_rows + found.changed_rows / 2) / max(rows, 1)


def _beside_a_match(results: Results) -> Comparison:
    """Another expected query gave the grade, so this one's failure must not cost it."""
    try:
        return comparison_under(results, likeliest_links(results))
    except Unsettled:
        return compare(results.expected, results.generated, results.policy)
