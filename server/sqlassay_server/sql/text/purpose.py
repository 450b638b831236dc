"""What a statement that an agent ran was for, by its tokens."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.brackets import Group, Nodes, key_at, tree_of
from sqlassay_server.sql.text.names import path_at
from sqlassay_server.sql.text.token_gate import query_openers


class Purpose(Enum):
    DATA = auto()
    SCHEMA = auto()
    # A query that reads no table, such as a ping or a sum of figures.
    CONSTANT = auto()
    # It prepares the session for later statements.
    SETUP = auto()
    WRITE = auto()
    UNKNOWN = auto()


# Of any engine, since an agent may well try another's. A shell's commands start with a sign.
_BY_FIRST_WORD = {
    word: purpose
    for purpose, words in {
        Purpose.SCHEMA: "SHOW DESC DESCRIBE PRAGMA EXPLAIN SUMMARIZE . \\",
        Purpose.SETUP: "CREATE SET RESET USE DECLARE BEGIN START COMMIT ROLLBACK",
        Purpose.WRITE: "INSERT UPDATE DELETE MERGE REPLACE TRUNCATE DROP ALTER GRANT REVOKE",
    }.items()
    for word in words.split()
}
_FIRST_WORD = re.compile(r"[\s(]*(\w+|\S?)")
_CATALOGUE = re.compile(r"information_schema|(pg|sqlite|duckdb|pragma)_\w+|__tables__")
_NO_ROWS = (["LIMIT", "0"], ["WHERE", "FALSE"], ["WHERE", "1", "=", "0"], ["WHERE", "0", "=", "1"])


def purpose_of(statement: str, schema: Schema) -> Purpose:
    try:
        nodes = first = tree_of(statement, schema.dialect)
        while first and isinstance(first[0], Group):
            first = first[0].inner
        word = key_at(first, 0)
    except InvalidSql:
        # A query that is cut short was still meant to read data.
        nodes, word = [], found[1].upper() if (found := _FIRST_WORD.match(statement)) else ""
    if word in _BY_FIRST_WORD or word not in query_openers(schema.dialect):
        return _BY_FIRST_WORD.get(word, Purpose.UNKNOWN)
    if not nodes or word not in ("SELECT", "WITH", "VALUES", "FROM"):
        return Purpose.DATA
    # A CTE may have the name of the table that it reads.
    no_tables = {(name,) for name in ("dual", *_cte_names(nodes, schema.dialect))}
    named = set(_sources(nodes, schema.dialect))
    sources = [each for each in named if each not in no_tables or _is_own(each, schema)]
    if not sources:
        return Purpose.CONSTANT
    ends_without_rows = any([x.key for x in nodes[-len(end) :]] == end for end in _NO_ROWS)
    if ends_without_rows or all(_is_catalogue(source, schema) for source in sources):
        return Purpose.SCHEMA
    return Purpose.DATA


def purpose_at_a_glance(text: str) -> Purpose | None:
    """Where the text is one statement, and its first word says that it reads no data."""
    first = _FIRST_WORD.match(text)
    purpose = _BY_FIRST_WORD.get(first[1].upper()) if first else None
    return purpose if purpose and ";" not in text.rstrip("; \r\n") else None


def tables_named(query: str, dialect: str) -> set[tuple[str, ...]]:
    """The names that it reads from, in lower case, its CTEs' too. Raises InvalidSql."""
    return set(_sources(tree_of(query, dialect), dialect))


def _sources(nodes: Nodes, dialect: str) -> Iterator[tuple[str, ...]]:
    """The names that each FROM lists or joins."""
    # FROM also stands in EXTRACT and its like, where no query begins.
    is_query, is_listing = key_at(nodes, 0) in ("FROM", "WITH"), False
    for index, node in enumerate(nodes):
        if isinstance(node, Group):
            yield from _sources(node.inner, dialect)
        elif node.key in ("SELECT", "GROUP", "ORDER", "WINDOW", "LIMIT"):
            is_query, is_listing = True, False
        elif node.key == "FROM":
            is_listing = is_query and key_at(nodes, index - 1) != "DISTINCT"
        starts_source = node.key == "JOIN" or (is_listing and node.key in ("FROM", ","))
        if starts_source and key_at(nodes, index + 1) != "(":
            yield _name_at(nodes, index + 1, dialect)


def _cte_names(nodes: Nodes, dialect: str) -> Iterator[str]:
    for index, node in enumerate(nodes):
        past_columns = index + 2 + (key_at(nodes, index + 2) == "(")
        is_defined = key_at(nodes, past_columns) == "AS" and key_at(nodes, past_columns + 1) == "("
        if node.key in ("WITH", "RECURSIVE", ",") and is_defined:
            yield from _name_at(nodes, index + 1, dialect)


def _name_at(nodes: Nodes, index: int, dialect: str) -> tuple[str, ...]:
    """BigQuery quotes a whole path as one name."""
    return tuple(x for part in path_at(nodes, index, dialect) for x in part.lower().split("."))


def _is_catalogue(source: tuple[str, ...], schema: Schema) -> bool:
    system = dialect_named(schema.dialect).system_schemas
    is_named_so = any(map(_CATALOGUE.fullmatch, source)) or any(x in system for x in source[:-1])
    return is_named_so and not _is_own(source, schema)


def _is_own(source: tuple[str, ...], schema: Schema) -> bool:
    paths = (table.name.lower().replace('"', "").split(".") for table in schema.tables)
    return any(tuple(path[-len(source) :]) == source for path in paths)
