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
from sqlassay_server.sql.query.parsing import is_within
from sqlassay_server.sql.query.row_limits import RANKS, row_limit_of, sort_keys_of
from sqlassay_server.sql.query.tree import Edit

_OTHER_FUNCTIONS: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.RowNumber: ("rank",),
    exp.Rank: ("row_number", "dense_rank"),
    exp.DenseRank: ("row_number", "rank"),
    exp.Lag: ("lead",),
    exp.Lead: ("lag",),
}
_ONLY_THE_FIRST = ({("=", "1")}, {("<=", "1")})


def other_distincts(query: Graded) -> Iterator[Mistake]:
    """It is forgotten anywhere, or added to a plain list of rows."""
    for block in query.blocks:
        select = block.select
        is_list = select is block.lineage.root and not block.is_grouped
        if not (select.args.get("distinct") or is_list) or not query.counts_repeats_of(select):
            continue
        is_unique = Guarantees(block).has_one_row_for(select.selects)
        if not is_unique and (rewrite := other_distinct(block)):
            yield Mistake(select, rewrite)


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
    for order in query.outline.lineage.root.find_all(exp.Order):
        block, first = query.block_of(order), order.expressions[0]
        if not order.meta_get("to") or isinstance(order.parent, exp.Window):
            continue
        # An aggregate's own order has the aggregate's argument in its text.
        is_own = isinstance(order.parent, exp.Query) and first.meta_get("to")
        if is_own and not (
            block and Guarantees(block).settle([], [first.this]) and first.this.table
        ):
            yield Mistake(order, other_direction(query, order), is_hard_to_show=True)


def forgotten_limits(query: Graded) -> Iterator[Mistake]:
    for block in query.blocks:
        limit = row_limit_of(block.select)
        if not (limit.span and limit.size) or is_one_value(block.select):
            continue
        if limit.offset or not Guarantees(block).has_one_row_for([]):
            said = without(block.lineage.tree.quote(limit.span))
            rewrite = Rewrite(said, (Edit.replacing(limit.span, ""),))
            yield Mistake(block.select, rewrite, is_hard_to_show=limit.size > 1)


def other_set_operations(query: Graded) -> Iterator[Mistake]:
    for node in query.outline.lineage.root.find_all(exp.Union, exp.Intersect):
        new = "UNION"
        if isinstance(node, exp.Union):
            new = "UNION ALL" if node.args.get("distinct") else new
            if (
                not query.counts_repeats_of(node)
                or (node.find_ancestor(exp.With)
                and _recurses(node))
            ):
                continue
        if rewrite := combined_by(new, query, node):
            yield Mistake(node, rewrite)


def other_windows(query: Graded) -> Iterator[Mistake]:
    for window in window_edits.windows_of(query):
        if not (block := query.block_of(window)):
            continue
        sure, partition = Guarantees(block), window.args.get("partition_by") or []
        keys = [each.this for each in sort_keys_of(window)]
        if partition and not sure.settle([], partition):
            yield Mistake(window, window_edits.with_partition("", query, window))
        if sure.has_one_row_for(partition):
            continue
        may_tie = not sure.has_one_row_for([*partition, *keys])
        frame = window.args.get("spec")
        is_running = not frame or (frame.text("start").upper(), _end(frame)) == _RUNNING
        if frame and (not is_running or (may_tie and frame.text("kind").upper() == "ROWS")):
            yield Mistake(window, window_edits.with_frame("", query, window), is_running)
        is_whole = frame and (frame.text("start").upper(), _end(frame)) == _WHOLE
        if keys and not (is_whole and isinstance(window.this, _ORDERLESS)):
            yield Mistake(window, other_direction(query, window.args["order"]), True)
        is_rank = isinstance(window.this, RANKS)
        for name in _OTHER_FUNCTIONS.get(type(window.this), ()) if may_tie or not is_rank else ():
            splits_ties = name == "row_number" or isinstance(window.this, exp.RowNumber)
            if not is_rank or splits_ties or not _picks_the_first(window, query):
                yield Mistake(window, window_edits.other_function(name, query, window.this), True)


_RUNNING, _WHOLE = ("UNBOUNDED", "CURRENT ROW"), ("UNBOUNDED", "UNBOUNDED")
_ORDERLESS = (exp.Sum, exp.Avg, exp.Count, exp.Min, exp.Max)


def _end(frame: exp.Expr) -> str:
    return frame.text("end").upper() or "CURRENT ROW"


def _picks_the_first(window: exp.Window, query: Graded) -> bool:
    """rank() and dense_rank() agree on which rows come first."""
    tests = [each.tests for each in query.outline.conditions if each.left.node is window]
    is_shown = any(each.node is window for each in query.outline.selected)
    return bool(tests) and not is_shown and all(each in _ONLY_THE_FIRST for each in tests)


def _recurses(union: exp.Expr) -> bool:
    """Without its UNION, such a query may never end."""
    cte = union.find_ancestor(exp.CTE)
    return bool(cte) and any(cte and x.name == cte.alias for x in union.find_all(exp.Table))


def _as_written(group: exp.Expr, query: Graded) -> list[exp.Expr]:
    """Its keys as they were before the query was qualified."""
    groups = query.outline.lineage.tree.root.find_all(exp.Group)
    return next(
        list(each.expressions)
        for each in groups
        if is_within(each, group) and is_within(group, each)
    )
