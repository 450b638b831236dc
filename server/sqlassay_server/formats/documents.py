"""JSON, JSON Lines, YAML and TOML. Numbers are kept as the text that they were written in."""

import json
import tomllib
from collections import Counter

from sqlassay_server.formats.columns import Columns
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.rows import MOST_ROWS, too_many_rows
from sqlassay_server.formats.unquoted import Unquoted
from sqlassay_server.formats.yaml_text import load_yaml
from sqlassay_server.model.errors import InvalidInput

# Where a document holds several lists that would do, the first of these is meant.
_LIST_KEYS = ("cases", "answers", "results", "data")
_MOST_MARKS = {"{": 3_000_000, "[": 3_000_000, ",": 12_000_000}


def _without_twins(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(entry := dict(pairs)) < len(pairs):
        ((twin, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInput(f"An object in the file has the key `{twin[:80]}` twice. Remove one.")
    return entry


# pandas writes NaN for an empty cell. People leave line breaks inside their SQL.
_JSON = json.JSONDecoder(
    parse_int=Unquoted,
    parse_float=Unquoted,
    parse_constant=lambda _: None,
    strict=False,
    object_pairs_hook=_without_twins,
)


def document_in(source: InputFile) -> object:
    """None for a grid of cells. Several documents are a list, with None for each blank line."""
    if source.format == "toml":
        return _load_toml(source)
    if source.format not in ("json", "jsonl", "yaml"):
        return None
    if source.format == "yaml":
        if source.text.count("\n- ") > MOST_ROWS:
            raise too_many_rows(source)
        documents = load_yaml(source.text, source.name, numbers_as_text=True)
        return documents[0] if len(documents) == 1 else documents
    if _is_too_much(source.text):
        raise source.error("has too many entries. Split it.")
    try:
        return _load_json(source.text) if source.text.strip() else []
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" and source.format != "jsonl":
            raise source.error(_not_json(error, error.lineno)) from None
    return _load_lines(source)


def json_in_cell(column: str, cell: object) -> object:
    """The list or mapping that a cell spells in JSON, or else the cell. None if it is blank."""
    if not isinstance(cell, str):
        return cell
    if not (text := cell.strip()).startswith(("[", "{")):
        return text or None
    if _is_too_much(text):
        raise InvalidInput(f"`{column}` has too many entries.")
    try:
        return _load_json(text)
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"`{column}` is not valid JSON at character {error.pos + 1}: {error.msg}. "
            "Write it whole, with double quotes around each text."
        ) from None


def _is_too_much(text: str) -> bool:
    """Counted first, since the parser builds everything in one go and stalls all other threads."""
    return any(text.count(mark) > most for mark, most in _MOST_MARKS.items())


def _load_json(text: str) -> object:
    try:
        return _JSON.decode(text)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None


def _load_toml(source: InputFile) -> object:
    if _is_too_much(source.text) or source.text.count("\n[[") > 4 * MOST_ROWS:
        raise source.error("has too many entries. Split it.")
    try:
        text = source.text.replace("\r\n", "\n").replace("\r", "\n")
        return _as_text(tomllib.loads(text, parse_float=Unquoted))
    except ValueError as error:
        raise source.error(f"is not valid TOML: {error}.") from None
    except RecursionError:
        raise source.error("is nested too deeply.") from None


def _as_text(value: object) -> object:
    """TOML's whole numbers and dates, as the other formats give theirs."""
    if isinstance(value, dict):
        return {key: _as_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    if isinstance(value, str | bool):
        return value
    return Unquoted(value) if isinstance(value, int) else str(value)


def records_in(document: object, columns: Columns, source: InputFile) -> list[tuple[int, object]]:
    """Numbered from 1, which in JSON Lines is by line."""
    records = _entries(document, columns, source) if isinstance(document, dict) else document
    if not isinstance(records, list):
        raise columns.missing("It is not a list of entries.")
    if len(records) - records.count(None) > MOST_ROWS:
        raise too_many_rows(source)
    return list(enumerate(records, start=1))


def _entries(document: dict[object, object], columns: Columns, source: InputFile) -> object:
    def is_entry(value: object) -> bool:
        return isinstance(value, dict) and columns.suffice(columns.unfolded(value))

    lists = [k for k, v in document.items() if isinstance(v, list) and any(map(is_entry, v[:50]))]
    if named := next((key for key in _LIST_KEYS if key in lists), None):
        lists = [named]
    if len(lists) > 1:
        raise source.error(
            f"has several lists that could be meant: {', '.join(map(str, lists))}. "
            "Keep one, or name it `cases` or `answers`."
        )
    if lists:
        columns.leave_out(key for key in document if key != lists[0])
        return document[lists[0]]
    if any(map(is_entry, document.values())):
        return [{"id": k, **v} if isinstance(v, dict) else v for k, v in document.items()]
    return [document]


def _load_lines(source: InputFile) -> list[object]:
    if source.text.count("\n") > 2 * MOST_ROWS:
        raise too_many_rows(source)
    records: list[object] = []
    # Not splitlines, which also splits at characters that a JSON string may hold.
    lines = source.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, start=1):
        try:
            records.append(_load_json(line) if line.strip() else None)
        except json.JSONDecodeError as error:
            raise source.error(_not_json(error, number)) from None
    return records


def _not_json(error: json.JSONDecodeError, line: int) -> str:
    there = error.doc[error.pos : error.pos + 30].partition("\n")[0]
    return (
        f"is not valid JSON at line {line}, column {error.colno}, `{there}`: {error.msg}. "
        "JSON has no comments, fences or trailing commas."
    )
