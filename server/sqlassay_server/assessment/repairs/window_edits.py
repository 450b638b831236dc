"""Edits of a window: its partition, order or frame, and the way it ranks ties."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.repairs.borrowing import Miss
from sqlassay_server.assessment.repairs.changes import Change, Odds, Rewrite, with_, without
from sqlassay_server.assessment.repairs.meanings import Parsed
from sqlassay_server.assessment.repairs.shape_edits import sorted_otherwise
from sqlassay_server.sql.query.blocks import Block
from sqlassay_server.sql.query.parsing import is_within, span_of
from sqlassay_server.sql.query.row_limits import sort_keys_of
from sqlassay_server.sql.query.tree import Edit, place_of

_OPENING = re.compile(r"\bOVER\s*\(\s*", re.IGNORECASE)
_RANKS = {exp.RowNumber: "row_number", exp.Rank: "rank", exp.DenseRank: "dense_rank"}


def windows(miss: Miss) -> Iterator[Change]:
    theirs = windows_of(miss.expected)
    known = {miss.expected.meaning(each) for each in theirs}
    for window in windows_of(miss.answer):
        block = miss.answer.block_of(window)
        if not block or miss.answer.meaning(window) in known:
            continue
        for wanted in theirs[:3]:
            yield from _partition(miss, block, window, wanted)
            yield from _frame(miss, window, wanted)
        if order := window.args.get("order"):
            orders = list(filter(None, map(sort_keys_of, theirs)))
            yield from sorted_otherwise(miss, block, order, orders[:2], Cause.WINDOW)
        yield from _ranks(miss, window)


def windows_of(query: Parsed) -> list[exp.Window]:
    """Those that are written out where they are used."""
    nodes = (each.node for each in query.outline.windows)
    return [
        node
        for node in {span_of(each): each for each in nodes}.values()
        if isinstance(node, exp.Window) and _OPENING.search(query.text(node))
        if all(is_within(x, node) for x in node.iter_expressions() if span_of(x))
    ]


def _places(query: Parsed, window: exp.Window) -> tuple[Edit, Edit]:
    """Where its PARTITION BY and its frame stand, or would. Each has the text that is there."""
    sql, whole = query.outline.lineage.tree.sql, place_of(window)
    opening = _OPENING.search(sql, place_of(window.this).end)
    start, end = opening.end() if opening else whole.start, whole.end - 1
    keys, order = span_of(*window.args.get("partition_by") or ()), span_of(window.args.get("order"))
    middle = keys.end if keys else start
    rest = order.end if order else middle
    return Edit(start, middle, sql[start:middle]), Edit(rest, end, sql[rest:end].strip())


def _partition(
    miss: Miss, block: Block, window: exp.Window, wanted: exp.Window
) -> Iterator[Change]:
    ours, theirs = (each.args.get("partition_by") or [] for each in (window, wanted))
    texts = [miss.borrowed(each, miss.names(block)) or "" for each in theirs]
    if all(texts) and set(map(miss.answer.meaning, ours)) != set(
        map(miss.expected.meaning, theirs)
    ):
        new = f"PARTITION BY {', '.join(texts)}" if texts else ""
        yield Change(Odds.HIGH, *with_partition(new, miss.answer, window), Cause.WINDOW)


def _frame(miss: Miss, window: exp.Window, wanted: exp.Window) -> Iterator[Change]:
    place, new = _places(miss.answer, window)[1], _places(miss.expected, wanted)[1].text
    if place.text.lower().split() != new.lower().split():
        yield Change(Odds.HIGH, *with_frame(new, miss.answer, window), Cause.WINDOW)


def with_partition(new: str, query: Parsed, window: exp.Window) -> Rewrite:
    return _rewrite(_places(query, window)[0], new, f"{new} ")


def with_frame(new: str, query: Parsed, window: exp.Window) -> Rewrite:
    return _rewrite(_places(query, window)[1], new, f" {new}")


def _rewrite(place: Edit, new: str, spaced: str) -> Rewrite:
    said = with_(new, place.text) if new else without(place.text)
    return Rewrite(said, (place._replace(text=spaced),))


def _ranks(miss: Miss, window: exp.Window) -> Iterator[Change]:
    """The expected query may keep or drop ties with no window at all."""
    if type(window.this) in _RANKS and not miss.expected.outline.has(type(window.this)):
        for name in (name for kind, name in _RANKS.items() if kind is not type(window.this)):
            yield Change(Odds.FAIR, *other_function(name, miss.answer, window.this), Cause.WINDOW)


def other_function(name: str, query: Parsed, call: exp.Expr) -> Rewrite:
    """With the same arguments, and in the same case of letters."""
    old = query.text(call)
    own, bracket, rest = old.partition("(")
    new = f"{name.upper() if own.isupper() else name}{bracket}{rest}"
    return Rewrite(with_(new, old), (Edit.replacing(call, new),))
