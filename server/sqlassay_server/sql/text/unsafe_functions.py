"""Functions that reach files or run the server. A list cannot be complete: it backs the engine."""

import re
from collections.abc import Sequence

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.tokens import Token, TokenKind

_REACHES_FILES = "reaches the server's files"
_CHANGES_STATE = "changes the session or the server"
_RUNS_TEXT = "runs SQL that cannot be checked"

_UNSAFE_NAMES = {
    "sqlite": {_REACHES_FILES: "load_extension readfile writefile fsdir"},
    "duckdb": {
        _REACHES_FILES: r"""read_(blob|text|duckdb|parquet|xlsx) read_(csv|json|ndjson|single)\w*
            sniff_csv parquet_(scan|schema|\w*metadata)""",
        _CHANGES_STATE: r"""(force_)?checkpoint (enable|disable)_(logging|profiling)
            (add|remove)_grammar_extension \w+_external_resource(_type)?""",
    },
    "postgres": {
        _REACHES_FILES: r"""pg_read_(binary_)?file(_old)? pg_stat_file pg_ls_\w+ pg_logdir_ls
            pg_file_(read|write|rename|unlink|sync) lo_(import|export)""",
        _CHANGES_STATE: r"""set_config pg_(cancel|terminate)_backend pg_reload_conf
            pg_rotate_logfile(_old)? pg_promote pg_switch_wal pg_backup_(start|stop)
            pg_(start|stop)_backup pg_create_restore_point pg_wal_replay_(pause|resume)
            pg_stat_(statements_)?reset\w* pg_(create|copy|drop)_\w*replication_slot
            pg_replication_(slot|origin)_\w+ pg_logical_(emit_message|slot_\w+)
            pg_import_system_collations pg_log_backend_memory_contexts""",
        _RUNS_TEXT: r"""query_to_xml\w* ts_stat ts_rewrite dblink
            dblink_(connect(_u)?|disconnect|exec|open|fetch|close|(send|cancel)_query|get_result)""",
    },
    "mysql": {
        _REACHES_FILES: "load_file",
        _CHANGES_STATE: r"get_lock release_(all_)?locks? sys_(exec|eval)",
    },
    "snowflake": {
        _REACHES_FILES: "get_presigned_url build_scoped_file_url",
        _CHANGES_STATE: r"system\$(?!(typeof|wait)\Z)\w+ getnextval",
        _RUNS_TEXT: "to_query",
        "reads the result of another query": "result_scan",
    },
    "bigquery": {_RUNS_TEXT: "external_query"},
    "trino": {_RUNS_TEXT: "query native_query raw_query procedure"},
}
_UNSAFE = {
    dialect: {
        why: re.compile("|".join(names.split()), re.IGNORECASE) for why, names in reasons.items()
    }
    for dialect, reasons in _UNSAFE_NAMES.items()
}
_HIDING_SYMBOLS = {
    ("snowflake", "->>"): "chains statements",
    ("snowflake", "@"): "reads the files of a stage",
    ("mysql", "/*!"): _RUNS_TEXT,
    ("mysql", "/*M!"): _RUNS_TEXT,
    ("mysql", "/*+"): "can lift the time limit",
    ("mysql", ":="): "sets a variable",
}
_UNICODE_ESCAPE = re.compile(r"\\([0-9a-fA-F]{4})|\\\+(00[0-9a-fA-F]{4})")


def refuse_unsafe_functions(tokens: Sequence[Token], dialect: str) -> None:
    keys = ["", *(token.key for token in tokens), ""]
    for before, token, after in zip(keys, tokens, keys[2:], strict=False):
        if after == "UESCAPE" and token.key[:3] in ('U&"', 'u&"'):
            raise InvalidSql("A name with UESCAPE cannot be checked. Write the name plainly.")
        is_called = after == "(" and before not in ("AS", "WITH", "RECURSIVE")
        # PostgreSQL also reads `(x).f` as `f(x)`, and `t.f` too after `FROM lower('x') t`.
        if is_called or (before == "." and dialect == "postgres"):
            _refuse_if_unsafe(_name(token), dialect)


def refuse_hidden_effects(tokens: Sequence[Token], dialect: str) -> None:
    """What a read-only transaction would stop, and a parser takes for part of a query."""
    keys = ["", *(token.key for token in tokens), ""]
    depth, names_end_at = 0, set[int]()
    for before, token, after in zip(keys, tokens, keys[2:], strict=False):
        name = _name(token).upper()
        if name in ("NEXTVAL", "SETVAL") and (before == "." or after == "("):
            raise InvalidSql("Only a read-only query may run, and this one advances a sequence.")
        if why := _HIDING_SYMBOLS.get((dialect, token.key)):
            raise InvalidSql(f"Only a read-only query may run, and `{token.text}` {why}.")
        # Under ANSI_QUOTES it is a name, and ends at that quote.
        if dialect == "mysql" and token.text[0] == '"' and '\\"' in token.text[:-1]:
            raise InvalidSql('A \\" between double quotes cannot be checked. Use single quotes.')
        if token.key == "(":
            depth += 1
            if before == "IDENTIFIER":
                names_end_at.add(depth)
        elif token.key == ")":
            if depth in names_end_at and after == "(" and dialect == "snowflake":
                raise InvalidSql("A function named by IDENTIFIER() cannot be checked. Name it.")
            names_end_at.discard(depth)
            depth -= 1


def _name(token: Token) -> str:
    if token.kind is not TokenKind.QUOTED_NAME:
        return token.text
    if token.text[0] in "uU":
        return _UNICODE_ESCAPE.sub(lambda code: chr(int(code[1] or code[2], 16)), token.text[3:-1])
    return token.text[1:-1]


def _refuse_if_unsafe(name: str, dialect: str) -> None:
    for why, names in _UNSAFE.get(dialect, {}).items():
        if names.fullmatch(name):
            raise InvalidSql(f"Only a read-only query may run, and {name.lower()}() {why}.")
