"""A query's result on made-up rows."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property

from sqlassay_server.counter_examples.data.domains import NULL, text_cell
from sqlassay_server.counter_examples.live_schema import Row
from sqlassay_server.matching import tables_differ
from sqlassay_server.model.counter_example import Rows
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Table
from sqlassay_server.sql.dialects.record import SearchRules


class SandboxResult:
    """Most results are never graded, so the Arrow table is made only on demand."""

    def __init__(self, names: Sequence[str], rows: list[Row], table: Callable[[], Table]) -> None:
        self.names, self.rows, self.table = tuple(names), rows, table

    @cached_property
    def steady(self) -> list[Row]:
        """The rows without the noise that the order of a sum leaves in a float."""
        return [tuple(map(_without_noise, row)) for row in self.rows]

    @property
    def says_nothing(self) -> bool:
        """No row, or the one row of NULL or NaN that `max` or a ratio gives for none."""
        return len(self.rows) < 2 and all(
            cell is None or cell != cell for row in self.rows for cell in row
        )

    def equals(self, other: "SandboxResult", *, in_order: bool = False) -> bool:
        return self.rows == other.rows or _same(self.steady, other.steady, in_order)

    def has_all_copies_in(self, whole: "SandboxResult") -> bool:
        return not (Counter(whole.steady) - Counter(self.steady)).keys() & set(self.steady)

    def as_literals(self, search: SearchRules) -> Rows:
        cells = tuple(tuple(_literal(cell, search) for cell in row) for row in self.rows)
        return Rows("", self.names, cells)


def differ(
    expected: SandboxResult, generated: SandboxResult, policy: Policy, pairing: Sequence[int]
) -> bool:
    """Whether grading would call it a miss. The pairing only spares it the plain matches."""
    in_order = policy.row_order == "require"
    if expected.equals(generated, in_order=in_order):
        return False
    if expected.says_nothing and generated.says_nothing:
        return False
    if len(pairing) == len(expected.names) and max(pairing) < len(generated.names):
        paired = [tuple(row[place] for place in pairing) for row in generated.steady]
        if _same(expected.steady, paired, in_order):
            return False
    if policy.duplicates == "count" and len(expected.rows) != len(generated.rows):
        return True
    return is_miss(expected, generated, policy)


def is_miss(expected: SandboxResult, generated: SandboxResult, policy: Policy) -> bool:
    return tables_differ(expected.table(), generated.table(), policy)


def _same(one: list[Row], other: list[Row], in_order: bool) -> bool:
    return one == other if in_order else len(one) == len(other) and Counter(one) == Counter(other)


def _without_noise(cell: object) -> object:
    if not isinstance(cell, float):
        return cell
    return float(f"{round(cell, 9):.12g}") if cell == cell else "NaN"


def _literal(cell: object, search: SearchRules) -> str:
    if cell is None:
        return NULL
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, bytes):
        escaped = "".join(f"\\x{byte:02X}" for byte in cell)
        return search.bytes_literal.format(hex=cell.hex(), escaped=escaped)
    if isinstance(cell, int | float | Decimal) and Decimal(cell).is_finite():
        return f"{cell:f}" if isinstance(cell, Decimal) else repr(cell)
    return text_cell(str(cell))
