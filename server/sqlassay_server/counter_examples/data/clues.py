"""What the queries suggest about data that could tell them apart. A wrong guess costs nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlassay_server.counter_examples.data.domains import Days, Domain, Texts
from sqlassay_server.counter_examples.data.table_profiles import ColumnProfile, TableProfile
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.query.lineage import Lineage
from sqlassay_server.sql.query.tree import QueryTree
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.names import names_in

_SPAN = re.compile(r"[-+]?([0-9]{1,3})(?: days?)?", re.IGNORECASE)
# A literal within one of these has nothing to do with the columns around it.
_BREAKS = (exp.Query, exp.Connector, exp.Limit, exp.Offset)


class Clues:
    def __init__(self, trees: Iterable[QueryTree], profiles: Sequence[TableProfile]) -> None:
        """The trees read the profiles' stand-ins."""
        self._columns = {
            (profile.stand_in, field.column.name): field
            for profile in profiles
            for field in profile.fields.values()
        }
        self.named: set[str] = set()
        self.reads_every_column = False
        # The literals that stand beside each column, and the columns that it is compared with.
        self.literals: dict[ColumnProfile, list[str]] = defaultdict(list)
        self.links: dict[ColumnProfile, list[ColumnProfile]] = defaultdict(list)
        # The literals beside a count or no column, as after LIMIT, in the order in which they come.
        self.loose: dict[str, None] = {}
        self._spans: set[int] = set()
        stand_ins = tuple(replace(each.table, name=each.stand_in) for each in profiles)
        for tree in trees:
            self.named |= names_in(tree.tokens, tree.dialect)
            self.reads_every_column |= any(map(_reads_every_column, tree.root.walk()))
            with suppress(SqlglotError, RecursionError):
                lineage = Lineage(tree, SchemaIndex(Schema(tree.dialect, stand_ins)))
                self._read(lineage.root, lineage, [])
        # Else a CHECK such as `ends > starts` drops every row that has one of the literals.
        for profile in profiles:
            for names in profile.definition.checks.values():
                fields = [field for name, field in profile.fields.items() if name in names]
                for one, other in combinations(fields, 2):
                    if _are_alike(one.domain, other.domain):
                        self.link(one, other)
                        if isinstance(one.domain, Days):
                            self._spans.add(1)

    def spans(self) -> list[int]:
        """The days by which two dates may have to differ, as in `ends - starts > 7`."""
        dated = (texts for field, texts in self.literals.items() if isinstance(field.domain, Days))
        found = filter(None, (_SPAN.fullmatch(text) for texts in dated for text in texts))
        return sorted(self._spans.union(int(span[1]) for span in found))

    def link(self, one: ColumnProfile, other: ColumnProfile) -> None:
        if one is not other and other not in self.links[one]:
            self.links[one].append(other)
            self.links[other].append(one)

    def literals_around(self, field: ColumnProfile) -> list[str]:
        """Its own and those of the columns that it is joined to, however far away."""
        reached = [field]
        for each in reached:
            reached += [other for other in self.links[each] if other not in reached]
        return list(dict.fromkeys(text for each in reached for text in self.literals[each]))

    def _read(self, node: exp.Expr, lineage: Lineage, beside: list[ColumnProfile]) -> None:
        """`beside` are the nearest columns within the comparison that holds the node."""
        compares = isinstance(node, exp.Predicate | exp.SetOperation)
        if compares or isinstance(node, _BREAKS) or node.arg_key in ("true", "default"):
            beside = []
        if isinstance(node, exp.Literal):
            text = "-" * isinstance(node.parent, exp.Neg) + node.name
            for field in beside:
                self.literals[field].append(text)
            if not beside or lineage.term(node.parent or node).has(exp.Count):
                self.loose[text] = None
        parts = list(node.iter_expressions())
        operands = parts if compares or not isinstance(node, _BREAKS) else []
        sides = [side for part in operands if (side := self._fields_of(part, lineage))]
        for left, right in combinations(sides, 2) if compares else ():
            for one, other in product(left, right):
                if _are_alike(one.domain, other.domain):
                    self.link(one, other)
        beside = [field for side in sides for field in side] or beside
        for part in parts:
            self._read(part, lineage, beside)

    def _fields_of(self, node: exp.Expr, lineage: Lineage) -> list[ColumnProfile]:
        """The columns whose values it is made of, and not those by which a window is sorted."""
        term = lineage.term(node.this if isinstance(node, exp.Any | exp.All) else node)
        if isinstance(term.node, exp.Query):
            term = next(iter(lineage.outputs(term.node)), term)
        if isinstance(term.node, exp.Window):
            term = lineage.term(term.node.this)
        found = {(each.table, each.column) for each in term.fields}
        # A column that cannot be traced, as through a recursive CTE, may be any of its name.
        name = term.key if isinstance(term.node, exp.Column) and not found else None
        return [field for key, field in self._columns.items() if key in found or field.name == name]


def _reads_every_column(node: exp.Expr) -> bool:
    is_star = isinstance(node, exp.Star) and not isinstance(node.parent, exp.Count)
    is_natural = isinstance(node, exp.Join) and node.method == "NATURAL"
    return is_star or is_natural or isinstance(node, exp.Columns)


def _are_alike(one: Domain, other: Domain) -> bool:
    return type(one) is type(other) or (isinstance(one, Texts) and isinstance(other, Texts))
