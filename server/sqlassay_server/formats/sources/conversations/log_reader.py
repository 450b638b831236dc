"""Reads logs of conversations, in any mix of formats, since one may rate what another holds."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from sqlassay_server.formats.sources.conversations import chat_lines, langfuse, open_telemetry
from sqlassay_server.formats.sources.conversations.chat_lines import Line
from sqlassay_server.formats.sources.conversations.messages import USER, Message
from sqlassay_server.formats.sources.conversations.ratings import Given, Scales
from sqlassay_server.formats.sources.conversations.scores import line_scores
from sqlassay_server.formats.sources.conversations.spans import Event, Remark, Span, Traced
from sqlassay_server.formats.sources.conversations.table_rows import is_asking_row, is_rated_row
from sqlassay_server.formats.sources.conversations.threads import (
    Glimpse,
    Origin,
    Thread,
    threads_of,
)
from sqlassay_server.formats.sources.conversations.tone import is_complaint, is_new_question
from sqlassay_server.formats.sources.conversations.traces import Trace
from sqlassay_server.formats.sources.conversations.turns import Turn
from sqlassay_server.formats.sources.conversations.values import Fields, mapping, name, snake_cased
from sqlassay_server.formats.sources.reader import Reader
from sqlassay_server.formats.sources.record import unreadable
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.sighting import (
    Found,
    LeftOut,
    LoggedConversation,
    LoggedTurn,
    Rating,
    Why,
)

NO_QUESTION = "has no question: the log may not record the messages' content"
NOT_LOGGED = unreadable("it holds no messages, span or rating")
NOTHING_RATED = "dislikes an answer that is in none of these files"
_WRAPPERS = (
    "data",
    "items",
    "results",
    "conversations",
    "traces",
    "spans",
    "observations",
    "scores",
)
_OF_A_RECORD = frozenset({"id", "messages", "trace", "role", "input", "question", "request"})


class LogReader(Reader):
    title = "a log of conversations"

    def __init__(self, *, takes_unrated_tables: bool = False) -> None:
        self._takes_unrated_tables = takes_unrated_tables
        self._lines: list[Line] = []
        self._traces: dict[str, Trace] = {}
        self._remarks: list[tuple[Origin, Remark]] = []
        # One copy of each, since every request repeats the conversation so far.
        self._messages: dict[Message, Message] = {}

    def knows(self, file: SourceFile) -> bool:
        with suppress(RecursionError):
            return any(
                _is_logged(each) or (self._takes_unrated_tables and is_asking_row(each))
                for record in file.first_records
                for each in _entries(record)
            )
        return False

    def read(self, file: SourceFile) -> Iterator[Found]:
        for record in file.records():
            place, fields = record
            if fields is None:
                yield LeftOut(file.name, place, record.why)
                continue
            entries = list(_entries(fields))
            for number, entry in enumerate(entries, 1):
                origin = Origin(file.name, f"{place}.{number}" if len(entries) > 1 else place)
                try:
                    is_read = self._take(entry, origin)
                except RecursionError:
                    is_read = False
                if not is_read:
                    yield LeftOut(file.name, origin.place, NOT_LOGGED)

    def finish(self) -> Iterator[Found]:
        glimpses: list[Glimpse] = []
        for id in list(self._traces):
            trace = self._traces.pop(id)
            glimpses += (found := list(trace.glimpses()))
            if not found and (remarks := trace.remarks()):
                self._remarks += ((trace.origin, remark) for remark in remarks)
            elif not found:
                why = NO_QUESTION if trace.calls_a_model else Why.NO_SQL
                yield LeftOut(trace.origin.source, trace.origin.place, why)
        for line in self._lines:
            if not (line.is_one_message or line.previous or line.sql or _asks(line)):
                yield LeftOut(line.origin.source, line.origin.place, NO_QUESTION)
        threads = threads_of(chain(glimpses, chat_lines.glimpses_of(self._lines)))
        scales = Scales(
            chain(
                (given for thread in threads for turn in thread.turns for given in turn.scores),
                (Given(at.source, x) for at, remark in self._remarks for x in remark.scores),
            )
        )
        of_sessions: dict[str, list[Given]] = defaultdict(list)
        yield from self._hand_out_remarks(threads, scales, of_sessions)
        for thread in threads:
            yield _conversation(thread, of_sessions[thread.origin.session], scales)

    def _take(self, record: Fields, origin: Origin) -> bool:
        """Whether it is anything that a log holds."""
        found: list[Traced]
        if open_telemetry.is_open_telemetry(record):
            found = list(open_telemetry.traced_in(record))
        elif langfuse.is_langfuse(record):
            found = list(langfuse.traced_in(record))
        elif line := chat_lines.line_in(record, origin.source, origin.place):
            self._lines.append(replace(line, messages=self._shared(line.messages)))
            # A rating may quote the query that it is of.
            is_remark = line.sql and not _asks(line) and (remark := _remark_in(record))
            found = [remark._replace(session="")] if is_remark and remark and remark.ids else []
        elif remark := _remark_in(record, "id"):
            found = [remark]
        else:
            return False
        for each in found:
            self._keep(each, origin)
        return True

    def _keep(self, found: Traced, origin: Origin) -> None:
        if isinstance(found, Remark):
            self._remarks += [(origin, found)] if found.scores else []
            return
        trace = self._traces.setdefault(found.trace, Trace(found.trace, origin))
        sent, got = self._shared(found.sent), self._shared(found.got)
        if isinstance(found, Span):
            found.id = found.id or f"{found.trace} {len(trace.spans)}"
            known = trace.spans.get(found.id)
            scores = found.scores + (known.scores if known else [])
            trace.spans[found.id] = replace(found, sent=sent, got=got, scores=scores)
        else:
            trace.events[Event(*found[:3], sent, got)] = None

    def _shared(self, messages: tuple[Message, ...]) -> tuple[Message, ...]:
        # Rating.LIKED equals 1.0, so a message with scores could be swapped for one that differs.
        return tuple(x if x.scores else self._messages.setdefault(x, x) for x in messages)

    def _hand_out_remarks(
        self, threads: list[Thread], scales: Scales, of_sessions: dict[str, list[Given]]
    ) -> Iterator[LeftOut]:
        wanted = {id for _, remark in self._remarks for id in (*remark.ids, remark.session)}
        named: dict[str, list[Turn]] = defaultdict(list)
        for turn in (turn for thread in threads for turn in thread.turns):
            for id in wanted.intersection(turn.ids):
                named[id].append(turn)
        sessions = {
            id: thread.origin.session
            for thread in threads
            for id in wanted.intersection(x for turn in thread.turns for x in turn.ids)
        } | {thread.origin.session: thread.origin.session for thread in threads}
        for origin, remark in self._remarks:
            scores = [Given(origin.source, score) for score in remark.scores]
            if turns := next((named[id] for id in remark.ids if id in named), None):
                for turn in turns:
                    turn.scores += scores
            elif remark.session and (session := sessions.get(remark.session)):
                of_sessions[session] += scores
            elif scales.verdict(scores)[0] is Rating.DISLIKED:
                yield LeftOut(origin.source, origin.place, NOTHING_RATED)


def _conversation(thread: Thread, of_session: list[Given], scales: Scales) -> LoggedConversation:
    of_whole = [x for turn in thread.turns for x in turn.scores if x.score.is_of_conversation]
    overall = scales.verdict(of_session + of_whole)
    turns: list[LoggedTurn] = []
    for turn in thread.turns:
        rating, comment = scales.verdict(turn.scores)
        # Nobody can tell which answer spoilt a conversation, so it is any that was not liked.
        if not rating and (overall[0] is Rating.DISLIKED or turn is thread.turns[-1]):
            rating, comment = overall[0], comment or overall[1]
        told = LoggedTurn(turn.question, turn.queries(), turn.reply, rating, comment)
        turns.append(replace(told, seconds=turn.seconds, usage=turn.usage, time=turn.time))
    answered = None
    for at, (told, turn) in enumerate(zip(turns, thread.turns, strict=True)):
        if told.rating is Rating.DISLIKED and answered is not None and not turns[answered].rating:
            # A user may say "that is wrong" first, and rate only those words or the apology.
            is_apology = not told.queries and told is turns[-1]
            if (is_apology and not is_new_question(told.question)) or (
                (turn.is_rated_as_asked or not told.queries) and is_complaint(told.question)
            ):
                turns[answered] = replace(turns[answered], rating=told.rating, comment=told.comment)
        answered = at if told.queries else answered
    return LoggedConversation(thread.origin.source, thread.origin.place, tuple(turns))


def is_traced(record: Fields) -> bool:
    return open_telemetry.is_open_telemetry(record) or langfuse.is_langfuse(record)


def _entries(record: Fields) -> Iterator[Fields]:
    """An API's page holds its records in a list."""
    inner = next((record[key] for key in _WRAPPERS if isinstance(record.get(key), list)), None)
    is_record = not _OF_A_RECORD.isdisjoint(record)
    if inner is None or is_record or (inner and "from" in mapping(inner[0])):
        yield record
    else:
        yield from map(mapping, inner)


def _is_logged(record: Fields) -> bool:
    fields = snake_cased(record)
    if is_traced(record) or is_rated_row(fields):
        return True
    if "question" in fields and "sql" in fields:
        return False
    if line := chat_lines.line_in(record, "", ""):
        return _asks(line) and not line.is_row
    # A file of ratings alone. A query history may name a session too, but has no ratings.
    return bool(_remark_in(record) and "question" not in fields and "sql" not in fields)


def _asks(line: Line) -> bool:
    return any(message.role == USER and message.text for message in line.messages)


def _remark_in(record: Fields, *more_keys: str) -> Remark | None:
    """A line that only rates another. `more_keys` may name that if nothing else does."""
    fields = snake_cased(record)
    ids = [name(fields.get(key)) for key in chat_lines.ID_KEYS]
    session = chat_lines.session_in(fields)
    if not (session or any(ids)):
        ids = [name(fields.get(key)) for key in more_keys]
    scores = line_scores(record)
    return Remark.of(ids, session, scores) if scores and (session or any(ids)) else None
