"""What holds of one SELECT's rows on any data: which values are never NULL, and which unique."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from sqlglot import exp

from sqlassay_server.assessment.repairs.meanings import conjuncts
from sqlassay_server.assessment.strength.like_columns import key_of
from sqlassay_server.assessment.strength.nulls import (
    Name,
    name_of,
    nulling,
    rejects,
    tested_for_null,
)
from sqlassay_server.model.schema import SchemaColumn
from sqlassay_server.sql.query.blocks import Block, Source
from sqlassay_server.sql.query.row_limits import RANKS, distinct_on, row_limit_of

_OF_THEIR_VALUES = (exp.Sum, exp.Avg, exp.Min, exp.Max)
_KEEPING_VALUES = (exp.Alias, exp.Paren, exp.Cast, exp.Neg, exp.Add, exp.Sub, exp.Mul, exp.Round)


class Guarantees:
    """False means only that it is not known."""

    def __init__(
        self, block: Block, ignoring: exp.Expr | None = None, counting: exp.Expr | None = None
    ) -> None:
        """Of its rows without a condition or a join, and of those that have a counted value."""
        self._block, self._ignoring, self._counted = block, ignoring, nulling(counting)
        self._select = block.select
        self._sources = {each.name: each for each in block.sources}

    def is_never_null(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Column):
            return self._rejects(name_of(node).__eq__) or self._has_values(node)
        if isinstance(node, exp.Coalesce):
            return any(map(self.is_never_null, node.iter_expressions()))
        if isinstance(node, _OF_THEIR_VALUES):
            return bool(self._select.args.get("group")) and self.is_never_null(node.this)
        if isinstance(node, _KEEPING_VALUES):
            operands = (x for x in (node.this, node.args.get("expression")) if x)
            return all(map(self.is_never_null, operands))
        call = node.this if isinstance(node, exp.Window | exp.Filter) else node
        return isinstance(call, (exp.Literal, exp.Boolean, exp.Count, *RANKS))

    def needs_a_row_of(self, source: str) -> bool:
        """Whether its conditions drop a row in which all of a source's columns are NULL."""
        return self._rejects(lambda name: name[0] == source)

    def has_one_input_for(self, keys: Iterable[exp.Expr]) -> bool:
        """Whether no two rows of its FROM and WHERE agree in all of these."""
        known = self._settled_by(keys)
        return self._is_understood and all(name in known for name in self._sources)

    def has_one_row_for(self, keys: Iterable[exp.Expr]) -> bool:
        """Likewise after its GROUP BY, but before its DISTINCT."""
        if not self._block.is_grouped:
            return self.has_one_input_for(keys)
        group = self._select.args.get("group")
        is_plain = not (group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets))
        return is_plain and self.settle(keys, self.group_keys)

    def settle(self, keys: Iterable[exp.Expr], values: Iterable[exp.Expr]) -> bool:
        """Whether rows that agree in the keys also agree in the values."""
        known = self._settled_by(keys)
        return all(self._is_settled(each, known) for each in values)

    @property
    def group_keys(self) -> list[exp.Expr]:
        if not (group := self._select.args.get("group")):
            return []
        # GROUP BY ALL names none.
        implied = (each for each in self._select.selects if not each.find(exp.AggFunc, exp.Window))
        return list(group.expressions or implied)

    def always_finds_one(self, source: Source, join: exp.Join) -> bool:
        """Whether the join follows a foreign key that is never NULL, and tests nothing else."""
        tests = conjuncts(join)
        for test in tests:
            sides = [each.unnest() for each in test.unnest().iter_expressions()]
            if not isinstance(test.unnest(), exp.EQ):
                return False
            if not any(self._refers(one, other, source) for one, other in (sides, sides[::-1])):
                return False
        return bool(tests)

    def finds_at_most_one(self, source: Source, join: exp.Join) -> bool:
        equal = (x for test in conjuncts(join) if isinstance(test, exp.EQ) for x in _sides(test))
        own = {x.name for x in equal if isinstance(x, exp.Column) and x.table == source.name}
        return self._is_key(own, source)

    def passes_over(self, columns: set[Name]) -> bool:
        """Whether a row in which all of these are NULL adds nothing to its result."""
        select = self._select
        if not self._block.is_grouped:
            test = select.find_ancestor(exp.In, exp.Select)
            is_list = isinstance(test, exp.In) and not test.find_ancestor(exp.Not)
            return is_list and bool(nulling(select.selects[0]) & columns)
        calls = (each for each in select.find_all(exp.AggFunc) if each.parent_select is select)
        # A group that has only such rows would be a row of the result.
        return not self.group_keys and all(nulling(each.this) & columns for each in calls)

    def column(self, node: exp.Expr) -> SchemaColumn | None:
        """The table's column that a value is, here or through CTEs."""
        field = self._block.lineage.term(node).as_field
        return self._block.lineage.column(field) if field else None

    def _refers(self, one: exp.Expr, other: exp.Expr, source: Source) -> bool:
        if not (source.table and isinstance(other, exp.Column) and other.table == source.name):
            return False
        column = self.column(one)
        target = tuple(each.lower() for each in column.references or ()) if column else ()
        return target == (source.table.name.lower(), other.name.lower()) and self.is_never_null(one)

    @cached_property
    def _held(self) -> list[exp.Expr]:
        """The conditions that every row meets."""
        holders = [self._select.args.get("where")]
        for join in reversed(self._block.joins):
            if join.side in ("RIGHT", "FULL"):
                break
            holders += [join] * (not join.side and join.kind != "ANTI")
        return list(self._tests_of(holders))

    def _tests_of(self, holders: Iterable[exp.Expr | None]) -> Iterator[exp.Expr]:
        for holder in (each for each in holders if each and each is not self._ignoring):
            yield from (each for each in conjuncts(holder) if each is not self._ignoring)

    @property
    def _is_understood(self) -> bool:
        has_all = len(self._sources) == len(self._block.joins) + 1
        return has_all and not self._select.args.get("laterals")

    def _rejects(self, is_null: Callable[[Name], bool]) -> bool:
        return any(map(is_null, self._counted)) or any(rejects(x, is_null) for x in self._held)

    def _has_values(self, column: exp.Column) -> bool:
        source = self._sources.get(column.table)
        return bool(source and not self._is_padded(source) and self._is_filled(column, source))

    def _is_filled(self, column: exp.Column, source: Source) -> bool:
        """Whether it has a value in each of the source's own rows."""
        if source.table and (found := self.column(column)):
            return not found.nullable or found.name.lower() in key_of(source.table)
        if not (inner := self._inner(source)):
            return False
        items = (each for each in inner._select.selects if each.output_name == column.name)
        return any(map(inner.is_never_null, items))

    def _is_padded(self, source: Source) -> bool:
        """Whether an outer join may give a row without one of the source's."""
        if self.needs_a_row_of(source.name):
            return False
        own = source.node.parent
        later = self._block.joins[(own.index or 0) + 1 if isinstance(own, exp.Join) else 0 :]
        if any(each.side in ("RIGHT", "FULL") for each in later):
            return True
        return isinstance(own, exp.Join) and own.side in ("LEFT", "FULL")

    def _finds_none(self, source: Source) -> bool:
        """Whether only the rows without a partner in it are kept, as by an anti-join."""
        join = source.node.parent
        if not isinstance(join, exp.Join) or join.side != "LEFT":
            return False
        tested = filter(None, map(tested_for_null, self._held))
        own = (x for x in tested if isinstance(x, exp.Column) and x.table == source.name)
        return any(
            self._is_filled(each, source)
            or any(rejects(test, name_of(each).__eq__) for test in conjuncts(join))
            for each in own
        )

    def _inner(self, source: Source) -> "Guarantees | None":
        query = source.query and source.query.unnest()
        # A recursive CTE's name for itself stands for only its first SELECT.
        if not isinstance(query, exp.Select) or isinstance(query.parent, exp.SetOperation):
            return None
        return Guarantees(Block(query, self._block.lineage))

    def _is_key(self, names: set[str], source: Source) -> bool:
        if source.table:
            return bool(key := key_of(source.table)) and key <= {each.lower() for each in names}
        if not (inner := self._inner(source)):
            return False
        select = inner._select
        items = [each for each in select.selects if each.output_name in names]
        if select.args.get("distinct") and inner.settle(
            items, distinct_on(select) or select.selects
        ):
            return True
        # Rows with one `row_number()` differ in its partition.
        windows = (each.unalias() for each in items)
        numbered = (x for x in windows if isinstance(x.args.get("this"), exp.RowNumber))
        if any(inner.settle(items, each.args.get("partition_by") or ()) for each in numbered):
            return True
        return row_limit_of(select).size == 1 or inner.has_one_row_for(items)

    def _settled_by(self, keys: Iterable[exp.Expr]) -> set[Hashable]:
        """The values, and the names of the sources, that are the same wherever the keys are."""
        known, size = set(map(_identity, keys)), -1
        known |= {each.name for each in self._block.sources if self._finds_none(each)}
        needed = (x for x in self._block.joins if x.side and self.needs_a_row_of(x.alias_or_name))
        tests = (each.unnest() for each in (*self._held, *self._tests_of(needed)))
        pairs = [_sides(each) for each in tests if isinstance(each, exp.EQ)]
        pairs += [(other, one) for one, other in pairs]
        for join in (each for each in self._block.joins if each.side == "LEFT"):
            for one, other in (_sides(x) for x in conjuncts(join) if isinstance(x, exp.EQ)):
                is_far = isinstance(one, exp.Column) and one.table == join.alias_or_name
                pairs.append((other, one) if is_far else (one, other))
        while size != (size := len(known)):
            known |= {_identity(to) for one, to in pairs if self._is_settled(one, known)}
            for name, source in self._sources.items():
                own = {x[1] for x in known if isinstance(x, tuple) and x[0] == name}
                if name not in known and self._is_key(own, source):
                    known.add(name)
        return known

    def _is_settled(self, node: exp.Expr, known: set[Hashable]) -> bool:
        if _identity(node) in known:
            return True
        if isinstance(node, exp.Column):
            # A column of the query around it is a constant here.
            return node.table in known or bool(node.table and node.table not in self._sources)
        if isinstance(node, exp.Query):
            outer = (each for each in node.find_all(exp.Column) if each.table in self._sources)
            return all(self._is_settled(each, known) for each in outer)
        if isinstance(node, exp.AggFunc | exp.Window | exp.Rand):
            return False
        return all(self._is_settled(each, known) for each in node.iter_expressions())


def _sides(test: exp.Expr) -> tuple[exp.Expr, exp.Expr]:
    return test.this, test.expression


def _identity(node: exp.Expr) -> Hashable:
    node = node.unalias().unnest()
    return name_of(node) if isinstance(node, exp.Column) else node
