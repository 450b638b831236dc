"""Reads each source by the reader that knows its content."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from sqlassay_server.agents.sql_or_prose import is_statement
from sqlassay_server.formats.input_file import OPENINGS
from sqlassay_server.formats.sources.conversations.log_reader import LogReader
from sqlassay_server.formats.sources.metabase import MetabaseCards
from sqlassay_server.formats.sources.postgres_log import PostgresLog
from sqlassay_server.formats.sources.query_history import QueryHistory, has_questions
from sqlassay_server.formats.sources.reader import Reader
from sqlassay_server.formats.sources.record import LONGEST_SQL, TOO_LONG_SQL, BrokenFile, unreadable
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.formats.sources.sql_files import SqlFiles
from sqlassay_server.model.sighting import Found, LeftOut, LoggedConversation, Sighting

EMPTY = "an empty file"
CASES = "a file of questions with their SQL: if that SQL is right, use `cases import`"
NO_HEADER = "a table of SQL with no header that names its column, such as `query_text`"
UNKNOWN = "not a conversation log, a query history or saved SQL"
MISDECODED = unreadable("it has bytes that are not text in the file's encoding")

_NOT_TEXT = re.compile("[\0\ufffd\ud800-\udfff]")
_CASES_IN_YAML = re.compile(r"^[\s-]{0,20}question ?[:=]", re.MULTILINE)

_log = logging.getLogger(__name__)


def read_sources(files: Iterable[SourceFile], dialect: str) -> Iterator[Found]:
    """A file that cannot be read, or not to its end, gives a LeftOut without a place."""
    readers = _readers(dialect)
    for file in files:
        yield from _checked(file.name, _read(file, readers))
    for reader in readers:
        yield from _checked(reader.title, _finish(reader))


def _readers(dialect: str) -> Sequence[Reader]:
    return (
        LogReader(takes_unrated_tables=True),
        MetabaseCards(dialect),
        QueryHistory(dialect),
        PostgresLog(),
        SqlFiles(dialect),
    )


def _read(file: SourceFile, readers: Sequence[Reader]) -> Iterator[Found]:
    if reader := next((each for each in readers if each.knows(file)), None):
        yield from reader.read(file)
    else:
        yield LeftOut(file.name, "", _why_unknown(file))


def _finish(reader: Reader) -> Iterator[Found]:
    yield from reader.finish()


def _checked(source: str, reading: Iterator[Found]) -> Iterator[Found]:
    try:
        for found in reading:
            if isinstance(found, Sighting):
                if len(found.sql) >= LONGEST_SQL:
                    found = LeftOut(found.source, found.place, TOO_LONG_SQL, found.times)
                elif _is_misdecoded(found.sql) or _is_misdecoded(found.question):
                    found = LeftOut(found.source, found.place, MISDECODED, found.times)
            elif isinstance(found, LoggedConversation) and any(map(_is_misdecoded, _texts(found))):
                found = LeftOut(found.source, found.place, MISDECODED)
            yield found
    except BrokenFile as error:
        yield LeftOut(source, "", unreadable(str(error)))
    # A source may hold anything at all, and one that surprises its reader must not cost the others.
    except Exception:
        _log.exception("Reading %s failed", source)
        yield LeftOut(
            source, "", unreadable("it is not laid out as its format is, so the rest is lost")
        )


def _is_misdecoded(text: str) -> bool:
    return "\0" in text if text.isascii() else bool(_NOT_TEXT.search(text))


def _texts(conversation: LoggedConversation) -> Iterator[str]:
    for turn in conversation.turns:
        yield turn.question
        yield from (query.sql for query in turn.queries)


def _why_unknown(file: SourceFile) -> str:
    rows = file.first_records
    if has_questions(file) or _CASES_IN_YAML.search(file.opening):
        return CASES
    if file.fault:
        return unreadable(file.fault)
    first, _, rest = file.opening.lstrip().partition("\n")
    if OPENINGS["json"].match(rest) and not first.startswith(("{", "[")):
        return unreadable("a line of other text stands above its JSON")
    if not rows and not file.opening.strip():
        return EMPTY
    is_table = len(rows) > 1 and all(
        any(isinstance(cell, str) and is_statement(cell) for cell in row.values())
        for row in rows[:2]
    )
    return NO_HEADER if is_table else UNKNOWN
