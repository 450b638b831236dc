"""Polars gives one column to one core, so the columns of a large result are spread over a few."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

# Below this many rows, handing work to a thread takes about as long as doing it.
THREADED_ROWS = 50_000
# The threads start with their first work.
_POOL = ThreadPoolExecutor(4, "grading")


def at_once(work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    return list(_POOL.map(work, items))
