"""Writes a logical table of a Cortex semantic model as a query over its base table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sqlassay_server.formats.tools.cortex_model import Model, Table, Term
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.names import unquoted
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

_COUNTS = re.compile(r"COUNT(_IF)?|APPROX_COUNT_DISTINCT|HLL")
_AGGREGATES = re.compile(
    rf"{_COUNTS.pattern}|SUM|AVG|(MIN|MAX)(_BY)?|MEDIAN|MODE|ANY_VALUE|LISTAGG|CORR|SKEW|KURTOSIS"
    r"|\w+_AGG|(STDDEV|VARIANCE|VAR|COVAR)(_POP|_SAMP)?|(PERCENTILE|APPROX|REGR)_\w+"
)
# Their first argument is a unit such as `month`, which may also be the name of a dimension.
_TAKES_A_UNIT = re.compile(r"EXTRACT|DATE_(TRUNC|PART)|(DATE|TIME|TIMESTAMP)_?(ADD|DIFF)")
# And these their last.
_ENDS_IN_A_UNIT = ("LAST_DAY", "TRUNC")
_DEEPEST, _LONGEST = 30, 100_000


class Inexpressible(Exception):
    """Its text says why, and follows the name of the term."""


def tokens_of(sql: str) -> Sequence[Token]:
    try:
        return tokenize(sql, "snowflake")
    except InvalidSql:
        raise Inexpressible("has a quote or a comment that is never closed") from None


def name_in(token: Token) -> str:
    """The name that it spells, as Snowflake stores it. Empty if it is none."""
    if token.kind is TokenKind.QUOTED_NAME:
        return unquoted(token.text)
    return token.text.upper() if token.kind is TokenKind.WORD else ""


def stored(name: str) -> str:
    return unquoted(name) if name.startswith('"') else name.upper()


def _written(name: str) -> str:
    is_name = re.fullmatch(r'[^\W\d][\w$]*|".+"', name)
    return name if is_name else '"' + name.replace('"', '""') + '"'


def _trimmed(sql: str) -> str:
    """Without a comment or a semicolon at its end, so that more can follow on its line."""
    tokens = [token for token in tokens_of(sql) if token.key != ";"]
    end = tokens[-1].end if tokens else 0
    return sql[:end] if sql[end:].strip() else sql


def source_of(table: Table) -> str:
    base = table.base_table
    if base.definition:
        return f"({_trimmed(base.definition).strip()})"
    if not base.table:
        raise Inexpressible("has no base table")
    return ".".join(filter(None, (base.database, base.schema_, base.table)))


@dataclass
class Select:
    """One SELECT over a table, which gathers the joins that its terms need."""

    model: Model
    table: Table
    # The terms whose expressions are being written, outermost first.
    within: tuple[tuple[str, str], ...] = ()
    # For instructions: a metric is written out, and another table's term stays as it is.
    is_for_reading: bool = False
    joins: list[str] = field(default_factory=list)
    needs_alias: bool = False

    def query(self, terms: Sequence[Term]) -> str:
        items = [(self.term(term), _written(term.name)) for term in terms]
        listed = ", ".join(sql if sql == name else f"{sql} AS {name}" for sql, name in items)
        return f"SELECT {listed or '*'} FROM {self._sources()}"

    def term(self, term: Term) -> str:
        """Its expression in the columns of the base table. Raises Inexpressible."""
        key = stored(self.table.name), stored(term.name)
        if key in self.within or len(self.within) > _DEEPEST:
            raise Inexpressible("is defined in a circle")
        if not self.is_for_reading and any(term is metric for metric in self.table.metrics):
            raise Inexpressible("is or uses a metric, whose value depends on the grouping")
        outer, self.within = self.within, (*self.within, key)
        try:
            return self._expression(_trimmed(term.sql))
        finally:
            self.within = outer

    def _sources(self) -> str:
        is_aliased = self.needs_alias or self.table.base_table.definition
        alias = f" AS {_written(self.table.name)}" if is_aliased else ""
        return " ".join([source_of(self.table) + alias, *self.joins])

    def _expression(self, sql: str) -> str:
        tokens, parts, done = tokens_of(sql), [], 0
        if any(token.key == "SELECT" for token in tokens):
            # A name in a subquery may be that of any table's column.
            self.needs_alias |= stored(self.table.name) in _qualifiers(tokens) - {
                stored(self.table.base_table.table)
            }
            return sql
        for first, last, text in self._edits(sql, tokens):
            parts += [sql[done : tokens[first].start], text]
            done = tokens[last].end
            if sum(map(len, parts)) > _LONGEST:
                raise Inexpressible("is too long once it is written out")
        return "".join([*parts, sql[done:]])

    def _edits(self, sql: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int, str]]:
        keys, at, calls = [*(token.key for token in tokens), "", "", ""], 0, [""]
        while at < len(tokens):
            first, name = at, name_in(tokens[at])
            is_call, text = keys[at + 1] == "(", None
            if keys[at] == "(":
                calls.append(keys[at - 1])
            elif keys[at] == ")" and calls[1:]:
                calls.pop()
            elif is_call and _AGGREGATES.fullmatch(name) and not self.is_for_reading:
                last = _end_of_call(keys, at + 1)
                if keys[last + 1] != "OVER":
                    at, text = last, self._aggregate(sql, tokens[first : last + 1])
            elif not name or is_call or keys[at - 1] in (".", ":", "::", "AS"):
                pass
            elif keys[at + 1] == ".":
                if at + 2 < len(tokens) and keys[at + 3] not in (".", "("):
                    at += 2
                    text = self._qualified(name, tokens[at])
            elif not _is_syntax(keys, at, calls[-1]):
                text = self._own(name)
            if text is not None:
                yield first, at, text
            at += 1

    def _own(self, name: str) -> str | None:
        """A term outranks a column of the same name, except in its own expression."""
        table = self.table
        named = (t for t in (*table.columns, *table.metrics) if stored(t.name) == name)
        if (term := next(named, None)) and (stored(table.name), name) not in self.within[-1:]:
            sql = self.term(term)
            if sql.strip().upper() == name:
                return None
            return sql if len(tokens_of(sql)) == 1 else f"({sql})"
        is_variable = any(stored(variable.name) == name for variable in self.model.variables)
        if is_variable and not (term or self.is_for_reading):
            raise Inexpressible(f"uses the variable {name}")
        return None

    def _qualified(self, qualifier: str, column: Token) -> str | None:
        if qualifier == stored(self.table.name):
            is_base = qualifier == stored(self.table.base_table.table)
            return self._own(name_in(column)) or (None if is_base else column.text)
        other = self._table_named(qualifier)
        if not other or self.is_for_reading:
            return None
        inner = Select(self.model, other, self.within)
        return self._joined(inner, inner._expression(column.text), is_many=False)

    def _aggregate(self, sql: str, tokens: Sequence[Token]) -> str:
        """Over the rows of another table that belong to each row of this one."""
        named = _qualifiers(tokens)
        other = self._table_named(named.pop()) if len(named) == 1 else None
        if not other or other is self.table:
            raise Inexpressible("is an aggregate, whose value depends on the grouping")
        inner = Select(self.model, other, self.within)
        head, rest = sql[tokens[0].start : tokens[0].end], sql[tokens[0].end : tokens[-1].end]
        value = self._joined(inner, head + inner._expression(rest), is_many=True)
        return f"COALESCE({value}, 0)" if _COUNTS.fullmatch(tokens[0].key) else value

    def _joined(self, inner: "Select", value: str, *, is_many: bool) -> str:
        many, one = (inner, self) if is_many else (self, inner)
        ends = stored(many.table.name), stored(one.table.name)
        found = [
            each
            for each in self.model.relationships
            if (stored(each.left_table), stored(each.right_table)) == ends
        ]
        if len(found) != 1 or not found[0].is_by_equality:
            raise Inexpressible(
                f"reads {inner.table.name}, and there is not exactly one relationship by equal "
                f"columns from {many.table.name} to {one.table.name}"
            )
        pairs = [(p.left_column, p.right_column) for p in found[0].relationship_columns]
        theirs, ours = zip(*(pair if is_many else pair[::-1] for pair in pairs), strict=True)
        keys, own_keys = list(map(inner._key, theirs)), list(map(self._key, ours))
        # No column of the base table is to have the name of one of these.
        alias = f"_related_{len(self.joins) + 1}"
        listed = "".join(f"{key} AS {alias}_{n}, " for n, key in enumerate(keys))
        grouping = f" GROUP BY {', '.join(keys)}" * is_many
        rows = f"SELECT {listed}{value} AS {alias}_value FROM {inner._sources()}{grouping}"
        if len(rows) > _LONGEST:
            raise Inexpressible("is too long once it is written out")
        on = " AND ".join(f"{alias}.{alias}_{n} = {key}" for n, key in enumerate(own_keys))
        self.joins.append(f"LEFT JOIN ({rows}) AS {alias} ON {on}")
        return f"{alias}.{alias}_value"

    def _key(self, column: str) -> str:
        return self._expression(_written(column))

    def _table_named(self, name: str) -> Table | None:
        return next((table for table in self.model.tables if stored(table.name) == name), None)


def _qualifiers(tokens: Sequence[Token]) -> set[str]:
    return {name_in(token) for token, after in pairwise(tokens) if after.key == "."}


def _end_of_call(keys: Sequence[str], opening: int) -> int:
    depth = 0
    for at in range(opening, len(keys)):
        depth += (keys[at] == "(") - (keys[at] == ")")
        if not depth:
            return _end_of_call(keys, at + 3) if keys[at + 1] == "WITHIN" else at
    raise Inexpressible("has a bracket that is never closed")


def _is_syntax(keys: Sequence[str], at: int, call: str) -> bool:
    """Whether the word is a unit, a type or the end of a CASE, and so no term of that name."""
    before, after = keys[at - 1], keys[at + 1]
    return bool(
        after.startswith("'")
        or before.startswith("'")
        or (keys[at - 2] == "INTERVAL" and before.isdecimal())
        or (keys[at] == "END" and "CASE" in keys[:at])
        or (before == "(" and _TAKES_A_UNIT.fullmatch(call))
        or ((before, after) == (",", ")") and call in _ENDS_IN_A_UNIT)
    )
