"""A query's parts, each with a meaning that is equal for the same part of another query."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property

from sqlglot import exp

from sqlassay_server.sql.query.blocks import Block, blocks_of
from sqlassay_server.sql.query.conditions import Condition, conditions_in
from sqlassay_server.sql.query.lineage import Field
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.parsing import span_of

_HOLDERS = (exp.Where, exp.Having, exp.Qualify, exp.Join)


@dataclass(frozen=True, eq=False)
class Clause:
    """One of the conditions that AND joins in a WHERE, HAVING, QUALIFY or ON."""

    node: exp.Expr
    holder: exp.Expr
    block: Block
    conditions: list[Condition]
    # What it tests, in pieces that are equal however the tests are spelled or grouped.
    atoms: frozenset[Hashable]
    # The columns that it tests, or the aggregate if that has none.
    subjects: frozenset[Hashable]

    @property
    def text(self) -> str:
        return self.block.lineage.tree.quote(self.node)

    @cached_property
    def fields(self) -> frozenset[Field]:
        terms = (term for each in self.conditions for term in (each.left, *each.right))
        return frozenset(field for term in terms for field in term.fields)

    @cached_property
    def is_join(self) -> bool:
        first = self.conditions[0]
        is_equality = len(self.conditions) == 1 and first.operator == "="
        return is_equality and all(term.fields for term in (first.left, *first.right))

    @property
    def is_on_groups(self) -> bool:
        return any(each.is_on_groups for each in self.conditions)


@dataclass(frozen=True, eq=False)
class Parsed:
    outline: Outline
    # One name for the columns that either query's joins hold equal.
    same: Mapping[Field, Field]

    @property
    def blocks(self) -> list[Block]:
        return blocks_of(self.outline)

    def block_of(self, node: exp.Expr) -> Block | None:
        return next((each for each in self.blocks if each.select is node.parent_select), None)

    def text(self, node: exp.Expr) -> str:
        return self.outline.lineage.tree.quote(node)

    @cached_property
    def clauses(self) -> list[Clause]:
        grouped: dict[int, tuple[exp.Expr, list[Condition]]] = {}
        for condition in self.outline.conditions:
            holder = condition.node.find_ancestor(*_HOLDERS)
            for node in conjuncts(holder) if holder else ():
                if any(each is condition.node for each in node.walk()):
                    grouped.setdefault(id(node), (node, []))[1].append(condition)
        return list(filter(None, (self._clause(*each) for each in grouped.values())))

    @cached_property
    def aggregate_filters(self) -> list[Clause]:
        """The conditions of an aggregate's FILTER or CASE, which may do the work of a WHERE."""
        lineage, found = self.outline.lineage, []
        for holder in lineage.root.find_all(exp.Where, exp.If):
            if isinstance(
                holder.find_ancestor(exp.Filter, exp.AggFunc, exp.Select), exp.Func | exp.Filter
            ):
                for node in conjuncts(holder):
                    conditions = list(conditions_in(node, lineage, negated=False))
                    found.append(self._clause(node, conditions))
        return list(filter(None, found))

    def takes_out(self, clause: Clause) -> bool:
        """Whether the rows that meet it are left out: by NOT IN, EXCEPT or an anti-join."""
        first = clause.conditions[0]
        # A NOT of its own is in its text, unless a comparison has taken that in.
        is_one_comparison = first.operator and len(clause.conditions) == 1
        if first.is_negated and (is_one_comparison or clause.node.unnest().key != "not"):
            return True
        for test in (each for each in self.clauses if each.conditions[0].operator == "IS"):
            names = {each.table for each in test.node.find_all(exp.Column)}
            for source in (each for each in test.block.sources if each.name in names):
                join = source.node.parent
                is_outer = isinstance(join, exp.Join) and join.side and test.holder is not join
                if is_outer and (clause.holder is join or clause.block.select is source.query):
                    return True
        return False

    @cached_property
    def atoms(self) -> frozenset[Hashable]:
        return frozenset(atom for clause in self.clauses for atom in clause.atoms)

    def lone_clauses(self, other: "Parsed") -> list[Clause]:
        return [each for each in self.clauses if not each.atoms <= other.atoms]

    def meaning(self, node: exp.Expr) -> Hashable:
        term = self.outline.lineage.term(node)
        if field := term.as_field:
            return self.same.get(field, field)
        if id(term.node) not in self._known:
            self._known[id(term.node)] = None
            self._known[id(term.node)] = self._meaning(term.node)
        return self._known[id(term.node)]

    @cached_property
    def _known(self) -> dict[int, Hashable]:
        return {}

    def _meaning(self, node: exp.Expr) -> Hashable:
        if isinstance(node, exp.Literal):
            return _constant(node)
        if isinstance(node, exp.Column | exp.Identifier):
            return node.name
        if isinstance(node, exp.Subquery):
            return self.meaning(node.this)
        if isinstance(node, exp.Table):
            table = self.outline.lineage.table(node)
            return table.name if table else "query"
        if isinstance(node, exp.Count) and not isinstance(node.this, exp.Distinct):
            term = self.outline.lineage.term(node)
            # Without an outer join, a column that a join holds equal to another is never NULL.
            is_of_rows = not self.outline.has_outer_join and term.fields <= self._joined
            return "count", frozenset() if is_of_rows else term.fields
        settings = (
            f"{k}={v}".lower() for k, v in node.args.items() if isinstance(v, str | bool) and v
        )
        parts = sorted(node.iter_expressions(), key=lambda each: str(each.arg_key))
        meanings = (self.meaning(each) for each in parts if not isinstance(each, exp.TableAlias))
        return node.key, frozenset(settings), tuple(meanings)

    @cached_property
    def _joined(self) -> set[Field]:
        return {field for left, right, _ in self.outline.joins for field in (left, right)}

    def _clause(self, node: exp.Expr, conditions: list[Condition]) -> Clause | None:
        holder, block = node.find_ancestor(*_HOLDERS, exp.If), self.block_of(node)
        if not (holder and block):
            return None
        atoms = frozenset(atom for each in conditions for atom in self._atoms(each))
        fields = (field for each in conditions for field in each.left.fields)
        subjects: set[Hashable] = {self.same.get(field, field) for field in fields}
        subjects = subjects or {each.left.node.key for each in conditions}
        return Clause(node, holder, block, conditions, atoms, frozenset(subjects))

    def _atoms(self, condition: Condition) -> list[Hashable]:
        left, right = condition.left, condition.right
        if condition.operator == "=" and left.as_field and right[0].as_field:
            return [frozenset((left.as_field, right[0].as_field))]
        subject = self.meaning(left.node), condition.is_optional
        if not (condition.is_filter and right):
            is_not = isinstance(condition.node, exp.Not)
            return [(subject, condition.operator, is_not, *(self.meaning(x.node) for x in right))]
        tests = condition.tests
        groups = [{each} for each in tests] if condition.operator == "BETWEEN" else [tests]
        return [(subject, frozenset(each)) for each in groups]


def conjuncts(holder: exp.Expr) -> list[exp.Expr]:
    """The conditions that AND joins in a WHERE, HAVING, QUALIFY or ON."""
    test = holder.args.get("on") if isinstance(holder, exp.Join) else holder.this
    if isinstance(test, exp.And):
        return list(test.flatten(unnest=False))
    return [test] if test else []


def is_written(node: exp.Expr) -> bool:
    """False for what sqlglot spelled out, such as the condition of USING."""
    return span_of(node) is not None


def _constant(node: exp.Literal) -> Hashable:
    try:
        return Decimal(node.name) if node.name[:1].isdigit() else node.name
    except InvalidOperation:
        return node.name
