"""Tokens nested by their brackets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.tokens import Token, respell, tokenize

CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    opening: Token
    inner: list[Node]
    closing: Token

    @property
    def key(self) -> str:
        return self.opening.key

    @property
    def start(self) -> int:
        return self.opening.start

    @property
    def end(self) -> int:
        return self.closing.end


Node = Token | Group
Nodes = Sequence[Node]


def statement_tokens(sql: str, dialect: str) -> Sequence[Token]:
    """The tokens of one statement. Raises InvalidSql."""
    return without_last_semicolons(tokenize(sql, dialect))


def without_last_semicolons(tokens: Sequence[Token]) -> Sequence[Token]:
    end = len(tokens)
    while end and tokens[end - 1].key == ";":
        end -= 1
    return tokens[:end]


def tree_of(sql: str, dialect: str) -> list[Node]:
    return nest(statement_tokens(sql, dialect))


def nest(tokens: Sequence[Token], deepest: int = 60) -> list[Node]:
    """The tokens as a tree. Raises InvalidSql if the brackets don't pair up, or are too deep."""
    nodes: list[Node] = []
    outer: list[tuple[Token, list[Node]]] = []
    for token in tokens:
        if token.key in CLOSERS:
            if len(outer) == deepest:
                raise InvalidSql("The brackets are nested too deeply.")
            outer.append((token, nodes))
            nodes = []
        elif outer and token.key == CLOSERS[outer[-1][0].key]:
            opening, around = outer.pop()
            around.append(Group(opening, nodes, token))
            nodes = around
        else:
            nodes.append(token)
    if outer:
        raise InvalidSql("A bracket is never closed.")
    return nodes


def flat(nodes: Nodes) -> Iterator[Token]:
    for node in nodes:
        if isinstance(node, Group):
            yield node.opening
            yield from flat(node.inner)
            yield node.closing
        else:
            yield node


def keys_of(nodes: Nodes) -> list[str]:
    return [token.key for token in flat(nodes)]


def key_at(nodes: Nodes, index: int) -> str:
    return nodes[index].key if 0 <= index < len(nodes) else ""


def inside(nodes: Nodes, index: int) -> Nodes:
    """What the brackets at `index` hold, if there are any."""
    node = nodes[index] if 0 <= index < len(nodes) else None
    return node.inner if isinstance(node, Group) else ()


def find(nodes: Nodes, *keys: str) -> int | None:
    return next((index for index, node in enumerate(nodes) if node.key in keys), None)


def text_of(nodes: Nodes) -> str:
    """As written, on one line and without comments."""
    return respell(list(flat(nodes)))


def split_at_commas(nodes: Nodes) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node.key == ",":
            parts.append([])
        else:
            parts[-1].append(node)
    return [part for part in parts if part]
