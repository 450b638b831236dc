"""Reads the keys of a whole answer, alike from an agent's reply and from an entry of a file."""

import json

from sqlassay_server.model.answer import HOLDING_BACK, ShownTable
from sqlassay_server.model.errors import InvalidInput

MOST_QUERIES = 1000
# Of all of an answer's statements together, so that its result fits in one gRPC message.
LONGEST_SQL = 500_000
MOST_CELLS = 1_000_000


def queries_in(value: object) -> tuple[str, ...]:
    """The statements under `queries`. Raises InvalidInput."""
    listed = [value] if isinstance(value, str) else value or []
    if not isinstance(listed, list) or not all(isinstance(each, str | None) for each in listed):
        raise InvalidInput("`queries` must be a list of texts, one for each statement.")
    queries = tuple(each.strip() for each in listed if each and each.strip())
    if len(queries) > MOST_QUERIES or sum(map(len, queries)) > LONGEST_SQL:
        raise InvalidInput(
            f"`queries` holds at most {MOST_QUERIES:,} statements, "
            f"of {LONGEST_SQL:,} characters in all."
        )
    return queries


def table_in(columns: object, rows: object) -> ShownTable | None:
    """The table under `columns` and `rows`, whose rows may also be objects. Raises InvalidInput."""
    if rows is None or (rows == [] and not columns):
        return None
    if not isinstance(rows, list):
        raise InvalidInput("`rows` must be a list, with a list of values for each row.")
    are_objects = all(isinstance(row, dict) for row in rows)
    if not columns and are_objects:
        columns = list(dict.fromkeys(name for row in rows for name in row))
    if not (columns and isinstance(columns, list) and all(isinstance(x, str) for x in columns)):
        raise InvalidInput("`rows` needs `columns`, a list with the name of each.")
    if len(rows) * len(columns) > MOST_CELLS:
        raise InvalidInput(f"`rows` holds at most {MOST_CELLS:,} values.")
    if are_objects:
        if unknown := [name for name in columns if rows and not any(name in row for row in rows)]:
            raise InvalidInput(f"No row has the column `{unknown[0]}`.")
        rows = [[row.get(name) for name in columns] for row in rows]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(columns):
            raise InvalidInput(f"Row {number} of `rows` does not have one value for each column.")
    return ShownTable(tuple(columns), json.dumps(rows, ensure_ascii=False, default=str))


def kind_in(value: object) -> str:
    """How the agent says that it held back. Any other `kind` is its own business."""
    kind = value.strip().lower() if isinstance(value, str) else ""
    return kind if kind in HOLDING_BACK else ""
