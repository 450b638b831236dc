"""What an agent is asked, and what comes back."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True, slots=True)
class Question:
    """All that an agent learns of a case. It has no room for expected SQL, on purpose."""

    text: str
    # The name of one of the product's databases.
    database: str
    context: str = ""
    # The `as_of` that its queries will see as the present. Empty for the real one.
    now: str = ""


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    def __add__(self, more: "Usage") -> "Usage":
        """An amount stays unknown only where neither knows it."""
        pairs = zip(astuple(self), astuple(more), strict=True)
        return Usage(*(own if other is None else other + (own or 0) for own, other in pairs))


@dataclass(frozen=True, slots=True)
class Answer:
    # Empty if the agent answered without SQL, or failed.
    sql: str = ""
    # The agent's final reply as it came, which may be prose.
    reply: str = ""
    # Why the agent could not be reached. None if it answered.
    failure: str | None = None
    transcript: tuple[Turn, ...] = ()
    # Of the try that was answered, so that an outage's waits are not charged to the agent.
    seconds: float | None = None
    tries: int = 1
    usage: Usage | None = None
