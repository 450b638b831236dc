"""What the queries suggest about data that could tell them apart. A wrong guess costs nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from sqlassay_server.counter_examples.data.profiles import Field, Profile
from sqlassay_server.counter_examples.data.values import Days, Domain, Texts
from sqlassay_server.counter_examples.shadowing import Shadowed
from sqlassay_server.sql.text.brackets import Group, Nodes, key_at, tree_of, walk
from sqlassay_server.sql.text.names import name_if_any, names_in, unquoted
from sqlassay_server.sql.text.tokens import Token, TokenKind

# After these, a literal or a column has nothing to do with the column before.
_BREAKS = {"WHERE", "ON", "HAVING", "OR", "BY", "LIMIT", "OFFSET", "THEN", "ELSE", "FROM", "COUNT"}
_COMPARISONS = {"=", "==", "<>", "!=", "<", ">", "<=", ">=", "IN"}
_SPAN = re.compile(r"[-+]?([0-9]{1,3})(?: days?)?", re.IGNORECASE)
_SET_OPERATORS = {"UNION", "INTERSECT", "EXCEPT"}


class Clues:
    def __init__(self, queries: Iterable[Shadowed], profiles: Sequence[Profile], dialect: str):
        self._profiles, self._dialect = profiles, dialect
        self._columns = {name for profile in profiles for name in profile.columns}
        self.named: set[str] = set()
        self.reads_every_column = False
        # The literals that stand beside each column, and the columns that it is compared with.
        self.literals: dict[Field, list[str]] = defaultdict(list)
        self.links: dict[Field, list[Field]] = defaultdict(list)
        # The literals beside no column, such as those after count(*) and LIMIT.
        self.loose: list[str] = []
        self._spans: set[int] = set()
        for query in queries:
            self._read(query)
        # Else a CHECK such as `ends > starts` drops every row that has one of the literals.
        for profile in profiles:
            for check in profile.definition.checks:
                names = names_in(tree_of(check, dialect), dialect)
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

    def link(self, one: Field, other: Field) -> None:
        if one is not other and other not in self.links[one]:
            self.links[one].append(other)
            self.links[other].append(one)

    def literals_around(self, field: Field) -> list[str]:
        """Its own and those of the columns that it is joined to, however far away."""
        reached = [field]
        for each in reached:
            reached += [other for other in self.links[each] if other not in reached]
        return list(dict.fromkeys(text for each in reached for text in self.literals[each]))

    def _read(self, query: Shadowed) -> None:
        last: list[Field] = []
        first_output: list[Field] = []
        is_compared = False
        for nodes, index in walk(tree_of(query.sql, self._dialect)):
            if isinstance(token := nodes[index], Group):
                continue
            self._note_whole_rows(nodes, index, query)
            if name := name_if_any(token, self._dialect):
                self.named.add(name)
            if fields := self._fields_at(nodes, index, query):
                for one in last if is_compared else ():
                    for other in fields:
                        if _are_alike(one.domain, other.domain):
                            self.link(one, other)
                last, first_output, is_compared = fields, first_output or fields, False
            elif (text := self._literal(token, key_at(nodes, index - 1))) is not None:
                ahead = self._fields_ahead(nodes, index, query)
                for texts in [self.literals[field] for field in ahead or last] or [self.loose]:
                    texts.append(text)
                is_compared = False
            elif token.key in _SET_OPERATORS:
                last, is_compared = first_output, True
            elif token.key in _BREAKS:
                last = []
            elif token.key in _COMPARISONS:
                is_compared = True

    def _note_whole_rows(self, nodes: Nodes, index: int, query: Shadowed) -> None:
        key, before = nodes[index].key, key_at(nodes, index - 1)
        is_star = key == "*" and before in ("SELECT", "DISTINCT", "ALL", ",", ".")
        starts_with_from = (key, index) == ("FROM", 0)
        if is_star or starts_with_from or key in ("NATURAL", "COLUMNS"):
            self.reads_every_column = True

    def _fields_at(self, nodes: Nodes, index: int, query: Shadowed) -> list[Field]:
        name = name_if_any(nodes[index], self._dialect)
        if name not in self._columns or key_at(nodes, index + 1) in (".", "("):
            return []
        fields = [each.fields[name] for each in self._profiles if name in each.fields]
        tables = set(query.tables)
        if key_at(nodes, index - 1) == ".":
            owners = query.aliases.get(name_if_any(nodes[index - 2], self._dialect) or "", ())
            tables = tables.intersection(table.name for table in owners) or tables
        elif key_at(nodes, index - 1) == "AS":
            return []
        return [field for field in fields if field.table in tables]

    def _fields_ahead(self, nodes: Nodes, index: int, query: Shadowed) -> list[Field]:
        """As in `100 < o.amount`."""
        if key_at(nodes, index + 1) not in _COMPARISONS:
            return []
        return self._fields_at(nodes, index + 2 + 2 * (key_at(nodes, index + 3) == "."), query)

    def _literal(self, token: Token, before: str) -> str | None:
        if token.kind is TokenKind.NUMBER:
            return "-" * (before == "-") + token.text
        # SQLite takes a name in double quotes for a string if no column has it.
        is_string = self._dialect == "sqlite" and token.text[0] == '"' and before != "AS"
        return unquoted(token.text) if is_string or token.text[0] == "'" else None


def _are_alike(one: Domain, other: Domain) -> bool:
    return type(one) is type(other) or (isinstance(one, Texts) and isinstance(other, Texts))
