"""Which of a table's columns are in view and how wide, while its key stays pinned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

WIDEST_TEXT = 28
# Around each cell, for the brackets of one that differs.
PADDING = 2
_USUAL_NAME, _SHORTEST_NAME = 12, 7
# A date stays whole, also before the mark of a cut.
_SHORTEST_KEY = 11
_USUAL_PINNED = 32


@dataclass(frozen=True)
class Need:
    values: int
    name: int
    is_number: bool = False
    is_key: bool = False
    # Of a key that is no number: its values, and the width at which they lose nothing.
    texts: frozenset[str] = frozenset()
    brief: int | None = None

    def width(self, longest_name: int, longest_text: int = WIDEST_TEXT) -> int:
        values = self.values if self.is_number else min(self.values, longest_text)
        return max(values, min(self.name, longest_name), 1)


@dataclass(frozen=True)
class Layout:
    # The places of the columns in view, from left to right, with their widths.
    widths: Mapping[int, int] = field(default_factory=dict)
    # How many of them are pinned. A divider follows those.
    pinned: int = 0
    # The places of all that scroll, in view or not.
    scrolling: Sequence[int] = ()
    # The places of the key's columns that are neither pinned nor in view.
    unseen_keys: Sequence[int] = ()

    @property
    def window(self) -> list[int]:
        return list(self.widths)[self.pinned :]

    @property
    def is_whole(self) -> bool:
        return len(self.window) == len(self.scrolling)

    @property
    def width(self) -> int:
        return _span(self.widths) + bool(self.pinned)


def lay_out(needs: Mapping[int, Need], room: int, first: int, target: int | None) -> Layout:
    """Scrolled to the column `first`, or as little further as brings `target` into view.

    Names are cut before a column is left out. Only whole columns are shown, since a number that
    the frame cuts would read as another number.
    """
    for longest_name in range(WIDEST_TEXT, _SHORTEST_NAME - 1, -1):
        widths = {place: need.width(longest_name) for place, need in needs.items()}
        if _span(widths) <= room or not needs:
            return Layout(widths, 0, list(needs))
    longest_name = max(_USUAL_NAME, room // 3)
    others = [place for place, need in needs.items() if not need.is_key] or list(needs)
    wanted = first if target is None else target
    anchor = needs[next((place for place in others if place >= wanted), others[-1])]
    reserved = anchor.width(_SHORTEST_NAME, _USUAL_NAME)
    keys = {place: need for place, need in needs.items() if place not in others}
    pins = _pins(keys, room - reserved - PADDING - 1)
    room -= _span(pins) + bool(pins)
    widths = {
        place: max(min(need.width(longest_name), room - PADDING), 1)
        for place, need in needs.items()
        if place not in pins
    }
    scrolling = list(widths)

    def window(start: int) -> dict[int, int]:
        shown: dict[int, int] = {}
        for place in scrolling[start:]:
            is_cut = needs[place].is_number and needs[place].values > widths[place]
            if shown and (is_cut or _span(shown) + widths[place] + PADDING > room):
                break
            shown[place] = widths[place]
        return shown

    start = min(sum(place < first for place in scrolling), len(scrolling) - 1)
    if target is not None and target in scrolling:
        last = scrolling.index(target)
        start = next(n for n in range(min(start, last), last + 1) if target in window(n))
    in_view = pins | window(start)
    return Layout(in_view, len(pins), scrolling, [place for place in keys if place not in in_view])


def widened(layout: Layout, needs: Mapping[int, Need], room: int, target: int | None) -> Layout:
    """Gives what is left of the room to the names that are cut, the target's first."""
    widths, spare = dict(layout.widths), max(room - layout.width, 0)
    for place in sorted(layout.window, key=lambda n: (n != target, needs[n].name - widths[n])):
        given = min(max(needs[place].name - widths[place], 0), spare)
        widths[place] += given
        spare -= given
    return replace(layout, widths=widths)


def _pins(keys: Mapping[int, Need], room: int) -> dict[int, int]:
    """As many of the key's columns as fit, with their text cut if need be."""
    brief = {place: replace(need, values=need.brief or need.values) for place, need in keys.items()}
    for count in range(len(keys), 0, -1):
        for longest in range(WIDEST_TEXT, _SHORTEST_KEY - 1, -1):
            name = min(longest - _SHORTEST_KEY + _SHORTEST_NAME, _USUAL_NAME)
            widths = {place: brief[place].width(name, longest) for place in list(keys)[:count]}
            # Only to keep one more of its columns may the key take more than is usual.
            if _span(widths) <= (room if longest == _SHORTEST_KEY else min(room, _USUAL_PINNED)):
                return widths
    return {}


def _span(widths: Mapping[int, int]) -> int:
    return sum(widths.values()) + PADDING * len(widths)
