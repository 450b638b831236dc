"""The names that tokens spell."""

import string

from sqlassay_server.sql.text.brackets import Node, Nodes, flat
from sqlassay_server.sql.text.tokens import Token, TokenKind

_NAME_KINDS = (TokenKind.WORD, TokenKind.QUOTED_NAME)
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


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
    return lower_ascii(token.text)


def name_if_any(node: Node, dialect: str) -> str | None:
    return name_of(token, dialect) if (token := as_name(node)) else None


def names_in(nodes: Nodes, dialect: str) -> set[str]:
    return {name_of(token, dialect) for token in flat(nodes) if as_name(token)}


def path_at(nodes: Nodes, index: int, dialect: str) -> tuple[str, ...]:
    return tuple(name_of(part, dialect) for part in dotted_name(nodes, index))


def folded(name: str, dialect: str) -> str:
    """A name that was in quotes, or that the schema gives, as `name_of` would give it."""
    return name if dialect == "postgres" else lower_ascii(name)


def unquoted(text: str) -> str:
    return text[1:-1].replace(text[-1] * 2, text[-1])


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, mark * 2) + mark


def lower_ascii(name: str) -> str:
    """To the engines, é and É are different names."""
    return name.lower() if name.isascii() else name.translate(_ASCII_LOWER)
