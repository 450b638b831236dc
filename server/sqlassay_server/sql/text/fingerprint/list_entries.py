"""The entries of SELECT, FROM and ORDER BY. An alias is recognised only where it is certain."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlassay_server.sql.text.brackets import Group, Node, find, key_at, split_at_commas
from sqlassay_server.sql.text.names import as_name, dotted_name, is_dotted_name
from sqlassay_server.sql.text.tokens import Token

_NEVER_A_TABLE_ALIAS = frozenset(
    {"JOIN", "LEFT", "RIGHT", "FULL", "INNER", "OUTER", "CROSS", "NATURAL", "ASOF", "SEMI", "ANTI"}
    | {"POSITIONAL", "ON", "USING", "TABLESAMPLE", "INDEXED", "NOT", "WITH", "PIVOT", "UNPIVOT"}
    | {"AT", "FOR", "AS"}
)
_ENDS_AN_EXPRESSION = frozenset({"END", "ISNULL", "NOTNULL", "NULL"})
# After one of these, a last word may be part of the expression: `INTERVAL (n) day`.
_TAKES_A_LAST_WORD = frozenset({"INTERVAL", "::", "OPERATOR", "NOT"})
_SORT_MODIFIERS = frozenset({"ASC", "DESC", "NULLS", "USING"})


@dataclass(frozen=True, slots=True, eq=False)
class SelectItem:
    expression: list[Node]
    # With its AS, if there is one.
    naming: list[Node]

    @property
    def alias(self) -> Token | None:
        return as_name(self.naming[-1]) if self.naming else None

    @property
    def is_star(self) -> bool:
        """Whether it may stand for several columns."""
        nodes = self.expression
        return any(
            node.key == "COLUMNS" or (node.key == "*" and key_at(nodes, index - 1) in ("", "."))
            for index, node in enumerate(nodes)
        )


@dataclass(frozen=True, slots=True, eq=False)
class FromItem:
    # Empty for a subquery or a function.
    table: list[Token]
    subquery: Group | None
    naming: list[Node]
    # A column list or a PIVOT follows, so that its columns may have other names.
    is_reshaped: bool

    @property
    def alias(self) -> Token | None:
        return as_name(self.naming[-1]) if self.naming else None


def items_of(nodes: list[Node]) -> list[SelectItem]:
    return [_item(part) for part in split_at_commas(nodes)]


def sources_of(nodes: list[Node]) -> list[FromItem]:
    starts = [0, *(index + 1 for index, node in enumerate(nodes) if node.key in (",", "JOIN"))]
    ends = [*starts[1:], len(nodes)]
    return [
        source
        for start, end in zip(starts, ends, strict=True)
        for source in _sources_at(nodes[start:end])
    ]


def lone_sort_names(nodes: list[Node]) -> Iterator[Token]:
    """The keys of an ORDER BY that are one name, with no collation."""
    for first, *rest in split_at_commas(nodes):
        is_alone = not rest or rest[0].key in _SORT_MODIFIERS
        if is_alone and find(rest, "COLLATE") is None and (name := as_name(first)):
            yield name


def _item(nodes: list[Node]) -> SelectItem:
    if len(nodes) > 1 and as_name(nodes[-1]):
        if len(nodes) > 2 and nodes[-2].key == "AS":
            return SelectItem(nodes[:-2], nodes[-2:])
        if _ends_in_bare_alias(nodes):
            return SelectItem(nodes[:-1], nodes[-1:])
    return SelectItem(nodes, [])


def _ends_in_bare_alias(nodes: list[Node]) -> bool:
    if nodes[-1].key in _ENDS_AN_EXPRESSION or any(n.key in _TAKES_A_LAST_WORD for n in nodes):
        return False
    return nodes[-2].key in ("(", "END") or nodes[-2].key.isdigit() or is_dotted_name(nodes[:-1])


def _sources_at(nodes: list[Node]) -> Iterator[FromItem]:
    if key_at(nodes, 0) in ("LATERAL", "ONLY") and len(nodes) > 1:
        nodes = nodes[1:]
    table = dotted_name(nodes)
    length = max(2 * len(table) - 1, 0)
    subquery = None
    if length < len(nodes) and isinstance(group := nodes[length], Group):
        if not table and any(node.key == "JOIN" for node in group.inner) and _is_join(group):
            yield from sources_of(group.inner)
            return
        subquery, table, length = None if table else group, [], length + 1
    naming = _naming(nodes[length:]) if length else []
    is_reshaped = key_at(nodes, length + len(naming)) in ("(", "PIVOT", "UNPIVOT")
    yield FromItem(table, subquery, naming, is_reshaped)


def _is_join(group: Group) -> bool:
    return not any(node.key in ("SELECT", "FROM") for node in group.inner)


def _naming(nodes: list[Node]) -> list[Node]:
    if key_at(nodes, 0) == "AS":
        return nodes[:2] if len(nodes) > 1 and as_name(nodes[1]) else []
    is_alias = nodes and as_name(nodes[0]) and nodes[0].key not in _NEVER_A_TABLE_ALIAS
    return nodes[:1] if is_alias else []
