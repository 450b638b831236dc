"""The gates that parse: one for engines that refuse a write themselves, one for the rest."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.statements import single_query
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize
from sqlassay_server.sql.text.unsafe_functions import refuse_hidden_effects

if TYPE_CHECKING:
    from sqlglot import exp

# Whatever the parser can find needs one of these, so most queries are never parsed.
_SUSPECT_WORDS = frozenset(
    {"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "CREATE", "DROP", "ALTER", "TRUNCATE", "COPY"}
    | {"SHARE"}
)
_SNOWFLAKE_TABLE_FUNCTIONS = ("FLATTEN", "GENERATOR", "SPLIT_TO_TABLE", "STRTOK_SPLIT_TO_TABLE")
_HARD_TO_DELIMIT = re.compile(r"""['"`\\]|^\$""")

# sqlglot logs the text of whatever it only half understands.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def check_read_only(sql: str, dialect: str) -> None:
    """Raises InvalidSql for what is understood to write or lock. Hostile SQL can make it hang."""
    try:
        tokens = tokenize(sql, dialect)
    except InvalidSql:
        return
    if _SUSPECT_WORDS.isdisjoint(token.key for token in tokens):
        return
    try:
        roots = _parse(tokens, dialect)
    except InvalidSql:
        # Valid SQL that the parser lacks must still run.
        return
    _refuse_writes(roots)


def check_fully_understood(sql: str, dialect: str) -> None:
    """Raises InvalidSql unless all of `sql` is understood as one query that only reads.

    For an engine with no read-only mode. Hostile SQL can make it hang.
    """
    from sqlglot import exp

    tokens = tokenize(single_query(sql, dialect), dialect)
    refuse_hidden_effects(tokens, dialect)
    if tokens[0].key == "TABLE":
        # Short for SELECT * FROM, and sqlglot takes it for a column with an alias.
        tokens = (tokens[0]._replace(text="SELECT * FROM "), *tokens[1:])
    roots = _parse(tokens, dialect)
    _refuse_writes(roots)
    if len(roots) != 1 or not isinstance(roots[0], exp.Query | exp.Values):
        raise _not_understood("it does not read as one query")
    for node in roots[0].walk():
        if isinstance(node, exp.Command | exp.DML | exp.DDL) or node.comments:
            raise _not_understood("a part of it could not be read")
        if isinstance(node, exp.CTE) and not isinstance(node.this, exp.Query | exp.Values):
            raise _not_understood("its WITH holds something other than a query")
        if isinstance(node, exp.NextValueFor):
            raise InvalidSql("Only a read-only query may run, and this one advances a sequence.")
        if dialect == "snowflake" and isinstance(node, exp.TableFromRows):
            _refuse_procedure(node.this)


def _refuse_procedure(source: exp.Expr) -> None:
    """Snowflake calls a stored procedure just as it does a table function."""
    from sqlglot import exp

    called = source.expression if isinstance(source, exp.Dot) else source
    if isinstance(called, exp.Anonymous) and (
        called is not source or called.name.upper() not in _SNOWFLAKE_TABLE_FUNCTIONS
    ):
        raise _not_understood(f"{called.name[:40]}() may be a stored procedure")


def _parse(tokens: Sequence[Token], dialect: str) -> list[exp.Expr]:
    import sqlglot

    ends = [0, *(token.end for token in tokens)]
    # sqlglot and the engines disagree on where a comment or a quote ends, so it gets no comment,
    # and only quotes that are plain.
    text = "".join(
        ("" if token.start == end else " ") + _plainly(token)
        for end, token in zip(ends, tokens, strict=False)
    )
    try:
        return [root for root in sqlglot.parse(text, read=dialect) if root]
    except Exception as error:
        # A gap in the parser ends in many kinds of error.
        details = error.errors if isinstance(error, sqlglot.ParseError) else []
        place = details[0].get("highlight") if details else None
        why = f"reading stopped at `{place[:40]}`" if place else "it could not be read"
        raise _not_understood(why) from None


def _plainly(token: Token) -> str:
    is_quoted = token.kind in (TokenKind.STRING, TokenKind.QUOTED_NAME)
    if not is_quoted or not _HARD_TO_DELIMIT.search(token.text[1:-1]):
        return token.text
    quote = token.text[-1]
    return "'1'" if token.kind is TokenKind.STRING else f"{quote.replace(']', '[')}x{quote}"


def _refuse_writes(roots: Iterable[exp.Expr]) -> None:
    from sqlglot import exp

    writes = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Copy, exp.TruncateTable)
    for node in (node for root in roots for node in root.walk()):
        if isinstance(node, (*writes, exp.Create, exp.Drop, exp.Alter)):
            offence = f"holds {node.key.upper().removesuffix('TABLE')}"
        elif isinstance(node, exp.Into):
            offence = "makes a table with INTO"
        elif isinstance(node, exp.Lock):
            offence = "locks rows"
        else:
            continue
        raise InvalidSql(f"Only a read-only query may run, and this one {offence}.")


def _not_understood(why: str) -> InvalidSql:
    return InvalidSql(
        "This engine has no read-only mode, so a query runs only if all of it is understood, "
        f"and {why}. Check its syntax, or write it more plainly."
    )
