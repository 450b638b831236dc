"""Each query within a query: its clauses, the CTEs that it can see, and what it reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from sqlassay_server.counter_examples.reading.edits import written
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.sql.text.brackets import Group, Nodes, inside, key_at, split_at_commas
from sqlassay_server.sql.text.names import name_if_any, path_at

_SET_OPERATORS = {"UNION", "INTERSECT", "EXCEPT"}
TAIL = {"LIMIT", "OFFSET", "FETCH"}
_CLAUSES = {"SELECT", "FROM", "WHERE", "HAVING", "WINDOW", "QUALIFY", "VALUES"} | TAIL
_UNREAD = {"TABLE", "PIVOT", "UNPIVOT", "PIVOT_WIDER", "PIVOT_LONGER"}
_UNREAD |= {"DESCRIBE", "SUMMARIZE", "SHOW"}
_AFTER_A_TABLE = {"ON", "USING", "JOIN", "NATURAL", "LEFT", "RIGHT", "FULL", "INNER", "CROSS"}
_AFTER_A_TABLE |= {"ASOF", "SEMI", "ANTI", "PIVOT", "UNPIVOT"}


class Role(Enum):
    WHOLE = auto()
    # In FROM, or a CTE.
    TABLE = auto()
    # After IN or EXISTS, or a side of a set operation.
    SET = auto()
    VALUE = auto()
    ARRAY = auto()


class Clause(NamedTuple):
    key: str
    body: Nodes
    start: int
    end: int


class Source(NamedTuple):
    path: tuple[str, ...]
    nodes: Nodes
    alias: str | None
    is_call: bool


@dataclass(frozen=True, slots=True)
class Block:
    nodes: Nodes
    clauses: list[Clause]
    role: Role
    # The CTEs in scope, its own too.
    ctes: frozenset[str]
    # The WITH clauses around it, outermost first.
    withs: tuple[str, ...]

    def clause(self, key: str) -> Clause | None:
        return next((clause for clause in self.clauses if clause.key == key), None)

    def selects(self) -> list[dict[str, Clause]]:
        """The clauses of each side of its set operations."""
        sides: list[dict[str, Clause]] = [{}]
        for clause in self.clauses:
            if clause.key in _SET_OPERATORS:
                sides.append({})
            sides[-1][clause.key] = clause
        return sides


def blocks_of(sql: str, nodes: Nodes, dialect: str) -> list[Block]:
    """Inner blocks come before those that hold them."""

    def within(nodes: Nodes, role: Role, ctes: frozenset[str], withs: tuple[str, ...]) -> None:
        if key_at(nodes, 0) in _UNREAD and len(nodes) > 1 and key_at(nodes, 1) not in ",.":
            raise NoSearch(f"the tables that {nodes[0].key} reads cannot be replaced")
        if role is not Role.WHOLE and not _is_query(nodes):
            return among(nodes, role, ctes, withs)
        clauses, inner_withs = _clauses(nodes), withs
        for clause in clauses:
            if clause.key == "WITH":
                ctes = defined(clause, ctes, withs)
                inner_withs = (*withs, sql[clause.start : clause.end])
            else:
                roles = {"FROM": Role.TABLE, "": Role.SET} | dict.fromkeys(_SET_OPERATORS, Role.SET)
                among(clause.body, roles.get(clause.key, Role.VALUE), ctes, inner_withs)
        return blocks.append(Block(nodes, clauses, role, ctes, withs))

    def among(nodes: Nodes, role: Role, ctes: frozenset[str], withs: tuple[str, ...]) -> None:
        for index, node in enumerate(nodes):
            if isinstance(node, Group):
                within(node.inner, _role_after(key_at(nodes, index - 1), role), ctes, withs)

    def defined(clause: Clause, ctes: frozenset[str], withs: tuple[str, ...]) -> frozenset[str]:
        is_recursive = key_at(clause.body, 0) == "RECURSIVE"
        items = split_at_commas(clause.body[is_recursive:])
        names = [name_if_any(item[0], dialect) or "" for item in items]
        if is_recursive or dialect == "sqlite":
            ctes = ctes.union(names)
        for place, item in enumerate(items):
            earlier = [sql[clause.start : items[place - 1][-1].end]] if place else []
            among(item, Role.TABLE, ctes, (*withs, *earlier))
            ctes |= {names[place]}
        return ctes

    blocks: list[Block] = []
    within(nodes, Role.WHOLE, frozenset(), ())
    return blocks


def sources_of(sql: str, nodes: Nodes, dialect: str) -> Iterator[Source]:
    """The tables, CTEs and table functions that a FROM clause names."""
    for index, node in enumerate(nodes):
        before = key_at(nodes, index - 1)
        if before not in ("", ",", "JOIN", "LATERAL") or node.key == "LATERAL":
            continue
        if isinstance(node, Group):
            if not _is_query(node.inner):
                yield from sources_of(sql, node.inner, dialect)
            continue
        path = path_at(nodes, index, dialect)
        if not path:
            raise NoSearch(f"{written(sql, [node])} is not the name of a table")
        end = index + 2 * len(path) - 1
        alias = nodes[end + (key_at(nodes, end) == "AS") :][:1]
        has_alias = alias and (key_at(nodes, end) not in _AFTER_A_TABLE)
        name = name_if_any(alias[0], dialect) if has_alias else None
        yield Source(path, nodes[index:end], name, key_at(nodes, end) == "(")


def _is_query(nodes: Nodes) -> bool:
    if key_at(nodes, 0) == "(":
        goes_on = key_at(nodes, 1) in {"", "ORDER", *TAIL, *_SET_OPERATORS}
        return goes_on and _is_query(inside(nodes, 0))
    return key_at(nodes, 0) in ("SELECT", "WITH", "VALUES", "FROM")


def _role_after(before: str, around: Role) -> Role:
    if around is Role.SET or before in ("IN", "EXISTS", "ANY", "ALL", "SOME"):
        return Role.SET
    if around is Role.TABLE and before in ("", ",", "JOIN", "LATERAL", "AS", "MATERIALIZED"):
        return Role.TABLE
    return Role.ARRAY if before == "ARRAY" else Role.VALUE


def _clauses(nodes: Nodes) -> list[Clause]:
    starts = [(index, key) for index in range(len(nodes)) if (key := _keyword_at(nodes, index))]
    if not starts or starts[0][0]:
        starts.insert(0, (0, ""))
    ends = [index for index, _ in starts[1:]] + [len(nodes)]
    return [
        Clause(key, nodes[start + len(key.split()) : end], nodes[start].start, nodes[end - 1].end)
        for (start, key), end in zip(starts, ends, strict=True)
    ]


def _keyword_at(nodes: Nodes, index: int) -> str:
    key, before = nodes[index].key, key_at(nodes, index - 1)
    if key in ("GROUP", "ORDER") and key_at(nodes, index + 1) == "BY":
        return f"{key} BY"
    is_comparison = before == "DISTINCT" and key_at(nodes, index - 2) in ("IS", "NOT")
    if before in (".", "AS") or is_comparison:
        return ""
    return key if key in _CLAUSES or key in _SET_OPERATORS or (key, index) == ("WITH", 0) else ""
