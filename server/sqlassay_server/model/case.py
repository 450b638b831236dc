"""A question with its expected queries. Each field of a case is declared here, and only here.

A field that is a text, a tuple of texts or a bool is stored, sent, imported, exported, tidied and
hashed without more code. Its marks say how.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Annotated, get_args, get_type_hints

from sqlassay_server.model.policy import PolicyOverrides

# A database, as a case names it, and an expected query.
Query = tuple[str, str]


class Mark(Enum):
    # The agent is told it, so an answer from before it changed is not graded again.
    ASKED = auto()
    # It has no bearing on whether an answer is right, so labels outlast a change of it.
    UNHASHED = auto()


@dataclass(frozen=True, slots=True)
class Case:
    id: Annotated[str, Mark.UNHASHED]
    question: Annotated[str, Mark.ASKED]
    expected_sql: tuple[str, ...] = ()
    # Empty where the product has one database.
    database: Annotated[str, Mark.ASKED] = ""
    tags: Annotated[tuple[str, ...], Mark.UNHASHED] = ()
    group: Annotated[str, Mark.UNHASHED] = ""
    context: Annotated[str, Mark.ASKED] = ""
    rubric: str = ""
    must_pass: Annotated[bool, Mark.UNHASHED] = False
    policy: PolicyOverrides = field(default_factory=dict)
    # What its queries see as the present, in ISO 8601. Empty leaves that to the run.
    as_of: str = ""
    # The id of the turn before this one.
    follows: Annotated[str, Mark.ASKED] = ""
    # One of HOLDING_BACK, where that is the right answer. It then has no expected SQL.
    expects: str = ""
    variables: Annotated[Mapping[str, str], Mark.ASKED] = field(default_factory=dict)


def plain_question(question: str) -> str:
    """Equal for questions that differ only in capitals, spacing or their closing marks."""
    return " ".join(question.casefold().split()).rstrip("?.! ")


def marked(mark: Mark) -> tuple[str, ...]:
    return tuple(each.name for each in fields(Case) if mark in get_args(each.type))


# The type of each field that is a column of a file under its own name, in the order of an export.
PLAIN_FIELDS = {
    name: kind
    for name, kind in get_type_hints(Case).items()
    if name not in ("id", "expected_sql", "policy", "variables")
}
