"""What grading asks about an expected result and a generated one, wherever they are compared."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from sqlassay_server.model.comparison import Comparison, ComparisonSummary, Side
from sqlassay_server.model.grade import Allowance, Doubt
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table

# For each expected column, the generated one that stands for it.
Pairing = tuple[int, ...]


class Unsettled(Exception):
    """It cannot be told for sure whether two results match. The text says why."""


class OutOfBudget(Unsettled):
    """The search for a pairing stopped without showing that none is left."""

    def __init__(self) -> None:
        super().__init__("too many columns look alike to try every pairing")


class FoundMatch(NamedTuple):
    """How two results match."""

    pairing: Pairing
    allowances: tuple[Allowance, ...]
    doubts: tuple[Doubt, ...]


class Matcher(ABC):
    """Each answer is worked out when it is first asked for, and may raise Unsettled."""

    def __init__(self, expected: Table, generated: Table, policy: Policy) -> None:
        self.expected, self.generated, self.policy = expected, generated, policy

    @abstractmethod
    def sides(self) -> tuple[Side, Side]:
        """The size of the expected result and of the generated one, as far as it is known."""

    @abstractmethod
    def match(self) -> FoundMatch | None:
        """One without a doubt if there is one. None if they differ, or if `is_open`."""

    @abstractmethod
    def difference(self) -> ComparisonSummary:
        """For results that do not agree."""

    @abstractmethod
    def comparison(self, pairing: Pairing) -> Comparison:
        """What review shows. `pairing` is the match's, or empty."""

    def is_open(self) -> bool:
        """Whether rows that were not read could still make the results agree."""
        return False

    def differ_only_in_order(self) -> bool:
        return False

    def lone_cell(self) -> tuple[str, str] | None:
        """Where just one cell is known to differ: its column's name, and both values."""
        return None

    def distance(self) -> tuple[float, ...]:
        """Least for the expected result of which most is in the generated one."""
        found = self.difference()
        rows = found.same_rows + found.changed_rows + found.missing_rows + found.extra_rows
        rows_found = (found.same_rows + found.changed_rows / 2) / max(rows, 1)
        paired = sum(partner is not None for partner in found.pairing)
        return (-rows_found * (paired / max(len(found.pairing), 1)),)

    def _allowances(
        self, pairing: Pairing, *, reordered: bool, rounded: bool, retyped: bool, repeated: bool
    ) -> tuple[Allowance, ...]:
        """The flags say what the rows needed. The rest follows from the columns."""
        ours, theirs = self.expected.columns, self.generated.columns
        is_renamed = any(c.name != theirs[at].name for c, at in zip(ours, pairing, strict=True))
        needed = {
            Allowance.COLUMN_NAMES: is_renamed,
            Allowance.COLUMN_ORDER: list(pairing) != sorted(pairing),
            Allowance.ROW_ORDER: reordered,
            Allowance.EXTRA_COLUMNS: len(theirs) > len(ours),
            Allowance.ROUNDING: rounded,
            Allowance.TYPES: retyped,
            Allowance.DUPLICATES: repeated,
        }
        return tuple(allowance for allowance, is_needed in needed.items() if is_needed)


def shapes_fit(expected: Table, generated: Table, policy: Policy) -> bool:
    spare = len(generated.columns) - len(expected.columns)
    return spare == 0 or (spare > 0 and policy.extra_columns == "allow")
