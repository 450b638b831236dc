"""`{{name}}` placeholders, in prompts and in the JSON sent to an agent."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

from sqlassay_server.model.answer import Question
from sqlassay_server.model.clock import UTC_ZONE, zone_named
from sqlassay_server.model.product import Product

REQUEST_FIELDS = ("question", "context", "database", "now")
PROMPT_FIELDS = ("dialect", "description", "schema", "instructions", "examples", "now")
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def placeholders(template: Any) -> set[str]:
    if isinstance(template, str):
        return set(_PLACEHOLDER.findall(template))
    if isinstance(template, Mapping):
        return placeholders(list(template.values()))
    if isinstance(template, list):
        return {name for item in template for name in placeholders(item)}
    return set()


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value, with each string in it changed. Keys stay as they are."""
    if isinstance(value, Mapping):
        return {key: with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def fill(template: Any, values: Mapping[str, str]) -> Any:
    """In one pass, so that braces inside a value are never taken for a placeholder."""

    def value_for(placeholder: re.Match[str]) -> str:
        return values.get(placeholder[1], placeholder[0])

    return with_texts(template, lambda text: _PLACEHOLDER.sub(value_for, text))


def request_for(
    question: Question, product: Product, template: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    if template is None:
        request = {"question": question.text}
        if question.context:
            request["context"] = question.context
        if len(product.databases) > 1:
            request["database"] = question.database
        if question.now:
            request["now"] = question.now
        return request
    # What has no place of its own would be lost, and the case may not be fair without it.
    values = {
        "question": with_context(question, but_for=placeholders(template)),
        "context": question.context,
        "database": question.database,
        "now": present_of(question, product),
    }
    return dict(fill(template, values))


def with_context(question: Question, but_for: Collection[str] = ()) -> str:
    """The question as one text, with its context and the date that it is asked on."""
    parts = [question.text]
    if question.context and "context" not in but_for:
        parts.append(f"Context: {question.context}")
    if question.now and "now" not in but_for:
        parts.append(f"The current date and time is {question.now}.")
    return "\n\n".join(parts)


def present_of(question: Question, product: Product) -> str:
    """What `{{now}}` stands for: `as_of`, or else the real time."""
    zone = zone_named(product.time_zone or UTC_ZONE)
    return question.now or datetime.now(zone).isoformat(timespec="seconds")
