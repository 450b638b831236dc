"""Chat logs, in which a line is a conversation, a request, one message or a rating."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlassay_server.formats.sources.conversations import values
from sqlassay_server.formats.sources.conversations.messages import (
    ASSISTANT,
    SYSTEM,
    USER,
    Message,
    asked,
    messages_in,
    role_of,
    told,
)
from sqlassay_server.formats.sources.conversations.ratings import Given
from sqlassay_server.formats.sources.conversations.scores import Score, line_scores
from sqlassay_server.formats.sources.conversations.table_rows import is_rated_row, table_row
from sqlassay_server.formats.sources.conversations.threads import Glimpse, Origin
from sqlassay_server.formats.sources.conversations.tool_calls import sql_in
from sqlassay_server.formats.sources.conversations.turns import Turn, turns_in
from sqlassay_server.formats.sources.conversations.values import (
    Fields,
    amount,
    decoded,
    first,
    mapping,
    name,
    snake_cased,
    text,
)
from sqlassay_server.model.answer import Usage

SESSION_KEYS = ("conversation_id", "session_id", "thread_id", "chat_id", "conversation", "session")
ID_KEYS = ("message_id", "response_id", "completion_id", "request_id", "trace_id", "run_id")
_REQUESTS = ("request", "request_body", "body", "kwargs")
_RESPONSES = ("response", "response_body", "completion", "output")
_MESSAGES = ("messages", "conversation", "conversations", "input", "contents")
_TIMES = ("timestamp", "created_at", "created", "start_time", "time", "ts")
_SQL = ("generated_sql", "sql", "sql_query", "query")
# An id that a provider gave to one response, and so to no whole conversation.
_OF_A_RESPONSE = ("chatcmpl", "resp", "req", "msg")


@dataclass(frozen=True, slots=True)
class Line:
    origin: Origin
    messages: tuple[Message, ...]
    is_request: bool = False
    is_one_message: bool = False
    is_row: bool = False
    scores: tuple[Score, ...] = ()
    ids: tuple[str, ...] = ()
    # The response that it continues, whose messages the Responses API does not repeat.
    previous: str = ""
    sql: str = ""
    seconds: float | None = None
    usage: Usage | None = None


def line_in(record: Fields, source: str, place: str) -> Line | None:
    fields = snake_cased(record)
    request = mapping(first(fields, *_REQUESTS))
    request = mapping(request.get("body")) or request or fields
    answer = decoded(first(fields, *_RESPONSES) or ("choices" in fields and fields) or None)
    response = mapping(mapping(answer).get("body")) or mapping(answer)
    sent, is_one, row = _sent(request), False, None
    sql = "".join(sql_in(first(fields, *_SQL))[-1:])
    is_saved = bool(sent) and not answer
    if (
        not sent
        and (role_of(fields) or role_of(mapping(fields.get("message"))) or "call_id" in fields)
        and not is_rated_row(fields)
    ):
        inner = fields if role_of(fields) or "call_id" in fields else fields["message"]
        sent, is_one, answer = list(messages_in(inner)), True, None
    elif not sent and answer and (prompt := text(request.get("input"))) and "model" in request:
        sent = [asked(prompt)]
    elif not sent and (row := table_row(fields)):
        sent, sql, answer = [asked(row.question)], row.sql, row.reply
    if not sent:
        return None
    got = [told(text(answer))] if text(answer) else list(messages_in(answer, ASSISTANT))
    # Some logs add the response to the messages too.
    if got and [each[:3] for each in sent[-len(got) :]] == [each[:3] for each in got]:
        got = []
    about = snake_cased(mapping(request.get("metadata")) | mapping(fields.get("metadata")))
    about = snake_cased(request) | about | fields
    parts = [record, *(part for part in (request, response) if part and part is not fields)]
    counts = mapping(first(response, "usage") or fields.get("usage"))
    milliseconds = amount(first(about, "latency_ms", "duration_ms", "elapsed_ms"))
    questions = [each.text for each in sent if each.role == USER]
    # Queries without a question are no conversation, whichever session ran them.
    session = session_in(about) if is_one or any(questions) or not sql else ""
    own_id = name(fields.get("id"))
    if is_saved and own_id and not own_id.startswith(_OF_A_RESPONSE):
        # Two files may both count from 1.
        session = session or " ".join((own_id, *questions[:1]))
    return Line(
        Origin(
            source,
            place,
            values.moment(first(about, *_TIMES) or first(response, *_TIMES)),
            session,
            name(first(about, "user_id", "user")),
        ),
        (*sent, *got),
        is_request=bool(answer),
        is_one_message=is_one,
        is_row=row is not None,
        scores=tuple(x for part in parts for x in line_scores(part)),
        ids=tuple(filter(None, map(name, [response.get("id"), *map(about.get, ("id", *ID_KEYS))]))),
        previous=name(request.get("previous_response_id")),
        sql=sql,
        seconds=amount(about.get("seconds")) if milliseconds is None else milliseconds / 1000,
        usage=values.usage(
            first(counts, "prompt_tokens", "input_tokens"),
            first(counts, "completion_tokens", "output_tokens"),
            first(counts, "cost") or first(about, "cost", "response_cost"),
        ),
    )


def session_in(fields: Fields) -> str:
    found = (fields.get(key) for key in SESSION_KEYS)
    names = (name(x.get("id") if isinstance(x, dict) else decoded(x)) for x in found)
    return next(filter(None, names), "")


def _sent(request: Fields) -> list[Message]:
    return next(filter(None, (list(messages_in(request.get(key))) for key in _MESSAGES)), [])


def glimpses_of(lines: list[Line]) -> Iterator[Glimpse]:
    by_id = (
        {id: line for line in lines for id in line.ids} if any(x.previous for x in lines) else {}
    )
    for line in _whole(lines):
        messages, earlier, seen = line.messages, line, {line.previous}
        while (before := by_id.get(earlier.previous)) and before.previous not in seen:
            messages, earlier = before.messages + messages, before
            seen.add(before.previous)
        history, own = split_at_last_turn(messages)
        for last in turns_in(own, line.origin.source) or ([Turn("")] if line.sql else []):
            last.scores += (Given(line.origin.source, score) for score in line.scores)
            last.ids += line.ids
            last.shown = line.sql or last.shown
            # A row with SQL and no words is a whole answer, which no later line goes on with.
            last.reply = last.reply or line.sql
            last.spend(line.seconds, line.usage)
            yield Glimpse(line.origin, history, last, line.is_request)


def split_at_last_turn(
    messages: tuple[Message, ...],
) -> tuple[tuple[Message, ...], tuple[Message, ...]]:
    asking = [at for at, each in enumerate(messages) if each.role == USER and each.text]
    start = asking.pop() if asking else 0
    while asking and all(x.role in (USER, SYSTEM) for x in messages[asking[-1] : start]):
        start = asking.pop()
    return messages[:start], messages[start:]


def _whole(lines: list[Line]) -> Iterator[Line]:
    """With those of one message joined: by their session, or up to the next system prompt."""
    groups: dict[object, list[Line]] = defaultdict(list)
    prompts = 0
    for line in lines:
        if not line.is_one_message:
            yield line
            continue
        prompts += line.messages[0].role == SYSTEM
        groups[line.origin.session or (line.origin.source, line.origin.user, prompts)].append(line)
    for group in groups.values():
        if all(line.origin.time for line in group):
            group.sort(key=lambda line: line.origin.time)
        messages = (x._replace(scores=x.scores + y.scores) for y in group for x in y.messages)
        yield Line(group[0].origin, tuple(messages))
