"""Whether a pairing crosses columns that carry each other's names."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlassay_server.matching.cell_wording import quoted_name
from sqlassay_server.model.grade import Doubt
from sqlassay_server.model.table import Column, Kind, Table

SWAPPED_NAMES = "swapped_names"

_ENGINE_MADE = re.compile(
    # What engines call a column without an alias: its place, or a repeated name with a number;
    r"|\?column\?|(?:_?(?:c|col|column|f|expr)\$?|[_$])[0-9]+_?|.*\D:[0-9]+"
    # an expression that names no column, or names a table by an alias of that query's own;
    r"|\w*\([\W0-9]*\)|[^(]*\(.*(?:\*|\w[\"`]?\.[\"`]?\w).*"
    # or its function, where that says little of the content. `min` and `max` say enough.
    r"|count|sum|avg|round|abs|case|coalesce|nullif|extract|date_part|date_trunc|to_char|concat"
    r"|int[248]|float[48]|numeric",
    re.DOTALL,
)
# These signs tell `Paid %` from `Paid`, so they are no punctuation.
_WORD = re.compile(r"[^\W_]+|[%#$]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Words that two queries may well use for different things.
_VAGUE = frozenset({"id", "n", "num", "number", "of", "cnt", "count", "total", "amount", "value"})
NEGATIONS = frozenset({"no", "non", "not", "never", "without"})


class _Name(NamedTuple):
    text: str
    letters: str
    words: frozenset[str]
    kind: Kind


def swapped_names(expected: Table, generated: Table, pairing: Sequence[int]) -> tuple[Doubt, ...]:
    """Looks for a ring of columns, each paired with the next one's namesake, or for half a swap."""
    if all(
        c.name == generated.columns[at].name
        for c, at in zip(expected.columns, pairing, strict=True)
    ):
        return ()
    ours, theirs = _chosen_names(expected.columns), _chosen_names(generated.columns)
    named = namesakes(expected.columns, generated.columns)

    def holding(place: int) -> str:
        holder, held = generated.columns[pairing[place]], expected.columns[place]
        return f"{quoted_name(holder.name)} holds the expected {quoted_name(held.name)}"

    owners = {at: place for place, at in named.items()}
    follows = {place: owners[pairing[place]] for place in named if pairing[place] in owners}
    for start in list(follows):
        ring = [start]
        while ring[-1] in follows:
            ring.append(follows.pop(ring[-1]))
        if ring[-1] == start and len(ring) > 2:
            detail = f"the answer's {holding(ring[0])}, and its {holding(ring[1])}"
            return (Doubt(SWAPPED_NAMES, detail),)
    for place, at in named.items():
        partner = theirs.get(pairing[place])
        if partner and _is_half_a_swap(ours[place], theirs[at], partner):
            namesake = quoted_name(generated.columns[at].name)
            detail = f"the answer's {holding(place)}, though it also has {namesake}"
            return (Doubt(SWAPPED_NAMES, detail),)
    return ()


def uncrossed(expected: Table, generated: Table, pairing: Sequence[int]) -> tuple[int, ...]:
    """The pairing, with partners exchanged until every column has its namesake."""
    partners = list(pairing)
    for place, at in namesakes(expected.columns, generated.columns).items():
        if at in partners:
            partners[partners.index(at)] = partners[place]
        partners[place] = at
    return tuple(partners)


@lru_cache(maxsize=8)
def namesakes(expected: tuple[Column, ...], generated: tuple[Column, ...]) -> dict[int, int]:
    """By an expected column's place, that of the one generated column named most like it."""
    ours, theirs = _chosen_names(expected), _chosen_names(generated)
    found: dict[int, int] = {}
    for are_alike in (_have_one_text, _have_the_same_letters, _have_the_same_words):
        pairs = [(o, t) for o in ours for t in theirs if are_alike(ours[o], theirs[t])]
        our_uses, their_uses = Counter(o for o, _ in pairs), Counter(t for _, t in pairs)
        found |= {o: t for o, t in pairs if our_uses[o] == their_uses[t] == 1}
        ours = {place: name for place, name in ours.items() if place not in our_uses}
        theirs = {place: name for place, name in theirs.items() if place not in their_uses}
    return found


def _have_one_text(one: _Name, other: _Name) -> bool:
    return one.text == other.text


def _have_the_same_letters(one: _Name, other: _Name) -> bool:
    return bool(one.letters) and one.letters == other.letters


def _have_the_same_words(one: _Name, other: _Name) -> bool:
    """One may add words, as `open_tickets` does to `open`, unless they turn its meaning round."""
    return (
        (one.words <= other.words or other.words <= one.words)
        and bool(one.words and other.words)
        and one.kind is other.kind
        and NEGATIONS.isdisjoint(one.words ^ other.words)
    )


def _is_half_a_swap(name: _Name, namesake: _Name, partner: _Name) -> bool:
    """Only of measures: in a join, any table's `name` or `id` may keep the bare name."""
    return (
        name.kind is namesake.kind is partner.kind is Kind.NUMBER
        and bool(name.words)
        and _have_the_same_letters(name, namesake)
        and not _have_the_same_letters(name, partner)
        and not _have_the_same_words(name, partner)
    )


def _chosen_names(columns: Sequence[Column]) -> dict[int, _Name]:
    """By place, the names that someone gave to one column alone."""
    uses = Counter(column.name.casefold() for column in columns)
    chosen = {}
    for place, column in enumerate(columns):
        text = column.name.casefold()
        if uses[text] == 1 and not _ENGINE_MADE.fullmatch(text):
            words = _WORD.findall(_HUMP.sub(" ", column.name).casefold())
            chosen[place] = _Name(text, "".join(words), frozenset(words) - _VAGUE, column.kind)
    return chosen
