"""Ties among the rows of which a query picks some, by `row_number()` or DISTINCT ON.

The query runs again with its ties settled one way, then the other. If its result holds, no tie
decided it: rows that tie and are alike in all that is used do no harm.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlglot import exp
from sqlglot.optimizer.scope import find_all_in_scope

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.ranking import MOST_ROWS
from sqlassay_server.assessment.values import keys_of_rerun
from sqlassay_server.assessment.wording import code
from sqlassay_server.model.table import Table
from sqlassay_server.sql.query.lineage import Lineage
from sqlassay_server.sql.query.outline import outline_of
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.row_limits import distinct_on, row_limit_of, sort_keys_of
from sqlassay_server.sql.query.tree import Edit

_PICKS = re.compile(r"\brow_number\b|\bntile\b|\bdistinct\s+on\b", re.IGNORECASE)
_UNSORTABLE_TYPE = re.compile(r"json|xml|geo|point|struct|record|array|map|\[", re.IGNORECASE)
_NO_SORT_KEYS = (exp.Window, exp.Query, exp.Explode, exp.GenerateSeries, exp.Anonymous)
_MOST_TIE_BREAKERS = 100


class Picker:
    """The places at which a query picks rows, and the query with its ties settled otherwise."""

    def __init__(self, lineage: Lineage, places: list[exp.Expr]) -> None:
        """Each place is a window or a DISTINCT ON."""
        self._lineage, self._tree, self._places = lineage, lineage.tree, places

    def described(self, owner: str) -> str:
        names = {f"{self._tree.quote(each.this)} OVER …" for each in self._places if each.this}
        alone = self._tree.quote(self._places[0]) if len(self._places) == 1 and names else ""
        name = alone or min(names, default="DISTINCT ON")
        return f"{code(name)} in {owner} picks among rows that tie"

    def settled(self) -> Iterator[str]:
        """The query with its ties broken upwards, then downwards."""
        for way in ("ASC NULLS FIRST", "DESC NULLS LAST"):
            edits = [self._settling(place, way) for place in self._places]
            yield self._tree.written(self._tree.root, filter(None, edits))

    def keeping_ties(self) -> str | None:
        """The query with rank() in place of row_number(), if it has any."""
        calls = [place.this for place in self._places if isinstance(place.this, exp.RowNumber)]
        edits = [Edit.replacing(call, "rank()") for call in calls]
        return self._tree.written(self._tree.root, edits) if edits else None

    def _settling(self, place: exp.Expr, way: str) -> Edit | None:
        written, spelled, select = self._tree.written, self._lineage.spelled, place.parent_select
        if not select or not (keys := [f"{key} {way}" for key in self._tie_breakers(select)]):
            return None
        if isinstance(place, exp.Window):
            # Whole, since a named window may serve other calls too.
            partition = ", ".join(map(spelled, place.args.get("partition_by") or ()))
            window = f"ORDER BY {', '.join([*map(written, sort_keys_of(place)), *keys])}"
            window = f"PARTITION BY {partition} {window}" if partition else window
            return Edit.replacing(place, f"{written(place.this)} OVER ({window})")
        if order := select.args.get("order"):
            return Edit.after(order, f", {', '.join(keys)}")
        clause = f" ORDER BY {', '.join([*map(spelled, distinct_on(select)), *keys])} "
        limit = row_limit_of(select).span
        return Edit(limit.start, limit.start, clause) if limit else Edit.after(select, clause)

    def _tie_breakers(self, select: exp.Select) -> list[str]:
        """What its columns are made of, which is all that the rest of the query sees of a row."""
        parts = [each.unalias() for each in select.expressions]
        if select.args.get("group"):
            parts = [each for each in parts if not each.find(*_NO_SORT_KEYS)]
        else:
            # An expression may give several rows, as unnest() does, and sorting by it would too.
            parts = [column for each in parts for column in find_all_in_scope(each, exp.Column)]
        keys: dict[str, None] = {}
        for part in parts:
            term = self._lineage.term(part)
            is_unsortable = term.as_field and _UNSORTABLE_TYPE.search(term.as_field.type)
            if not (term.is_constant or part.is_star or is_unsortable):
                keys[self._lineage.spelled(part)] = None
        return list(keys)[:_MOST_TIE_BREAKERS]


def picker_of(sql: str, probe: Probe) -> Picker | None:
    """None for a query that picks no rows."""
    if not _PICKS.search(sql) or not (outline := outline_of(sql, probe.schema_index)):
        return None
    # An alias in QUALIFY is a copy of its window, at the same place in the text.
    windows = {
        span_of(node): node
        for node in (term.node for term in outline.tested)
        if isinstance(node, exp.Window) and isinstance(node.this, exp.RowNumber | exp.Ntile)
        # DuckDB also takes an order inside the call.
        if not node.this.find(exp.Order)
    }
    distinct = (each for each in outline.lineage.root.find_all(exp.Distinct) if each.args.get("on"))
    places: list[exp.Expr] = [*windows.values(), *distinct]
    return Picker(outline.lineage, places) if places else None


def tie_among_picked(
    owner: str, sql: str, table: Table, probe: Probe, columns: Sequence[int] = ()
) -> str | None:
    """Describes such a tie if it decided these columns of the result; by default, any."""
    if table.truncated or len(table.data) > MOST_ROWS or not (picker := picker_of(sql, probe)):
        return None
    for variant in picker.settled():
        if (other := probe.attempt(variant, MOST_ROWS)) and not holds(table, other, columns):
            # The clock, chance or moving data would change it too.
            again = probe.attempt(sql, MOST_ROWS)
            is_steady = again and holds(table, again, columns)
            return f"{picker.described(owner)}, and they differ" if is_steady else None
    return None


def holds(table: Table, rerun: Table, columns: Sequence[int] = ()) -> bool:
    """Whether another run of a query has the same rows, in any order."""
    own, other = keys_of_rerun(table, rerun, columns)
    return Counter(own) == Counter(other)
