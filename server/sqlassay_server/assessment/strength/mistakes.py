"""The wrong queries that a case is tried with."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.strength import (
    branch_mistakes,
    filter_mistakes,
    join_mistakes,
    shape_mistakes,
    value_mistakes,
)
from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.model.policy import Policy
from sqlassay_server.sql.query.outline import whole_outline_of

# The gravest first, which is the order in which they are tried and shown.
MISTAKES: tuple[Callable[[Graded], Iterator[Mistake]], ...] = (
    filter_mistakes.forgotten_filters,
    filter_mistakes.forgotten_inner_filters,
    branch_mistakes.forgotten_choices,
    shape_mistakes.forgotten_exceptions,
    join_mistakes.forgotten_joins,
    value_mistakes.other_aggregates,
    value_mistakes.other_counts,
    join_mistakes.other_join_keys,
    value_mistakes.like_columns,
    filter_mistakes.forgotten_alternatives,
    shape_mistakes.other_directions,
    shape_mistakes.other_windows,
    shape_mistakes.forgotten_distincts,
    shape_mistakes.coarser_groupings,
    shape_mistakes.other_set_operations,
    shape_mistakes.forgotten_limits,
    value_mistakes.forgotten_nulls,
    value_mistakes.whole_divisions,
    join_mistakes.filters_moved_to_where,
    join_mistakes.other_join_kinds,
    filter_mistakes.stricter_tests,
    filter_mistakes.other_boundaries,
)


@dataclass(frozen=True, slots=True)
class WrongQuery:
    sql: str
    said: str
    # The place of its kind in MISTAKES, and of its expected query in the case.
    kind: int
    expected_index: int
    is_hard_to_show: bool


def wrong_queries(sql: str, index: int, policy: Policy, probe: Probe) -> list[WrongQuery] | None:
    """None for a query that sqlglot cannot follow."""
    if not (outline := whole_outline_of(sql, probe.schema_index)):
        return None
    query, found = Graded(outline, {}, policy), dict[str, tuple[int, Mistake]]()
    for kind, propose in enumerate(MISTAKES):
        mistakes = (
            each for each in propose(query) if each.rewrite.edits and query.bears(each.node)
        )
        for mistake in sorted(mistakes, key=lambda each: min(each.rewrite.edits)):
            found.setdefault(outline.lineage.tree.edited(mistake.rewrite.edits), (kind, mistake))
    found.pop(sql, None)
    alike, seen, queries = Counter(x.rewrite.said for _, x in found.values()), Counter[str](), []
    for wrong, (kind, mistake) in found.items():
        said = mistake.rewrite.said
        seen[said] += 1
        place = f" (place {seen[said]} of {alike[said]})" * (alike[said] > 1)
        queries.append(WrongQuery(wrong, said + place, kind, index, mistake.is_hard_to_show))
    return queries


def in_turns(queries: Sequence[WrongQuery]) -> list[WrongQuery]:
    """One of each kind and expected query, then a second, so that a budget leaves none out."""
    piles: dict[tuple[int, int], list[WrongQuery]] = defaultdict(list)
    for each in {query.sql: query for query in reversed(queries)}.values():
        piles[each.kind, each.expected_index].insert(0, each)
    turns = zip_longest(*(piles[key] for key in sorted(piles)))
    return [each for turn in turns for each in turn if each]
