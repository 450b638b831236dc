"""The tokens and the cost that a reply reports, in each vendor's way of counting."""

from typing import Any

from sqlassay_server.model.answer import Usage

_MOST_TOKENS = 10**12


def usage_in(document: Any) -> Usage:
    usage = _object(document, "usage")
    given = _amount(usage.get("input_tokens", usage.get("prompt_tokens")))
    written = _amount(usage.get("output_tokens", usage.get("completion_tokens")))
    if given is not None and written is not None:
        written += _reasoning_on_top(usage, given, written)
    return Usage(
        None if given is None else int(given),
        None if written is None else int(written),
        _amount(usage.get("cost")),
    )


def tokens_read(document: Any) -> int:
    """How much of its prompt a model saw, or 0 if it does not say."""
    given = usage_in(document).input_tokens
    return int(given + _cached_on_top(_object(document, "usage"), given)) if given else 0


def _reasoning_on_top(usage: dict[str, Any], given: float, written: float) -> float:
    """OpenAI counts it among the tokens written. xAI adds it, and Gemini has it only in the total.

    All three bill it as output.
    """
    details = _object(usage, "completion_tokens_details") or _object(usage, "output_tokens_details")
    reasoning = _amount(details.get("reasoning_tokens")) or 0
    if (total := _amount(usage.get("total_tokens"))) is None:
        return reasoning if reasoning > written else 0
    return max(total - given - _cached_on_top(usage, given) - written, 0)


def _cached_on_top(usage: dict[str, Any], given: float) -> float:
    """Anthropic's own API, and some gateways to it, leave these out of the input."""
    names = ("cache_read_input_tokens", "cache_creation_input_tokens")
    named = sum(_amount(usage.get(name)) or 0 for name in names)
    cached = _amount(_object(usage, "prompt_tokens_details").get("cached_tokens")) or 0
    return named or (cached if cached > given else 0)


def _object(document: Any, key: str) -> dict[str, Any]:
    found = document.get(key) if isinstance(document, dict) else None
    return found if isinstance(found, dict) else {}


def _amount(value: Any) -> float | None:
    is_number = type(value) in (int, float) and 0 <= value < _MOST_TOKENS
    return float(value) if is_number else None
