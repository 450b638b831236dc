"""Chat messages in the shapes that APIs and frameworks give them, cut down to what a turn needs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlassay_server.agents.extraction import as_told
from sqlassay_server.agents.scrubber import LONGEST_TEXT, shortened
from sqlassay_server.formats.sources.conversations.scores import Score, line_scores, without_bare
from sqlassay_server.formats.sources.conversations.tool_calls import Call, is_failure, sql_in
from sqlassay_server.formats.sources.conversations.values import (
    Fields,
    decoded,
    first,
    in_order,
    listed,
    mapping,
    mappings,
    name,
    text,
    words,
)

USER, ASSISTANT, TOOL, SYSTEM = "user", "assistant", "tool", "system"
_ROLES = {
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "bot", "agent"), ASSISTANT),
    **dict.fromkeys(("tool", "function", "ipython", "observation"), TOOL),
    **dict.fromkeys(("system", "developer"), SYSTEM),
    "feedback": "feedback",
}
# Parts by the last words of their `type`, or by their only key.
_CALL = re.compile(r"(?:tool|function|mcp)_(?:call|use)\Z")
_RESULT = re.compile(r"(?:tool|function)_(?:call_)?(?:result|response|output)\Z")
_TEXTS = ("", "text", "input_text", "output_text", "refusal")
_CALL_IDS = ("tool_call_id", "call_id", "tool_use_id", "toolCallId", "toolUseId", "id")
_ARGUMENTS = ("arguments", "args", "input", "parameters")
_HOLDERS = ("messages", "choices", "output", "input", "contents", "candidates", "generations")
_OBSERVATION = re.compile(r"\s*(?:Observation:|<tool_response>)")
_LABELLED = re.compile(r"^[#* ]*(?:user )?question[* ]*(?::|$)[*\s]*(.+)", re.I | re.MULTILINE)
_LONGEST_QUESTION = 2000


class Message(NamedTuple):
    role: str
    text: str = ""
    calls: tuple[Call, ...] = ()
    # Those that it answers, with only their ids and whether they failed.
    results: tuple[Call, ...] = ()
    scores: tuple[Score, ...] = ()
    id: str = ""


def messages_in(value: object, role: str = "") -> Iterator[Message]:
    """From a list of them, a request or a response. `role` is that of one that names none."""
    value = decoded(value)
    if isinstance(value, list | tuple):
        for each in value:
            is_pair = isinstance(each, list | tuple) and len(each) == 2 and text(each[0]) in _ROLES
            yield from messages_in({"role": each[0], "content": each[1]} if is_pair else each, role)
        return
    if not (fields := _unwrapped(mapping(value))):
        return
    if _CALL.search(kind := _kind(fields)) or _RESULT.search(kind):
        yield _message(ASSISTANT, {"content": [fields]})
    elif own := role_of(fields):
        # OpenAI's way to mark an example in a prompt.
        if not text(fields.get("name")).startswith("example_"):
            yield _message(own, fields)
    elif holder := next((key for key in _HOLDERS if isinstance(fields.get(key), list)), None):
        # Of several choices, the user saw one.
        is_choice = holder in ("choices", "candidates")
        yield from messages_in(fields[holder][: 1 if is_choice else None], role)
    elif isinstance(inner := first(fields, "message", "body", "output", "content"), dict):
        yield from messages_in(inner, role)
    elif role and kind != "reasoning" and first(fields, "content", "tool_calls", "parts"):
        yield _message(role, fields)


def role_of(fields: Fields) -> str:
    said = words(text(first(fields, "role", "from", "type")))
    return _ROLES.get("".join(said).removesuffix("chunk").removesuffix("message"), "")


def asked(said: str) -> Message:
    """A prompt may hold the schema too, and then labels the question."""
    if "\n" in said and (labelled := _LABELLED.findall(said)):
        said = labelled[-1].strip()
    return Message(USER, shortened(said, _LONGEST_QUESTION))


def told(said: str) -> Message:
    return Message(ASSISTANT, shortened(as_told(said), LONGEST_TEXT))


def call_in(fields: Fields) -> Call:
    inner = mapping(first(fields, "function", "tool_call")) or fields
    inner = mapping(inner.get("function")) or inner
    call_id = first(mapping(fields.get("tool_call")) or fields, *_CALL_IDS)
    has_failed = bool(fields.get("error")) or is_failure(first(fields, "output", "result"))
    return Call(name(call_id), sql_in(first(inner, *_ARGUMENTS)), has_failed)


def _unwrapped(fields: Fields) -> Fields:
    """LangChain keeps a message under `kwargs` or `data`, and its class beside it."""
    if "lc" in fields and (path := listed(fields.get("id"))):
        return {"type": path[-1]} | mapping(fields.get("kwargs"))
    return fields | mapping(fields["data"]) if "data" in fields and role_of(fields) else fields


def _kind(part: Fields) -> str:
    return "_".join(words(text(part.get("type"))))


def _message(role: str, fields: Fields) -> Message:
    if role == SYSTEM:
        return Message(role)
    content = first(fields, "content", "parts", "contents", "value", "text", "refusal")
    texts, calls, results = _parts(content)
    said = "\n".join(filter(None, texts))
    calls += [call_in(mapping(each)) for each in in_order(fields.get("tool_calls"))]
    calls += map(call_in, mappings(fields.get("function_call")))
    if role == TOOL and not results:
        flags = {key: fields.get(key) for key in ("status", "is_error", "error")}
        has_failed = is_failure(said or content) or is_failure(flags)
        results = [Call(name(first(fields, *_CALL_IDS)), (), has_failed)]
    elif role == USER and (opening := _OBSERVATION.match(said)):
        results = [Call("", (), is_failure(said[opening.end() :]))]
    if results and role != ASSISTANT:
        return Message(TOOL, results=tuple(results), scores=without_bare(line_scores(fields)))
    if role == "feedback":
        return Message(role, scores=line_scores(fields | {"feedback": content}))
    return (asked if role == USER else told)(said)._replace(
        # LangChain tells of a call both in the content and beside it.
        calls=tuple({each if each.id else at: each for at, each in enumerate(calls)}.values()),
        results=tuple(results),
        scores=line_scores(fields),
        id=name(first(fields, "message_id", "id")),
    )


def _parts(content: object) -> tuple[list[str], list[Call], list[Call]]:
    """A message's texts, calls and results. Reasoning and pictures are none of these."""
    texts, calls, results = list[str](), list[Call](), list[Call]()
    for each in [content] if isinstance(content, str) else in_order(content):
        if isinstance(each, str):
            texts.append(text(each))
            continue
        part = mapping(each)
        part = mapping(part.get("message_content")) or part
        if not (kind := _kind(part)):
            # Gemini's and Bedrock's parts are named by their key.
            key = next((key for key, inner in part.items() if isinstance(inner, dict)), "")
            kind, part = "_".join(words(key)), mapping(part.get(key)) or part
        if _CALL.search(kind):
            calls.append(call_in(part))
        elif _RESULT.search(kind):
            has_failed = is_failure(part) or is_failure(part.get("response"))
            results.append(Call(name(first(part, *_CALL_IDS)), (), has_failed))
        elif kind in _TEXTS and not part.get("thought"):
            said = first(part, "text", "content", "refusal") or listed(part.get("parts"))[:1]
            said = said.get("value") if isinstance(said, dict) else said
            texts.extend(map(text, said if isinstance(said, list) else [said]))
    return texts, calls, results
