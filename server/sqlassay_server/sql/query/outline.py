"""What a query reads, filters, joins, groups and sorts, in whichever CTE or subquery it does so."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, find_all_in_scope

from sqlassay_server.sql.query.conditions import Condition, conditions_in
from sqlassay_server.sql.query.lineage import Field, Lineage, Term
from sqlassay_server.sql.query.row_limits import RANKS, is_limited, row_limit_of, sort_keys_of
from sqlassay_server.sql.query.tree import QueryTree, tree_of_query
from sqlassay_server.sql.schema_index import SchemaIndex

_TESTERS = (exp.Predicate, exp.Connector, exp.Not, exp.Where, exp.Case, exp.If, exp.CountIf)
# sqlglot also counts rank() and lag() as aggregates.
_AGGREGATES_OVER_WINDOWS = (exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)


class Join(NamedTuple):
    """From `a = b` or `a IN (SELECT b ...)`."""

    left: Field
    right: Field
    is_negated: bool


class Outline:
    def __init__(self, tree: QueryTree, schema: SchemaIndex) -> None:
        self.lineage = lineage = Lineage(tree, schema)
        # By the schema's names, in the order in which they come.
        self.tables: dict[str, None] = {}
        self.conditions: list[Condition] = []
        self.joins: list[Join] = []
        self.groupings: list[list[Term]] = []
        self.aggregates: list[Term] = []
        self.windows: list[Term] = []
        # All that is compared anywhere, also in a CASE or a FILTER.
        self.tested: list[Term] = []
        # The query itself and those that its rows come from, outermost first.
        self.feeders: list[exp.Expr] = []
        self.joined_tables: set[str] = set()
        # For each query, the ways in which it was reached: whether negated, and whether it feeds.
        self._reached: dict[int, set[tuple[bool, bool]]] = defaultdict(set)
        if root := lineage.scope_of(lineage.root):
            self._visit(root, negated=False, feeds=True)
        # sqlglot has no scope for DuckDB's SUMMARIZE, nor for its PIVOT as a statement. And
        # what a semantic view joins, filters and adds up is written elsewhere.
        pivots = lineage.root.find_all(exp.Pivot, exp.Summarize, exp.SemanticView)
        self.is_whole = bool(root) and not any(each.this for each in pivots)
        if not self.is_whole:
            ctes = {cte.alias for cte in lineage.root.find_all(exp.CTE)}
            named = (each for each in lineage.root.find_all(exp.Table) if each.name not in ctes)
            self.tables |= {table.name: None for table in map(lineage.table, named) if table}
        self.selected = lineage.outputs(lineage.root)
        limited = next(filter(is_limited, self.feeders), None)
        self.row_limit = row_limit_of(limited) if limited else None

    def has(self, *kinds: type[exp.Expr]) -> bool:
        return self.lineage.root.find(*kinds) is not None

    @property
    def has_outer_join(self) -> bool:
        return any(join.side for join in self.lineage.root.find_all(exp.Join))

    @property
    def deciding_order(self) -> list[exp.Ordered]:
        """The sort keys that choose its top rows, for a limit or for a rank that it filters by."""
        limited = [place for place, query in enumerate(self.feeders) if is_limited(query)]
        ranks = [
            window
            for each in self.conditions
            if each.is_filter and isinstance(window := each.left.node, exp.Window)
            if isinstance(window.this, RANKS)
            if not window.args.get("partition_by")
        ]
        orders = map(sort_keys_of, self.feeders[limited[0] :] if limited else ranks)
        return next(filter(None, orders), [])

    def _visit(self, scope: Scope, *, negated: bool, feeds: bool) -> None:
        """A CTE is read where it is used, since that says what its conditions count for."""
        query = scope.expression
        earlier = set(self._reached[id(query)])
        if (negated, feeds) in earlier:
            return
        self._reached[id(query)].add((negated, feeds))
        self.feeders += [query] * feeds
        # As in `(SELECT ...) LIMIT 1`.
        for inner in scope.derived_table_scopes if isinstance(query, exp.Subquery) else ():
            self._visit(inner, negated=negated, feeds=feeds)
        for name, node in scope.references:
            source = scope.sources.get(name)
            # The source of a CTE with a PIVOT is only its name.
            source = scope.cte_sources.get(node.name, source) if node.args.get("pivots") else source
            if isinstance(source, Scope):
                is_anti = getattr(node.find_ancestor(exp.Join, exp.Select), "kind", "") == "ANTI"
                self._visit(source, negated=negated or is_anti, feeds=feeds)
            elif table := self.lineage.table(source):
                self.tables[table.name] = None
                self.joined_tables |= {table.name} if feeds else set()
        for place, arm in enumerate(scope.set_operation_scopes):
            is_taken_out = place == 1 and isinstance(query, exp.Except)
            self._visit(arm, negated=negated or is_taken_out, feeds=False)
        if (negated, not feeds) not in earlier:
            self._read_conditions(query, negated=negated)
        for part in () if earlier else scope.walk():
            self._read_node(part)
        for inner in scope.subquery_scopes:
            around = inner.expression.find_ancestor(exp.Not, exp.Select)
            self._visit(inner, negated=negated or isinstance(around, exp.Not), feeds=False)

    def _read_conditions(self, query: exp.Expr, *, negated: bool) -> None:
        clauses = (query.args.get(name) for name in ("where", "having", "qualify"))
        tests = [clause.this for clause in clauses if clause]
        joins = find_all_in_scope(query, exp.Join)
        for test in filter(None, [*tests, *(join.args.get("on") for join in joins)]):
            for condition in conditions_in(test, self.lineage, negated=negated):
                self.conditions.append(condition)
                self._read_join(condition)

    def _read_join(self, condition: Condition) -> None:
        right = condition.right
        if condition.operator == "IN" and right and isinstance(right[0].node, exp.Query):
            right = tuple(self.lineage.outputs(right[0].node))
        elif condition.operator != "=":
            return
        if len(right) == 1 and (one := condition.left.as_field) and (other := right[0].as_field):
            self.joins.append(Join(one, other, condition.is_negated))

    def _read_node(self, node: exp.Expr) -> None:
        term, parent = self.lineage.term, node.parent
        if isinstance(parent, _TESTERS) and not isinstance(node, exp.Connector):
            self.tested.append(term(node))
        if isinstance(node, exp.Group) and parent:
            # GROUP BY ALL names no keys.
            implied = (each for each in self.lineage.outputs(parent) if not each.is_of_many_rows)
            self.groupings.append(list(map(term, node.iter_expressions())) or list(implied))
        elif isinstance(node, exp.Window):
            self.windows.append(term(node))
        # With two arguments, min() and max() are of one row.
        elif isinstance(node, exp.AggFunc) and not node.expressions:
            window = node.find_ancestor(exp.Window, exp.AggFunc, exp.Order, exp.Select)
            if isinstance(node, _AGGREGATES_OVER_WINDOWS) or not isinstance(window, exp.Window):
                self.aggregates.append(term(node))
            if isinstance(parent, exp.Filter) and not isinstance(window, exp.Window):
                self.aggregates.append(term(parent))


def equal_fields(joins: list[Join]) -> dict[Field, Field]:
    """One name for the columns that these hold equal."""
    same: dict[Field, Field] = {}
    for left, right, _ in joins:
        old, new = same.get(right, right), same.get(left, left)
        same = {key: new if value == old else value for key, value in same.items()} | {old: new}
    return same


@lru_cache(maxsize=16)
def outline_of(sql: str, schema: SchemaIndex) -> Outline | None:
    """None for a query that sqlglot cannot follow."""
    tree = tree_of_query(sql, schema.dialect)
    try:
        return Outline(tree, schema) if tree else None
    except (SqlglotError, RecursionError):
        return None


def whole_outline_of(sql: str, schema: SchemaIndex) -> Outline | None:
    """None also for a query that sqlglot follows only in part."""
    found = outline_of(sql, schema)
    return found if found and found.is_whole else None
