"""The ways in which a Spark or Databricks query that only reads can reach beyond its tables."""

import re
from collections.abc import Sequence

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

_UNSAFE_FUNCTIONS = {
    "calls Java code": "reflect try_reflect java_method",
    "makes a name that cannot be checked": "identifier",
    "reaches files or other systems": r"""read_\w+ cloud_files\w* http_request remote_query
        list_files ai_query""",
    "reads secrets": "secret try_secret list_secrets",
}
_UNSAFE = {why: re.compile("|".join(names.split())) for why, names in _UNSAFE_FUNCTIONS.items()}
# Spark reads `format.name` as the file `name`, even if that does not look like a path.
_FILE_FORMATS = re.compile(
    r"avro|binaryfile|cloudfiles|csv|delta|excel|hudi|iceberg|image|jdbc|json|kafka|libsvm|orc"
    r"|parquet|state-metadata|statestore|text|xml|.*\..*",
    re.DOTALL,
)
_IN_A_PATH = re.compile(r"[/\\:.*~]")


def refuse_unsafe_spark(sql: str, dialect: str) -> None:
    """Raises InvalidSql. It adds to `check_fully_understood`, and likewise can be made to hang."""
    # Spark fills these in before it reads the query, inside strings and comments too.
    if "${" in sql:
        raise _refusal("`${` reads the server's variables")
    tokens = tokenize(sql, dialect)
    keys = ["", *(token.key for token in tokens), ""]
    for before, token, after in zip(keys, tokens, keys[2:], strict=False):
        if after == "(":
            _refuse_function(token.text.strip("`").lower())
        if token.kind is TokenKind.STRING and before == "USING":
            raise _refusal("TRANSFORM ... USING runs a program")
    _refuse_files_as_tables(tokens, dialect)


def _refuse_function(name: str) -> None:
    for why, names in _UNSAFE.items():
        if names.fullmatch(name):
            raise _refusal(f"{name}() {why}")


def _refuse_files_as_tables(tokens: Sequence[Token], dialect: str) -> None:
    import sqlglot
    from sqlglot import exp

    # sqlglot and Spark disagree on where a comment or a string ends, so it gets neither.
    ends = [0, *(token.end for token in tokens)]
    text = "".join(
        " " * (token.start != end) + (" '1'" if token.kind is TokenKind.STRING else token.text)
        for end, token in zip(ends, tokens, strict=False)
    )
    try:
        root = sqlglot.parse_one(text, read=dialect)
    except Exception:
        # A gap in the parser ends in many kinds of error.
        raise _refusal("the tables of this one could not be told. Write it more plainly") from None
    for table in root.find_all(exp.Table):
        is_format = not table.catalog and _FILE_FORMATS.fullmatch(table.db.lower())
        if is_format or (table.db and _IN_A_PATH.search(table.name)):
            raise _refusal(
                f"{table.db[:40]}.`{table.name[:80]}` names a file. Make a table or a view of it"
            )


def _refusal(why: str) -> InvalidSql:
    return InvalidSql(f"Only a query of the catalog's tables may run, and {why}.")
