"""How cases that follow each other make up conversations, for the server and the screens alike."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Place(NamedTuple):
    """Where a case stands in its conversation."""

    # The id of the first turn. Empty for a case that stands alone.
    conversation: str = ""
    # Counts from 1. 0 for a case that stands alone.
    turn: int = 0


def places_of(follows: Mapping[str, str]) -> dict[str, Place]:
    """Each case's place, in an order that puts every turn under the one that it follows.

    `follows` gives each case's id the id of the turn before it, or "". A case whose turn before is
    not among them counts as a first turn, and one in or after a circle is left out.
    """
    followers: dict[str, list[str]] = {}
    for case_id, before in follows.items():
        followers.setdefault(before if before in follows else "", []).append(case_id)
    places = {}
    for first in followers.get("", ()):
        if first not in followers and not follows[first]:
            places[first] = Place()
            continue
        waiting = [(first, 1)]
        while waiting:
            case_id, turn = waiting.pop()
            places[case_id] = Place(first, turn)
            waiting += [(each, turn + 1) for each in reversed(followers.get(case_id, ()))]
    return places


def turns_before(case_id: str, follows: Mapping[str, str]) -> Iterator[str]:
    """The ids of the turns that lead to a case, the nearest first."""
    seen = {case_id}
    while (case_id := follows.get(case_id, "")) and case_id not in seen:
        seen.add(case_id)
        yield case_id
