"""A key that is equal for queries that differ only in literals, aliases or layout."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import eq

from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.brackets import (
    Group,
    Node,
    flat,
    key_at,
    split_at_commas,
    statement_tokens,
    tree_of,
)
from sqlassay_server.sql.text.fingerprint.clauses import Query, Select, is_query, query_of
from sqlassay_server.sql.text.fingerprint.list_entries import FromItem, SelectItem
from sqlassay_server.sql.text.names import as_name, dotted_name, unquoted
from sqlassay_server.sql.text.tokens import Token, TokenKind

# A string that says by what a query groups: by month and by year are two questions.
PERIOD = r"'(?:YEAR|QUARTER|MONTH|WEEK|DAY|DOW|HOUR|MINUTE|YYYY[-/MDQ]*|(?:%[A-Z][-/: ]?)+)'"
_PERIOD = re.compile(PERIOD, re.IGNORECASE)
_COMPARISONS = frozenset({"=", "<>", "!=", "<", ">", "<=", ">="})
_BEFORE_A_VALUE = _COMPARISONS | {"(", ",", "AND", "BETWEEN", "LIKE", "ILIKE", "LIMIT", "THEN"}
_BEFORE_A_SIGN = _BEFORE_A_VALUE | {"", "ELSE", "WHEN", "*", "/"}
_PLACEHOLDER = re.compile(r"\?|\$\d+|[:@%]\w+|%\(|\{\{")
_TIMES = frozenset({"DATE", "DATETIME", "TIMESTAMP", "TIMESTAMPTZ"})
_IMPLIED = frozenset({"ASC", "INNER", "OUTER"})
_SORT_WORDS = ("", "ASC", "DESC", "NULLS")
# An alias stands for its expression, which may hold aliases in turn.
_LONGEST_MEANING = 500

# What each name stands for.
_Names = Mapping[str, str]


class Shapes:
    """Bolder than a fingerprint, since two queries that it confuses only cost a draft."""

    def __init__(self, schema: Schema) -> None:
        self.dialect = schema.dialect
        self._tables: dict[str, list[tuple[tuple[str, ...], SchemaTable]]] = defaultdict(list)
        for table in schema.tables:
            path = _path([table.name])
            self._tables[path[-1]].append((path, table))

    def tables_meant(self, path: Sequence[str]) -> list[SchemaTable]:
        """A query may qualify a name more than the schema does, or less. The closest fits."""
        alike = self._tables.get(path[-1], []) if path else []
        fitting = [(len(full), it) for full, it in alike if all(map(eq, full[::-1], path[::-1]))]
        best = max((length for length, _ in fitting if length <= len(path)), default=0)
        return [table for length, table in fitting if length == best or not best]

    def of(self, sql: str, *, with_literals: bool = False) -> str:
        """It holds within one process. Raises InvalidSql if quotes or brackets do not pair up."""
        spelling = _Spelling(self, with_literals)
        return spelling.query(tree_of(sql, self.dialect), _Scope()).key


def has_placeholders(sql: str, dialect: str) -> bool:
    """Whether a program was to fill in some of its values."""
    tokens = statement_tokens(sql, dialect)
    return any(
        key_at(tokens, place - 1) in _BEFORE_A_VALUE and _PLACEHOLDER.match(sql, token.start)
        for place, token in enumerate(tokens)
    )


@dataclass(frozen=True, slots=True)
class _Relation:
    key: str
    columns: _Names = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Scope:
    ctes: Mapping[str, _Relation] = field(default_factory=dict)
    # By the name that qualifies their columns, the innermost first. Each key is its place.
    sources: tuple[tuple[str, _Relation], ...] = ()
    aliases: _Names = field(default_factory=dict)
    aliases_win: bool = False

    def meaning(self, path: Sequence[str]) -> str | None:
        *qualifiers, name = path
        alias = None if qualifiers else self.aliases.get(name)
        if alias and self.aliases_win:
            return alias
        for own_name, source in self.sources:
            if own_name == qualifiers[-1] if qualifiers else name in source.columns:
                return f"{source.key}.{source.columns.get(name, name)}"
        return alias


class _Spelling:
    """Writes a query out with what each name stands for in place of the name."""

    def __init__(self, shapes: Shapes, with_literals: bool) -> None:
        self._shapes = shapes
        self._with_literals = with_literals
        self._quotes_strings = dialect_named(shapes.dialect).quoted_names_may_be_strings

    def query(self, nodes: list[Node], scope: _Scope) -> _Relation:
        query, keys, ctes = query_of(nodes), [], dict(scope.ctes)
        scope = replace(scope, ctes=ctes, aliases={}, aliases_win=False)
        for cte in query.ctes:
            if query.is_recursive:
                ctes[_name(cte.name)] = _Relation("itself")
            body = self.query(cte.body.inner, scope)
            if listed := [_name(name) for node in cte.columns if (name := as_name(node))]:
                body = replace(body, columns=dict(zip(listed, body.columns.values(), strict=False)))
            ctes[_name(cte.name)] = body
            keys.append(body.key)
        arms = [self._select(arm, query, scope) for arm in query.arms]
        keys += [arm.key for arm in arms]
        keys += [node.key for node in query.nodes if node.key in ("UNION", "INTERSECT", "EXCEPT")]
        return _Relation(_hashed([*keys, self._words(query.cut, scope)]), arms[0].columns)

    def _select(self, select: Select, query: Query, outer: _Scope) -> _Relation:
        relations = [self._relation(source, outer) for source in select.sources]
        own = tuple(
            (_source_name(source), replace(relation, key=f"#{place}"))
            for place, (source, relation) in enumerate(
                zip(select.sources, relations, strict=True), len(outer.sources)
            )
        )
        aliases: dict[str, str] = {}
        scope = replace(outer, sources=own + outer.sources, aliases=aliases)
        items, columns = list[str](), dict[str, str]()
        for item in map(_with_bare_alias, select.items):
            items.append(meaning := self._words(item.expression, scope))
            if item.is_star:
                for _, source in own:
                    columns |= {name: f"{source.key}.{it}" for name, it in source.columns.items()}
            elif name := item.alias or as_name(item.expression[-1]):
                columns[_name(name)] = _hashed([meaning])
                is_long = len(meaning) > _LONGEST_MEANING
                aliases[_name(name)] = columns[_name(name)] if is_long else meaning
            else:
                columns[f"#{len(items)}"] = _hashed([meaning])
        spelled: dict[Node, str] = {}
        for each, relation in zip(select.sources, relations, strict=True):
            if first_node := each.table[0] if each.table else each.subquery:
                spelled[first_node] = relation.key
            spelled |= dict.fromkeys(flat(each.naming), "")
        order = query.order if select is query.arms[0] else []
        words = [*items, self._keys(order, items, scope, aliases_win=True)]
        for word, clause in select.clauses.items():
            if word == "SELECT":
                first = select.items[0].expression[0] if select.items else None
                clause = clause[: clause.index(first)] if first else clause
            if word == "GROUP":
                words += word, self._keys(clause[1:], items, scope)
            else:
                words += word, self._words(clause, scope, spelled)
        return _Relation(_hashed(words), columns)

    def _relation(self, source: FromItem, scope: _Scope) -> _Relation:
        if source.subquery:
            return self.query(source.subquery.inner, scope)
        path = _path(part.text for part in source.table)
        if len(path) == 1 and path[0] in scope.ctes:
            return scope.ctes[path[0]]
        if len(tables := self._shapes.tables_meant(path)) != 1:
            return _Relation(".".join(path))
        names = [column.name.lower() for column in tables[0].columns]
        return _Relation(tables[0].name, dict(zip(names, names, strict=True)))

    def _keys(
        self, nodes: list[Node], items: Sequence[str], scope: _Scope, *, aliases_win: bool = False
    ) -> str:
        """Of GROUP BY or ORDER BY, where a number is the position of an item."""
        keys = []
        for key in split_at_commas(nodes):
            is_alone, first = key_at(key, 1) in _SORT_WORDS, key[0].key
            spelled = {}
            if is_alone and first.isdecimal() and len(first) < 5:
                spelled[key[0]] = items[int(first) - 1] if 0 < int(first) <= len(items) else first
            within = replace(scope, aliases_win=aliases_win and is_alone)
            keys.append(self._words(key, within, spelled))
        return ",".join(keys)

    def _words(
        self, nodes: Sequence[Node], scope: _Scope, spelled: Mapping[Node, str] | None = None
    ) -> str:
        words, place = [], 0
        while place < len(nodes):
            node, before = nodes[place], key_at(nodes, place - 1)
            path = dotted_name(nodes, place)
            end = place + max(2 * len(path) - 1, 1)
            if spelled and node in spelled:
                words.append(spelled[node])
                end = place + 1 if not spelled[node] else end
            elif isinstance(node, Group):
                words.append(self._group(node, before, scope))
            elif (past := _end_of_literal(nodes, place)) > place:
                words.append(self._literal(nodes[place:past], before))
                end = past
            elif path and node.key not in _IMPLIED:
                words.append(self._named(path, before, key_at(nodes, end), scope))
            elif not path:
                words.append("<>" if node.key == "!=" else node.key)
            place = end
        return " ".join(filter(None, words))

    def _group(self, group: Group, before: str, scope: _Scope) -> str:
        if is_query(group):
            return self.query(group.inner, scope).key
        if before == "EXTRACT" and group.inner:
            return self._words(group.inner, scope, {group.inner[0]: group.inner[0].key})
        parts = [self._words(part, scope) for part in split_at_commas(group.inner)]
        if before == "IN" or group.key == "[":
            # A list is one literal, however long it is.
            parts = sorted(
                {part if self._with_literals else _PERIOD.sub("?", part) for part in parts}
            )
        return f"{group.key}{','.join(parts)})"

    def _literal(self, nodes: Sequence[Node], before: str) -> str:
        text = "".join(node.key for node in nodes if node.key not in ("::", *_TIMES))
        if _PERIOD.fullmatch(text) and not before:
            return text if text[1] == "%" else text.upper()
        return text if self._with_literals or before in ("->", "->>") else "?"

    def _named(self, path: Sequence[Token], before: str, after: str, scope: _Scope) -> str:
        names = [_name(part) for part in path]
        is_keyword = after == "(" or before in ("::", "AS")
        if after == ".":
            names.append("*")
        # What follows a column is a field of it.
        for length in range(len(names) * (not is_keyword), 0, -1):
            if meaning := scope.meaning(names[:length]):
                return ".".join([meaning, *names[length:]])
        is_string = self._quotes_strings and path[0].text[0] == '"' and len(path) == 1
        if is_string and not is_keyword:
            return f"'{unquoted(path[0].text)}'" if self._with_literals else "?"
        return ".".join(names)


def _end_of_literal(nodes: Sequence[Node], place: int) -> int:
    """With its sign, or the type of a date. `place` itself, where none begins there."""
    key, before = nodes[place].key, key_at(nodes, place - 1)
    start = place + (key in _TIMES or (key == "-" and before in _BEFORE_A_SIGN))
    if start == len(nodes) or not isinstance(token := nodes[start], Token):
        return place
    is_truth = token.key in ("TRUE", "FALSE") and before in _COMPARISONS
    if not (is_truth or token.kind in (TokenKind.STRING, TokenKind.NUMBER)):
        return place
    is_cast = key_at(nodes, start + 1) == "::" and key_at(nodes, start + 2) in _TIMES
    return start + 1 + 2 * is_cast


def _with_bare_alias(item: SelectItem) -> SelectItem:
    """A fingerprint cannot be sure of the last word in `amount::int total`."""
    *expression, last = item.expression
    if not item.naming and key_at(expression, len(expression) - 2) == "::" and as_name(last):
        return SelectItem(expression, [last])
    return item


def _source_name(source: FromItem) -> str:
    if source.alias:
        return _name(source.alias)
    return _path(part.text for part in source.table)[-1] if source.table else ""


def _name(token: Token) -> str:
    return token.text.strip('"`[]').lower()


def _path(parts: Iterable[str]) -> tuple[str, ...]:
    """BigQuery quotes a whole path as one name."""
    return tuple(each.strip('"`[]') for part in parts for each in part.lower().split("."))


def _hashed(words: Iterable[str]) -> str:
    return f"<{hash(tuple(words))}>"
