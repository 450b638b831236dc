"""How each kind of agent comes by a product's instructions, and which cannot."""

from sqlassay_server.agents.registry import ANSWERS_KIND, DEFAULT_KIND
from sqlassay_server.agents.templates import placeholders
from sqlassay_server.model.product import Settings

SEND_INSTRUCTIONS = "send_instructions"
_PLACEHOLDER = '"{{instructions}}"'
# The keys whose template takes the place of all that the agent would be sent.
_WHOLE_TEMPLATES = ("prompt", "request", "arguments")
_OTHER_TEMPLATES = ("url", "headers", "command", "env")
_IN_A_VIEW = "the AI_SQL_GENERATION clause of the semantic view"
_IN_A_MODEL = "`sql_generation`, under `module_custom_instructions`, in the semantic model"


def place_at_vendor(settings: Settings) -> str:
    """Where to paste an instruction, for an agent that takes none with a question. Else empty."""
    kind = settings.get("kind")
    if kind == "genie":
        return "Paste it into the Genie space's text instructions, under Configure > Instructions."
    if kind == "cortex_agent" and (agent := settings.get("agent")):
        return f"Paste it into the orchestration instructions of the Cortex Agent {agent}."
    if kind != "cortex":
        return ""
    if view := settings.get("semantic_view"):
        return f"Paste it into {_IN_A_VIEW} {view}, with each ' doubled."
    if file := settings.get("semantic_model_file"):
        return f"Paste it into {_IN_A_MODEL} {file}."
    if settings.get("semantic_model"):
        return f"Paste it into {_IN_A_MODEL} that the product file holds."
    return f"Paste it into {_IN_A_VIEW}, or into {_IN_A_MODEL}."


def obstacle(name: str, settings: Settings) -> str:
    """Why an agent cannot be told an instruction, and what to do. Empty if it can.

    Whether an MCP tool has an argument for them shows only once its server is asked.
    """
    if settings.get("kind") == ANSWERS_KIND:
        return f"`{name}` is a file of answers, which cannot be asked. Name another agent."
    if place := place_at_vendor(settings):
        return (
            f"`{name}` keeps its instructions with its vendor, so none can be sent with a "
            f"question. {place} Then run it again, and compare the two runs."
        )
    if (key := _whole_template(settings)) and not _has_placeholder(settings):
        return (
            f"`{name}` has no place for instructions. Put {_PLACEHOLDER} in `agents.{name}.{key}`, "
            "and apply the product file."
        )
    return ""


def is_told(settings: Settings) -> bool:
    """Whether every question comes with the product's instructions."""
    return _has_placeholder(settings) or (not obstacle("", settings) and told(settings) == settings)


def told(settings: Settings) -> Settings:
    """The settings under which the agent's usual request holds the product's instructions."""
    is_built_in = settings.get("kind", DEFAULT_KIND) == DEFAULT_KIND
    if is_built_in or _whole_template(settings) or obstacle("", settings):
        return settings
    return {**settings, SEND_INSTRUCTIONS: True}


def _whole_template(settings: Settings) -> str:
    return next((key for key in _WHOLE_TEMPLATES if settings.get(key)), "")


def _has_placeholder(settings: Settings) -> bool:
    templates = [settings.get(key) for key in (*_WHOLE_TEMPLATES, *_OTHER_TEMPLATES)]
    return "instructions" in placeholders(templates)
