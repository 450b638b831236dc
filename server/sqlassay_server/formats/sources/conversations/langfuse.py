"""Langfuse's traces, observations and scores, from its blob storage, its tables and its API."""

from collections.abc import Iterator

from sqlassay_server.formats.sources.conversations import values
from sqlassay_server.formats.sources.conversations.messages import ASSISTANT, Message, call_in
from sqlassay_server.formats.sources.conversations.open_telemetry import KINDS
from sqlassay_server.formats.sources.conversations.scores import (
    Score,
    named_score,
    scores_in,
    titled_scores,
)
from sqlassay_server.formats.sources.conversations.spans import Kind, Remark, Span, Traced
from sqlassay_server.formats.sources.conversations.values import (
    Fields,
    decoded,
    first,
    mapping,
    mappings,
    moment,
    name,
    snake_cased,
    text,
)

_TYPES = frozenset({*KINDS, "span", "event", "agent", "chain"})
_OF_TRACES = frozenset(
    {"project_id", "bookmarked", "html_path", "release", "environment", "observations", "tags"}
)
_NO_SCORES = frozenset(
    {"input", "output", "tags", "metadata", "comments", "scores", "observations"}
)


def is_langfuse(record: Fields) -> bool:
    fields = snake_cased(record)
    is_download = isinstance(fields.get("trace"), dict) and "observations" in fields
    return is_download or _is_observation(fields) or _is_score(fields) or _is_trace(fields)


def _is_observation(fields: Fields) -> bool:
    is_typed = text(fields.get("type")).lower() in _TYPES and "start_time" in fields
    # JSON may leave out the parent that a root lacks.
    is_root = "input" in fields and not {"tool_calls", "total_cost"}.isdisjoint(fields)
    return "trace_id" in fields and (is_typed or is_root or "parent_observation_id" in fields)


def _is_score(fields: Fields) -> bool:
    rates = not {"trace_id", "session_id", "subject"}.isdisjoint(fields)
    is_typed = "data_type" in fields or "trace_id" in fields
    is_named = "name" in fields or fields.keys() <= {"id", "trace_id", "value", "comment"}
    return rates and is_typed and is_named and ("value" in fields or "string_value" in fields)


def _is_trace(fields: Fields) -> bool:
    marks = len(_OF_TRACES.intersection(fields)) + ("session_id" in fields and "name" in fields)
    return {"id", "timestamp", "input", "output"} <= fields.keys() and marks > 0


def traced_in(record: Fields) -> Iterator[Traced]:
    fields = snake_cased(record)
    if _is_observation(fields):
        yield _span(record, fields, name(fields["trace_id"]))
    elif _is_score(fields):
        subject = snake_cased(mapping(fields.get("subject")))
        fields |= subject | {f"{text(subject.get('kind'))}_id": subject.get("id")}
        ids = (name(fields.get("observation_id")), name(fields.get("trace_id")))
        yield Remark.of(ids, name(fields.get("session_id")), named_score(record))
    elif "id" in fields:
        yield _span(record, fields, name(fields["id"]))
    for key in ("trace", "observations", "scores"):
        for inner in mappings(fields.get(key)):
            # A score of the API comes with a few fields of its trace.
            if key != "trace" or not _is_score(fields):
                yield from traced_in(inner) if is_langfuse(inner) or key == "trace" else ()


def _span(record: Fields, fields: Fields, trace: str) -> Span:
    counts = mapping(first(fields, "usage_details", "usage"))
    span = Span(
        trace,
        name(fields.get("id")),
        name(fields.get("parent_observation_id")),
        KINDS.get(text(fields.get("type")).lower(), Kind.OTHER),
        moment(first(fields, "start_time", "timestamp")),
        moment(fields.get("end_time")),
        name(fields.get("session_id")),
        failed=fields.get("level") == "ERROR",
        usage=values.usage(
            first(counts, "input", "prompt_tokens", "promptTokens"),
            first(counts, "output", "completion_tokens", "completionTokens"),
            first(fields, "total_cost", "calculated_total_cost")
            or mapping(fields.get("cost_details")).get("total"),
        ),
        scores=[
            *_scores(record),
            *titled_scores(fields.get("name"), fields.get("output") or fields.get("input")),
        ],
    )
    span.take(fields.get("input"), fields.get("output"))
    calls = tuple(map(call_in, mappings(fields.get("tool_calls"))))
    if not fields.get("type") and span.parent and (calls or any(x.calls for x in span.got)):
        span.kind = Kind.MODEL
    if calls and not any(message.calls for message in span.got):
        # What a model says with a call is no reply yet.
        span.got = (Message(ASSISTANT, calls=calls), *(() if span.kind is Kind.MODEL else span.got))
    return span


def _scores(record: Fields) -> Iterator[Score]:
    """A table that is exported from the UI has a column of lists for each score's name."""
    yield from scores_in({key: each for key, each in record.items() if key != "scores"})
    if isinstance(scores := decoded(record.get("scores")), dict):
        yield from scores_in({"scores": scores})
        record = record | mapping(scores)
    else:
        yield from (x for each in mappings(scores) for x in named_score(each))
    for key, cell in record.items():
        if key not in _NO_SCORES and "tool" not in key.lower() and "tags" not in key.lower():
            for value in given if isinstance(given := decoded(cell), list) else ():
                yield from named_score({"name": key, "value": value})
