"""Edits of which rows a query gives: its grouping, DISTINCT, sorting, limit or set operation."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.repairs.borrowing import Miss
from sqlassay_server.assessment.repairs.changes import Change, Odds, Rewrite, with_, without
from sqlassay_server.assessment.repairs.meanings import Parsed
from sqlassay_server.sql.query.blocks import Block
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.row_limits import distinct_on, is_limited, sort_keys_of
from sqlassay_server.sql.query.tree import Edit, place_of

_DIRECTION = re.compile(r"(?:\s+(ASC|DESC))?(\s+NULLS\s+\w+)?$", re.IGNORECASE)
_SET_WORDS = re.compile(r"\b(?:UNION(?:\s+ALL)?|INTERSECT|EXCEPT)\b", re.IGNORECASE)
_START = re.compile(r"\bSELECT\s+(DISTINCT\b\s*(?!\s|ON\b))?", re.IGNORECASE)


def distinct(miss: Miss) -> Iterator[Change]:
    more = miss.given.row_count - miss.wanted.row_count
    has_one = miss.expected.outline.has(exp.Distinct)
    for block in miss.answer.blocks:
        is_outermost = block is miss.answer.blocks[0]
        if block.select.find_ancestor(exp.Predicate) or not (rewrite := other_distinct(block)):
            continue
        if block.select.args.get("distinct"):
            if more < 0 or not has_one:
                yield Change(Odds.FAIR, *rewrite, Cause.DUPLICATES)
        elif more > 0 if is_outermost else has_one and not block.is_grouped:
            odds = Odds.HIGH if has_one and is_outermost else Odds.LOW
            yield Change(odds, *rewrite, Cause.DUPLICATES)


def other_distinct(block: Block) -> Rewrite | None:
    """Drops the SELECT's DISTINCT, or gives it one. None for DISTINCT ON."""
    if distinct_on(block.select) or not (start := _keyword_of(block)):
        return None
    if start[1]:
        return Rewrite(without("DISTINCT"), (Edit(*start.span(1), ""),))
    return Rewrite(with_("SELECT DISTINCT"), (Edit(start.end(), start.end(), "DISTINCT "),))


def _keyword_of(block: Block) -> re.Match[str] | None:
    select, sql = block.select, block.lineage.tree.sql
    if select.meta_get("to"):
        ctes = span_of(select.args.get("with_"))
        return _START.search(sql, ctes.end if ctes else place_of(select).start)
    # The first SELECT of a set operation has no span of its own, and its parts follow the keyword.
    parts = span_of(*select.expressions) or place_of(select)
    before = [each for each in _START.finditer(sql) if each.start() < parts.start]
    return before[-1] if before else None


def groupings(miss: Miss) -> Iterator[Change]:
    for block in (each for each in miss.answer.blocks if each.is_grouped):
        group = block.select.args.get("group")
        ours = {miss.answer.meaning(each) for each in group.expressions} if group else set()
        if group and not miss.expected.outline.groupings:
            said = without(miss.answer.text(group))
            yield Change(Odds.LOW, said, (Edit.replacing(group, ""),), Cause.GROUPING)
        for keys in miss.expected.outline.groupings:
            lacking = [x.node for x in keys if miss.expected.meaning(x.node) not in ours]
            texts = [miss.borrowed(each.node, miss.names(block)) or "" for each in keys]
            if not all(texts) or (not lacking and len(keys) == len(ours)):
                continue
            new = f"GROUP BY {', '.join(texts)}"
            if not group:
                edits = (Edit.after(block.rows, f" {new}"),)
                yield Change(Odds.FAIR, with_(new), edits, Cause.GROUPING)
                continue
            old, edits = miss.answer.text(group), (Edit.replacing(group, new),)
            odds = Odds.FAIR if miss.given.row_count != miss.wanted.row_count else Odds.LOW
            yield Change(odds, with_(new, old), edits, Cause.GROUPING)
            added = "".join(f", {miss.borrowed(each, miss.names(block))}" for each in lacking)
            if added and group.expressions:
                edits = (Edit.after(group, added),)
                yield Change(Odds.LOW, with_(old + added, old), edits, Cause.GROUPING)


def sortings(miss: Miss) -> Iterator[Change]:
    """Only an order that chooses rows, or that the policy requires."""
    expected = miss.expected
    orders = [
        keys for x in expected.blocks if (keys := sort_keys_of(x.select)) and _counts(x, miss)
    ]
    orders = orders or list(filter(None, [expected.outline.deciding_order]))
    for block in (each for each in miss.answer.blocks if _counts(each, miss)):
        order = block.select.args.get("order")
        if order and not any(
            _sort(expected, x) == _sort(miss.answer, order.expressions) for x in orders
        ):
            yield from sorted_otherwise(miss, block, order, orders, Cause.SORTING)


def sorted_otherwise(
    miss: Miss, block: Block, order: exp.Expr, orders: list[list[exp.Ordered]], cause: Cause
) -> Iterator[Change]:
    """The other direction, or the expected query's keys."""
    first, old = order.expressions[0], miss.answer.text(order)
    key, is_descending = _sort(miss.answer, [first])[0]
    theirs = [_sort(miss.expected, each)[0] for each in orders]
    if (key, is_descending) not in theirs:
        odds = Odds.HIGH if (key, not is_descending) in theirs or not theirs else Odds.LOW
        is_opposed = all(way != is_descending for _, way in theirs)
        if odds is Odds.HIGH or is_opposed:
            yield Change(odds, *other_direction(miss.answer, order), cause)
    for keys in orders:
        if new := order_by(miss, block, keys):
            yield Change(Odds.FAIR, with_(new, old), (Edit.replacing(order, new),), cause)


def other_direction(query: Parsed, order: exp.Expr, place: int = 0) -> Rewrite:
    """Turns one key of an ORDER BY round."""
    key = order.expressions[place]
    flipped = _DIRECTION.sub("" if key.args.get("desc") else " DESC", query.text(key), count=1)
    edits = (Edit.replacing(key, flipped),)
    return Rewrite(with_(query.outline.lineage.tree.quote(order, edits), query.text(order)), edits)


def order_by(miss: Miss, block: Block, keys: list[exp.Ordered]) -> str | None:
    texts = [miss.borrowed(each.this, miss.names(block)) for each in keys]
    ways = (_DIRECTION.search(miss.expected.text(each)) for each in keys)
    spelled = (f"{text}{way[0] if way else ''}" for text, way in zip(texts, ways, strict=True))
    return f"ORDER BY {', '.join(spelled)}" if all(texts) else None


def limits(miss: Miss) -> Iterator[Change]:
    ours, theirs = miss.answer.outline.row_limit, miss.expected.outline.row_limit
    tree, more = miss.answer.outline.lineage.tree, miss.given.row_count - miss.wanted.row_count
    new = miss.expected.outline.lineage.tree.quote(theirs.span) if theirs else ""
    if ours and ours != theirs and (theirs or more < 0):
        said = with_(new, tree.quote(ours.span)) if new else without(tree.quote(ours.span))
        yield Change(Odds.HIGH, said, (Edit.replacing(ours.span, new),), Cause.LIMIT)
    block = next((x for x in miss.answer.blocks if x.select is x.lineage.root), None)
    if not ours and theirs and block and more > 0:
        order = order_by(miss, block, miss.expected.outline.deciding_order or [])
        if not (sort_keys_of(block.select) or order in (None, "ORDER BY ")):
            new = f"{order} {new}"
        yield Change(Odds.FAIR, with_(new), (Edit.after(block.select, f" {new}"),), Cause.LIMIT)


def set_operations(miss: Miss) -> Iterator[Change]:
    wanted = _SET_WORDS.findall(miss.expected.outline.lineage.tree.sql)
    for node in miss.answer.outline.lineage.root.find_all(exp.SetOperation):
        for rewrite in filter(None, (combined_by(new, miss.answer, node) for new in wanted[:2])):
            yield Change(Odds.HIGH, *rewrite, Cause.SET_OPERATION)


def combined_by(new: str, query: Parsed, node: exp.SetOperation) -> Rewrite | None:
    """Another set operation. None if it is that one already."""
    left, right = place_of(node.this), place_of(node.expression)
    found = _SET_WORDS.search(query.outline.lineage.tree.sql, left.end, right.start)
    if not found or new.upper() == found[0].upper():
        return None
    return Rewrite(with_(new, found[0]), (Edit(*found.span(), new),))


def _counts(block: Block, miss: Miss) -> bool:
    is_root = block.select is block.lineage.root
    return is_limited(block.select) or (is_root and miss.needs_order)


def _sort(query: Parsed, keys: list[exp.Ordered]) -> list[tuple[object, bool]]:
    return [(query.meaning(each.this), bool(each.args.get("desc"))) for each in keys]
