"""What a ClickHouse query may say beside its question: SETTINGS, FORMAT, TOTALS, INTO OUTFILE."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects.clickhouse import CLICKHOUSE, UNSAFE_SCALARS
from sqlassay_server.sql.text.token_gate import refusal, refuse_call
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

_NAMES = (TokenKind.WORD, TokenKind.QUOTED_NAME)
_NOT_A_QUERYS_TO_SET = re.compile(
    r"readonly|profile|dialect|allow_ddl|output_format_arrow\w*|.*\\.*"
)
# Some settings hold SQL in a string, which no check would read.
_PLAIN_VALUE = re.compile(r"[\w.]+|'[\w/, +-]*'")
# They take a function by its bare name, as their first argument.
_TAKES_A_FUNCTION = re.compile(r"APPLY|(ARRAY|MAP)\w+")
_ENDS_A_SETTING = ("", "=", ",", ")", ";", "FORMAT", "UNION", "EXCEPT", "INTERSECT", "SETTINGS")
_FORMAT = re.compile(
    r"(JSON|CSV|TSV|TSKV|TabSeparated|Pretty|Vertical|Markdown|Values|XML|Parquet|Arrow|Native"
    r"|RowBinary)\w*",
    re.IGNORECASE,
)
_BEFORE_A_NAME = ("SELECT", "DISTINCT", "FROM", "JOIN", "AS", ",", ".")


class Setting(NamedTuple):
    name: str
    # None where the name alone switches it on.
    value: Token | None


def own_settings(tokens: Sequence[Token]) -> Iterator[Setting]:
    """Those of every SETTINGS clause, at any depth."""
    keys = [*(token.key for token in tokens), "", "", "", ""]
    for at in (place + 1 for place, key in enumerate(keys) if key == "SETTINGS"):
        while keys[at] and tokens[at].kind in _NAMES and keys[at + 1] in _ENDS_A_SETTING:
            name = tokens[at].text.strip('"`“”')
            has_value = keys[at + 1] == "="
            at += (2 + (keys[at + 2] in ("-", "+"))) * has_value
            yield Setting(name, tokens[at] if has_value and keys[at] else None)
            if keys[at + 1] != ",":
                break
            at += 2


def refuse_unsafe_clauses(tokens: Sequence[Token]) -> None:
    """Raises InvalidSql for what a read-only session would allow."""
    keys = ["", "", *(token.key for token in tokens), ""]
    for token, earlier, before, after in zip(tokens, keys, keys[1:], keys[3:], strict=False):
        if (token.key, after) == ("INTO", "OUTFILE"):
            raise refusal("INTO OUTFILE writes a file")
        is_passed = before == "APPLY" or (before == "(" and _TAKES_A_FUNCTION.fullmatch(earlier))
        if (
            (is_passed or after == "(")
            and token.kind is TokenKind.QUOTED_NAME
            and "\\" in token.text
        ):
            raise InvalidSql("A function whose name has a backslash cannot be checked.")
        if is_passed:
            refuse_call(token, UNSAFE_SCALARS)
        # Here WITH may be followed by a value as well as by a name.
        if (before, after) == ("WITH", "("):
            refuse_call(token, CLICKHOUSE.gate.unsafe_functions)
    for name, value in own_settings(tokens):
        if value and _NOT_A_QUERYS_TO_SET.fullmatch(name):
            raise refusal(f"it may not set `{name[:60]}`")
        if value and not _PLAIN_VALUE.fullmatch(value.text):
            raise InvalidSql(f"The value of the setting `{name[:60]}` cannot be checked.")


def for_its_rows(statement: str, fixed: Mapping[str, str]) -> str:
    """The query without FORMAT and WITH TOTALS, which change none of its rows.

    Where it has one of the `fixed` settings, that gets the value given here, as SQL.
    """
    tokens = tokenize(statement, CLICKHOUSE.name)
    edits = [
        (value.start, value.end, fixed[name])
        for name, value in own_settings(tokens)
        if value and name in fixed
    ]
    keys = [*(token.key for token in tokens), ""]
    for before, first, second, after in zip(keys, tokens[1:], tokens[2:], keys[3:], strict=False):
        is_format = first.key == "FORMAT" and after in ("", "SETTINGS")
        if (is_format and before not in _BEFORE_A_NAME and _FORMAT.fullmatch(second.text)) or (
            (first.key, second.key) == ("WITH", "TOTALS") and after not in ("AS", "(")
        ):
            edits.append((first.start, second.end, ""))
    for start, end, text in sorted(edits, reverse=True):
        statement = statement[:start] + text + statement[end:]
    return statement
