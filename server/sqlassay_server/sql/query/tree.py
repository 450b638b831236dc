"""A query's tree beside its text, so that any part can be quoted, edited or run as written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.parsing import Span, keep_span, parse, span_of
from sqlassay_server.sql.text.brackets import text_of
from sqlassay_server.sql.text.names import folded
from sqlassay_server.sql.text.tokens import Token, fold_case, tokenize

Part = exp.Expr | Span | None


class Edit(NamedTuple):
    """Puts `text` in place of a slice of the query."""

    start: int
    end: int
    text: str

    @classmethod
    def replacing(cls, part: Part, text: str) -> "Edit":
        return cls(*place_of(part), text)

    @classmethod
    def after(cls, part: Part, text: str) -> "Edit":
        end = place_of(part).end
        return cls(end, end, text)


@dataclass(frozen=True, eq=False)
class QueryTree:
    """It is shared between readers: copy a node before changing it. Its names are folded."""

    # With spaces in place of comments and line ends, so that any slice can go into another query.
    sql: str
    dialect: str
    root: exp.Expr
    # With its comments and line ends, which are as long as what stands in their place in `sql`.
    original: str

    @property
    def tokens(self) -> tuple[Token, ...]:
        return tokenize(self.sql, self.dialect)

    def written(self, part: Part, edits: Iterable[Edit] = ()) -> str:
        """With those edits that fall within it. Insertions at one place keep their order."""
        position, end = place_of(part)
        pieces = []
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            if position <= edit.start and edit.end <= end:
                pieces += [self.sql[position : edit.start], edit.text]
                position = edit.end
        return "".join(pieces) + self.sql[position:end]

    def edited(self, edits: Iterable[Edit]) -> str:
        """The whole query with these edits, in the user's own layout."""
        return replace(self, sql=self.original).written(Span(0, len(self.original)), edits)

    def quote(self, part: Part, edits: Iterable[Edit] = ()) -> str:
        """As written, on one line."""
        return text_of(tokenize(self.written(part, edits), self.dialect))

    def alone(self, query: exp.Expr, edits: Iterable[Edit] = ()) -> str:
        """A subquery as SQL that runs by itself, unless it is correlated."""
        sql, is_plain = self.written(query, edits), not query.args.get("with_")
        for ctes in self._needed_ctes(query):
            sql = f"{ctes} {sql}" if is_plain else f"{ctes} SELECT * FROM ({sql}) AS part"
            is_plain = False
        return sql

    def with_ctes_of(self, query: exp.Expr, sql: str) -> str:
        """Another SELECT, with the WITH clauses that it would see in the place of `query`."""
        own = query.args.get("with_")
        start = f"{self.written(own)} " if own else ""
        return self.alone(query, [Edit.replacing(query, start + sql)])

    def _needed_ctes(self, node: exp.Expr) -> Iterator[str]:
        """The WITH clauses that a node needs, innermost first, as far as it can see them."""
        needed = {table.name for table in node.find_all(exp.Table)}
        for seen in visible_ctes(node):
            if any(cte.alias in needed for cte in seen):
                needed |= {table.name for cte in seen for table in cte.find_all(exp.Table)}
                yield self.written(Span(place_of(seen[0].parent).start, place_of(seen[-1]).end))


def visible_ctes(node: exp.Expr) -> Iterator[list[exp.CTE]]:
    """The CTEs that a node can read, for each WITH clause around it, innermost first."""
    while parent := node.parent:
        clause = parent if isinstance(parent, exp.With) else parent.args.get("with_")
        if clause and clause is not node:
            is_inside = clause is parent and not clause.args.get("recursive")
            yield clause.expressions[: node.index if is_inside else None]
        node = parent


# The checks, the hint and the search each read the same queries in turn.
@lru_cache(maxsize=16)
def tree_of_query(sql: str, dialect: str) -> QueryTree | None:
    """None for a text that sqlglot cannot parse."""
    try:
        tokens = tokenize(sql, dialect)
    except InvalidSql:
        return None
    # sqlglot doesn't end every comment where the engine does.
    ends = [0, *(token.end for token in tokens)]
    text = "".join(" " * (t.start - end) + t.text for t, end in zip(tokens, ends, strict=False))
    if not (root := parse(text, dialect)):
        return None
    while isinstance(root, exp.Subquery) and root.is_wrapper:
        root = root.this.pop()
    for node in root.walk():
        if isinstance(node, exp.Identifier):
            node.set("this", folded(node.name, dialect) if node.quoted else fold_case(node.name))
        elif isinstance(node, exp.Column):
            keep_span(node)
        elif isinstance(node, exp.With) and dialect_named(dialect).ctes_see_each_other:
            node.set("recursive", True)
    return QueryTree(text, dialect, root, sql)


def place_of(part: Part) -> Span:
    """Where it is written. Empty for a part that is written nowhere."""
    return part if isinstance(part, Span) else span_of(part) or Span(0, 0)
