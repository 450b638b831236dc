"""Cases to a file that reads back unchanged."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from sqlassay_server.formats.case_labels import written_labels
from sqlassay_server.formats.delimited import escaped, write_delimited
from sqlassay_server.formats.yaml_text import dump_yaml_list
from sqlassay_server.model.case import PLAIN_FIELDS, Case
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.grade import LastingLabel
from sqlassay_server.model.policy import POLICY_KEYS

Entry = dict[str, Any]
# Each call goes through the cases anew.
Entries = Callable[[], Iterable[Entry]]

_ALWAYS = ("id", "question", "sql")
_COLUMNS = tuple(dict.fromkeys((*_ALWAYS, *PLAIN_FIELDS, "variables", *POLICY_KEYS, "labels")))


def entry_of(case: Case, labels: Iterable[LastingLabel]) -> Entry:
    """Without what is unset, so that a change to one case touches only its own lines."""
    queries = list(case.expected_sql)
    cells = {name: getattr(case, name) for name in PLAIN_FIELDS}
    written = {
        "id": case.id,
        **{name: list(cell) if isinstance(cell, tuple) else cell for name, cell in cells.items()},
        "sql": queries if len(queries) > 1 else "".join(queries),
        "variables": dict(sorted(case.variables.items())),
        "labels": written_labels(labels),
        **case.policy,
    }
    return {k: written[k] for k in _COLUMNS if written.get(k) or k in _ALWAYS or k in case.policy}


def write_cases(file_format: str, entries: Entries, out: IO[bytes]) -> None:
    match file_format:
        case "yaml":
            dump_yaml_list(entries(), out)
        case "csv":
            write_delimited(_grid(entries), out)
        case "json":
            _json(entries, out)
        case "jsonl":
            for entry in entries():
                out.write(f"{json.dumps(entry, ensure_ascii=False)}\n".encode())
        case "xlsx":
            _xlsx(entries, out)
        case other:
            raise InvalidInput(f"Cases export as yaml, csv, json, jsonl, xlsx; not as `{other}`.")


def _json(entries: Entries, out: IO[bytes]) -> None:
    out.write(b"[")
    for index, entry in enumerate(entries()):
        text = json.dumps([entry], indent=2, ensure_ascii=False)[1:-2]
        out.write(f"{',' if index else ''}{text}".encode())
    out.write(b"\n]\n")


def _xlsx(entries: Entries, out: IO[bytes]) -> None:
    from sqlassay_server.formats.workbook import LONGEST_CELL, write_workbook

    def whole(cells: Sequence[object]) -> Sequence[object]:
        # No cell is a formula here, but an import takes off what looks like an escape.
        cells = [escaped(cell) if str(cell).startswith("'") else cell for cell in cells]
        if any(len(str(cell)) > LONGEST_CELL for cell in cells):
            raise InvalidInput(f"Case `{cells[0]}` is too long for Excel's cells. Export as YAML.")
        return cells

    write_workbook({"Cases": map(whole, _grid(entries))}, out)


def _grid(entries: Entries) -> Iterator[Sequence[object]]:
    used = {*_ALWAYS, *(key for entry in entries() for key in entry)}
    yield (columns := [column for column in _COLUMNS if column in used])
    for entry in entries():
        yield [_cell(column, entry.get(column, "")) for column in columns]


def _cell(column: str, value: Any) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, list | dict):
        return value
    if column in ("labels", "variables"):
        return json.dumps(value, ensure_ascii=False)
    return (";\n" if column == "sql" else ", ").join(value)
