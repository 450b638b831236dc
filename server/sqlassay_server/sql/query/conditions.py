"""The single comparisons of WHERE, HAVING and ON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlassay_server.sql.query.scopes import Expression, Scope
from sqlassay_server.sql.text.brackets import Group, Node, key_at
from sqlassay_server.sql.text.fingerprint.clauses import is_query

_SPELLINGS = {"==": "=", "!=": "<>"}
_MIRRORED = {"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_OPERATORS = frozenset({*_MIRRORED, *_SPELLINGS, "IN", "LIKE", "ILIKE", "GLOB", "BETWEEN", "IS"})
_ENDS_ON = frozenset({",", "JOIN", "LEFT", "RIGHT", "FULL", "INNER", "CROSS", "NATURAL", "ASOF"})


@dataclass(frozen=True, slots=True)
class Condition:
    nodes: Sequence[Node]
    # A constant is always on the right. Without an operator, all is on the left.
    left: Expression
    operator: str
    right: Expression
    # A row that meets it counts against the result: it is under NOT, or after EXCEPT.
    is_negated: bool
    # An OR joins it to others.
    is_optional: bool
    dialect: str
    # It is in HAVING or QUALIFY.
    is_on_groups: bool = False

    @property
    def is_filter(self) -> bool:
        """Whether it compares something with a constant."""
        return self.right.is_constant and not self.left.is_constant


def conditions_of(
    nodes: Sequence[Node], scope: Scope, *, negated: bool, optional: bool = False
) -> Iterator[Condition]:
    parts, has_or = _split(nodes)
    optional = optional or has_or
    for whole in parts:
        is_not = key_at(whole, 0) == "NOT"
        part = whole[is_not:]
        if len(part) == 1 and isinstance(group := part[0], Group) and not is_query(group):
            yield from conditions_of(
                group.inner, scope, negated=negated or is_not, optional=optional
            )
        elif part:
            yield Condition(whole, *_sides(part, scope), negated or is_not, optional, scope.dialect)


def on_clauses(from_clause: Sequence[Node]) -> Iterator[Sequence[Node]]:
    start = None
    for index, node in enumerate(from_clause):
        is_call = node.key in ("LEFT", "RIGHT") and key_at(from_clause, index + 1) == "("
        if start is not None and (node.key == "ON" or (node.key in _ENDS_ON and not is_call)):
            yield from_clause[start:index]
            start = None
        if node.key == "ON":
            start = index + 1
        elif start is None and isinstance(node, Group) and not is_query(node):
            yield from on_clauses(node.inner)
    if start is not None:
        yield from_clause[start:]


def _outside_case(nodes: Sequence[Node]) -> Iterator[tuple[int, str]]:
    depth = 0
    for index, node in enumerate(nodes):
        depth += (node.key == "CASE") - (node.key == "END" and depth > 0)
        if not depth:
            yield index, node.key


def _split(nodes: Sequence[Node]) -> tuple[list[Sequence[Node]], bool]:
    """At each AND and OR. Also whether there is an OR."""
    parts, start, has_or, in_between = [], 0, False, False
    for index, key in _outside_case(nodes):
        if key == "BETWEEN" or (key == "AND" and in_between):
            in_between = key == "BETWEEN"
        elif key in ("AND", "OR"):
            parts.append(nodes[start:index])
            start, has_or = index + 1, has_or or key == "OR"
    return [*parts, nodes[start:]], has_or


def _sides(nodes: Sequence[Node], scope: Scope) -> tuple[Expression, str, Expression]:
    at = next((index for index, key in _outside_case(nodes) if key in _OPERATORS), None)
    if at is None:
        return scope.read(nodes), "", Expression(())
    is_not = key_at(nodes, at - 1) == "NOT"
    left, right = scope.read(nodes[: at - is_not]), scope.read(nodes[at + 1 :])
    operator = "NOT " * is_not + _SPELLINGS.get(nodes[at].key, nodes[at].key)
    if left.is_constant and operator in _MIRRORED:
        return right, _MIRRORED[operator], left
    return left, operator, right
