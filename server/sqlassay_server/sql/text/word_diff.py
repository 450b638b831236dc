"""The words in which two texts differ as written, and ways to pair the items of two lists."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, product
from typing import NamedTuple, TypeVar

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.brackets import statement_tokens

Item = TypeVar("Item")

_WORD = re.compile(r"\w+|\S")
# Matching takes cubic time at worst, so longer stretches differ as a whole, or pair by number.
_MOST_KEY_PAIRS = 1500 * 1500
_MOST_ITEM_PAIRS = 200 * 200


class Word(NamedTuple):
    start: int
    end: int
    # Equal for words of either text that mean the same.
    key: Hashable
    differs: bool = False
    # Where only one text has marks for a change, it joins them to what stands there in the other.
    change: int | None = None


BothWords = tuple[list[Word], list[Word]]


def words_of(one: str, other: str, dialect: str) -> BothWords:
    """Their tokens, or plain words unless both texts have tokens."""
    try:
        left, right = (
            [Word(token.start, token.end, token.key) for token in statement_tokens(sql, dialect)]
            for sql in (one, other)
        )
    except InvalidSql:
        left, right = ([Word(*w.span(), w[0]) for w in _WORD.finditer(sql)] for sql in (one, other))
    return left, right


def difference_in_text(one: str, other: str, dialect: str) -> BothWords:
    """The words of each text, with those marked that the other lacks at that place."""
    both = words_of(one, other, dialect)
    for runs in changed_runs(*([word.key for word in words] for words in both)):
        for words, run in zip(both, runs, strict=True):
            words[run] = [word._replace(differs=True) for word in words[run]]
    return both


def changed_runs(
    ours: Sequence[Hashable], theirs: Sequence[Hashable]
) -> Iterator[tuple[slice, slice]]:
    """The stretches that differ. One of a pair is empty where only the other list has any."""
    start = _shared_start(ours, theirs)
    end = _shared_start(ours[start:][::-1], theirs[start:][::-1])
    left, right = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    if len(left) * len(right) > _MOST_KEY_PAIRS:
        yield slice(start, start + len(left)), slice(start, start + len(right))
        return
    for change, a0, a1, b0, b1 in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        if change != "equal":
            yield slice(start + a0, start + a1), slice(start + b0, start + b1)


def _shared_start(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
    return next(differing, min(len(ours), len(theirs)))


def best_pairs(
    ours: Sequence[Item], theirs: Sequence[Item], score: Callable[[Item, Item], float]
) -> list[tuple[Item, Item]]:
    """Pairs those that score highest first, and none that score 0. In the order of `ours`."""
    places: Iterable[tuple[int, int]] = product(range(len(ours)), range(len(theirs)))
    if len(ours) * len(theirs) > _MOST_ITEM_PAIRS:
        places = zip(range(len(ours)), range(len(theirs)), strict=False)
    ranked = sorted((-score(ours[a], theirs[b]), a, b) for a, b in places)
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for points, a, b in ranked:
        if points and a not in partners and b not in taken:
            partners[a] = b
            taken.add(b)
    return [(ours[a], theirs[b]) for a, b in sorted(partners.items())]


def pairs_in_order(
    ours: Sequence[Item],
    theirs: Sequence[Item],
    score: Callable[[Item, Item], float],
    *,
    fill: bool,
) -> list[tuple[Item, Item]]:
    """The pairs with the highest total that keep both orders. `fill` pairs the rest by number."""
    places = [] if len(ours) * len(theirs) > _MOST_ITEM_PAIRS else _best_path(ours, theirs, score)
    pairs: list[tuple[Item, Item]] = []
    for (a0, b0), (a1, b1) in pairwise([(-1, -1), *places, (len(ours), len(theirs))]):
        if fill:
            pairs += zip(ours[a0 + 1 : a1], theirs[b0 + 1 : b1], strict=False)
        pairs += zip(ours[a1 : a1 + 1], theirs[b1 : b1 + 1], strict=True)
    return pairs


def _best_path(
    ours: Sequence[Item], theirs: Sequence[Item], score: Callable[[Item, Item], float]
) -> list[tuple[int, int]]:
    # For each two places, the highest total from there on.
    totals = [[0.0] * (len(theirs) + 1) for _ in range(len(ours) + 1)]
    for a in reversed(range(len(ours))):
        row, below = totals[a], totals[a + 1]
        for b in reversed(range(len(theirs))):
            row[b] = max(below[b], row[b + 1], below[b + 1] + score(ours[a], theirs[b]))
    path, a, b = [], 0, 0
    while totals[a][b]:
        points = score(ours[a], theirs[b])
        if points and totals[a][b] == totals[a + 1][b + 1] + points:
            path.append((a, b))
            a, b = a + 1, b + 1
        elif totals[a][b] == totals[a + 1][b]:
            a += 1
        else:
            b += 1
    return path
