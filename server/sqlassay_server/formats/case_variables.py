"""A case's variables, from a mapping, from JSON in a cell, or from a column for each."""

from sqlassay_server.formats.case_columns import VARIABLE
from sqlassay_server.formats.documents import json_in_cell
from sqlassay_server.formats.rows import Row, storable
from sqlassay_server.model.errors import InvalidInput

_EXAMPLE = '{"user": "ada"}'


def read_variables(row: Row) -> dict[str, str] | None:
    """None where the file has no column for them. A null or an empty cell sets none."""
    columns = [column for column in row.cells if column.startswith(VARIABLE)]
    if not columns and "variables" not in row.cells:
        return None
    mapping = json_in_cell("variables", row.cells.get("variables")) or {}
    if not isinstance(mapping, dict):
        raise InvalidInput(f"`variables` must be a mapping, such as {_EXAMPLE}.")
    variables = {
        storable("variables", str(name)): _text(name, value)
        for name, value in mapping.items()
        if value is not None
    }
    for column in columns:
        name, cell = column.removeprefix(VARIABLE), row.cells[column]
        text = "" if cell is None else _text(name, cell).strip()
        if text and variables.setdefault(storable("variables", name), text) != text:
            raise InvalidInput(f"`variables` and `{column}` give `{name}` two values. Keep one.")
    return variables


def _text(name: object, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        raise InvalidInput(f"The variable `{name}` must be text, a number, true or false.")
    return storable("variables", str(value))
