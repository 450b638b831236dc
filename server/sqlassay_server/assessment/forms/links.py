"""A way in which a column of the answer may stand for one of the expected result."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from sqlassay_server.assessment.forms.question import Question
from sqlassay_server.assessment.forms.series import Series
from sqlassay_server.model.policy import Policy

Keys = Sequence[Hashable]


class Certainty(IntEnum):
    """Whether a difference is only one of form. A reading is as certain as its weakest form."""

    # It is not: the question asks for what the answer lacks.
    REFUSED = 0
    # It says how the results differ, and settles nothing.
    UNCLEAR = 1
    # It could be, which is enough to reopen a Bad.
    POSSIBLE = 2
    SURE = 3


@dataclass(frozen=True, slots=True)
class Form:
    rule: str
    # For a column, it follows the column's name.
    detail: str
    certainty: Certainty = Certainty.SURE
    # Why it is less than sure.
    but: str = ""
    # A wrong query could easily give the same, so the queries must also filter alike.
    is_thin: bool = False
    # The column whose rounding is coarse enough to hide a mistake.
    coarse: Series | None = None


class Setting(NamedTuple):
    """What decides, beside the results, whether a difference is a form."""

    question: Question
    policy: Policy
    # Numbers are compared by the policy's precision, and no coarser rounding is a form.
    has_set_precision: bool

    @classmethod
    def of(cls, question: Question, policy: Policy) -> "Setting":
        is_set = policy.is_precision_given or policy.precision != Policy().precision
        return cls(question, policy, is_set)


class Keyed(NamedTuple):
    """A key for each cell of two columns, equal where the cells are the same but for the forms."""

    expected: Keys
    answer: Keys
    forms: tuple[Form, ...]


def fit(expected: Keys, answer: Keys, policy: Policy) -> bool:
    """Whether one side has all the rows of the other."""
    if policy.duplicates == "ignore":
        ours, theirs = set(expected), set(answer)
        return ours <= theirs or theirs <= ours
    fewer, more = sorted((expected, answer), key=len)
    return Counter(fewer) <= Counter(more)


def tells_apart(series: Series, keys: Keys) -> bool:
    """Whether values that differ have keys that differ, so that the keys lose nothing."""
    return len(set(keys) - {None}) == len(series.distinct)
