"""What holds among cases that follow each other, so that every conversation can be asked."""

from collections.abc import Iterable, Mapping

from sqlassay.conversations import places_of
from sqlassay_server.catalog.case_rules import database_meant
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import InvalidInput, WrongState
from sqlassay_server.model.phrases import some_of
from sqlassay_server.model.product import Product
from sqlassay_server.store.case_store import Link

MOST_TURNS = 100


def link_of(case: Case) -> Link:
    return Link(case.follows, case.database)


def broken_links(links: Mapping[str, Link], product: Product) -> dict[str, str]:
    """What is wrong with each case that cannot follow the turn that it names."""
    follows = {case_id: link.follows for case_id, link in links.items() if link.follows}
    places = places_of(dict.fromkeys(follows.values(), "") | follows)
    faults = _circles({id: before for id, before in follows.items() if id not in places})
    for case_id, before in follows.items():
        if before not in links:
            faults[case_id] = (
                f"`{case_id}` follows `{before[:200]}`, and there is no such case. "
                "Give `follows` the id of the turn before, or add or restore that turn."
            )
            continue
        own, other = (database_meant(links[each].database, product) for each in (case_id, before))
        if own != other:
            faults[case_id] = (
                f"`{case_id}` is on the database `{own}`, and follows `{before}` on `{other}`. "
                "A conversation stays on one database. To move it, import all its turns at once."
            )
        elif case_id in places and places[case_id].turn == MOST_TURNS + 1:
            faults[case_id] = (
                f"`{case_id}` would be turn {MOST_TURNS + 1}, and a conversation has at most "
                f"{MOST_TURNS}. Split it."
            )
    return faults


def refuse_broken_links(
    stored: Mapping[str, Link], changed: Iterable[Case], product: Product
) -> None:
    """Raises InvalidInput for a fault that storing these cases would bring."""
    known = broken_links(stored, product)
    faults = broken_links({**stored, **{case.id: link_of(case) for case in changed}}, product)
    if new := next((fault for id, fault in faults.items() if known.get(id) != fault), ""):
        raise InvalidInput(new)


def refuse_if_followed(case_id: str, stored: Mapping[str, Link]) -> None:
    if followers := [each for each, link in stored.items() if link.follows == case_id]:
        raise WrongState(
            f"`{case_id}` cannot be deleted while it is followed by {some_of(followers)}. "
            "First delete those turns, or change what they follow."
        )


def _circles(follows: Mapping[str, str]) -> dict[str, str]:
    """`follows` has the cases in a circle or after one. Only those in one are at fault."""
    faults: dict[str, str] = {}
    seen = set[str]()
    for case_id in follows:
        path = []
        while case_id not in seen:
            seen.add(case_id)
            path.append(case_id)
            case_id = follows[case_id]
        circle = path[path.index(case_id) :] if case_id in path else []
        fault = f"These turns follow each other in a circle: {some_of(circle)}."
        if len(circle) == 1:
            fault = f"`{case_id}` follows itself."
        faults |= dict.fromkeys(circle, f"{fault} Leave `follows` empty for a first turn.")
    return faults
