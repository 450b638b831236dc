"""Turns a product file's keys into settings, or into one line that says what is wrong."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from sqlassay_server.agents.secrets import expand, is_secret_name, written_secrets
from sqlassay_server.agents.settings import Keys
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.product import Settings

Checked = TypeVar("Checked", bound=Keys)


def checked(keys: type[Checked], settings: Settings, where: str) -> Checked:
    """No message quotes a value, since any of them may be a secret in the wrong place."""
    try:
        parsed = keys.model_validate(dict(settings))
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the news.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise InvalidInput(_describe(first, keys, where)) from None
    for path in written_secrets(dict(parsed)):
        raise InvalidInput(
            f"`{where}.{path}` holds a secret, which would be stored. "
            "Export it as a variable and write ${NAME} in its place."
        )
    return parsed


def expanded(settings: Checked, environment: Environment) -> Checked:
    return settings.model_copy(update=expand(dict(settings), environment))


def suggestion(word: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known)}."


def _describe(problem: Mapping[str, Any], keys: type[Keys], where: str) -> str:
    path = ".".join([where, *map(str, problem["loc"][:2])])
    if problem["type"] == "extra_forbidden":
        return _describe_unknown(str(problem["loc"][0]), path, keys)
    if problem["type"] == "missing":
        return f"`{path}` is missing."
    if problem["type"] == "value_error":
        return f"`{path}` {problem['ctx']['error']}."
    if problem["type"] in ("too_short", "string_too_short"):
        return f"`{path}` must not be empty."
    message: str = problem["msg"]
    if message.startswith("Input should "):
        return f"`{path}` must {message.removeprefix('Input should ')}."
    return f"`{path}` is not valid: {message}."


def _describe_unknown(key: str, path: str, keys: type[Keys]) -> str:
    if not is_secret_name(key) or difflib.get_close_matches(key, ["max_tokens"], cutoff=0.8):
        return f"`{path}` is not a setting. {suggestion(key, keys.model_fields)}"
    usual = (f"{key}_env", "api_key_env", "token_env", "headers")
    homes = [name for name in usual if name in keys.model_fields]
    home = homes[0] if homes else "env"
    how = f"name it in `{home}`" if home.endswith("_env") else f"write ${{NAME}} under `{home}`"
    return f"`{path}` would store a secret. Export it as a variable and {how}."
