"""The kinds of agent, and the way from a product file's keys to one that can be asked."""

from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from sqlassay_server.agents import kinds
from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.checking import checked, expanded, suggestion
from sqlassay_server.agents.kinds.function import FunctionSettings
from sqlassay_server.agents.kinds.plugin import PluginAgent, PluginSettings
from sqlassay_server.agents.respondent import Respondent
from sqlassay_server.agents.secrets import is_secret_name
from sqlassay_server.agents.settings import AnswersSettings, CallSettings
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import InvalidInput, MissingDriver
from sqlassay_server.model.installing import install_advice
from sqlassay_server.model.product import Settings

DEFAULT_KIND = "openai"
ANSWERS_KIND = "answers"
FUNCTION_KIND = "python_function"
PLUGIN_GROUP = "sqlassay.agents"

# Each built-in kind, with the class of its settings in the module of its name in `kinds`.
_KINDS = {
    "openai": "OpenAISettings",
    "http": "HttpSettings",
    "command": "CommandSettings",
    "genie": "GenieSettings",
    "cortex": "CortexSettings",
    "cortex_agent": "CortexAgentSettings",
    "mcp": "McpSettings",
}


def _settings_of(kind: str) -> type[CallSettings]:
    """Any kind that is not built in is taken for a plug-in's."""
    if kind == FUNCTION_KIND:
        return FunctionSettings
    if kind not in _KINDS:
        return PluginSettings
    found: type[CallSettings] = getattr(import_module(f"{kinds.__name__}.{kind}"), _KINDS[kind])
    return found


def check_agent(name: str, settings: Settings) -> None:
    """Raises InvalidInput. Needs no environment."""
    where = f"agents.{name}"
    if not isinstance(settings, Mapping):
        raise InvalidInput(f"`{where}` must be a mapping of settings.")
    kind, rest = _split(settings)
    if kind == ANSWERS_KIND:
        checked(AnswersSettings, rest, where)
    elif kind in _KINDS or kind in (plugins := entry_points(group=PLUGIN_GROUP).names):
        _check_kind_was_meant(settings, where)
        checked(_settings_of(kind), rest, where)
    else:
        advice = suggestion(kind, [*_KINDS, ANSWERS_KIND, *plugins])
        raise InvalidInput(f"`{where}.kind` is no built-in kind or installed plug-in. {advice}")


def open_agent(settings: Settings, context: AgentContext) -> Respondent:
    """Raises MissingVariable, MissingDriver or AgentMisconfigured. Touches no network."""
    kind, rest = _split(settings)
    if kind == ANSWERS_KIND:
        raise InvalidInput("A file of answers cannot be asked a question. Name another agent.")
    if kind == FUNCTION_KIND:
        # They are the caller's words, which must not read this backend's variables.
        given = checked(FunctionSettings, rest, "function")
        return Respondent(given.open(context), given, context.environment)
    if kind not in _KINDS:
        return _open_plugin(kind, rest, context)
    ready = expanded(checked(_settings_of(kind), rest, "agent"), context.environment)
    return Respondent(ready.open(context), ready, context.environment)


def identity_of(settings: Settings, environment: Environment) -> dict[str, Any]:
    """The settings that decide an agent's answers, for the hashes of a run.

    Free of secrets, and of keys such as `retries`. Raises MissingVariable.
    """
    identity: dict[str, Any] = {"kind": DEFAULT_KIND, **settings}
    keys = _settings_of(identity["kind"])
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


def variables_needed(settings: Settings) -> set[str]:
    """The variables for which each case that this agent is asked needs a value, not empty."""
    kind, rest = _split(settings)
    if kind == ANSWERS_KIND:
        return set()
    return checked(_settings_of(kind), rest, "agent").variables_needed()


def model_of(settings: Settings) -> str:
    return str(settings.get("model") or "")


def _split(settings: Settings) -> tuple[str, Settings]:
    rest = dict(settings)
    return str(rest.pop("kind", DEFAULT_KIND)), rest


def _check_kind_was_meant(settings: Settings, where: str) -> None:
    if "kind" in settings or "model" in settings:
        return
    for key, kind in (("tool", "mcp"), ("command", "command"), ("url", "http")):
        if key in settings:
            raise InvalidInput(f"`{where}.{key}` needs a kind. Did you mean `kind: {kind}`?")


def _open_plugin(kind: str, settings: Settings, context: AgentContext) -> Respondent:
    for entry_point in entry_points(group=PLUGIN_GROUP, name=kind):
        ready = expanded(checked(PluginSettings, settings, "agent"), context.environment)
        return Respondent(PluginAgent(entry_point, ready, context), ready, context.environment)
    advice = install_advice("PACKAGE")
    raise MissingDriver(f"No plug-in gives the kind `{kind}`. Install its package. {advice}")
