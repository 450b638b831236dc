"""The part of the read-only gate that needs only tokens. Each function raises InvalidSql."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.tokens import Token, TokenKind

_ONLY_QUERIES = "Only a read-only query may run"
_UNICODE_ESCAPE = re.compile(r"\\([0-9a-fA-F]{4})|\\\+(00[0-9a-fA-F]{4})")
_PLAIN_SYMBOL = re.compile(r"[-+*/%<>=!~^&|:.,?()\[\]{}]+")
# These change where a string ends, as in E'\'' and q'[']'.
_QUOTE_PREFIX = re.compile(r"E|N?Q|B?RB?")


def refusal(why: str) -> InvalidSql:
    return InvalidSql(f"{_ONLY_QUERIES}, and {why}.")


def is_refusal(message: str) -> bool:
    return message.startswith(_ONLY_QUERIES)


def query_openers(dialect: str) -> tuple[str, ...]:
    return "SELECT", "WITH", "VALUES", *dialect_named(dialect).gate.openers.split()


def refuse_other_statements(tokens: Sequence[Token], dialect: str) -> None:
    opener = next((token for token in tokens if token.key != "("), tokens[0])
    if opener.key not in query_openers(dialect):
        raise refusal(f"this starts with `{opener.text[:40]}`. Start with SELECT or WITH")


def refuse_unsafe_functions(tokens: Sequence[Token], dialect: str) -> None:
    """Refuses what reaches files or runs the server, which a read-only session may allow."""
    gate = dialect_named(dialect).gate
    for before, token, after in _with_neighbours(tokens):
        if after == "UESCAPE" and token.key[:3] in ('U&"', 'u&"'):
            raise InvalidSql("A name with UESCAPE cannot be checked. Write the name plainly.")
        is_called = after == "(" and before not in ("AS", "WITH", "RECURSIVE")
        if is_called or (before == "." and gate.dot_calls_functions):
            refuse_call(token, gate.unsafe_functions)
        is_copy = (token.key, after) == ("(", "COPY") and before in ("AS", "MATERIALIZED")
        if is_copy and gate.ctes_may_copy:
            raise refusal("this one holds COPY")


def refuse_hive_extensions(sql: str, tokens: Sequence[Token], dialect: str) -> None:
    """Refuses the ways in which a query of Hive or Spark reaches beyond its tables."""
    # It is filled in before the query is read, inside strings and comments too.
    if "${" in sql:
        raise refusal("`${` reads the server's variables")
    for before, token, after in _with_neighbours(tokens):
        if after == "(":
            refuse_call(token, dialect_named(dialect).gate.hive_functions)
        if token.kind is TokenKind.STRING and before == "USING":
            raise refusal("TRANSFORM ... USING runs a program")


def refuse_hidden_effects(tokens: Sequence[Token], dialect: str) -> None:
    """Refuses what a read-only transaction would stop, and a parser takes for part of a query."""
    gate = dialect_named(dialect).gate
    depth, names_end_at = 0, set[int]()
    for before, token, after in _with_neighbours(tokens):
        if _name(token).upper() in ("NEXTVAL", "SETVAL") and (before == "." or after == "("):
            raise refusal("this one advances a sequence")
        if why := gate.unsafe_symbols.get(token.key):
            raise refusal(f"`{token.text}` {why}")
        if gate.double_quotes_may_name and token.text[0] == '"' and '\\"' in token.text[:-1]:
            raise InvalidSql('A \\" between double quotes cannot be checked. Use single quotes.')
        if token.key == "(":
            depth += 1
            if before == "IDENTIFIER":
                names_end_at.add(depth)
        elif token.key == ")":
            if depth in names_end_at and after == "(":
                raise InvalidSql("A function named by IDENTIFIER() cannot be checked. Name it.")
            names_end_at.discard(depth)
            depth -= 1


def refuse_unsure_quotes(tokens: Sequence[Token]) -> None:
    """Refuses what an engine may take for a quote's end, where its lexicon is only a guess."""
    open_squares = 0
    for before, token in pairwise(tokens):
        open_squares += (token.key == "[") - (token.key == "]")
        if token.kind in (TokenKind.STRING, TokenKind.QUOTED_NAME):
            is_unsure = bool(
                (before.end == token.start and _QUOTE_PREFIX.fullmatch(before.key))
                # Some engines take square brackets for quotes.
                or (open_squares and "]" in token.text)
                # Only of a string is the server asked what a backslash does.
                or (token.text[-1] != "'" and "\\" in token.text)
            )
        else:
            is_unsure = token.kind is TokenKind.SYMBOL and not _PLAIN_SYMBOL.fullmatch(token.text)
        if is_unsure:
            raise InvalidSql(
                f"It is not known how this engine reads `{token.text[:40]}`, so the query cannot "
                "be checked. Write it more plainly."
            )


def _with_neighbours(tokens: Sequence[Token]) -> Iterator[tuple[str, Token, str]]:
    keys = ["", *(token.key for token in tokens), ""]
    return zip(keys, tokens, keys[2:], strict=False)


def _name(token: Token) -> str:
    if token.kind is not TokenKind.QUOTED_NAME:
        return token.text
    if token.text[0] in "uU":
        return _UNICODE_ESCAPE.sub(lambda code: chr(int(code[1] or code[2], 16)), token.text[3:-1])
    return token.text[1:-1]


def refuse_call(token: Token, functions: Mapping[str, str]) -> None:
    for why, names in functions.items():
        if _any_of(names).fullmatch(name := _name(token)):
            raise refusal(f"{name.lower()}() {why}")


@cache
def _any_of(names: str) -> re.Pattern[str]:
    return re.compile("|".join(names.split()), re.IGNORECASE)
