"""Finds few tokens to mark in two parts that differ, and never none."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from sqlassay_server.sql.query.difference.parts import (
    CHAINS,
    COLUMN,
    HOLDERS,
    NAME,
    TERM,
    Keys,
    Order,
    Part,
    Reading,
)
from sqlassay_server.sql.text.word_diff import (
    Word,
    best_pairs,
    changed_runs,
    pairs_in_order,
)

# A side, 0 or 1, and the place of a token there.
Place = tuple[int, int]
Marks = set[Place]
# Known, or left as written.
_COLUMNS = {COLUMN, NAME, "column"}
# What one of these gains is new, and no change to something that the other query has.
_LISTS = {*HOLDERS, "set operation"} - {"item", "join"}
_LEAST_LIKENESS = 0.2


class Marker:
    def __init__(self, ours: Reading, theirs: Reading, keys: Keys) -> None:
        self.readings = ours, theirs
        self.keys = keys
        self._values = [
            {each.id: each.value for block in reading.blocks for each in block.outputs}
            for reading in self.readings
        ]
        self._known: dict[tuple[Part, Part], Marks] = {}

    def words(self, side: int, marks: Marks, changes: Mapping[Place, int]) -> list[Word]:
        reading = self.readings[side]
        meanings: dict[int, Hashable] = {}
        for block in reading.blocks:
            for part in block.body.walk():
                meanings |= {n: (block.id, reading.tokens[n].key) for n in part.glue}
                meanings |= dict.fromkeys(part.tokens, (block.id, self.keys.of(part)))
        return [
            Word(t.start, t.end, meanings.get(n, t.key), (side, n) in marks, changes.get((side, n)))
            for n, t in enumerate(reading.tokens)
        ]

    def one_sided(self, marks: Marks) -> Iterator[Marks]:
        """For each change that is marked in one query only, its marks and the other's tokens."""
        told: Marks = set()
        # Inner parts come first.
        for pair, found in self._known.items():
            new = found - told if found <= marks else set()
            told |= new
            sides = {side for side, _ in new}
            if len(sides) == 1 and pair[0].label not in _LISTS:
                other = 1 - sides.pop()
                yield new | whole(other, [pair[other]])

    def between(self, one: Part, other: Part) -> Marks:
        if self.keys.of(one) == self.keys.of(other):
            return set()
        if (one, other) not in self._known:
            ways = [other, other.mirrored()] if other.order is Order.MIRRORED else [other]
            marks = min((self._within(one, way) or _both([one], [other]) for way in ways), key=len)
            self._known[one, other] = self._rebracketed(one, other, marks)
        return self._known[one, other]

    def _rebracketed(self, one: Part, other: Part, marks: Marks) -> Marks:
        """Brackets change the whole shape of a tree, and may be all that differs in the text."""
        if any(part.label in HOLDERS and part.label not in CHAINS for part in (one, other)):
            return marks
        if self._stand_apart([*one.children, *other.children]):
            return marks
        brackets = _both(*([b for p in x.walk() for b in p.brackets] for x in (one, other)))
        found = self._by_leaves(one, other) if brackets else set()
        is_better = found & brackets and len(found - brackets) < len(marks - brackets)
        return found if is_better else marks

    def _within(self, one: Part, other: Part) -> Marks:
        """Empty where nothing less than the whole of both tells the difference."""
        if items := self._items_behind(one, other):
            return self.between(*items)
        if {one.label, other.label} <= _COLUMNS and self._name(0, one) == self._name(1, other):
            # Their sources are what differs.
            columns = enumerate((one, other))
            return {(side, n) for side, part in columns for x in part.leaves() for n in x.tokens}
        if one.label == other.label == TERM and self.keys.ids(one) != self.keys.ids(other):
            return set()
        if one.label != other.label and (one.label in CHAINS or other.label in CHAINS):
            return self._regrouped([one], [other])
        if one.label != other.label or one.tokens or other.tokens:
            return self._by_leaves(one, other)
        if Order.ANY in (one.order, other.order):
            return self._in_any_order(one.children, other.children)
        return self.in_order(one.children, other.children)

    def _name(self, side: int, column: Part) -> str:
        return self.readings[side].tokens[column.leaves()[-1].tokens[-1]].text.strip('"`[]').lower()

    def _items_behind(self, one: Part, other: Part) -> tuple[Part, Part] | None:
        """The paired items that both repeat or refer to. Their difference is marked only there."""
        if not (output := one.stands_for or other.stands_for):
            return None
        left, right = (values.get(output.id) for values in self._values)
        if not (left and right):
            return None
        if one.stands_for and other.stands_for:
            is_same = one.label == other.label and one.stands_for.id == other.stands_for.id
        else:
            is_same = all(
                self.keys.of(a) == self.keys.of(b) for a, b in ((one, left), (other, right))
            )
        return (left, right) if is_same else None

    def in_order(self, ours: Sequence[Part], theirs: Sequence[Part]) -> Marks:
        marks: Marks = set()
        for here, there in changed_runs(*(list(map(self.keys.of, x)) for x in (ours, theirs))):
            left, right = ours[here], theirs[there]
            pairs = pairs_in_order(left, right, self._score, fill=len(left) == len(right))
            marks |= self._paired(left, right, pairs)
        return marks

    def _in_any_order(self, ours: Sequence[Part], theirs: Sequence[Part]) -> Marks:
        ours, theirs = self._unshared(ours, theirs)
        marks = self._paired(ours, theirs, best_pairs(ours, theirs, self._score))
        if any(p.label == TERM and p.children[0].label in CHAINS for p in (*ours, *theirs)):
            return min(marks, self._regrouped(ours, theirs) or marks, key=len)
        return marks

    def _regrouped(self, ours: Sequence[Part], theirs: Sequence[Part]) -> Marks:
        """For conditions that are joined otherwise: AND, OR and brackets, and those that differ."""
        if self._stand_apart([*ours, *theirs]):
            return set()
        marks: Marks = set()
        tests: tuple[list[Part], list[Part]] = [], []
        for side, parts in enumerate((list(ours), list(theirs))):
            for part in parts:
                if part.label in (TERM, *CHAINS):
                    tokens = self.readings[side].tokens
                    marks |= {(side, n) for n in part.glue if tokens[n].key not in ("WHERE", "ON")}
                    parts += part.children
                else:
                    tests[side].append(part)
        return marks | self._in_any_order(*tests) if marks else marks

    def _stand_apart(self, parts: Iterable[Part]) -> bool:
        """Whether some are conditions of an outer join's ON, and others are not of that one."""
        return len({self.keys.ids(part) for part in parts if part.label == TERM}) > 1

    def _unshared(self, ours: Sequence[Part], theirs: Sequence[Part]) -> tuple[list[Part], ...]:
        waiting = defaultdict(list)
        for part in reversed(theirs):
            waiting[self.keys.of(part)].append(part)
        left = [p for p in ours if not ((same := waiting[self.keys.of(p)]) and same.pop())]
        rest = {part for parts in waiting.values() for part in parts}
        return left, [part for part in theirs if part in rest]

    def _paired(
        self, ours: Sequence[Part], theirs: Sequence[Part], pairs: Sequence[tuple[Part, Part]]
    ) -> Marks:
        paired = {part for pair in pairs for part in pair}
        alone = ([part for part in parts if part not in paired] for parts in (ours, theirs))
        return _both(*alone).union(*(self.between(*pair) for pair in pairs))

    def _score(self, one: Part, other: Part) -> float:
        """How well two parts that differ stand for each other. 0 if they had better not."""
        likeness = self.keys.likeness(one, other)
        if one.label != other.label:
            is_wrapped = one.tokens or other.tokens
            return likeness if is_wrapped or likeness > 2 * _LEAST_LIKENESS else 0
        if one.label == TERM:
            return likeness if likeness > 1.5 * _LEAST_LIKENESS or self.meet(one, other) else 0
        if one.label == "item":
            return likeness + _LEAST_LIKENESS * (self.keys.ids(one) == self.keys.ids(other))
        return likeness + _LEAST_LIKENESS

    def meet(self, one: Part, other: Part) -> bool:
        """Whether they share a column or a table, and not only words such as BY and brackets."""
        ours, theirs = ({self.keys.of(p) for p in x.leaves() if p.names} for x in (one, other))
        return not ours.isdisjoint(theirs)

    def _by_leaves(self, one: Part, other: Part) -> Marks:
        if not (one.tokens or other.tokens or self.meet(one, other)) and (
            self.keys.likeness(one, other) < 0.5
        ):
            return set()
        ours, theirs = list(one.written()), list(other.written())
        marks: Marks = set()
        for here, there in changed_runs(*(list(map(self.keys.of, x)) for x in (ours, theirs))):
            marks |= _both(ours[here], theirs[there])
        return marks


def _both(ours: Iterable[Part], theirs: Iterable[Part]) -> Marks:
    return whole(0, ours) | whole(1, theirs)


def whole(side: int, parts: Iterable[Part]) -> Marks:
    """All their tokens but the aliases before columns."""
    return {
        (side, place)
        for part in parts
        for each in part.walk()
        for place in (*(each.tokens[-1:] if each.label == COLUMN else each.tokens), *each.glue)
    }
