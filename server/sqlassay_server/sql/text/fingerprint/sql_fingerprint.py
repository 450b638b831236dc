"""A hash of SQL, layout and aliases aside. Stored labels are found by it: it must never change."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.dialects.record import Dialect
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.brackets import Node, flat, key_at, statement_tokens
from sqlassay_server.sql.text.fingerprint.aliases import Aliases, NamedSource
from sqlassay_server.sql.text.fingerprint.clauses import Query, read_query
from sqlassay_server.sql.text.fingerprint.list_entries import SelectItem
from sqlassay_server.sql.text.fingerprint.plain_select import IMPLICIT_NAMES, respelled
from sqlassay_server.sql.text.names import as_name, is_dotted_name, name_of
from sqlassay_server.sql.text.tokens import Token, TokenKind, places_of

# With any of these, the names of columns decide what a query returns, or FROM is not plain.
_NAMES_MATTER = frozenset({"NATURAL", "COLUMNS", "PIVOT", "UNPIVOT", "TABLE", ";"})
_MAKES_NAMES_VALUES = frozenset({":", ":=", "=>", "STRUCT", "ALIAS", "PIVOT", "UNPIVOT"})
_UNPROVEN_WORDS = frozenset(
    {"STRUCT", "VALUE", "IDENTIFIER", "LATERAL", "MATCH_RECOGNIZE", "CORRESPONDING", ":", "{"}
)
# Proving aliases arbitrary may take quadratic time. In a longer query they count.
_MOST_TOKENS = 10_000
_MOST_RESPELLED_TOKENS = 1000
_PATTERN_WORDS = frozenset({"LIKE", "ILIKE", "GLOB", "SIMILAR", "NOT"})

# What stands for a token. It is a list, so that no token's own text can equal it.
_Mark = list[str | int]
_DROPPED: _Mark = []


def sql_fingerprint(
    sql: str, dialect: str, schema_index: Callable[[], SchemaIndex] | None = None
) -> str:
    """The hash. `schema_index` is only called where a name may be an alias or a column."""
    content: object
    record = dialect_named(dialect)
    try:
        tokens, query = statement_tokens(sql, dialect), read_query(sql, dialect)
        is_proven = record.has_proven_aliases and len(tokens) <= _MOST_RESPELLED_TOKENS
        keys = {token.key for token in tokens}
        is_plain = is_proven and not (_names_matter(tokens, keys) or keys & _MAKES_NAMES_VALUES)
        if query and is_plain and (plainer := respelled(query, dialect, schema_index)):
            sql, query = plainer, read_query(plainer, dialect)
        content = _canonical(statement_tokens(sql, dialect), query, dialect)
        if places := places_of(record.case_may_count, tokens):
            content = [content, [tokens[place].text for place in places]]
    except InvalidSql:
        content = sql.strip()
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]


def _canonical(tokens: Sequence[Token], query: Query | None, dialect: str) -> list[object]:
    record, keys = dialect_named(dialect), {token.key for token in tokens}
    is_plain = query and len(tokens) <= _MOST_TOKENS and not _names_matter(tokens, keys)
    if not record.has_proven_aliases:
        is_plain = is_plain and _has_simple_names(tokens, keys, record)
    needs_marks = query and is_plain and _may_invent_names(query, tokens, keys)
    marking = _Marks(query, dialect) if query and needs_marks else None
    if marking and not record.has_proven_aliases and marking.may_drop_a_column:
        marking = None
    makes_values = marking.has_row_values if marking else not is_plain and "(" in keys
    if record.values_keep_spelling and (makes_values or keys & _MAKES_NAMES_VALUES):
        return [token.text for token in tokens]
    marks = marking.marks if marking else {}
    spelled = (marks[token] if token in marks else _spelling(token, record) for token in tokens)
    return [part for part in spelled if part is not _DROPPED]


def _may_invent_names(query: Query, tokens: Sequence[Token], keys: set[str]) -> bool:
    select = query.arms[0]
    return (
        not keys.isdisjoint((".", "AS", "VALUES"))
        or sum(token.key in ("SELECT", "FROM") for token in tokens) != 2
        or not select.items
        or any(item.naming for item in select.items)
        or any(source.naming or not source.table for source in select.sources)
        or not select.sources
    )


def _has_simple_names(tokens: Sequence[Token], keys: set[str], record: Dialect) -> bool:
    """Such that neither quoting nor case can tell two of them apart, whatever the engine."""
    words = {token.text for token in tokens if token.kind is TokenKind.WORD}
    is_quoted = any(token.kind is TokenKind.QUOTED_NAME for token in tokens)
    has_one_case = not record.case_counts or len(words) == len(set(map(str.upper, words)))
    return has_one_case and not is_quoted and keys.isdisjoint(_UNPROVEN_WORDS)


def _names_matter(tokens: Sequence[Token], keys: set[str]) -> bool:
    """Also in `* LIKE 'a%'`, `UNION BY NAME` and `AS 'name'`."""
    return not keys.isdisjoint(_NAMES_MATTER) or any(
        (one.key == "*" and other.key in _PATTERN_WORDS)
        or (other.key == "BY" and one.key not in ("GROUP", "ORDER", "PARTITION"))
        or (one.key == "AS" and other.kind is TokenKind.STRING)
        for one, other in pairwise(tokens)
    )


def _spelling(token: Token, record: Dialect) -> str:
    if token.kind is not TokenKind.QUOTED_NAME or not record.has_proven_aliases:
        return token.key
    may_be_string = record.quoted_names_may_be_strings and token.text[0] == '"'
    is_kept = may_be_string or token.text[0] in "uU"
    return token.key if is_kept else f'"{name_of(token, record.name)}"'


class _Marks:
    """What stands for each token that spells an arbitrary name."""

    def __init__(self, query: Query, dialect: str) -> None:
        self._query = query
        self._aliases = aliases = Aliases(query, dialect)
        self.marks: dict[Token, _Mark] = {}
        self._mark_ctes()
        for token, numbers in aliases.qualifiers.items():
            self.marks[token] = ["source", *numbers]
        for named in aliases.sources:
            self._mark_source(named)
        self._mark_columns()

    @property
    def may_drop_a_column(self) -> bool:
        """What looks like an alias without AS is none in `TOP 5 name` and `BINARY name`."""
        return any(len(item.naming) == 1 and not _is_whole(item) for item in self._aliases.items)

    def _mark_ctes(self) -> None:
        aliases = self._aliases
        taken = aliases.unproven | set(map(aliases.name, aliases.table_names))
        self._number("cte", aliases.cte_names, taken)

    def _mark_source(self, named: NamedSource) -> None:
        """An alias goes, unless it may be read as a value: `SELECT o FROM orders o`."""
        source = named.source
        self.marks.update(dict.fromkeys(flat(source.naming), _DROPPED))
        if source.alias and (named.name in self._aliases.unproven or source.is_reshaped):
            kept = named.name if named.name in self._aliases.unproven else ""
            self.marks[source.alias] = ["as", kept]
        elif source.alias and source.table and self._is_unproven(source.table[-1]):
            self.marks[source.alias] = ["as", ""]
        elif source.alias and not source.table and not source.subquery:
            # A function's alias also names its column, in place of the function's name.
            self.marks[source.alias] = ["as", named.name]

    def _is_unproven(self, token: Token) -> bool:
        return self._aliases.name(token) in self._aliases.unproven

    def _mark_columns(self) -> None:
        aliases = self._aliases
        taken = aliases.unproven | aliases.unproven_columns
        for item in aliases.items:
            self.marks.update(dict.fromkeys(flat(item.naming[:-1]), _DROPPED))
        for token, place in aliases.sort_aliases.items():
            self.marks[token] = ["item", place]
        outermost = [item for arm in self._query.arms for item in arm.items if item.alias]
        inner = aliases.column_aliases - {item.alias for item in outermost}
        used_inside = set(map(aliases.name, inner))
        for item in outermost:
            assert item.alias
            if aliases.name(item.alias) in aliases.unproven | used_inside:
                inner.add(item.alias)
            else:
                self.marks[item.alias] = ["as", ""] if self._hides_a_name(item) else _DROPPED
        invents_names = inner or any(
            not n.source.table or n.source.is_reshaped for n in aliases.sources
        )
        self.has_row_values = bool(invents_names) and self._reads_whole_rows()
        if not self.has_row_values:
            self._number("column", inner, taken)
        for token in inner - self.marks.keys():
            self.marks[token] = ["name", aliases.name(token)]

    def _reads_whole_rows(self) -> bool:
        """As `to_json(t)` and `to_json(t.*)` do, which make a column's name part of a value."""
        aliases = self._aliases
        tokens = list(flat(self._query.nodes))
        return any(named.name in aliases.unproven for named in aliases.sources) or any(
            token.key == "*" and key_at(tokens, index - 1) in (".", "(") and _is_row(tokens, index)
            for index, token in enumerate(tokens)
        )

    def _hides_a_name(self, item: SelectItem) -> bool:
        """Without its alias, `x::text` would be named x, and `ORDER BY x` would sort by it."""
        if len(item.expression) == 1:
            return False
        names = (self._aliases.name(token) for token in flat(item.expression) if as_name(token))
        return not self._lone_keys.isdisjoint((*names, *IMPLICIT_NAMES))

    @cached_property
    def _lone_keys(self) -> set[str]:
        return set(map(self._aliases.name, _lone_keys(self._query.nodes)))

    def _number(self, role: str, tokens: set[Token], taken: set[str]) -> None:
        numbers: dict[str, int] = {}
        for token in sorted(tokens, key=lambda token: token.start):
            if (name := self._aliases.name(token)) not in taken:
                self.marks[token] = [role, numbers.setdefault(name, len(numbers))]


def _is_whole(item: SelectItem) -> bool:
    """Its expression is a qualified column or a call, which no further word can belong to."""
    first, *rest = item.expression
    is_call = [node.key for node in rest] == ["("] and first.key != "TOP"
    return is_call or (bool(rest) and is_dotted_name(item.expression))


def _is_row(tokens: Sequence[Token], star: int) -> bool:
    if key_at(tokens, star - 1) == "(":
        return key_at(tokens, star - 2) != "COUNT"
    return key_at(tokens, star - 3) == "(" or key_at(tokens, star + 1) == ")"


def _lone_keys(nodes: Sequence[Node]) -> Iterator[Token]:
    """The names that stand alone in ORDER BY or GROUP BY."""
    is_past_by = False
    for index, node in enumerate(nodes):
        is_past_by = is_past_by or node.key == "BY"
        stands_alone = key_at(nodes, index + 1) not in (".", "(")
        if is_past_by and stands_alone and key_at(nodes, index - 1) in ("BY", ","):
            yield from filter(None, [as_name(node)])
