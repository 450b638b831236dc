"""Asks agents questions. Each kind is one file in `kinds`, loaded only when it is named."""

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.leaks import leaked_cases
from sqlassay_server.agents.registry import check_agent, identity_of, model_of, open_agent
from sqlassay_server.agents.respondent import Respondent

__all__ = [
    "AgentContext",
    "Respondent",
    "check_agent",
    "identity_of",
    "leaked_cases",
    "model_of",
    "open_agent",
]
