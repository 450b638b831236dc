"""A query's clauses as the fingerprint reads them, which must therefore never change."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.brackets import Group, Node, key_at, split_at_commas, tree_of
from sqlassay_server.sql.text.fingerprint.list_entries import (
    FromItem,
    SelectItem,
    items_of,
    sources_of,
)
from sqlassay_server.sql.text.names import as_name
from sqlassay_server.sql.text.tokens import Token

_SET_OPERATORS = frozenset({"UNION", "INTERSECT", "EXCEPT"})
_CUTS = frozenset({"LIMIT", "OFFSET", "FETCH"})
_OPENERS = frozenset({"SELECT", "WITH", "VALUES", "FROM", "TABLE", "PIVOT", "UNPIVOT"})
_CLAUSE_WORDS = frozenset(
    {"SELECT", "FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER"}
    | _SET_OPERATORS
    | _CUTS
)


@dataclass(frozen=True, slots=True, eq=False)
class Cte:
    name: Token
    columns: list[Node]
    body: Group


@dataclass(slots=True, eq=False)
class Select:
    """One arm of a query. An arm in brackets has only `nodes`."""

    nodes: list[Node]
    is_distinct_on: bool = False
    items: list[SelectItem] = field(default_factory=list)
    sources: list[FromItem] = field(default_factory=list)
    # Each clause by its first word, without that word.
    clauses: dict[str, list[Node]] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Query:
    nodes: list[Node]
    with_clause: list[Node]
    ctes: list[Cte]
    arms: list[Select] = field(default_factory=list)
    # What follows ORDER BY.
    order: list[Node] = field(default_factory=list)
    # LIMIT, OFFSET and FETCH, with their arguments.
    cut: list[Node] = field(default_factory=list)

    @property
    def is_recursive(self) -> bool:
        return key_at(self.with_clause, 1) == "RECURSIVE"


def read_query(sql: str, dialect: str) -> Query | None:
    try:
        return query_of(tree_of(sql, dialect))
    except InvalidSql:
        return None


def query_of(nodes: list[Node]) -> Query:
    while len(nodes) == 1 and isinstance(nodes[0], Group) and is_query(nodes[0]):
        nodes = nodes[0].inner
    ctes, start = _ctes(nodes)
    query = Query(nodes, nodes[:start], ctes)
    arm: list[tuple[str, list[Node]]] = []
    for word, clause in _clauses(nodes[start:]):
        if word in _CUTS or query.cut:
            query.cut += clause
        elif word == "ORDER":
            query.order = clause[2:]
        elif word in _SET_OPERATORS:
            query.arms.append(_select(arm))
            arm = [("", clause[1:])]
        else:
            arm.append((word, clause))
    query.arms.append(_select(arm))
    return query


def is_query(group: Group) -> bool:
    first = group.inner[0] if group.inner and group.key == "(" else None
    if isinstance(first, Group):
        after = key_at(group.inner, 1)
        return (not after or after in _CLAUSE_WORDS) and is_query(first)
    return first is not None and first.key in _OPENERS


def _ctes(nodes: list[Node]) -> tuple[list[Cte], int]:
    """Also where the query after them starts."""
    if key_at(nodes, 0) != "WITH":
        return [], 0
    ctes = []
    start = 2 if key_at(nodes, 1) == "RECURSIVE" else 1
    for index, node in enumerate(nodes):
        if isinstance(node, Group) and key_at(nodes, index - 1) in ("AS", "MATERIALIZED"):
            if name := as_name(nodes[start]):
                after = nodes[start + 1]
                ctes.append(Cte(name, after.inner if isinstance(after, Group) else [], node))
            if key_at(nodes, index + 1) != ",":
                return ctes, index + 1
            start = index + 2
    return [], 0


def _clauses(nodes: list[Node]) -> Iterator[tuple[str, list[Node]]]:
    word, start = "", 0
    for index, node in enumerate(nodes):
        if node.key in _CLAUSE_WORDS and _starts_clause(nodes, index, word):
            yield word, nodes[start:index]
            word, start = node.key, index
    yield word, nodes[start:]


def _starts_clause(nodes: list[Node], index: int, current: str) -> bool:
    """Several of the words may also name a column."""
    before, after = key_at(nodes, index - 1), key_at(nodes, index + 1)
    if before in (".", "AS"):
        return False
    match nodes[index].key:
        case "FROM":
            return before != "DISTINCT"
        case "GROUP" | "ORDER":
            return after == "BY"
        case "FETCH":
            return after in ("FIRST", "NEXT")
        case "OFFSET":
            return after[:1].isdigit() or after == "("
        case "WINDOW":
            return key_at(nodes, index + 2) == "AS"
        case "QUALIFY":
            return current != "SELECT"
    return True


def _select(clauses: list[tuple[str, list[Node]]]) -> Select:
    select = Select([node for _, clause in clauses for node in clause])
    for word, clause in clauses:
        select.clauses[word] = clause[1:] if word else clause
        if word == "SELECT":
            select.is_distinct_on = (key_at(clause, 1), key_at(clause, 2)) == ("DISTINCT", "ON")
            start = 4 if select.is_distinct_on else 1 + (key_at(clause, 1) in ("DISTINCT", "ALL"))
            select.items = items_of(clause[start:])
        elif word == "FROM":
            select.sources = sources_of(clause[1:])
        elif key_at(clause, 0) in ("TABLE", "PIVOT", "UNPIVOT"):
            select.sources = sources_of(split_at_commas(clause)[0][1:])
    return select
