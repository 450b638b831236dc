"""A column as numbers, whether it holds them as such, as text or as intervals."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from sqlassay_server.assessment.forms.number_text import read_number
from sqlassay_server.assessment.forms.series import Series, remembered
from sqlassay_server.model.table import Kind

# A double holds every number in between, to more digits than are compared.
_LEAST, _MOST = 1e-150, 1e150


@dataclass(frozen=True, eq=False)
class Numbers:
    series: Series
    values: list[Decimal | None]
    # Those of its name, and those around each number of a text.
    words: frozenset[str]

    @cached_property
    def present(self) -> list[Decimal]:
        return [each for each in self.values if each is not None]

    @cached_property
    def sizes(self) -> list[float]:
        """Of those that are not zero, in order."""
        return sorted(abs(float(each)) for each in self.present if each)

    @cached_property
    def places(self) -> int:
        """The last decimal place that any of them uses."""
        return max((-int(x.normalize().as_tuple().exponent) for x in self.present if x), default=0)

    @cached_property
    def by_double(self) -> dict[float, Decimal]:
        """Its values and zero, in order."""
        return dict(sorted((float(each), each) for each in {*self.present, Decimal(0)}))

    @cached_property
    def marks(self) -> list[float]:
        return list(self.by_double)


@remembered
def numbers_of(series: Series) -> Numbers | None:
    """None unless each value is a number, or text that spells one."""
    if series.is_flag or series.kind not in (Kind.NUMBER, Kind.TEXT, Kind.INTERVAL, Kind.NULL):
        return None
    values: list[Decimal | None] = []
    around: set[tuple[str, ...]] = set()
    for value in series.values:
        if isinstance(value, str):
            if not (read := read_number(value, series.kind)):
                return None
            value, words = read
            around.add(words)
        if isinstance(value, Decimal) and value and not _LEAST < abs(float(value)) < _MOST:
            return None
        values.append(value if isinstance(value, Decimal) else None)
    if len(around) > 1:
        return None
    # What a cell says outranks what its column is called.
    return Numbers(series, values, frozenset(next(iter(around), ()) or series.name_words))
