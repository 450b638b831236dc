"""Whether a part of a query has any bearing on the result that is graded."""

from dataclasses import dataclass

from sqlglot import exp

from sqlassay_server.assessment.repairs.meanings import Parsed
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.model.policy import Policy
from sqlassay_server.sql.query.blocks import Block, Source
from sqlassay_server.sql.query.row_limits import distinct_on, is_limited


@dataclass(frozen=True, eq=False)
class Graded(Parsed):
    """An expected query, under its case's policy."""

    policy: Policy

    def bears(self, node: exp.Expr) -> bool:
        """False within a CTE or a column that nothing reads, and an ORDER BY that is not graded."""
        while parent := node.parent:
            if isinstance(parent, exp.CTE) and isinstance(node, exp.Select):
                return any(self.bears(source.node) for _, source in self._readers(node))
            is_order = isinstance(node, exp.Order) and isinstance(parent, exp.Query)
            if is_order and not self._order_counts(parent):
                return False
            is_item = node.arg_key == "expressions"
            if is_item and isinstance(parent, exp.Select) and not self._is_read(node, parent):
                return False
            node = parent
        return True

    def counts_repeats_in(self, block: Block) -> bool:
        """Whether it matters how often a row of the SELECT's FROM comes."""
        select = block.select
        calls = [x for x in select.find_all(exp.AggFunc, exp.Window) if x.parent_select is select]
        if not all(map(_ignores_repeats, calls)):
            return True
        if block.is_grouped or select.args.get("distinct"):
            return False
        return self.counts_repeats_of(select)

    def counts_repeats_of(self, query: exp.Expr) -> bool:
        """Whether it matters how often a row of its result comes."""
        outer = _around(query)
        if isinstance(outer, exp.Exists):
            return False
        if is_limited(query):
            return True
        if outer is None:
            return self.policy.duplicates == "count"
        if isinstance(outer, exp.SetOperation):
            return not outer.args.get("distinct") and self.counts_repeats_of(outer)
        if readers := self._readers(query):
            return any(self.counts_repeats_in(block) for block, _ in readers)
        return not isinstance(outer, exp.In | exp.Any | exp.All)

    def _order_counts(self, query: exp.Expr) -> bool:
        if isinstance(_around(query), exp.Exists):
            return False
        is_graded = query is self.outline.lineage.root and self.policy.row_order == "require"
        if not (is_graded or is_limited(query) or distinct_on(query)):
            return False
        block = next((each for each in self.blocks if each.select is query), None)
        return not (block and Guarantees(block).has_one_row_for([]))

    def _is_read(self, item: exp.Expr, select: exp.Select) -> bool:
        if isinstance(_around(select), exp.Exists):
            return False
        if select.args.get("distinct") or not (readers := self._readers(select)):
            return True
        places = [(select, ""), *((block.select, source.name) for block, source in readers)]
        return any(
            (each.table, each.name) == (name, item.output_name)
            and not any(each is part for part in item.walk())
            and (not name or self.bears(each))
            for place, name in places
            for each in place.find_all(exp.Column)
        ) or any(block.select.is_star for block, _ in readers)

    def _readers(self, query: exp.Expr) -> list[tuple[Block, Source]]:
        """The SELECTs that have it in their FROM."""
        # A recursive CTE's name for itself stands for only its first SELECT.
        if isinstance(query.parent, exp.SetOperation):
            return []
        return [
            (block, source)
            for block in self.blocks
            for source in block.sources
            if source.query and source.query.unnest() is query
        ]


def _ignores_repeats(call: exp.Expr) -> bool:
    return isinstance(call, exp.Min | exp.Max) or isinstance(call.this, exp.Distinct)


def is_one_value(select: exp.Expr) -> bool:
    """Whether it is a subquery that stands for a single value."""
    takers = (exp.From, exp.Join, exp.CTE, exp.Lateral, exp.SetOperation, exp.In, exp.Any, exp.All)
    return (outer := _around(select)) is not None and not isinstance(outer, takers)


def _around(query: exp.Expr) -> exp.Expr | None:
    """What takes its rows, past any brackets."""
    outer = query.parent
    while isinstance(outer, exp.Subquery | exp.Paren):
        outer = outer.parent
    return outer
