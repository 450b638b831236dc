"""Mistakes in what a query works out: an aggregate, a count, a column, a NULL or a division."""

import re
from collections.abc import Iterator
from typing import TypeVar

from sqlglot import exp

from sqlassay_server.assessment.repairs.changes import Rewrite, with_
from sqlassay_server.assessment.repairs.value_edits import everywhere
from sqlassay_server.assessment.repairs.window_edits import other_function
from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.like_columns import is_moment, like_column
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.sql.query.blocks import Block
from sqlassay_server.sql.query.lineage import needs_brackets
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.row_limits import sort_keys_of
from sqlassay_server.sql.query.tree import Edit, place_of

Node = TypeVar("Node", bound=exp.Expr)

_OTHER_AGGREGATE = {"sum": "avg", "avg": "sum", "median": "avg", "min": "max", "max": "min"}
_OTHER_AGGREGATE |= {"arg_max": "arg_min", "arg_min": "arg_max"}
_OTHER_AGGREGATE |= {"max_by": "min_by", "min_by": "max_by"}
_WHOLE_FLOAT = re.compile(r"([0-9]+)\.0*")


def other_aggregates(query: Graded) -> Iterator[Mistake]:
    for block, call in written(query, exp.AggFunc):
        name = _OTHER_AGGREGATE.get(query.text(call).partition("(")[0].strip().lower())
        sure = Guarantees(block)
        if not name or (not _is_windowed(call) and sure.has_one_input_for(sure.group_keys)):
            continue
        # As in `max(name)` beside `GROUP BY id`, where it only has to be some aggregate.
        is_filler = isinstance(call, exp.Min | exp.Max) and not _is_windowed(call)
        if not (is_filler and sure.settle(sure.group_keys, [call.this])):
            said, (edit,) = other_function(name, query, call)
            yield Mistake(call, Rewrite(said, _edits(query, block, call, edit.text)))


def other_counts(query: Graded) -> Iterator[Mistake]:
    """Rows for distinct values, distinct values for rows, and rows for values."""
    for block, call in written(query, exp.Count):
        if _is_windowed(call) or not call.this:
            continue
        sure, is_distinct = Guarantees(block), isinstance(call.this, exp.Distinct)
        values = call.this.expressions if is_distinct else [call.this]
        if len(values) != 1 or not values[0].find(exp.Column) or not span_of(*values):
            continue
        arguments, text = [], query.text(values[0])
        # Nobody takes a count of dates for one of distinct dates.
        is_plain = isinstance(call.this, exp.Column) and not is_moment(sure.column(call.this))
        value = _only_value(values[0])
        is_unique = Guarantees(block, counting=value).has_one_input_for([*sure.group_keys, value])
        if (is_distinct or is_plain) and not is_unique:
            arguments.append(text if is_distinct else f"DISTINCT {text}")
        if isinstance(call.this, exp.Column) and not sure.is_never_null(call.this):
            arguments.append("*")
        for argument in arguments:
            yield swapped(query, block, call, f"{query.text(call).partition('(')[0]}({argument})")


def like_columns(query: Graded) -> Iterator[Mistake]:
    for block, column in written(query, exp.Column):
        is_counted = isinstance(column.parent, exp.Count)
        if not is_counted and (new := like_column(column, block)):
            yield swapped(query, block, column, new)


def forgotten_nulls(query: Graded) -> Iterator[Mistake]:
    """A value without the COALESCE that stands in for its NULLs."""
    for block, call in written(query, exp.Coalesce):
        if not Guarantees(block).is_never_null(call.this):
            yield from unwrapped(query, block, call, call.this)


def whole_divisions(query: Graded) -> Iterator[Mistake]:
    """Without the cast or the `.0` that keeps the fraction, where the engine would drop it."""
    lineage = query.outline.lineage
    for _, division in written(query, exp.Div):
        is_whole = all("int" in x.type.lower() for x in lineage.term(division).fields)
        if not division.args.get("typed") or not is_whole or lineage.term(division).has(exp.Avg):
            continue
        edits = []
        for part in division.walk(prune=lambda x: isinstance(x, exp.Query | exp.Predicate)):
            if isinstance(part, exp.Literal) and (number := _WHOLE_FLOAT.fullmatch(part.name)):
                edits += [Edit.replacing(part, number[1])] if part.is_number else []
            elif isinstance(part, exp.Cast) and part.is_type(*exp.DataType.REAL_TYPES):
                text = query.text(part.this)
                text = f"({text})" if needs_brackets(part.this, part) else text
                edits += [Edit.replacing(part, text)] if part.meta_get("to") else []
        if edits:
            said = with_(lineage.tree.quote(division, edits), query.text(division))
            yield Mistake(division, Rewrite(said, tuple(edits)))


def written(query: Graded, kind: type[Node]) -> Iterator[tuple[Block, Node]]:
    for node in query.outline.lineage.root.find_all(kind):
        is_written = node.meta_get("to") or (kind is exp.Div and span_of(node))
        if is_written and (block := query.block_of(node)):
            yield block, node


def swapped(query: Graded, block: Block, node: exp.Expr, new: str) -> Mistake:
    return Mistake(node, Rewrite(with_(new, query.text(node)), _edits(query, block, node, new)))


def unwrapped(query: Graded, block: Block, node: exp.Expr, part: exp.Expr) -> Iterator[Mistake]:
    """A part in place of the whole."""
    if span_of(part):
        text = query.text(part)
        yield swapped(query, block, node, f"({text})" if needs_brackets(part, node) else text)


def _edits(query: Graded, block: Block, node: exp.Expr, new: str) -> tuple[Edit, ...]:
    """An agent that mistakes a value does so throughout a SELECT.

    Of two columns with one meaning, as in a self-join, only the one with this source is meant.
    """
    tests = [*filter(None, map(block.select.args.get, ("where", "qualify"))), *block.joins]
    own = {span_of(each) for each in block.select.find_all(type(node)) if each == node}
    edits = [each for each in everywhere(query, block, node, new, tests) if each[:2] in own]
    # In the tree, a sort key that is also selected is the name of that output.
    is_bare = any(span_of(x) in own and x.unalias() == node for x in block.select.selects)
    old = query.text(node)
    for key in sort_keys_of(block.select) if is_bare and isinstance(node, exp.Column) else ():
        if query.text(key).split()[:1] == [old]:
            edits.append(Edit(place_of(key).start, place_of(key).start + len(old), new))
    return tuple(dict.fromkeys(edits))


def _only_value(node: exp.Expr) -> exp.Expr:
    """The `x` of `CASE WHEN ... THEN x END`."""
    is_one = isinstance(node, exp.Case) and len(node.args["ifs"]) == 1
    return node.args["ifs"][0].args["true"] if is_one and not node.args.get("default") else node


def _is_windowed(call: exp.Expr) -> bool:
    call = call.parent if isinstance(call.parent, exp.Filter) else call
    return isinstance(call.parent, exp.Window) and call.arg_key == "this"
