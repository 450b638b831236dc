"""An agent's and the judge's settings as form fields, and the trial of an agent."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct

from sqlassay.client import Client
from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.products_pb2 import Product, TryAgentRequest
from sqlassay_tui.dialogs.form import Field, Values
from sqlassay_tui.shell import InputError
from sqlassay_tui.state.background import in_thread
from sqlassay_tui.text import times
from sqlassay_tui.text.whole_answer import expectation
from sqlassay_tui.wording import counted

NO_AGENT = "later"
_TRIAL_QUESTION = "How many rows does the first table have?"
_KEYS = {"openai": ("model", "base_url", "api_key_env"), "http": ("url",), "command": ("command",)}
_WORDS = {
    "model": ("Model", "the model's name", "Any model behind an OpenAI-compatible endpoint."),
    "base_url": ("Base URL", "https://api.openai.com/v1", "Leave it empty for OpenAI itself."),
    "api_key_env": (
        "Key variable",
        "OPENAI_API_KEY",
        "The name of the variable that holds the key, never the key. If it is not set, you are "
        "asked for its value. A model on this machine needs none.",
    ),
    "url": (
        "URL",
        "http://127.0.0.1:8000/ask",
        'It is sent {"question": …} by POST, and answers {"sql": …}.',
    ),
    "command": (
        "Command",
        "python agent.py",
        'It reads {"question": …} on stdin, and prints SQL or {"sql": …}.',
    ),
}


def agent_fields(settings: Struct, *, optional: bool = False) -> list[Field]:
    given = MessageToDict(settings)
    # A kind that only a product file can set up is kept as it is.
    kinds = list(dict.fromkeys([*_KEYS, NO_AGENT if optional else given.get("kind", "openai")]))
    advice = "openai: the built-in agent, given your schema. http, command: your own agent."
    fields = [Field("kind", "Agent", given.get("kind", ""), advice=advice, options=kinds)]
    return fields + [_field(key, given, ("kind", kind)) for kind in _KEYS for key in _KEYS[kind]]


def agent_from(values: Values, before: Struct) -> Struct:
    """Keeps the settings that the form has no field for."""
    kind, given = values["kind"], MessageToDict(before)
    kept = given if given.get("kind", "openai") == kind else {}
    return _settings(kept | {"kind": kind}, values, _KEYS.get(kind, ()))


def judge_fields(settings: Struct) -> list[Field]:
    given = MessageToDict(settings)
    rubric = Field("rubric", "Rubric", given.get("rubric", ""), several_lines=True)
    return [*(_field(key, given) for key in _KEYS["openai"]), rubric]


def judge_from(values: Values, before: Struct) -> Struct:
    return _settings(MessageToDict(before), values, (*_KEYS["openai"], "rubric"))


async def try_agent(client: Client, draft: Product, agent: str, cases: Iterable[Case] = ()) -> str:
    """It is asked with the variables of the first case that has any, since it may need them."""
    request = TryAgentRequest(
        draft=draft, agent=agent, question=_TRIAL_QUESTION, database=min(draft.databases)
    )
    request.variables.update(next((case.variables for case in cases if case.variables), {}))
    answer = await in_thread(client.products.TryAgent, request)
    how = f"in {times.duration(answer.seconds)}" if answer.sql else "without SQL"
    if answer.kind or answer.rows_only:
        how = f"with {expectation(answer.kind) or 'rows and no SQL'}"
    if len(answer.queries) > 1:
        how += f", after {counted(len(answer.queries), 'step')}"
    words = "" if answer.sql in answer.reply and answer.sql else answer.reply
    said = [" ".join(each.split())[:120] for each in (answer.sql, words) if each.strip()]
    return f"✓ The agent answered {how}" + (": " + "\n  Reply: ".join(said) if said else ".")


def _field(key: str, given: Mapping[str, Any], only_when: tuple[str, str] | None = None) -> Field:
    label, example, advice = _WORDS[key]
    value = given.get(key) or ""
    text = shlex.join(map(str, value)) if isinstance(value, list) else str(value)
    return Field(key, label, text, example, advice, only_when=only_when)


def _settings(kept: Mapping[str, Any], values: Values, keys: tuple[str, ...]) -> Struct:
    settings = Struct()
    # A null shows as an empty field. Without it, the usual key would be sent.
    settings.update({k: value for k, value in kept.items() if k not in keys or value is None})
    for key in keys:
        if values[key]:
            settings.update({key: _words(values[key]) if key == "command" else values[key]})
    return settings


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise InputError(f"The command cannot be read: {error}.") from None
