"""Forms of a query that settle its ties in opposite ways. If all agree, no tie decided anything."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import TypeGuard

from sqlglot import exp

from sqlassay_server.counter_examples.call_ties import ordered_calls
from sqlassay_server.counter_examples.live_schema import LiveSchema
from sqlassay_server.counter_examples.refusal import NoSearch, sure_span, whole_tree
from sqlassay_server.sql.query.row_limits import distinct_on, is_limited, row_limit_of
from sqlassay_server.sql.query.tree import Edit, QueryTree

_UP, _DOWN = "ASC NULLS FIRST", "DESC NULLS LAST"

# How many columns a query has, or None if it cannot run.
Width = Callable[[str], int | None]


@dataclass(slots=True)
class Probes:
    # Each must give the query's own result.
    variants: list[str] = field(default_factory=list)
    # Parts of the query, run alone. The two of a pair must agree.
    pairs: list[tuple[str, str]] = field(default_factory=list)
    # A part with its LIMIT and without. A row that is both kept and cut off may be tied.
    cuts: list[tuple[str, str]] = field(default_factory=list)
    # Whether it keeps one of several tied rows, where another query may rightly keep them all.
    picks_rows: bool = False


def probes_of(sql: str, schema: LiveSchema, width_of: Width, *, in_order: bool) -> Probes:
    """With `in_order`, the order of the result's own rows has to be settled too."""
    tree, probes = whole_tree(sql, schema.dialect), Probes()
    takes_first = schema.traits.takes_first_row
    sorted_queries: list[tuple[exp.Query, int]] = []
    for query in reversed(list(tree.root.find_all(exp.Query, bfs=False))):
        has_bare = takes_first and _has_column_beside_extreme(query)
        probes.picks_rows |= is_limited(query) or bool(distinct_on(query)) or has_bare
        is_cut = _is_cut(query) or (takes_first and _gives_one_value(query))
        # A bare column takes its value from whichever row comes first.
        feeds_order = takes_first and _gives_table(query) and _may_reorder(query)
        holder = _outermost(query).parent
        shows_order = isinstance(holder, exp.Array) or (in_order and not holder)
        if not (is_cut or feeds_order or shows_order) or not _is_sortable(query):
            continue
        alone = width_of(tree.alone(query))
        if not alone and (query.is_star or query.args.get("offset")):
            raise NoSearch("the ties in a correlated subquery cannot be checked")
        sorted_queries.append((query, alone or len(query.selects)))
        if is_cut and alone:
            probes.pairs += _pairs(tree, query, alone, takes_first)
            if limit := row_limit_of(query).span:
                probes.cuts.append((tree.alone(query), tree.alone(query, [Edit(*limit, "")])))
    patterns = [[_UP], [_DOWN]] + [[_UP, _DOWN], [_DOWN, _UP]] * (len(sorted_queries) > 1)
    for pattern in patterns:
        edits = list(ordered_calls(tree, pattern[0], schema.search))
        for (query, width), direction in zip(sorted_queries, cycle(pattern)):
            edits += _tie_break(tree, query, width, direction)
            if takes_first and _gives_table(query) and not is_limited(query):
                # Without a LIMIT, SQLite may skip a subquery's ORDER BY.
                edits.append(_limit_to(query, "1000000"))
        if edits and (variant := tree.written(tree.root, edits)) not in probes.variants:
            probes.variants.append(variant)
    return probes


def _is_sortable(query: exp.Query) -> bool:
    """Whether it can have an ORDER BY of its own, unlike mere brackets or an arm of a UNION."""
    if isinstance(query.parent, exp.SetOperation):
        if _is_cut(query):
            raise NoSearch("the ties of DISTINCT ON in a set operation cannot be checked")
        return False
    return not _is_brackets(query)


def _is_brackets(node: exp.Expr | None) -> TypeGuard[exp.Subquery]:
    return isinstance(node, exp.Subquery) and not (is_limited(node) or node.args.get("order"))


def _outermost(query: exp.Expr) -> exp.Expr:
    """The query with all the brackets around it."""
    return _outermost(query.parent) if _is_brackets(query.parent) else query


def _gives_table(query: exp.Query) -> bool:
    outer = _outermost(query)
    holders = (exp.From, exp.Join, exp.Lateral, exp.CTE)
    return isinstance(outer.parent, holders) and outer.arg_key == "this"


def _gives_one_value(query: exp.Query) -> bool:
    outer = _outermost(query)
    is_set = isinstance(outer.parent, exp.SetOperation | exp.Exists) or outer.arg_key == "query"
    return bool(outer.parent) and not is_set and not _gives_table(query)


def _is_cut(query: exp.Query) -> bool:
    options = (limit := query.args.get("limit")) and limit.args.get("limit_options")
    keeps_ties = options and options.args.get("with_ties")
    return bool(distinct_on(query) or query.args.get("offset") or (limit and not keeps_ties))


def _has_column_beside_extreme(query: exp.Query) -> bool:
    """`SELECT name, max(age)` takes the name from a row with that age."""
    extremes = (call for each in query.expressions for call in each.find_all(exp.Min, exp.Max))
    return len(query.expressions) > 1 and any(call.parent_select is query for call in extremes)


def _may_reorder(query: exp.Query) -> bool:
    """Whether its rows can come in an order other than that of the tables' rows."""
    clauses = {name for name, clause in query.args.items() if clause}
    return bool(clauses - {"expressions", "from_", "joins", "where"} or query.find(exp.Window))


def _tie_break(tree: QueryTree, query: exp.Query, width: int, direction: str) -> list[Edit]:
    keys = ", ".join(f"{place} {direction}" for place in range(1, width + 1))
    if order := query.args.get("order"):
        is_total = tree.quote(order).upper().split()[2:3] == ["ALL"]
        return [] if is_total else [Edit.after(sure_span(order), f", {keys}")]
    if first := distinct_on(query):
        keys = f"{tree.written(sure_span(*first))}, {keys}"
    place = _limit_to(query, "").start
    return [Edit(place, place, f" ORDER BY {keys} ")]


def _limit_to(query: exp.Query, rows: str) -> Edit:
    """In place of its own LIMIT and OFFSET, if it has any."""
    end = sure_span(query).end
    return Edit(*row_limit_of(query).span or (end, end), f" LIMIT {rows}")


def _pairs(
    tree: QueryTree, query: exp.Query, width: int, takes_first: bool
) -> Iterator[tuple[str, str]]:
    tails: list[list[Edit]] = []
    if query is not tree.root:
        tails.append([_limit_to(query, "1")] if takes_first and not is_limited(query) else [])
    if offset := query.args.get("offset"):
        # The middle of a tie is the same from both ends, but the rows before it are not.
        tails.append([_limit_to(query, tree.written(offset.expression))])
    for tail in tails:
        up, down = ([*_tie_break(tree, query, width, way), *tail] for way in (_UP, _DOWN))
        yield tree.alone(query, up), tree.alone(query, down)
