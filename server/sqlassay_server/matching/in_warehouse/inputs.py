"""What the parts of a comparison in the warehouse pass around."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from sqlassay_server.matching.equality import Rule
from sqlassay_server.model.table import Table

RunQuery = Callable[[str], Table]


class EmbeddedQuery(NamedTuple):
    role: Literal["expected", "generated"]
    sql: str
    # The first rows of its result, which give the columns' kinds and types.
    head: Table


class Reading(NamedTuple):
    """A column of one result, read by one rule."""

    column: int
    rule: Rule
    # One column of the pair holds text, and the other numbers.
    is_mixed: bool = False


class RemoteLink(NamedTuple):
    """An expected column, a generated one, and the rule by which their values are compared."""

    expected: int
    generated: int
    rule: Rule
    is_mixed: bool = False

    @property
    def readings(self) -> tuple[Reading, Reading]:
        how = self.rule, self.is_mixed
        return Reading(self.expected, *how), Reading(self.generated, *how)

    @property
    def unrounded(self) -> "RemoteLink":
        return self._replace(rule=Rule.NUMBER) if self.rule is Rule.ROUNDED else self


Links = tuple[RemoteLink, ...]
