"""Edits that expose a tie in a window or in an aggregate for which the order of rows matters."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp

from sqlassay_server.counter_examples.refusal import NoSearch, starts_of, sure_span
from sqlassay_server.counter_examples.shadowing import failing_if
from sqlassay_server.sql.dialects.record import SearchRules
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.qualifying import spell_out_windows
from sqlassay_server.sql.query.tree import Edit, QueryTree

# Each matches the text of a call, for the tree renames functions.
_BY_POSITION = re.compile(r"\W*(row_number|ntile|lag|lead|(first|last|nth)_value)\b", re.IGNORECASE)
_BY_ORDER = re.compile(
    r"\W*(group_concat|list(agg)?|xmlagg|(string|array|json\w*)_?agg\w*|jsonb?_group_\w+"
    r"|first|last|any_value|arbitrary|arg_?(min|max)\w*|(min|max)_by)\b",
    re.IGNORECASE,
)


def ordered_calls(tree: QueryTree, direction: str, search: SearchRules) -> Iterator[Edit]:
    """Each call either breaks its ties in `direction`, or fails where it has one."""
    root = tree.root.copy()
    for select in list(root.find_all(exp.Select)):
        spell_out_windows(select)
    windows = {sure_span(window).start: window for window in root.find_all(exp.Window)}
    overs = [one for one, other in pairwise(tree.tokens) if other.key == "OVER"]
    is_lost = len(windows) != sum(token.key in (")", "NULLS") for token in overs)
    if is_lost or any(window.alias for window in windows.values()):
        raise NoSearch("the ties in a window cannot be checked")
    for window in windows.values():
        yield from _window_guard(tree, window)
    calls = starts_of(tree, exp.Func, exp.IgnoreNulls)
    for name, after in pairwise(tree.tokens):
        if after.key == "(" and _BY_ORDER.match(name.text) and name.start not in windows:
            call = calls.get(name.start)
            # In `x.list()`, the first argument stands before the name.
            if not call or tree.sql[: name.start].rstrip().endswith("."):
                raise NoSearch(f"the ties in {name.text}() cannot be checked")
            yield from _ordered_aggregate(tree, call, direction, search)


def _window_guard(tree: QueryTree, window: exp.Window) -> list[Edit]:
    """Fails on a row with a peer, if peers make the function's value arbitrary."""
    partition, order, frame = map(window.args.get, ("partition_by", "order", "spec"))
    counts_rows, call = frame and frame.text("kind").upper() == "ROWS", tree.written(window)
    if not (counts_rows or _BY_POSITION.match(call) or _BY_ORDER.match(call)):
        return []
    peers = f"PARTITION BY {tree.written(sure_span(*partition))}" if partition else ""
    if order:
        peers += f" {tree.written(order)} RANGE BETWEEN CURRENT ROW AND CURRENT ROW"
    return _guard(tree, window, f"count(*) OVER ({peers}) > 1")


def _ordered_aggregate(
    tree: QueryTree, call: exp.Expr, direction: str, search: SearchRules
) -> list[Edit]:
    # sqlglot moves arguments about, so the first is found by its place.
    start, end = sure_span(call)
    parts = (each for each in call.walk() if not isinstance(each, exp.Order | exp.Distinct))
    spans = [span for span in map(span_of, parts) if span and span.start > start]
    value = tree.written(min(spans, key=lambda span: span.start, default=None))
    if any(tree.sql[sure_span(each).end : end].strip() == ")" for each in call.find_all(exp.Order)):
        return [Edit(end - 1, end - 1, f", {value} {direction}")]
    if search.orders_aggregates:
        return [Edit(end - 1, end - 1, f" ORDER BY {value} {direction}")]
    whole = call.parent if isinstance(call.parent, exp.Filter) else call
    return _guard(tree, whole, f"count(DISTINCT quote({value})) > 1")


def _guard(tree: QueryTree, call: exp.Expr, tie: str) -> list[Edit]:
    start, end = sure_span(call)
    opening = f" CASE WHEN {failing_if(tie, tree.dialect)} THEN "
    return [Edit(start, start, opening), Edit(end, end, " END ")]
