"""Runs a query again without its rounding, to see whether that hid a difference."""

from collections.abc import Iterable
from dataclasses import replace

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty
from sqlassay_server.assessment.forms.reading import MOST_ROWS, Reader, is_comparable
from sqlassay_server.assessment.forms.series import Series, Side
from sqlassay_server.sql.query.lineage import Lineage
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.tree import Edit


def agree_unrounded(reader: Reader, coarse: Iterable[Series]) -> bool | None:
    """Takes one query for each side that rounds. None if the rounding cannot be taken out."""
    rounded, sides = list(coarse), []
    for side in (reader.expected, reader.answer):
        own = [series for series in rounded if series.side is side]
        if not (unrounded := _unrounded(side, own) if own else side):
            return None
        sides.append(unrounded)
    if not is_comparable(sides[0].table, sides[1].table):
        return False
    # The other side may be rounded too, only less.
    for setting in (reader.setting._replace(has_set_precision=True), reader.setting):
        reading = replace(reader, expected=sides[0], answer=sides[1], setting=setting).best
        # With a format go the words that named its unit.
        forms = (x for x in reading.forms if x.rule not in ("unit", "percent")) if reading else ()
        if reading and all(form.certainty is Certainty.SURE for form in forms):
            return True
    return False


def _unrounded(side: Side, columns: list[Series]) -> Side | None:
    if not side.outline:
        return None
    lineage = side.outline.lineage
    found = [_roundings(each.term.node, lineage) if each.term else [] for each in columns]
    if not all(found):
        return None
    calls = (call for each in found for call in each)
    edits = {Edit.replacing(call, f"({lineage.tree.written(_inner(call))})") for call in calls}
    sql = lineage.tree.written(lineage.tree.root, edits)
    table = side.probe.attempt(sql, MOST_ROWS)
    # What formats a number may round it once more.
    is_finer = table and not table.data.equals(side.table.data)
    return replace(side, sql=sql, table=table) if table and is_finer else None


def _roundings(node: exp.Expr, lineage: Lineage) -> list[exp.Expr]:
    """The last roundings on a value's way into the result."""
    node = lineage.term(node).node
    is_cast = isinstance(node, exp.Cast) and node.is_type(*exp.DataType.INTEGER_TYPES, "decimal")
    is_format = isinstance(node, exp.ToChar) or (
        isinstance(node, exp.Format) and len(node.expressions) == 1
    )
    if (isinstance(node, exp.Round) or is_cast or is_format) and span_of(_inner(node)):
        # What a format takes is often rounded already.
        return (is_format and _roundings(_inner(node), lineage)) or [node]
    if isinstance(node, exp.Column | exp.AggFunc | exp.Window):
        return []
    return [each for part in node.iter_expressions() for each in _roundings(part, lineage)]


def _inner(rounding: exp.Expr) -> exp.Expr:
    inner: exp.Expr = rounding.expressions[0] if isinstance(rounding, exp.Format) else rounding.this
    return inner
