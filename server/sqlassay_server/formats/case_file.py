"""Cases from a file."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import UnionType
from typing import Any

from pydantic import ValidationError

from sqlassay_server.formats.case_columns import TAG_COLUMNS, CaseColumns
from sqlassay_server.formats.case_labels import WrittenLabel, read_labels
from sqlassay_server.formats.case_sql import SqlByDialect, bare_sql, sql_by_dialect
from sqlassay_server.formats.case_variables import read_variables
from sqlassay_server.formats.documents import document_in
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.moments import read_as_of
from sqlassay_server.formats.reading import read_rows
from sqlassay_server.formats.rows import Row
from sqlassay_server.formats.tools import cortex, defog, genie, sparc, wren
from sqlassay_server.formats.tools.contents import Contents
from sqlassay_server.model.case import PLAIN_FIELDS
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.policy import POLICY_KEYS, Policy, check_overrides

_TOOLS: Sequence[tuple[str, type | UnionType, Callable[[Any], bool], Callable[[Any], Contents]]] = (
    ("Genie space", dict, genie.is_genie_space, genie.read_genie_space),
    ("Cortex semantic model", dict, cortex.is_cortex_model, cortex.read_cortex_model),
    ("SParC file", list | dict, sparc.is_sparc, sparc.read_sparc),
    ("Wren dataset", dict, wren.is_wren_dataset, wren.read_wren_dataset),
)
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0", "x"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0"), False),
}


@dataclass(frozen=True, slots=True)
class CaseRow:
    number: int
    id: str = ""
    # Each may still hold several queries. None where the row has no such cell or key.
    sql: tuple[str, ...] | None = ()
    # Fields of a Case, for the columns that the file has. The others are left as they are.
    fields: Mapping[str, Any] = field(default_factory=dict)
    # The same for the policy. None takes a setting back.
    policy: Mapping[str, Any] = field(default_factory=dict)
    labels: Sequence[WrittenLabel] = ()
    error: str = ""
    # In place of `sql`, until its database's dialect is known.
    sql_by_dialect: SqlByDialect | None = None
    # Its cells may be another row's, or another column's.
    is_damaged: bool = False


class CaseFile:
    """Each pass reads the rows afresh, to save memory. A workbook is too slow for that."""

    def __init__(self, source: InputFile) -> None:
        self.source = source
        self._document = document_in(source)
        self._columns = CaseColumns(source)
        self._kept: list[CaseRow] | None = None
        # Another tool's file may also hold instructions and examples for the product.
        self.guidance = Contents([])
        if contents := _tools_contents(self._document, source):
            self.guidance = contents
            self._document, self._kept = contents.cases, None if contents.cases else []

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know of the file. Complete once its rows have been read."""
        return (*self.guidance.notes, *self._columns.unused_note(), *self._columns.log_note())

    def __iter__(self) -> Iterator[CaseRow]:
        if self._kept is None:
            rows = map(self._read, read_rows(self.source, self._columns, self._document))
            if self.source.format != "xlsx":
                return rows
            self._kept = list(rows)
        return iter(self._kept)

    def _read(self, row: Row) -> CaseRow:
        read = _case_row(row)
        if why := self.guidance.rejected.get(row.number):
            return replace(read, error=why)
        if row.cells.get("labels") not in (None, "", "[]", []) and not (read.labels or read.error):
            self._columns.leave_out(["labels"])
        return read


def _tools_contents(document: object, source: InputFile) -> Contents | None:
    for name, shape, recognises, read in _TOOLS:
        if isinstance(document, shape) and recognises(document):
            try:
                return read(document)
            except ValidationError as error:
                problem = error.errors()[0]
                where, why = ".".join(map(str, problem["loc"])), problem["msg"]
                raise source.error(f"looks like a {name}, but at `{where}`: {why}.") from None
    return None


def _case_row(row: Row) -> CaseRow:
    case_id, fields = "", dict[str, Any]()
    try:
        case_id = row.text("id")
        for name in filter(row.cells.__contains__, PLAIN_FIELDS):
            fields[name] = _field(name, row)
        if (variables := read_variables(row)) is not None:
            fields["variables"] = variables
        policy = {key: _setting(key, row.text(key)) for key in POLICY_KEYS if key in row.cells}
        by_dialect = sql_by_dialect(row)
        sql = [] if by_dialect else list(map(bare_sql, row.texts("sql")))
        if row.headers >= defog.HEADERS:
            sql = [each for text in sql for each in defog.expand_braces(text)]
        queries = tuple(sql) if "sql" in row.cells else None
        labels = read_labels(row.cells.get("labels"))
        read = CaseRow(row.number, case_id, queries, fields, policy, labels, "", by_dialect)
    except InvalidInput as error:
        read = CaseRow(row.number, case_id, fields=fields, error=str(error))
    return replace(read, error=row.error, is_damaged=True) if row.error else read


def _field(name: str, row: Row) -> object:
    if PLAIN_FIELDS[name] is bool:
        return _truth(name, row.text(name) or "false")
    if name == "tags":
        more = (each for each in TAG_COLUMNS[1:] if _is_text(row.cells.get(each)))
        return tuple(dict.fromkeys(tag for each in (name, *more) for tag in row.texts(each)))
    if PLAIN_FIELDS[name] is not str:
        return tuple(row.texts(name))
    return read_as_of(row.text(name)) if name == "as_of" else row.text(name)


def _setting(key: str, text: str) -> object:
    if not text:
        return None
    value: object = text.lower()
    if isinstance(getattr(Policy(), key), bool):
        value = _truth(key, text)
    # pandas writes 4.0 for a whole number in a column with gaps.
    elif whole := re.fullmatch(r"([0-9]{1,9})(?:[.,]0+)?", text):
        value = int(whole[1])
    check_overrides({key: value})
    return value


def _is_text(cell: object) -> bool:
    return all(isinstance(each, str) for each in (cell if isinstance(cell, list) else [cell]))


def _truth(column: str, text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise InvalidInput(f"`{column}` must be true or false, not {text[:40]!r}.")
    return _TRUTHS[text.lower()]
