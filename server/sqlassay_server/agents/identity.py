"""The part of an agent's settings that decides its answers, for the hashes of a run."""

from typing import Any

from sqlassay_server.agents.registry import DEFAULT_KIND, settings_of_kind
from sqlassay_server.agents.secrets import is_secret_name
from sqlassay_server.agents.settings import CallSettings
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.product import Settings


def identity_of(settings: Settings, environment: Environment) -> dict[str, Any]:
    """Free of secrets, and of keys such as `retries`. Raises MissingVariable."""
    identity: dict[str, Any] = {"kind": DEFAULT_KIND, **settings}
    keys = settings_of_kind(identity["kind"])
    for key in (*CallSettings.model_fields, *keys.only_how_it_is_called):
        identity.pop(key, None)
    for key in keys.names_of_what_answers:
        if isinstance(identity.get(key), str):
            identity[key] = environment.expand(identity[key])
    for key in ("headers", "env"):
        named = identity.pop(key, {})
        if kept := {name: value for name, value in named.items() if not is_secret_name(name)}:
            identity[key] = kept
    return identity
