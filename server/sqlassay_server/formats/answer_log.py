"""What an agent answered in production, from a log of its conversations."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain

from sqlassay_server.formats.answer_cells import is_query, squeezed
from sqlassay_server.formats.case_columns import ID_HEADERS, QUESTION_HEADERS
from sqlassay_server.formats.columns import plain
from sqlassay_server.formats.input_file import ZIP, InputFile
from sqlassay_server.formats.sources.record import BrokenFile
from sqlassay_server.model.answer import Answer
from sqlassay_server.model.answer_parts import LONGEST_SQL, MOST_QUERIES
from sqlassay_server.model.sighting import Found, LeftOut, LoggedConversation, LoggedTurn, Why

_IDS, _QUESTIONS = (set(map(plain, " ".join(x).split())) for x in (ID_HEADERS, QUESTION_HEADERS))


@dataclass(slots=True)
class LoggedAnswers:
    # Oldest first.
    conversations: list[LoggedConversation] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)


class AnswerLog:
    """A file that is given as answers, seen as a log, which it may not be."""

    def __init__(self, source: InputFile) -> None:
        # Only now, since the readers are slow to load.
        from sqlassay_server.formats.sources.conversations.log_reader import LogReader
        from sqlassay_server.formats.sources.source_file import SourceFile

        self._source, self._reader = source, LogReader()
        content = source.content
        self._file = SourceFile(source.name, lambda: io.BytesIO(content), source.options.encoding)

    @property
    def is_log(self) -> bool:
        options = self._source.options
        is_told_otherwise = options.columns or options.format not in ("", "csv", "json", "jsonl")
        if is_told_otherwise or self._source.content.startswith(ZIP):
            return False
        try:
            return self._reader.knows(self._file)
        except BrokenFile:
            # The reading of ordinary files says what is wrong with it.
            return False

    def may_name_cases(self, case_ids: Iterable[str]) -> bool:
        """Whether it may also be an ordinary file of answers, which carries their messages."""
        cells = [each for record in self._columns() for each in record]
        ids = {str(cell) for key, cell in cells if key in _IDS}
        return not ids.isdisjoint(case_ids) or any(
            is_query(cell) or (key in _QUESTIONS and isinstance(cell, str)) for key, cell in cells
        )

    @property
    def may_hold_expected_sql(self) -> bool:
        """Only the reading of ordinary files tells that from the answers."""
        return any(
            len({squeezed(str(cell)) for _, cell in record if is_query(cell)}) > 1
            for record in self._columns()
        )

    def _columns(self) -> Iterator[list[tuple[str, object]]]:
        """Of the first records, less the input and output that every trace has."""
        from sqlassay_server.formats.sources.conversations.log_reader import is_traced

        for record in self._file.first_records:
            own = ("input", "output", "inputvalue", "outputvalue") if is_traced(record) else ()
            cells = ((plain(key), cell) for key, cell in record.items())
            yield [each for each in cells if not each[0].endswith(own)]

    def read(self) -> LoggedAnswers:
        log = LoggedAnswers()
        for found in chain(self._records(), self._reader.finish()):
            if isinstance(found, LeftOut) and found.why.startswith(Why.UNREADABLE):
                log.unreadable.append(found.place)
            elif isinstance(found, LoggedConversation):
                # A query with a letter lost would be graded Bad.
                if any("\ufffd" in query.sql for turn in found.turns for query in turn.queries):
                    log.unreadable.append(found.place)
                else:
                    log.conversations.append(found)
        if not log.conversations:
            raise self._source.error(
                "is a log, but holds no question. Give the file with the messages, not that with "
                "the scores, and see that the tracing records the messages' content."
            )
        return log

    def _records(self) -> Iterator[Found]:
        try:
            yield from self._reader.read(self._file)
        except BrokenFile as error:
            yield LeftOut(self._file.name, f"its end ({error})", Why.UNREADABLE)


def answer_of(turn: LoggedTurn, currency: str) -> Answer:
    """As an agent would have given it. Logs state their costs in US dollars."""
    usage = turn.usage if currency == "USD" or not turn.usage else replace(turn.usage, cost=None)
    answer = Answer(reply=turn.reply, seconds=turn.seconds, usage=usage)
    queries = [query.sql for query in turn.queries[-MOST_QUERIES:]]
    if len(queries) == 1 and queries[0] in turn.reply:
        return replace(answer, sql=queries[0])
    # Of more than an answer can hold, the last are kept, since one of those answers.
    fitting = sum(size <= LONGEST_SQL for size in accumulate(map(len, reversed(queries))))
    return replace(answer, queries=tuple(queries[len(queries) - fitting :]))
