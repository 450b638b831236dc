"""Keeps secrets out of product files, and marks those that settings take from the environment."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sqlassay_server.agents.templates import PLACEHOLDER, with_texts
from sqlassay_server.model.environment import VARIABLE, Environment, has_written_password

# Free text, in which `${...}` means nothing and a URL is only words.
PROSE_KEYS = ("prompt", "rubric")
# A transcript shows these as they are written, so their agents expand them.
_TEMPLATE_KEYS = ("request", "arguments")

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:authorization|auth|cookie|credentials?|pwd|passwd|signature|sig)$"
    r"|(?:token|secret|password|apikey)$"
    r"|^key$|(?:api|access|secret|private|subscription|functions|auth|app|client|x)_key$"
)
_NAMED_VALUE = re.compile(r"(?:[?&]|^-{0,2})([\w.-]+)=([^&\s]*)")
_HEADER_LINE = re.compile(r"([\w-]+):\s+(.+)")
_OPTION = re.compile(r"--([\w-]+)")


def is_secret_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", "_", name).lower()
    return _SECRET_NAME.search(words) is not None


def check_variable_name(name: str) -> str:
    # Many keys are valid names too, but no one names a variable like that.
    looks_like_a_key = len(name) >= 24 and name != name.upper() and re.search(r"\d.*\d.*\d", name)
    if looks_like_a_key or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(
            "must be the bare name of a variable, such as MY_KEY. Export the secret under that name"
        )
    return name


def written_secrets(settings: Mapping[str, Any]) -> Iterator[str]:
    """The path of each setting that spells out a secret."""
    for path, name, written in _texts(settings):
        # Like a variable, a placeholder stands for a value that the file does not hold.
        text = PLACEHOLDER.sub("${NAME}", written)
        if has_written_password(text) or any(
            not VARIABLE.search(part) for part in _secret_parts(name, text)
        ):
            yield path


def expand(settings: Mapping[str, Any], environment: Environment) -> dict[str, Any]:
    # Only these are marked. A tenant's id, say, may turn up in SQL, which must stay as it came.
    for _, name, text in _texts(settings):
        for part in _secret_parts(name, text):
            environment.expand(part, secret=True)
    return {
        key: value if key in PROSE_KEYS + _TEMPLATE_KEYS else with_texts(value, environment.expand)
        for key, value in settings.items()
    }


def _secret_parts(name: str, text: str) -> list[str]:
    named = [(name, text), *_NAMED_VALUE.findall(text)]
    if header := _HEADER_LINE.fullmatch(text):
        named.append((header[1], header[2]))
    return [part for name, part in named if part and _names_a_secret(name, part)]


def _names_a_secret(name: str, value: str) -> bool:
    # Any other `..._key` is as often a sort key as a credential, so there the value decides.
    random_looking = re.search(r"(?=[\w-]*\d)[\w-]{16,}", value) or VARIABLE.search(value)
    return is_secret_name(name) or bool(name.lower().endswith("key") and random_looking)


def _texts(settings: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each string with its path, and the key or command-line option that names it."""
    for key, value in settings.items():
        if key not in PROSE_KEYS:
            yield from _texts_in(value, key, key)


def _texts_in(value: Any, path: str, name: str) -> Iterator[tuple[str, str, str]]:
    if isinstance(value, str):
        yield path, name, value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _texts_in(item, f"{path}.{key}", key)
    elif isinstance(value, list):
        for before, item in zip(["", *value], value, strict=False):
            option = _OPTION.fullmatch(str(before))
            is_its_value = option and not str(item).startswith("-")
            yield from _texts_in(item, path, option[1] if option and is_its_value else "")
