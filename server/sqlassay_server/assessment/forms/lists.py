"""Lists that an aggregate made, with their items in another order or otherwise separated."""

import json
import re
from collections.abc import Hashable, Iterator
from dataclasses import replace

from sqlglot import exp

from sqlassay_server.assessment.forms.links import Certainty, Form, Keyed, Setting
from sqlassay_server.assessment.forms.series import Series
from sqlassay_server.model.table import Kind

_COLLECTS = re.compile(
    r"\b(?:group_?concat|\w+_agg|listagg|list|collect_(?:list|set)|json_group_array)\s*\(", re.I
)
_SORTS = re.compile(r"\b(?:list_sort|array_sort|sort_array)\b", re.IGNORECASE)


def list_forms(expected: Series, answer: Series, setting: Setting) -> Iterator[Keyed]:
    columns = expected, answer
    if not all(
        x.kind in (Kind.TEXT, Kind.NESTED) and _COLLECTS.search(x.side.sql) for x in columns
    ):
        return
    # A text that is stored as a list keeps its order.
    if any(x.term and x.term.is_known and not x.term.is_of_many_rows for x in columns):
        return
    ours, theirs = map(_items, columns)
    yield Keyed(ours, theirs, (Form("list", "lists the same items, written another way"),))
    form = Form("list_order", "lists the same items in another order")
    if setting.question.sets_an_order or _is_sorted(expected):
        form = replace(form, certainty=Certainty.UNCLEAR, but="the case gives them an order")
    ours, theirs = ([each and tuple(sorted(each)) for each in side] for side in (ours, theirs))
    yield Keyed(ours, theirs, (form,))


def _is_sorted(series: Series) -> bool:
    """By an ORDER BY in the aggregate or in a query that feeds it, which is how SQLite does it."""
    if not (outline := series.side.outline) or _SORTS.search(series.side.sql):
        return True
    root = outline.lineage.root
    orders = (each for each in root.find_all(exp.Order) if each.parent is not root)
    return any(not isinstance(each.parent, exp.Window) for each in orders)


def _items(series: Series) -> list[tuple[str, ...] | None]:
    calls = series.term.node.find_all(exp.GroupConcat) if series.term else ()
    given = (call.args.get("separator") for call in calls)
    separator = next((each.name for each in given if each and each.is_string), ",")

    def split(value: Hashable) -> tuple[str, ...]:
        text = str(value)
        if series.kind is Kind.NESTED and text.startswith("["):
            return tuple(x if isinstance(x, str) else json.dumps(x) for x in json.loads(text))
        pieces = text.split(separator.strip() or separator) if separator else [text]
        return tuple(piece.strip() for piece in pieces)

    return [None if each is None else split(each) for each in series.values]
