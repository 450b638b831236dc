"""The keys under `judge:` in a product file."""

from typing import Any, Literal

from pydantic import Field

from sqlassay_server.agents.checking import checked
from sqlassay_server.agents.registry import identity_of
from sqlassay_server.agents.settings import ChatSettings
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.product import Settings


class JudgeSettings(ChatSettings):
    kind: Literal["openai"] = "openai"
    rubric: str = ""
    audit_matches: bool = False
    send_rows: bool = True
    # For each group of rows: only generated, only expected, and shared.
    sample_rows: int = Field(10, ge=1, le=100)
    schema_budget: int = Field(12_000, ge=500)
    # Where to start. An endpoint that refuses one is offered the next.
    response_format: Literal["json_schema", "json_object", "text"] = "json_schema"


def check_judge(settings: Settings) -> None:
    """Raises InvalidInput. Needs no environment."""
    checked(JudgeSettings, settings, "judge")


def judge_identity(settings: Settings, environment: Environment) -> dict[str, Any]:
    """The keys that decide its judgements, `model` among them. A default is as good as unset."""
    given = checked(JudgeSettings, settings, "judge").model_dump(exclude_defaults=True)
    return identity_of(given, environment)
