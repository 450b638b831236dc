"""The entries of PostgreSQL's log, which are the same in its three formats."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlassay_server.formats.sources.record import (
    LONGEST_SQL,
    TOO_LONG,
    BrokenFile,
    Record,
    damaged,
)
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.formats.sources.table_records import CsvRows

# By place. Later versions add columns at the end.
_CSV_COLUMNS = {
    3: "pid",
    11: "error_severity",
    13: "message",
    14: "detail",
    19: "statement",
    22: "application_name",
}
_LEVELS = "LOG|ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|DEBUG"
_PARTS = ("DETAIL", "STATEMENT", "HINT", "CONTEXT", "QUERY", "LOCATION", "BACKTRACE")
_CSV_ROW = re.compile(
    rf"^\"?\d{{4}}-\d\d-\d\d [^\n]{{0,500}},\"?(?:{_LEVELS})\"?,\"?\w{{5}}\"?,"
    # The other columns may have been emptied before it was shared.
    r'|^(?:(?:"[^"\n]*+"|[^,"\n]*+),){13}"?statement: ',
    re.MULTILINE,
)
# A verbose log has the SQLSTATE before the message.
_LABEL = re.compile(rf"({_LEVELS}|{'|'.join(_PARTS)}): +(?:[0-9A-Z]{{5}}: )?")
_TELLING_LINE = re.compile(
    r"^(?![ \t]*--)[^\n]{0,500}?LOG: +(?:00000: )?"
    r"(?:statement:|duration:|execute |starting P|database system|checkpoint|connection )",
    re.MULTILINE,
)
_PROCESS = re.compile(r"\[(\d+)\]|\bpid=(\d+)")
_APPLICATION = re.compile(r"\bapp=([^,\s]*)")
_SYSLOG_CONTINUES = re.compile(r"\]: \[\d+-2\] ")


@dataclass(slots=True)
class Entry:
    place: str
    # Empty where the prefix does not tell it.
    process: str
    level: str
    message: str
    detail: str = ""
    # The one that an error is about.
    statement: str = ""
    application: str = ""


def is_postgres_log(file: SourceFile) -> bool:
    return bool(
        _has_named_fields(file)
        or _CSV_ROW.search(file.opening)
        or _TELLING_LINE.search(file.opening)
    )


def entries_in(file: SourceFile) -> Iterator[Entry | Record]:
    """A Record is what could not be read."""
    if _has_named_fields(file):
        return _of_records(file.records())
    if first := _CSV_ROW.search(file.opening):
        width = len(next(csv.reader(io.StringIO(file.opening[first.start() :], newline=None))))
        header = [_CSV_COLUMNS.get(at, "") for at in range(width)]
        return _of_records(CsvRows(file.lines(), header))
    if _SYSLOG_CONTINUES.search(file.opening):
        raise BrokenFile("syslog splits PostgreSQL's statements. Log to stderr, csvlog or jsonlog")
    # A lone CR in a statement is no new line of the log.
    return _of_lines(file.lines("\n" if "\n" in file.opening else None))


def _has_named_fields(file: SourceFile) -> bool:
    return any("error_severity" in each and "message" in each for each in file.first_records)


def _of_records(records: Iterable[Record]) -> Iterator[Entry | Record]:
    for record in records:
        if (fields := record.fields) is None:
            yield record
            continue
        get = fields.get
        yield Entry(
            record.place,
            str(get("pid") or get("process_id") or ""),
            str(get("error_severity") or "LOG"),
            str(get("message")),
            str(get("detail") or ""),
            str(get("statement") or get("query") or ""),
            str(get("application_name") or ""),
        )


def _of_lines(lines: Iterable[str]) -> Iterator[Entry | Record]:
    """The server writes an entry's parts at once, so no other process comes between them."""
    entry = None
    for number, prefix, label, text in _messages(lines):
        if label in _PARTS:
            if entry and label == "DETAIL":
                entry.detail = text
            elif entry and label == "STATEMENT":
                entry.statement = text
            continue
        if entry:
            yield entry
            entry = None
        if not label:
            yield damaged(f"line {number}", text)
            continue
        process = _PROCESS.search(prefix)
        entry = Entry(f"line {number}", process[0] if process else "", label, text)
        if "app=" in prefix and (application := _APPLICATION.search(prefix)):
            entry.application = application[1]
    if entry:
        yield entry


def _messages(lines: Iterable[str]) -> Iterator[tuple[int, str, str, str]]:
    """Each one's first line, prefix, label and text. Without a label, the text is its fault."""
    first, prefix, label, size, line = 0, "", "", 0, "\n"
    pieces: list[str] = []
    for number, line in enumerate(lines, 1):
        found = None if line[:1] == "\t" else _LABEL.search(line, 0, 1000)
        # An editor may have made spaces of the tabs, or trimmed them.
        if not found and line[:1].isspace():
            # What is kept is then still too long to be taken for a whole statement.
            if size < 4 * LONGEST_SQL:
                pieces.append(line.removeprefix("\t"))
                size += len(line)
            continue
        if label and line:
            yield first, prefix, label, _joined(pieces)
        elif label:
            # The long line may have been the rest of it.
            number = first
        if found:
            first, prefix, label, size = number, line[: found.start()], found[1], 0
            pieces = [line[found.end() :]]
        else:
            label = ""
            yield number, "", "", "no line of PostgreSQL's log" if line else TOO_LONG
    if label and not line.endswith(("\n", ";")) and ": " in pieces[0]:
        yield first, "", "", "the log ends in the middle of this line"
    elif label:
        yield first, prefix, label, _joined(pieces)


def _joined(pieces: list[str]) -> str:
    return "".join(pieces).replace("\r\n", "\n").rstrip()
