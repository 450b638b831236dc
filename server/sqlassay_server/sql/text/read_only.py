"""The gates that parse: one for engines that refuse a write themselves, one for the rest."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.semantic_views import as_subqueries
from sqlassay_server.sql.text.statements import single_query
from sqlassay_server.sql.text.token_gate import (
    refusal,
    refuse_hidden_effects,
    refuse_hive_extensions,
    refuse_unsure_quotes,
)
from sqlassay_server.sql.text.tokens import Token, TokenKind, respell, tokenize

if TYPE_CHECKING:
    from sqlglot import exp

# Whatever the parser can find needs one of these, so most queries are never parsed.
_SUSPECT_WORDS = frozenset(
    {"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "CREATE", "DROP", "ALTER", "TRUNCATE", "COPY"}
    | {"SHARE"}
)
# T-SQL needs no semicolon before a statement, and sqlglot may take its first word for an alias.
_STATEMENT_WORD = re.compile(
    r"EXEC(UTE)?|SHUTDOWN|KILL|DBCC|CHECKPOINT|RECONFIGURE|BEGIN|COMMIT|ROLLBACK|REVERT|SETUSER"
    r"|DELETE|UPDATE|INSERT|MERGE|RAISERROR|WAITFOR",
    re.IGNORECASE,
)
# Spark reads `format.name` as the file `name`, even if that does not look like a path.
_FILE_FORMATS = re.compile(
    r"avro|binaryfile|cloudfiles|csv|delta|excel|hudi|iceberg|image|jdbc|json|kafka|libsvm|orc"
    r"|parquet|state-metadata|statestore|text|xml|.*\..*",
    re.DOTALL,
)
_IN_A_PATH = re.compile(r"[/\\:.*~]")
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


def check_fully_understood(sql: str, dialect: str, *, hive_rules: bool = True) -> None:
    """Raises InvalidSql unless all of `sql` is understood as one query that only reads.

    For an engine with no read-only mode. Hostile SQL can make it hang.
    """
    from sqlglot import exp

    record, tokens = dialect_named(dialect), tokenize(single_query(sql, dialect), dialect)
    is_hive = record.gate.has_hive_extensions and (hive_rules or record.is_generic)
    if is_hive:
        refuse_hive_extensions(sql, tokens, dialect)
    refuse_hidden_effects(tokens, dialect)
    if record.is_generic:
        refuse_unsure_quotes(tokens)
    if tokens[0].key == "TABLE":
        # Short for SELECT * FROM, and sqlglot takes it for a column with an alias.
        tokens = (tokens[0]._replace(text="SELECT * FROM "), *tokens[1:])
    if record.gate.has_semantic_views:
        tokens = tuple(as_subqueries(tokens))
    roots = _parse(tokens, dialect)
    _refuse_writes(roots)
    if len(roots) != 1 or not isinstance(roots[0], exp.Query | exp.Values):
        raise _not_understood("it does not read as one query")
    calls_in_from = record.is_generic or record.gate.has_clickhouse_clauses
    for node in roots[0].walk():
        if isinstance(node, exp.Command | exp.DML | exp.DDL) or node.comments:
            raise _not_understood("a part of it could not be read")
        # As in WITH 5 AS n.
        is_value = record.gate.has_clickhouse_clauses and node.args.get("scalar")
        if isinstance(node, exp.CTE) and not (
            is_value or isinstance(node.this, exp.Query | exp.Values)
        ):
            raise _not_understood("its WITH holds something other than a query")
        if isinstance(node, exp.NextValueFor):
            raise refusal("this one advances a sequence")
        if isinstance(node, exp.Table) and is_hive:
            _refuse_file(node)
        if isinstance(node, exp.TableFromRows) and record.gate.table_functions:
            _refuse_procedure(node.this, record.gate.table_functions)
        if isinstance(node, exp.Table | exp.Lateral) and calls_in_from:
            _refuse_procedure(node.this, record.gate.table_functions)
        if isinstance(node, exp.Identifier) and record.is_generic and not node.quoted:
            is_column = isinstance(node.parent, exp.Column)
            if _STATEMENT_WORD.fullmatch(node.name) and not is_column:
                raise _not_understood(f"{node.name} may start another statement, unless quoted")


def _refuse_file(table: exp.Table) -> None:
    is_format = not table.catalog and _FILE_FORMATS.fullmatch(table.db.lower())
    if is_format or (table.db and _IN_A_PATH.search(table.name)):
        raise refusal(
            f"{table.db[:40]}.`{table.name[:80]}` names a file. Make a table or a view of it"
        )


def _refuse_procedure(source: exp.Expr, table_functions: Sequence[str]) -> None:
    """Snowflake, for one, calls a stored procedure just as it does a table function."""
    from sqlglot import exp

    called = source.expression if isinstance(source, exp.Dot) else source
    if isinstance(called, exp.Anonymous) and (
        called is not source or called.name.upper() not in table_functions
    ):
        raise _not_understood(f"{called.name[:40]}() may be a stored procedure")


def _parse(tokens: Sequence[Token], dialect: str) -> list[exp.Expr]:
    import sqlglot

    # sqlglot and the engines disagree on where a comment or a quote ends, so it gets no comment,
    # and only quotes that are plain.
    text = respell(tokens, _plainly)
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
    if token.kind is TokenKind.STRING:
        return "'1'"
    # A name that is a path has to stay one.
    quote, name = token.text[-1], token.text[1:-1].replace("\\", "/")
    return quote.replace("]", "[") + _HARD_TO_DELIMIT.sub("_", name) + quote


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
        raise refusal(f"this one {offence}")


def _not_understood(why: str) -> InvalidSql:
    return InvalidSql(
        "This engine has no read-only mode, so a query runs only if all of it is understood, "
        f"and {why}. Check its syntax, or write it more plainly."
    )
