"""Mistakes in which rows a query gives: its DISTINCT, grouping, order, limit, UNION or window."""

from collections.abc import Iterator

from sqlglot import exp

from sqlassay_server.assessment.repairs import window_edits
from sqlassay_server.assessment.repairs.changes import Rewrite, without
from sqlassay_server.assessment.repairs.filter_edits import leaving_out
from sqlassay_server.assessment.repairs.shape_edits import (
    combined_by,
    other_direction,
    other_distinct,
)
from sqlassay_server.assessment.strength.bearing import Graded, is_one_value
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.assessment.wording import code
from sqlassay_server.sql.query.parsing import Span, is_within, span_of
from sqlassay_server.sql.query.row_limits import (
    RANKS,
    RowLimit,
    distinct_on,
    row_limit_of,
    sort_keys_of,
)
from sqlassay_server.sql.query.tree import Edit

_OTHER_FUNCTIONS: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.RowNumber: ("rank",),
    exp.Rank: ("row_number", "dense_rank"),
    exp.DenseRank: ("row_number", "rank"),
    exp.Lag: ("lead",),
    exp.Lead: ("lag",),
}
_FIRST_ROW = RowLimit(0, 1, is_plain=True, span=None)
_RUNNING = ("UNBOUNDED", "CURRENT ROW")
_ORDERLESS = (exp.Sum, exp.Avg, exp.Count, exp.Min, exp.Max)
_ONLY_THE_FIRST = ({("=", "1")}, {("<=", "1")})


def forgotten_distincts(query: Graded) -> Iterator[Mistake]:
    for block in (each for each in query.blocks if each.select.args.get("distinct")):
        select = block.select
        is_one = row_limit_of(select) == _FIRST_ROW
        is_unique = is_one or Guarantees(block).has_one_row_for(select.selects)
        if query.counts_repeats_of(select) and not is_unique and (gone := other_distinct(block)):
            yield Mistake(select, gone)


def coarser_groupings(query: Graded) -> Iterator[Mistake]:
    """By the names that it shows, without the key that keeps two of one name apart."""
    for block in query.blocks:
        group, sure = block.select.args.get("group"), Guarantees(block)
        keys = group.expressions if group else []
        shown = [each.unalias() for each in block.select.selects]
        for key in (each for each in keys if len(keys) > 1 and each not in shown):
            if not group or not is_within(key, group):
                continue
            if not sure.settle([each for each in keys if each is not key], [key]):
                # The others may be positions or aliases, which have no place in the tree.
                written = _as_written(group, query)
                edits = tuple(leaving_out(written, [each is key for each in keys]))
                said = f"{without(query.text(key))} in {code(query.text(group))}"
                yield Mistake(key, Rewrite(said, edits))


def other_directions(query: Graded) -> Iterator[Mistake]:
    """Of a query's own ORDER BY."""
    for node in query.outline.lineage.root.find_all(exp.Query):
        if order := node.args.get("order"):
            for rewrite in _turned(order, distinct_on(node), query):
                yield Mistake(order, rewrite, is_hard_to_show=True)


def _turned(order: exp.Expr, apart_by: list[exp.Expr], query: Graded) -> Iterator[Rewrite]:
    """The first key that sorts the rows within a partition, or within one of DISTINCT ON."""
    term = query.outline.lineage.term
    fixed = {term(each).key for each in apart_by}
    place = next((n for n, x in enumerate(order.expressions) if term(x.this).key not in fixed), -1)
    if place >= 0 and order.expressions[place].meta_get("to"):
        yield other_direction(query, order, place)


def forgotten_limits(query: Graded) -> Iterator[Mistake]:
    for block in query.blocks:
        limit = row_limit_of(block.select)
        if not (limit.span and limit.size) or is_one_value(block.select):
            continue
        if limit.offset or not Guarantees(block).has_one_row_for([]):
            said = without(block.lineage.tree.quote(limit.span))
            rewrite = Rewrite(said, (Edit.replacing(limit.span, ""),))
            yield Mistake(block.select, rewrite, is_hard_to_show=True)


def other_set_operations(query: Graded) -> Iterator[Mistake]:
    for node in query.outline.lineage.root.find_all(exp.Union, exp.Intersect):
        is_union = isinstance(node, exp.Union)
        if is_union and (_recurses(node) or _adds_a_summary(node)):
            continue
        if is_union and not query.counts_repeats_of(node):
            continue
        new = "UNION ALL" if is_union and node.args.get("distinct") else "UNION"
        if rewrite := combined_by(new, query, node):
            yield Mistake(node, rewrite)


def forgotten_exceptions(query: Graded) -> Iterator[Mistake]:
    """Without an EXCEPT and what follows it, but still without the repeats that it drops."""
    for node in query.outline.lineage.root.find_all(exp.Except):
        kept, gone = span_of(node.this), span_of(node.expression)
        block = next((each for each in query.blocks if each.select is node.this.unnest()), None)
        if not (kept and gone):
            continue
        edits = [Edit(kept.end, gone.end, "")]
        repeats = block and node.args.get("distinct") and not block.select.args.get("distinct")
        if block and repeats and (distinct := other_distinct(block)):
            edits += distinct.edits
        said = without(query.outline.lineage.tree.quote(Span(kept.end, gone.end)).strip())
        yield Mistake(node, Rewrite(said, tuple(edits)))


def other_windows(query: Graded) -> Iterator[Mistake]:
    for window in window_edits.windows_of(query):
        if not (block := query.block_of(window)):
            continue
        sure, partition = Guarantees(block), window.args.get("partition_by") or []
        if partition and not sure.settle([], partition):
            yield Mistake(window, window_edits.with_partition("", query, window))
        if (keys := [x.this for x in sort_keys_of(window)]) and not sure.has_one_row_for(partition):
            may_tie = not sure.has_one_row_for([*partition, *keys])
            for rewrite in _of_its_order(window, query, may_tie=may_tie):
                yield Mistake(window, rewrite, is_hard_to_show=True)


def _of_its_order(window: exp.Window, query: Graded, *, may_tie: bool) -> Iterator[Rewrite]:
    """Its frame, its direction, and how it ranks ties."""
    frame, call = window.args.get("spec") or exp.WindowSpec(), window.this
    ends = frame.text("start").upper() or "UNBOUNDED", frame.text("end").upper() or "CURRENT ROW"
    # Up to the current row is the default, but for the rows that tie with it.
    if ends != _RUNNING or (may_tie and frame.text("kind").upper() == "ROWS"):
        yield window_edits.with_frame("", query, window)
    if not (ends[0] == ends[1] and isinstance(call, _ORDERLESS)):
        yield from _turned(window.args["order"], window.args.get("partition_by") or [], query)
    is_rank = isinstance(call, RANKS)
    for name in _OTHER_FUNCTIONS.get(type(call), ()) if may_tie or not is_rank else ():
        splits_ties = name == "row_number" or isinstance(call, exp.RowNumber)
        if not is_rank or splits_ties or not _picks_the_first(window, query):
            yield window_edits.other_function(name, query, call)


def _adds_a_summary(union: exp.Expr) -> bool:
    """Such as a row named 'Total', which repeats no other."""
    last = union.expression.unnest()
    items = [each.unalias() for each in last.selects] if isinstance(last, exp.Select) else []
    return any(each.is_string for each in items) and any(x.find(exp.AggFunc) for x in items)


def _picks_the_first(window: exp.Window, query: Graded) -> bool:
    """rank() and dense_rank() agree on which rows come first."""
    tests = [each.tests for each in query.outline.conditions if each.left.node is window]
    is_shown = any(each.node is window for each in query.outline.selected)
    return bool(tests) and not is_shown and all(each in _ONLY_THE_FIRST for each in tests)


def _recurses(union: exp.Expr) -> bool:
    """With another UNION, such a query may never end."""
    cte = union.find_ancestor(exp.CTE)
    return cte is not None and any(x.name == cte.alias for x in union.find_all(exp.Table))


def _as_written(group: exp.Expr, query: Graded) -> list[exp.Expr]:
    """Its keys as they were before the query was qualified."""
    groups = query.outline.lineage.tree.root.find_all(exp.Group)
    return next(list(each.expressions) for each in groups if span_of(each) == span_of(group))
