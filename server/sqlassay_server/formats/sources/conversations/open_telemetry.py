"""OpenTelemetry's spans and log records, as OTLP JSON, the SDK's console and Phoenix write them.

Their attributes may follow the GenAI conventions, old or new, OpenInference's or Langfuse's.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from sqlassay_server.formats.sources.conversations import values
from sqlassay_server.formats.sources.conversations.chat_lines import session_in
from sqlassay_server.formats.sources.conversations.messages import (
    ASSISTANT,
    USER,
    Message,
    messages_in,
)
from sqlassay_server.formats.sources.conversations.scores import (
    Score,
    line_scores,
    named_score,
    titled_scores,
)
from sqlassay_server.formats.sources.conversations.spans import Event, Kind, Remark, Span, Traced
from sqlassay_server.formats.sources.conversations.tool_calls import Call, sql_in
from sqlassay_server.formats.sources.conversations.values import (
    Fields,
    first,
    in_order,
    mapping,
    mappings,
    moment,
    name,
    nested,
    snake_cased,
    text,
)

_RESOURCES = ("resource_spans", "resource_logs", "batches")
_SCOPES = ("scope_spans", "scope_logs", "instrumentation_library_spans")
_KIND_KEYS = (
    *("openinference.span.kind", "gen_ai.operation.name", "langfuse.observation.type"),
    *("traceloop.span.kind", "llm.request.type"),
)
KINDS = {
    **dict.fromkeys(("llm", "chat", "text_completion", "generate_content"), Kind.MODEL),
    **dict.fromkeys(("generation", "completion"), Kind.MODEL),
    **dict.fromkeys(("tool", "execute_tool"), Kind.TOOL),
    **dict.fromkeys(("evaluator", "guardrail", "retriever", "retrieval", "reranker"), Kind.ASIDE),
    **dict.fromkeys(("embedding", "embeddings"), Kind.ASIDE),
}
_SESSIONS = (
    *("gen_ai.conversation.id", "session.id", "langfuse.session.id"),
    "traceloop.association.properties.session_id",
)
_INPUTS = (
    *("gen_ai.tool.call.arguments", "input.value", "langfuse.observation.input"),
    *("langfuse.trace.input", "traceloop.entity.input", "gen_ai.prompt", "tool_arguments"),
)
_OUTPUTS = (
    *("gen_ai.tool.call.result", "output.value", "langfuse.observation.output"),
    *("langfuse.trace.output", "traceloop.entity.output", "gen_ai.completion", "tool_response"),
)
_EVALUATION = "gen_ai.evaluation."
_ANNOTATION = re.compile(r"(?:trace\.|session\.)?(annotation|evaluation)s\.\d+\.\1\.")


def is_open_telemetry(record: Fields) -> bool:
    fields = snake_cased(record)
    return (
        any(key in fields for key in (*_RESOURCES[:2], *_SCOPES, "resource_metrics"))
        or any("scopeSpans" in batch for batch in mappings(fields.get("batches"))[:1])
        or "context_span_id" in fields
        or ("span_id" in _ids_of(fields) and "attributes" in fields)
        or (
            "annotator_kind" in fields
            and not {"span_id", "trace_id", "session_id"}.isdisjoint(fields)
        )
    )


def traced_in(record: Fields) -> Iterator[Traced]:
    fields = snake_cased(record)
    if spans := first(fields, "spans"):
        yield from _listed_spans(mappings(spans))
        return
    if inner := first(fields, *_RESOURCES, *_SCOPES, "log_records"):
        for each in mappings(inner):
            yield from traced_in(each)
        return
    ids = _ids_of(fields)
    trace, span = (_id(first(ids, key, f"context_{key}")) for key in ("trace_id", "span_id"))
    if "annotator_kind" in fields:
        yield Remark.of((span, trace), name(fields.get("session_id")), named_score(record))
        return
    attributes = _attributes(fields.get("attributes"))
    # Phoenix's tables have a column for each.
    attributes |= {k[11:]: v for k, v in record.items() if k.startswith("attributes.")}
    if not first(fields, "start_time_unix_nano", "start_time", "name"):
        yield from _event(fields, attributes, trace, span)
    elif trace and span:
        yield from _with_events(fields, attributes, trace, span)


def _listed_spans(spans: list[Fields]) -> Iterator[Traced]:
    """A sample may leave out the ids. Its spans are then one trace, in the order given."""
    unnamed = uuid4().hex
    for fields in map(snake_cased, spans):
        ids = _ids_of(fields)
        trace, span = _id(ids.get("trace_id")) or unnamed, _id(ids.get("span_id")) or uuid4().hex
        yield from _with_events(fields, _attributes(fields.get("attributes")), trace, span)


def _with_events(fields: Fields, attributes: Fields, trace: str, span: str) -> Iterator[Traced]:
    yield _span(fields, attributes, trace, span)
    for event in map(snake_cased, mappings(fields.get("events"))):
        yield from _event(event, _attributes(event.get("attributes")), trace, span)


def _ids_of(fields: Fields) -> Fields:
    return fields | mapping(fields.get("context"))


def _id(value: object) -> str:
    """A record outside any span has an id of zeros."""
    found = name(value).removeprefix("0x")
    return found if found.strip("0") else ""


def _attributes(value: object) -> Fields:
    if isinstance(value, list):
        return {text(each.get("key")): _plain(each.get("value")) for each in mappings(value)}
    return mapping(value)


def _plain(value: object) -> Any:
    """OTLP wraps each value in the name of its type."""
    if not isinstance(value, dict) or len(value) > 1:
        return value
    for kind, inner in snake_cased(mapping(value)).items():
        if kind == "array_value":
            return list(map(_plain, values.listed(mapping(inner).get("values"))))
        if kind == "kvlist_value":
            return _attributes(mapping(inner).get("values"))
        return inner if kind.endswith("_value") else value
    return None


def _span(fields: Fields, attributes: Fields, trace: str, span_id: str) -> Span:
    status = mapping(fields.get("status")) | fields
    code = name(first(status, "status_code", "code"))
    kind = text(first(attributes, *_KIND_KEYS) or fields.get("span_kind")).lower()
    arguments = attributes.get("gen_ai.tool.call.arguments")
    has_messages = "gen_ai.input.messages" in attributes
    has_tool = not has_messages and (
        arguments or first(attributes, "gen_ai.tool.name", "tool.name")
    )
    has_model = first(attributes, "gen_ai.request.model", "llm.model_name")
    unnamed = Kind.TOOL if has_tool else Kind.MODEL if has_model and not kind else Kind.OTHER
    span = Span(
        trace,
        span_id,
        _id(first(fields, "parent_span_id", "parent_id")),
        KINDS.get(kind, unnamed),
        moment(first(fields, "start_time_unix_nano", "start_time")),
        moment(first(fields, "end_time_unix_nano", "end_time")),
        name(first(attributes, *_SESSIONS))
        or session_in(snake_cased(mapping(attributes.get("metadata")))),
        failed=code == "2" or code.endswith("ERROR") or bool(attributes.get("error.type")),
        usage=values.usage(
            _tokens(attributes, "input", "prompt"),
            _tokens(attributes, "output", "completion"),
            first(attributes, "llm.cost.total", "gen_ai.usage.cost"),
        ),
        other_id=name(first(attributes, "gen_ai.tool.call.id", "gen_ai.response.id")),
        links=tuple(
            _id(_ids_of(snake_cased(link)).get(key))
            for link in mappings(fields.get("links"))
            for key in ("span_id", "trace_id")
        ),
        scores=_scores(fields.get("name"), attributes),
    )
    if span.kind in (Kind.MODEL, Kind.OTHER):
        span.sent, span.got = _messages(attributes)
        if arguments and not any(message.calls for message in span.got):
            span.got = (Message(ASSISTANT, calls=(Call("", sql_in(arguments)),)), *span.got)
    span.take(first(attributes, *_INPUTS), first(attributes, *_OUTPUTS))
    return span


def _tokens(attributes: Fields, new: str, old: str) -> object:
    keys = (f"gen_ai.usage.{new}_tokens", f"gen_ai.usage.{old}_tokens", f"llm.token_count.{old}")
    return first(attributes, *keys)


def _messages(attributes: Fields) -> tuple[tuple[Message, ...], tuple[Message, ...]]:
    def under(role: str, *keys: str) -> tuple[Message, ...]:
        for key in keys:
            listed = in_order(first(attributes, key) or nested(attributes, f"{key}."))
            if found := tuple(messages_in(list(map(_undotted, listed)), role)):
                return found
        return ()

    return (
        under(USER, "gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt"),
        under(ASSISTANT, "gen_ai.output.messages", "llm.output_messages", "gen_ai.completion"),
    )


def _undotted(value: object) -> object:
    """Phoenix's tables have lists of {"message.role": …}."""
    if isinstance(value, list):
        return list(map(_undotted, value))
    if isinstance(value, dict) and any("." in key for key in mapping(value)):
        return nested({key: _undotted(each) for key, each in mapping(value).items()}, "")
    return value


def _event(fields: Fields, attributes: Fields, trace: str, span: str) -> Iterator[Traced]:
    title = text(first(fields, "event_name", "name") or attributes.get("event.name"))
    body = mapping(_plain(fields.get("body")) or attributes.get("gen_ai.event.content"))
    about = body | attributes
    sent, got = _messages(about)
    if title == "gen_ai.choice":
        if not values.number(about.get("index")):
            got = tuple(messages_in(about, ASSISTANT))
    elif title.startswith("gen_ai.") and title.endswith(".message"):
        sent = tuple(messages_in({"role": title.split(".")[1]} | about))
    if scores := _scores(title, about):
        ids = (name(about.get("gen_ai.response.id")), span, trace)
        yield Remark.of(ids, name(first(about, *_SESSIONS)), scores)
    if (sent or got) and trace:
        times = ("time_unix_nano", "timestamp", "observed_time_unix_nano", "observed_timestamp")
        time = next(filter(None, (moment(fields.get(key)) for key in times)), 0)
        yield Event(trace, span, time, sent, got)


def _scores(title: object, attributes: Fields) -> list[Score]:
    found = [*line_scores({k: v for k, v in attributes.items() if not k.startswith(_EVALUATION)})]
    if evaluation := nested(attributes, _EVALUATION):
        found += named_score(evaluation | {"score": None} | mapping(evaluation.get("score")))
    annotations: dict[str, Fields] = defaultdict(dict)
    for key, value in attributes.items():
        if part := _ANNOTATION.match(key):
            annotations[part[0]][key[part.end() :]] = value
    for prefix, annotation in annotations.items():
        scope = "session " if prefix.startswith("session") else ""
        found += (x._replace(name=scope + x.name) for x in named_score(annotation))
    return found or [*titled_scores(title, attributes)]
