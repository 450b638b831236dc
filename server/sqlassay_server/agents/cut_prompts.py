"""Notices that a server dropped part of a prompt without a word, as Ollama does past its context.

The start goes first, which is the schema, so the reply says nothing of the model.
"""

import re
from collections.abc import Sequence
from typing import Any

from sqlassay_server.agents.outage import Outage
from sqlassay_server.agents.usage import tokens_read
from sqlassay_server.model.answer import Turn

# Tokenizers split at least this finely: a word with the mark before it, a number, or marks.
_PIECE = re.compile(r"[^\w\n]?_?[^\W\d_]+|\d+|[^\w\s]+")
# For those that join more, and for a rough count.
_SHARE_OF_PIECES = 0.7
# No context is smaller. A lower count is of a server that leaves out what it has cached.
_SMALLEST_CONTEXT = 500
_CONTEXT_STEP = 512
_CHARACTERS_PER_TOKEN = 4


def is_far_short(messages: Sequence[Turn], completion: Any) -> bool:
    """Whether the server read fewer tokens than the messages can have."""
    read = tokens_read(completion)
    if not read or (read < _SMALLEST_CONTEXT and not is_ollama(completion)):
        return False
    return read < _SHARE_OF_PIECES * sum(len(_PIECE.findall(turn.content)) for turn in messages)


def may_fill_the_context(messages: Sequence[Turn], completion: Any) -> bool:
    """Ollama cuts to the size of its context, or to half of it, give or take two tokens."""
    read = tokens_read(completion)
    steps, over = divmod(read + 2, _CONTEXT_STEP)
    if not steps or over > 4:
        return False
    # A gateway may hide that it is Ollama. Since another server may bill, it takes more to ask.
    is_short = read * _CHARACTERS_PER_TOKEN < sum(len(turn.content) for turn in messages)
    return is_ollama(completion) or (is_short and steps.bit_count() == 1)


def lengthened(messages: Sequence[Turn]) -> list[Turn]:
    """A server that counts no more tokens in these has cut them."""
    *earlier, last = messages
    return [*earlier, Turn(last.role, last.content + " a" * 8)]


def cut_prompt(completion: Any) -> Outage:
    return Outage(
        "prompt cut",
        f"the server read only {tokens_read(completion):,} tokens of a prompt too long for its "
        "context. Raise that (Ollama: OLLAMA_CONTEXT_LENGTH), or lower `schema_budget`. If it "
        "only miscounts, set `check_prompt_tokens: false`.",
        retry=False,
    )


def is_ollama(completion: Any) -> bool:
    return isinstance(completion, dict) and completion.get("system_fingerprint") == "fp_ollama"
