"""How a run stands against an earlier one, and what it misses most, as a report opens with them."""

from dataclasses import dataclass

from sqlassay_server.model.gate import Change
from sqlassay_server.model.grade import Verdict


@dataclass(frozen=True, slots=True)
class MovedCase:
    """A case that is Good in only one of the two runs."""

    case_id: str
    question: str
    change: Change
    then: Verdict
    now: Verdict
    # It passed on some tries and not on others, which the gate takes for no change.
    flaky: bool
    # Where the agent's answer is the same: "labelled", "judged" or "graded". Else empty.
    verdict_alone: str
    # A person or the judge overruled the rules in one run, and nobody looked at the other.
    half_reviewed: bool

    @property
    def is_better(self) -> bool:
        return self.now is Verdict.GOOD

    @property
    def is_open(self) -> bool:
        """Whether a review may yet show that nothing changed."""
        return self.half_reviewed or Verdict.NEEDS_REVIEW in (self.then, self.now)

    @property
    def is_the_agents(self) -> bool:
        """Whether no edit of the case, other data or other view of one answer accounts for it."""
        return self.change in (Change.FIXED, Change.REGRESSED) and not self.verdict_alone


@dataclass(frozen=True, slots=True)
class Movement:
    # Such as "run #3", or a report's file name.
    against: str
    # How many cases have a verdict in both runs, and how many of those were Good in the earlier.
    compared: int
    good_then: int
    cases: tuple[MovedCase, ...]
    # How many cases with two different answers await review in the earlier run, and in this one.
    open_then: int
    open_now: int
    # Of the cases that the agent accounts for, and the same without those that are open.
    p_value: float
    settled_p_value: float
    # How many cases are left out of all the above.
    added: int
    removed: int
    without_verdict: int
    apart_by_rulings: int
    graded_otherwise: bool

    @property
    def good_now(self) -> int:
        return self.good_then + sum(1 if each.is_better else -1 for each in self.cases)

    @property
    def gain(self) -> tuple[int, int]:
        """The least and the most cases gained once all are reviewed. A verdict alone gains none."""
        known = sum(1 if each.is_better else -1 for each in self.cases if not each.verdict_alone)
        return known - self.open_then, known + self.open_now


@dataclass(frozen=True, slots=True)
class Miss:
    """Stands for the results that are not Good for one cause and have one verdict."""

    # As a breakdown counts it, or CASE_TO_FIX.
    cause: str
    verdict: Verdict | None
    count: int
    # That of the first of them.
    question: str


CASE_TO_FIX = "case_to_fix"
