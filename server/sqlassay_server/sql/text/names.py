"""The names that tokens spell, and how a name or a string is written in SQL."""

import re
from collections.abc import Container

from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.brackets import Node, Nodes, flat
from sqlassay_server.sql.text.tokens import Token, TokenKind, fold_case

_NAME_KINDS = (TokenKind.WORD, TokenKind.QUOTED_NAME)
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def as_name(node: Node | None) -> Token | None:
    return node if isinstance(node, Token) and node.kind in _NAME_KINDS else None


def dotted_name(nodes: Nodes, start: int = 0) -> list[Token]:
    """The parts of the name, such as `main.orders`, that begins at `start`."""
    parts: list[Token] = []
    for index in range(start, len(nodes), 2):
        part = as_name(nodes[index])
        if part is None or (parts and nodes[index - 1].key != "."):
            break
        parts.append(part)
    return parts


def is_dotted_name(nodes: Nodes) -> bool:
    return len(nodes) == 2 * len(dotted_name(nodes)) - 1


def name_of(token: Token, dialect: str) -> str:
    """Equal for the spellings of one name."""
    if token.kind is TokenKind.QUOTED_NAME:
        return folded(unquoted(token.text), dialect)
    return fold_case(token.text)


def name_if_any(node: Node, dialect: str) -> str | None:
    return name_of(token, dialect) if (token := as_name(node)) else None


def names_in(nodes: Nodes, dialect: str) -> set[str]:
    return {name_of(token, dialect) for token in flat(nodes) if as_name(token)}


def path_at(nodes: Nodes, index: int, dialect: str) -> tuple[str, ...]:
    return tuple(name_of(part, dialect) for part in dotted_name(nodes, index))


def folded(name: str, dialect: str) -> str:
    """A name that was in quotes, or that the schema gives, as `name_of` would give it."""
    return name if dialect_named(dialect).quotes_keep_case else fold_case(name)


def unquoted(text: str) -> str:
    return text[1:-1].replace(text[-1] * 2, text[-1])


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, mark * 2) + mark


def sql_string(value: object) -> str:
    """A string literal, for an engine in which a backslash is an ordinary character."""
    return quoted(str(value), "'")


def quoted_name(name: str, dialect: str) -> str:
    marks = dialect_named(dialect).name_quotes
    return marks[0] + quoted(name, marks[1])[1:]


def written_name(name: str, dialect: str, keywords: Container[str]) -> str:
    """The name as a query has to write it. `keywords` are in lower case."""
    is_plain = _PLAIN_NAME.fullmatch(name) and dialect_named(dialect).stored_name(name) == name
    return name if is_plain and name.lower() not in keywords else quoted_name(name, dialect)
