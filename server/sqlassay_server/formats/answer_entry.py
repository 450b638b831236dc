"""What an entry of an answer file holds beside its SQL, or in place of it."""

from collections.abc import Callable
from typing import TypeVar

from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.agents.scrubber import LONGEST_TEXT, shortened, valid_utf8
from sqlassay_server.formats.documents import json_in_cell
from sqlassay_server.formats.rows import Row
from sqlassay_server.formats.unquoted import typed
from sqlassay_server.model.answer import Answer, ShownTable
from sqlassay_server.model.answer_parts import kind_in, queries_in, table_in
from sqlassay_server.model.errors import InvalidInput

Part = TypeVar("Part")

# What an entry may hold in place of `sql`.
PARTS = ("queries", "rows", "reply", "kind")


def answer_in(row: Row) -> Answer:
    """Its `sql` is as written. Raises InvalidInput for a damaged part that would be graded."""
    sql = row.text("sql")
    if row.cells.keys().isdisjoint(PARTS):
        return Answer(sql)

    def part(read: Callable[[Row], Part], is_spare: object) -> Part | None:
        try:
            return read(row)
        except InvalidInput:
            # Beside SQL, a column of this name may be about something else.
            if is_spare:
                return None
            raise

    queries = part(_queries, sql) or ()
    table = part(_table, sql or queries)
    reply = part(_reply, "sql" in row.cells or queries or table) or ""
    kind = kind_in(row.cells.get("kind"))
    if not ("sql" in row.cells or queries or table or kind):
        # As from an agent that has only a reply.
        sql = extract_sql(reply)
    return Answer(sql, shortened(reply, LONGEST_TEXT), queries=queries, table=table, kind=kind)


def _queries(row: Row) -> tuple[str, ...]:
    return tuple(map(valid_utf8, queries_in(_listed(row, "queries"))))


def _table(row: Row) -> ShownTable | None:
    if (rows := _listed(row, "rows")) is None:
        return None
    # A column may be named 2024.
    table = table_in(json_in_cell("columns", row.cells.get("columns")), rows)
    return table and ShownTable(tuple(map(_text, table.columns)), valid_utf8(table.rows))


def _reply(row: Row) -> str:
    if isinstance(reply := row.cells.get("reply"), dict | list):
        raise InvalidInput("`reply` must be text.")
    return "" if reply is None else _text(reply).strip()


def _text(value: object) -> str:
    return valid_utf8(str(value))


def _listed(row: Row, column: str) -> object:
    """None for an empty cell, and for one that only counts them."""
    value = json_in_cell(column, row.cells.get(column))
    if isinstance(value, str) and value.replace(".", "").replace(",", "").isdigit():
        return None
    try:
        return typed(value)
    except RecursionError:
        raise InvalidInput(f"`{column}` is nested too deeply.") from None
