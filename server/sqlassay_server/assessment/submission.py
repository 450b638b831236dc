"""What a worker is given to grade, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlassay_server.model.answer import ShownTable
from sqlassay_server.model.grade import Grade
from sqlassay_server.model.packed import PackedComparison
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Outcome

# Starts the name of each step in which results are compared.
COMPARING = "compare"


@dataclass(frozen=True, slots=True)
class Submission:
    expected_sql: tuple[str, ...]
    generated_sql: str
    policy: Policy
    agent_failure: str | None = None
    # What the agent said, unless that was only its SQL.
    reply: str = ""
    # What the queries see as the present. Empty for the real one.
    as_of: str = ""
    # The case's labelled answers by their fingerprints, each with its SQL if a miss may be held
    # against it.
    labelled: Mapping[str, str] = field(default_factory=dict)
    # Few assessments read it, so phrasings with one answer are still alike.
    question: str = field(default="", compare=False)
    # Also search for a repair.
    explain: bool = False
    # These three are the answer's.
    queries: tuple[str, ...] = ()
    table: ShownTable | None = None
    kind: str = ""
    # The case's: how the agent should hold back, if it should.
    expects: str = ""
    # What else the agent was told, and so may repeat: the context and the earlier questions.
    background: str = ""
    # It may repeat these too, but a figure in one can also be the answer to this turn.
    earlier_replies: str = ""
    # The expected queries that are known not to run, each with why.
    refused: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_bare(self) -> bool:
        """Whether its one query, or its rows, is all that there is to grade."""
        return not (self.reply or self.queries or self.kind or self.expects)

    @property
    def has_explored(self) -> bool:
        """Whether its SQL is one of the statements that it ran, and so perhaps only a step."""
        return self.generated_sql in self.queries


@dataclass(frozen=True, slots=True)
class Evaluation:
    grade: Grade
    # One per expected query, or one with the answer alone.
    comparisons: tuple[PackedComparison, ...]
    # Those of the submission's `labelled` that give the answer's result.
    alike: tuple[str, ...] = ()


class Executed(NamedTuple):
    outcome: Outcome
    at: float
    as_of: str = ""


# One database's expected queries, by their text.
Known = dict[str, Executed]
