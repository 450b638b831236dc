"""Random draws that a seed fixes on every machine and in every Python version."""

from bisect import bisect
from collections.abc import Mapping
from itertools import accumulate
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, seed: int) -> None:
        # Python promises a stable sequence for `random()` alone, not for `choice` or `randint`.
        self._fraction = Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self._fraction() * (high - low + 1))

    def chance(self, percent: int) -> bool:
        return self.between(1, 100) <= percent

    def pick(self, weights: Mapping[T, int]) -> T:
        running_totals = list(accumulate(weights.values()))
        ticket = self.between(0, running_totals[-1] - 1)
        return list(weights)[bisect(running_totals, ticket)]
