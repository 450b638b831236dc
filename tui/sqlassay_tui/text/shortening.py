"""Cuts texts to a width so that what tells them apart is left."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from os.path import commonprefix

from rich.cells import cell_len, set_cell_size

_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)([ T]00:00:00(?:\.0+)?(?:Z|[+-]\d\d:?\d*)?)?")
_WORD = re.compile(r"\d+|[^\W\d_]+|.")
_GAPS = re.compile(r"…[\W_]*")


def briefly(texts: Collection[str]) -> dict[str, str]:
    """Each text by itself, or by its date if all are at midnight and that loses nothing."""
    found = {text: _MIDNIGHT.fullmatch(text) for text in texts if text != "NULL"}
    same = {text: text for text in texts}
    if not all(found.values()):
        return same
    dates = {text: match[1] for text, match in found.items() if match}
    timed = [date for text, date in dates.items() if text != date]
    return same | dates if len(set(timed)) == len(timed) else same


@lru_cache(64)
def shortened(texts: frozenset[str], width: int) -> Mapping[str, str]:
    """One way of cutting serves them all, so that they line up: the first that confuses fewest."""
    brief = briefly(texts)
    wholes = set(brief.values())
    long = {text for text in wholes if cell_len(text) > width}
    best: dict[str, str] = {}
    for cut in _cuts(long, max(width, 1)):
        cuts = {text: cut(text) for text in long}
        best = max(best, cuts, key=lambda each: len(set(each.values())))
        if len(set(best.values())) == len(long):
            break
    return {text: best.get(whole, whole) for text, whole in brief.items()}


def _cuts(texts: Collection[str], width: int) -> Iterator[Callable[[str], str]]:
    ends = [partial(_ends, width=width, tail=n) for n in (0, width // 2, width - 1)]
    yield from ends
    shared = set.intersection(*(set(_WORD.findall(text)) for text in texts))

    def own_words(end: Callable[[str], str], text: str) -> str:
        words = ("…" if word in shared and word.isalnum() else word for word in _WORD.findall(text))
        return end(_GAPS.sub("…", "".join(words)))

    yield from (partial(own_words, end) for end in ends)
    # For a long stem without breaks, such as a hash's, that differs somewhere in its middle.
    stem = len(commonprefix(list(texts)))  # noqa: RUF071
    yield lambda text: ends[0]("…" + text[stem:])


def _ends(text: str, width: int, tail: int) -> str:
    """Its start and at most `tail` cells of its end, which begins with a whole word if it can."""
    if cell_len(text) <= width:
        return text
    start = len(text) - tail
    while cell_len(text[start:]) > tail:
        start += 1
    # Half a number would read as another number.
    start = (
        next((word.start() for word in _WORD.finditer(text) if word.start() >= start), start)
        if tail
        else start
    )
    return set_cell_size(text, width - 1 - cell_len(text[start:])).rstrip() + "…" + text[start:]
