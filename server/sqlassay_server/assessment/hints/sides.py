"""The two queries of a miss, side by side."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code, listed
from sqlassay_server.sql.query.lineage import Field, Term
from sqlassay_server.sql.query.outline import Outline, equal_fields


@dataclass(frozen=True)
class Sides:
    expected: Outline
    generated: Outline
    # The one that returns fewer rows, if either does.
    smaller: str
    # Whether the other has all of those rows.
    is_contained: bool

    @property
    def narrower(self) -> str:
        return self.smaller if self.is_contained else ""

    def each_way(self) -> list[tuple[str, Outline, Outline]]:
        """A query's name, its outline and the other's. The answer comes first."""
        return [(ANSWER, self.generated, self.expected), (EXPECTED, self.expected, self.generated)]

    @cached_property
    def same_fields(self) -> dict[Field, Field]:
        """One name for the columns that either query holds equal."""
        return equal_fields(self.expected.joins + self.generated.joins)

    def subject(self, term: Term) -> str:
        """A term's key, but one for the columns that either query holds equal."""
        field = term.as_field
        return self.same_fields.get(field, field).column.lower() if field else term.key

    def may_narrow(self, owner: str) -> bool:
        """What drops rows explains nothing on the side that has more of them."""
        return self.narrower in ("", owner)


def contrast(
    verb: str, generated: Iterable[str], expected: Iterable[str], cause: Cause
) -> Hint | None:
    ours, theirs = listed(map(code, generated)), listed(map(code, expected))
    # They may read alike once they are cut short, or if an alias means two tables.
    if ours == theirs:
        return None
    return Hint(f"{ANSWER} {verb} {ours} where {EXPECTED} {verb} {theirs}", cause)


def beyond(terms: list[Term], others: list[Term]) -> list[Term]:
    """Those that mean what none of the others does."""
    known = {each.key for each in others}
    return [each for each in terms if each.key not in known]
