"""Which columns of two differing results belong together, and which rows they share."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from sqlassay_server.assessment.values import ColumnPair, RowNumbering, values_of
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Kind, Table


class Overlap:
    """Of two results that are comparable."""

    def __init__(self, expected: Table, generated: Table, policy: Policy) -> None:
        self.expected, self.generated, self.policy = expected, generated, policy
        self._keys = RowNumbering(expected, generated, policy)
        # Whole numbers are often ids, which rounding would make equal.
        self._rounded = frozenset(
            c for c in range(len(expected.columns)) if _has_fractions(expected, c)
        )

    def keys(
        self, links: Sequence[ColumnPair], *, exact: bool = False
    ) -> tuple[list[int], list[int]]:
        if not links:
            return [0] * self.expected.data.num_rows, [0] * self.generated.data.num_rows
        return self._keys.of(links, frozenset() if exact else self._rounded)

    def bags(self, links: Sequence[ColumnPair]) -> tuple[Counter[int], Counter[int]]:
        as_sets = self.policy.duplicates == "ignore"
        expected, generated = (Counter(set(k) if as_sets else k) for k in self.keys(links))
        return expected, generated

    def agree(self, links: Sequence[ColumnPair]) -> bool:
        expected, generated = self.bags(links)
        return expected == generated

    @cached_property
    def shares(self) -> dict[ColumnPair, float]:
        """From 0 for columns without a value in common, to 1 for those with the same values."""
        shares = {}
        for one in range(len(self.expected.columns)):
            for other in range(len(self.generated.columns)):
                expected, generated = map(set, self.keys([(one, other)]))
                shares[one, other] = len(expected & generated) / len(expected | generated)
        return shares

    @cached_property
    def links(self) -> list[ColumnPair]:
        """The columns that share values or a name. No column has two partners."""

        def likeness(link: ColumnPair) -> tuple[float, bool]:
            one, other = self.expected.columns[link[0]], self.generated.columns[link[1]]
            return self.shares[link] + (one.name.lower() == other.name.lower()) / 2, link[
                0
            ] == link[1]

        partners: dict[int, int] = {}
        for one, other in sorted(self.shares, key=likeness, reverse=True):
            is_free = one not in partners and other not in partners.values()
            if is_free and likeness((one, other))[0]:
                partners[one] = other
        return sorted(partners.items())

    @property
    def is_paired(self) -> bool:
        return len(self.links) == len(self.expected.columns)

    @cached_property
    def surplus(self) -> tuple[int, int] | None:
        """How many rows only the expected result has, and how many only the answer."""
        if not self.is_paired:
            return None
        expected, generated = self.bags(self.links)
        return (expected - generated).total(), (generated - expected).total()


def _has_fractions(table: Table, column: int) -> bool:
    if table.columns[column].kind is not Kind.NUMBER:
        return False
    return any(value is not None and float(value) % 1 for value in values_of(table, column))
