"""A query as a tree of its tokens, in which what a name stands for takes the place of the name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from operator import attrgetter

from sqlassay_server.sql.text.tokens import Token

# The labels of parts that more than one step looks for. Others have their word or kind of node.
COLUMN, QUERY, TERM, ALL_OF, ANY_OF = "known column", "a query", "term", "all of", "any of"
CHAINS = (ALL_OF, ANY_OF)
# A name that is left as written, and one that the query gives to something.
NAME, ALIAS = "name", "alias name"
# The parts that only hold others, beside the words that lead to them.
HOLDERS = (
    *("select", "items", "item", "sources", "join", ALL_OF, ANY_OF, TERM),
    *("group", "keys", "having", "order"),
)
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Unreadable(Exception):
    """The tree cannot be laid over the text."""


class Order(Enum):
    """In which orders a part's children mean the same."""

    FIXED = auto()
    ANY = auto()
    # The operands before and after an operator, which is turned round with them.
    MIRRORED = auto()


@dataclass(eq=False, slots=True)
class Named:
    """What a query may call as it likes."""

    # Shared with its counterpart in the other query, and with nothing else.
    id: Hashable = ""
    # What it is, roughly, in terms that hang on no name that the query chose.
    description: Hashable = ""


@dataclass(eq=False, slots=True)
class Output(Named):
    """An item of a SELECT."""

    name: str = ""
    value: Part | None = None
    # Of the token that gives it its name.
    place: int | None = None


@dataclass(eq=False, slots=True)
class Source(Named):
    """A table, a CTE or a subquery, where FROM or JOIN reads it."""

    # A table's name, or the query that gives the rows.
    target: Hashable = None
    # Whether it matters that a condition stands in its ON, as it does in an outer join.
    keeps_conditions: bool = False
    # Stands for that ON. Its id is empty where it is as good as WHERE.
    on: Named = field(default_factory=Named)


@dataclass(eq=False, slots=True)
class Block(Named):
    """A SELECT or a set operation. Other parts only refer to it, wherever it is written."""

    name: str = ""
    sources: list[Source] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    # Each of its items is known to be one value, which one row alone decides.
    is_row_by_row: bool = False
    # The items with MIN or MAX, where their order decides which row an ungrouped column shows.
    row_pickers: list[Output] = field(default_factory=list)
    body: Part = field(default_factory=lambda: Part(""))

    def selects(self) -> list[Block]:
        """Those whose items are its columns."""
        if self.body.label == "select":
            return [self]
        operands = (name for part in self.body.walk() for name in part.names)
        return [each for name in operands if isinstance(name, Block) for each in name.selects()]


@dataclass(eq=False, slots=True)
class Part:
    label: str
    children: list[Part] = field(default_factory=list)
    # A leaf's own tokens, by their places.
    tokens: Sequence[int] = ()
    # What it means, beside its label and its children.
    names: tuple[Hashable, ...] = ()
    order: Order = Order.FIXED
    # Tokens such as AND, JOIN and brackets, which say nothing that the tree's shape does not.
    glue: list[int] = field(default_factory=list)
    # Those of the glue's brackets without which it would be computed in another order.
    brackets: Sequence[Part] = ()
    # For an alias or a position in ORDER BY and the like.
    stands_for: Output | None = None

    def walk(self) -> Iterator[Part]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list[Part]:
        return [part for part in self.walk() if part.tokens]

    def written(self) -> Iterator[Part]:
        """Its leaves, with the glue that counts once they are taken out of the tree."""
        yield from self.brackets[:1]
        if self.tokens:
            yield self
        for place, child in enumerate(self.children):
            if place and child.label == TERM and child.glue:
                yield Part(self.label, tokens=child.glue)
            yield from child.written()
        yield from self.brackets[1:]

    def mirrored(self) -> Part:
        left, *operator, right = self.children
        turned = (replace(word, label=_MIRRORED.get(word.label, word.label)) for word in operator)
        return replace(self, children=[right, *turned, left])


@dataclass(frozen=True, slots=True)
class Reading:
    tokens: Sequence[Token]
    # Holds the reference to the outermost block.
    top: Part
    # Inner ones first.
    blocks: list[Block]
    # The result's columns by their names, as far as one item is known to give each.
    columns: dict[str, Output]


class Keys:
    """Numbers parts so that those of one meaning are equal. It is outdated when an id changes."""

    def __init__(self, *, rough: bool = False) -> None:
        self._id = attrgetter("description" if rough else "id")
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[Part, int] = {}
        self._features: dict[Part, Counter[int]] = {}

    def of(self, part: Part) -> int:
        if part not in self._known:
            self._known[part] = self._numbers.setdefault(self._meaning(part), len(self._numbers))
        return self._known[part]

    def ids(self, part: Part) -> tuple[Hashable, ...]:
        return tuple(self._id(name) if isinstance(name, Named) else name for name in part.names)

    def likeness(self, one: Part, other: Part) -> float:
        return overlap(self._features_of(one), self._features_of(other))

    def _features_of(self, part: Part) -> Counter[int]:
        if part not in self._features:
            self._features[part] = Counter(map(self.of, part.walk()))
        return self._features[part]

    def _meaning(self, part: Part) -> Hashable:
        if part.stands_for and (value := part.stands_for.value):
            return (part.label, self.of(value)) if part.label else self._meaning(value)
        keys = self._all(part.children)
        if part.order is Order.ANY:
            keys.sort()
        elif part.order is Order.MIRRORED:
            keys = min(keys, self._all(part.mirrored().children))
        return part.label, self.ids(part), tuple(keys)

    def _all(self, parts: Iterable[Part]) -> list[int]:
        return list(map(self.of, parts))


def overlap(one: Counter[int], other: Counter[int]) -> float:
    """From 0, for nothing in common, to 1."""
    shared = sum(min(one[key], other[key]) for key in one.keys() & other.keys())
    return 2 * shared / (one.total() + other.total() or 1)
