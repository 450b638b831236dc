"""The interface that each kind of agent implements."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from sqlassay_server.agents.exchange import Exchange
from sqlassay_server.model.answer import Question

MAX_REPLY_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Reply:
    # Empty if the agent chose to give none.
    sql: str
    text: str


class Agent(ABC):
    """What a kind's settings open."""

    @abstractmethod
    async def answer(self, question: Question, exchange: Exchange) -> Reply:
        """One try. A Reply gets graded, so raise Outage for all that is not the agent's own word.

        Raise AgentMisconfigured where no other question could fare better.
        """

    async def close(self) -> None:  # noqa: B027
        """Releases what the questions shared."""
