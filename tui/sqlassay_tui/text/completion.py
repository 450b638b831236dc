"""The names that could finish the word at the cursor, in a query too unfinished to parse."""

import re
from collections.abc import Iterator, Sequence

from sqlassay.v1.products_pb2 import SchemaTable

_NAME = r'\w+|"[^"\n]+"|`[^`\n]+`'
_NOT_SQL = re.compile(r"'[^']*(?:'|\Z)|--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_AT_CURSOR = re.compile(rf'(?:(?P<before>\w+)\s+)?(?:(?P<owner>{_NAME})\.)?(?P<word>["`]?\w*)\Z')
_SOURCE = re.compile(
    rf"(?i)(?:\bfrom\s|\bjoin\s|,)\s*(?=(?:(?:{_NAME})\.)*({_NAME})(?:\s+as\b)?\s*({_NAME})?)"
)
_CTE = re.compile(rf"(?i)({_NAME})\s+as\s*\(")
_ALIAS = re.compile(rf"(?i)\bas\s+({_NAME})")
_LOOKED_BACK = 200


def completions(sql: str, cursor: int, tables: Sequence[SchemaTable]) -> tuple[str, list[str]]:
    """The word before the cursor, and the names that begin with it, the likeliest first."""
    # A quote or a comment that is open at the cursor also swallows the letter that is put there.
    text = _NOT_SQL.sub(lambda found: " " * len(found[0]), f"{sql[:cursor]}x{sql[cursor:]}")
    if text[cursor] != "x" or re.match(r"\w", sql[cursor:]):
        return "", []
    found = _AT_CURSOR.search(text[max(cursor - _LOOKED_BACK, 0) : cursor])
    if not found or not (found["word"] or found["owner"]):
        return "", []
    word, rest = found["word"], text[: cursor - len(found["word"])] + text[cursor + 1 :]
    if found["owner"]:
        names = _names_in(_bare(found["owner"]), rest, tables)
    elif (found["before"] or "").lower() in ("from", "join"):
        names = iter([*_CTE.findall(rest), *(table.name for table in tables)])
    else:
        names = _names_at_hand(rest, tables)
    fitting = [name for name in dict.fromkeys(names) if _begins_with(name, word)]
    return word, [] if word in fitting else fitting


def _names_in(owner: str, sql: str, tables: Sequence[SchemaTable]) -> Iterator[str]:
    meant = {owner, *(_bare(name) for name, alias in _SOURCE.findall(sql) if _bare(alias) == owner)}
    if own := [table for table in tables if _bare(_parts(table)[-1]) in meant]:
        yield from _columns(own)
        return
    paths = [parts for parts in map(_parts, tables) if owner in map(_bare, parts)]
    for parts in paths:
        yield ".".join(parts[[*map(_bare, parts)].index(owner) + 1 :])
    if not paths and re.search(rf"(?i)\b{re.escape(owner)}\b(?![\"`]?\.)", sql):
        # A CTE or a subquery, whose columns come from the query's own tables and aliases.
        yield from [*_ALIAS.findall(sql), *_columns(_read_by(sql, tables))]


def _names_at_hand(sql: str, tables: Sequence[SchemaTable]) -> Iterator[str]:
    read = _read_by(sql, tables)
    yield from _columns(read)
    yield from [*_ALIAS.findall(sql), *_CTE.findall(sql)]
    yield from (table.name for table in [*read, *tables])
    # A select list is written before its FROM.
    yield from () if read else _columns(tables)


def _read_by(sql: str, tables: Sequence[SchemaTable]) -> list[SchemaTable]:
    named = {_bare(name) for name, _ in _SOURCE.findall(sql)}
    return [table for table in tables if _bare(_parts(table)[-1]) in named]


def _columns(tables: Sequence[SchemaTable]) -> list[str]:
    return [column.sql_name or column.name for table in tables for column in table.columns]


def _parts(table: SchemaTable) -> list[str]:
    return re.findall(_NAME, table.name) or [table.name]


def _begins_with(name: str, word: str) -> bool:
    return _bare(name).startswith(_bare(word)) or _bare(name.rpartition(".")[2]).startswith(
        _bare(word)
    )


def _bare(name: str) -> str:
    return name.strip('"`').casefold()
