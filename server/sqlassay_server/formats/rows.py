"""Rows under known columns, from a grid of cells or from a list of records."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from sqlassay_server.formats.columns import Columns, looks_like_sql, plain
from sqlassay_server.formats.input_file import LARGEST_FILE, InputFile
from sqlassay_server.model.errors import InvalidInput

MOST_ROWS = 250_000
HEADER_WITHIN_ROWS = 20
MOST_COLUMNS = 1000
_SAMPLED_ROWS = 50
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Records may keep their grading settings under one of these.
_NESTED_SETTINGS = ("policy", "grading")
# Spider has each query and question again, in pieces.
_SPIDERS_PIECES = ("query_toks", "query_toks_no_value", "question_toks")

# Rows of cells, each with its number as a spreadsheet shows it.
Grid = Iterable[tuple[int, Sequence[str]]]


class Damaged(list[str]):
    """Stands in a grid for a row whose cells cannot be told apart."""

    def __init__(self, fault: str) -> None:
        self.fault = fault


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    # Under every known column that the file has, but `sql` where the row leaves that out.
    # A record's may be lists.
    cells: Mapping[str, object]
    # The file's own names for its columns, in lower case and without punctuation.
    headers: frozenset[str] = frozenset()
    # Why the cells cannot be trusted, if they cannot.
    error: str = ""
    # A record's own key for its `sql`.
    sql_header: str = "sql"

    def text(self, column: str) -> str:
        if isinstance(cell := self.cells.get(column), list):
            raise InvalidInput(f"`{column}` must be text, not a list.")
        return _text(column, cell)

    def texts(self, column: str) -> list[str]:
        cell = self.cells.get(column)
        each = cell if isinstance(cell, list) else [cell]
        return list(filter(None, (_text(column, item) for item in each)))


def _text(column: str, cell: object) -> str:
    if not isinstance(cell, str | bool | None):
        raise InvalidInput(f"`{column}` must be text.")
    text = storable(column, "" if cell is None else str(cell))
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def storable(column: str, text: str) -> str:
    if not text.isprintable() and (found := _UNSTORABLE.search(text)):
        raise InvalidInput(f"`{column}` holds the character U+{ord(found[0]):04X}. Remove it.")
    return text


def header_number(grid: Grid, columns: Columns) -> int | None:
    top = islice(filter(_is_filled, grid), HEADER_WITHIN_ROWS)
    return next((number for number, cells in top if columns.suffice(cells[:MOST_COLUMNS])), None)


def rows_of_grid(
    grid: Callable[[], Grid], columns: Columns, header_at: int, overflow: str = ""
) -> Iterator[Row]:
    """`overflow` is what to say of a row that is longer than the header, if that is a fault."""

    def starting_at(first: int) -> Iterator[tuple[int, Sequence[str]]]:
        return (row for row in grid() if row[0] >= first and _is_filled(row))

    def records() -> Iterator[dict[object, object]]:
        for _, cells in islice(starting_at(header_at + 1), MOST_ROWS):
            yield dict(zip(header[:MOST_COLUMNS], cells, strict=False))

    _, header = next(filled := starting_at(header_at))
    columns.settle_spellings([header[:MOST_COLUMNS]])
    columns.survey([header[:MOST_COLUMNS]], records)
    if not columns.suffice(header[:MOST_COLUMNS]):
        raise columns.missing(f"Its header is: {', '.join(header)[:120]}.")
    sample = list(islice(filled, _SAMPLED_ROWS))

    def holds_sql(at: int) -> bool:
        return any(looks_like_sql(cells[at]) for _, cells in sample if at < len(cells))

    places = columns.places(header[:MOST_COLUMNS], holds_sql)
    names = frozenset(map(plain, header[:MOST_COLUMNS]))
    for number, cells in chain(sample, filled):
        # Files that were joined end to end repeat it, and one pasted from a chat ends in a fence.
        if cells in (header, ["```"]):
            continue
        error = cells.fault if isinstance(cells, Damaged) else ""
        if overflow and any(cell.strip() for cell in cells[len(header) :]):
            error = f"The row has {len(cells)} cells and the header {len(header)}. {overflow}"
        named = {name: cells[at] if at < len(cells) else "" for name, at in places.items()}
        if overflow and places.get("sql", 0) >= len(cells):
            del named["sql"]
        yield Row(number, named, names, error)


def rows_of_records(records: Sequence[tuple[int, object]], columns: Columns) -> Iterator[Row]:
    def flattened() -> Iterator[dict[object, object]]:
        return (_flat(record, columns) for _, record in records if isinstance(record, dict))

    # For each set of keys, which of them hold SQL in the first record that has it.
    shapes: dict[tuple[object, ...], list[bool]] = {}
    for flat in flattened():
        if (keys := tuple(flat)) not in shapes:
            shapes[keys] = list(map(looks_like_sql, flat.values()))
    columns.settle_spellings(shapes)
    columns.survey(shapes, flattened)
    known = {
        keys: (columns.places(keys, holding.__getitem__), frozenset(map(plain, keys)))
        for keys, holding in shapes.items()
    }
    if not any(map(columns.suffice, known)):
        first = ", ".join(map(str, next(iter(known), ())))[:120]
        raise columns.missing(f"Its first entry has: {first}." if first else "It has no entries.")
    # An entry that leaves a key out has it empty, as a row would.
    blank = dict.fromkeys(name for places, _ in known.values() for name in places if name != "sql")
    for number, record in records:
        if not isinstance(record, dict):
            if record is not None:
                yield Row(number, blank, error="The entry is not a set of keys and values.")
        elif any(value not in (None, "") for value in record.values()):
            places, names = known[tuple(flat := _flat(record, columns))]
            values = list(flat.values())
            cells = blank | {name: values[at] for name, at in places.items()}
            header = str(list(flat)[places["sql"]]) if isinstance(cells.get("sql"), dict) else "sql"
            yield Row(number, cells, names, sql_header=header)


def within_limits(rows: Iterable[Row], source: InputFile) -> Iterator[Row]:
    """A workbook's shared texts and YAML's aliases make far more of a file than its size."""
    characters = 0
    for count, row in enumerate(rows):
        characters += sum(map(_length, row.cells.values()))
        if count == MOST_ROWS:
            raise too_many_rows(source)
        if characters > LARGEST_FILE:
            raise source.error(f"holds more than {LARGEST_FILE >> 20} MB of text. Split it.")
        yield row


def too_many_rows(source: InputFile) -> InvalidInput:
    return source.error(f"has more than {MOST_ROWS:,} rows. Split it.")


def _length(cell: object) -> int:
    if isinstance(cell, dict):
        return sum(_length(each) for each in cell.values() if not isinstance(each, dict))
    if isinstance(cell, list):
        return sum(len(item) if isinstance(item, str) else 100 for item in cell)
    return len(cell) if isinstance(cell, str) else 0


def _is_filled(row: tuple[int, Sequence[str]]) -> bool:
    return any(cell.strip() for cell in row[1]) or isinstance(row[1], Damaged)


def _flat(record: dict[object, object], columns: Columns) -> dict[object, object]:
    flat = dict(columns.unfolded(record))
    if "query" in record:
        # Spider's `sql` is a parse tree, with the text under `query`.
        objects = [k for k, v in flat.items() if isinstance(v, dict) and plain(k) != "variables"]
        columns.leave_out(key for key in objects if key not in ("sql", *_NESTED_SETTINGS))
        flat = {k: v for k, v in flat.items() if k not in objects and k not in _SPIDERS_PIECES}
    for key in _NESTED_SETTINGS:
        if isinstance(settings := record.get(key, ""), dict | None):
            flat.pop(key, None)
            flat |= settings or {}
    return dict(islice(flat.items(), MOST_COLUMNS))
