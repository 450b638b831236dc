"""What an agent is asked, and what comes back."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace

CLARIFICATION, REFUSAL = "clarification", "refusal"
# The ways to hold back, each with its words.
HOLDING_BACK = {CLARIFICATION: "a clarifying question", REFUSAL: "a refusal"}


@dataclass(frozen=True, slots=True)
class PastTurn:
    """An earlier turn of a conversation, as a later one is told of it."""

    question: str
    sql: str = ""
    reply: str = ""


@dataclass(frozen=True, slots=True)
class Question:
    """All that an agent learns of a case. It has no room for its expected SQL, on purpose."""

    text: str
    # The name of one of the product's databases.
    database: str
    context: str = ""
    # The `as_of` that its queries will see as the present. Empty for the real one.
    now: str = ""
    variables: Mapping[str, str] = field(default_factory=dict, hash=False)
    # An id that its conversation's turns share. Empty for a case that stands alone.
    conversation: str = ""
    # Oldest first.
    history: tuple[PastTurn, ...] = ()
    # The `thread` of the answer before, where the vendor's own record of it is the `history`.
    thread: str = ""
    # For a turn: that no later one will be given its answer's `thread`.
    ends_thread: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    @property
    def is_unpriced(self) -> bool:
        """Whether tokens were used, at no known cost."""
        return self.cost is None and self != Usage()

    def __add__(self, more: "Usage") -> "Usage":
        """Tokens are those that either tells of. The cost is unknown if a part of it is."""
        pairs = zip(astuple(self), astuple(more), strict=True)
        both = Usage(*(own if other is None else other + (own or 0) for own, other in pairs))
        return replace(both, cost=None) if self.is_unpriced or more.is_unpriced else both


@dataclass(frozen=True, slots=True)
class ShownTable:
    """The table that an agent showed in place of SQL."""

    columns: tuple[str, ...]
    # A JSON list of lists, each as long as `columns`. As text, it costs a listing nothing to load.
    rows: str


@dataclass(frozen=True, slots=True)
class Answer:
    # The query to grade. Empty if the agent answered without SQL, or failed.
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
    # Every statement that it ran, where it tells them. The run then picks `sql` among them.
    queries: tuple[str, ...] = ()
    table: ShownTable | None = None
    # One of HOLDING_BACK, where the agent itself says that it did.
    kind: str = ""
    # The vendor's id of the conversation in which it was given.
    thread: str = ""

    @property
    def prose(self) -> str:
        """The reply, unless that is only the SQL."""
        rest = self.reply.replace(self.sql, "").strip("`\n\r\t ;").lower()
        return "" if self.sql and rest in ("", "sql") else self.reply

    @property
    def rows_only(self) -> bool:
        return self.table is not None and not self.sql
