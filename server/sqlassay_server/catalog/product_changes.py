"""What applying a product file changes, in words that hold no secret."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace

from sqlassay_server.model.environment import Environment, without_secrets_of
from sqlassay_server.model.errors import AssayError
from sqlassay_server.model.product import DEFAULT_DATABASE, Product
from sqlassay_server.warehouses.engines import resolve_uri

_NO_SETTINGS = ("name", "file", "file_digest")
_LONGEST_SHOWN = 80
# A key may go by any name there, such as `code`.
_QUERY_STRING = re.compile(r"(https?://[^\s?]*)\?\S*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class SettingChange:
    # As a product file has it, such as `agents.mine.url`.
    setting: str
    # Empty where it is unset. They are equal where the change is in a part that is not shown.
    before: str
    after: str


def changes(before: Product, after: Product, environment: Environment) -> list[SettingChange]:
    """The databases and the folder come first."""

    def shown(setting: str, value: object) -> str:
        text = _QUERY_STRING.sub(r"\1", _text(value))
        text = environment.redact(without_secrets_of(text, text))
        is_place = setting.startswith(("database", "directory", "dbt"))
        return text if is_place or len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"

    old, new = _settings(before, environment), _settings(after, environment)
    return [
        SettingChange(setting, shown(setting, was), shown(setting, now))
        for setting, was, now in _differences("", old, new)
    ]


def repointings(before: Product, after: Product, environment: Environment) -> list[str]:
    """Warnings of the URIs that read as they did, and lead to another database."""
    found = []
    for name, uri in after.databases.items():
        was, now = (_place(uri, each.directory, environment) for each in (before, after))
        if before.databases.get(name) == uri and was != now:
            which = "database" if name == DEFAULT_DATABASE else f"database `{name}`"
            found.append(
                f"This moves {after.name} to another folder, so its {which} is {now} in place of "
                f"{was}. To keep both, give each file its own `name:`."
            )
    return list(map(environment.redact, found))


def unapplied(stored: Product, read: Product, environment: Environment) -> list[str]:
    """The settings in which a file differs. A product that was edited apart from it is no cause."""
    if read.file_digest == stored.file_digest:
        read = replace(stored, directory=read.directory)
    return [change.setting for change in changes(stored, read, environment)]


def _settings(product: Product, environment: Environment) -> dict[str, object]:
    """Under the keys of a product file. A field that the product gains is among them."""
    places = {
        "database" if name == DEFAULT_DATABASE else f"databases.{name}": _place(
            uri, product.directory, environment
        )
        for name, uri in product.databases.items()
    }
    rest = {
        field.name: getattr(product, field.name)
        for field in fields(product)
        if field.name not in (*_NO_SETTINGS, "databases", "limits")
    }
    limits = product.limits
    return {
        "": places,
        **{key: rest.pop(key) for key in ("directory", "agents", "judge", "grading")},
        **rest,
        "query_timeout": limits.seconds,
        "max_rows": limits.max_rows,
        "max_bytes": limits.max_bytes,
    }


def _place(uri: str, directory: str, environment: Environment) -> str:
    """Where a relative URI leads. Any other is left as it is written, with its variables."""
    with suppress(AssayError):
        expanded = environment.expand(uri)
        if resolve_uri(expanded, "/one") != resolve_uri(expanded, "/another"):
            return resolve_uri(expanded, directory)
    return uri


def _differences(path: str, old: object, new: object) -> Iterator[tuple[str, object, object]]:
    """It goes no deeper than an agent's or the judge's own keys: a header may hold a secret."""
    is_section = path in ("", "agents", "judge", "grading") or (
        path.startswith("agents.") and path.count(".") == 1
    )
    if is_section and isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from _differences(f"{path}.{key}" if path else key, old.get(key), new.get(key))
    elif old != new:
        yield path, old, new


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(map(str, value))}}}"
    if isinstance(value, tuple):
        return f"{len(value):,}" if value else ""
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, str):
        return " ".join(value.splitlines())
    return "" if value is None else json.dumps(value)
