"""What the agent was told, and what its queries say, as far as a reply may repeat it."""

import re
from collections.abc import Sequence
from functools import cached_property

from sqlassay_server.assessment.claims.figures import Figure, read_figures
from sqlassay_server.assessment.claims.measures import PERCENT, families_of, size_of
from sqlassay_server.assessment.claims.names import stems_of
from sqlassay_server.assessment.claims.prose import MOST_CHARACTERS, Prose, blanked


class Given:
    def __init__(self, asked: str, queries: Sequence[str]) -> None:
        self.asked = asked[:MOST_CHARACTERS]
        self._sql = " ".join(queries)[:MOST_CHARACTERS]
        self.is_cut = len(asked) + sum(map(len, queries)) > MOST_CHARACTERS

    @cached_property
    def prose(self) -> Prose:
        return Prose(self.asked)

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(f"{self.asked} {self._sql}")

    @cached_property
    def figures(self) -> list[Figure]:
        text = blanked(self.asked, [each[:2] for each in self.prose.periods])
        return read_figures(text, is_english=self.prose.is_english)

    @cached_property
    def _literals(self) -> set[float]:
        sql = re.sub(r"(?i)\bby [0-9, ]+|'[0-9]{4}-[-0-9: ]+'", "", self._sql)
        return set(map(float, re.findall(r"(?<![\w.])[0-9]{1,20}(?:\.[0-9]{1,20})?", sql)))

    @cached_property
    def _values(self) -> set[float]:
        return self._literals | {each.value for each in self.figures}

    def has(self, figure: Figure) -> bool:
        scales = {1.0, 100.0} if figure.unit == PERCENT else {1.0}
        for family in families_of(figure.unit):
            stored = ("cent", "second", "minute", "hour", "day", "g", "m", "wh", "w", "byte")
            scales |= {size_of(unit, family) / size_of(figure.unit, family) for unit in stored}
        if any(round(figure.value / scale, 9) in self._values for scale in scales if scale):
            return True
        # An earlier turn's figure may be rounded when it is repeated.
        alike = (each for each in self.figures[:200] if each.unit == figure.unit)
        return not figure.is_bound and any(figure.fits(each.value) for each in alike)
