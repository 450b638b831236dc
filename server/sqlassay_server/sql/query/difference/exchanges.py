"""Marks what both queries have, but in each other's places, where order is otherwise free."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from sqlassay_server.sql.query.difference.marking import Marker, Marks, whole
from sqlassay_server.sql.query.difference.parts import (
    ALL_OF,
    CHAINS,
    COLUMN,
    Block,
    Output,
    Part,
    Reading,
    overlap,
)
from sqlassay_server.sql.text.word_diff import best_pairs

# Conditions that are joined by AND, by their keys.
_Conjunction = dict[int, Part]


def exchanged_names(marker: Marker) -> Marks:
    """The names that each query gives to another of the result's columns."""
    ours, theirs = marker.readings
    our_ids, their_ids = _column_ids(ours), _column_ids(theirs)
    marks: Marks = set()
    for name in ours.columns.keys() & theirs.columns.keys():
        one, other = ours.columns[name], theirs.columns[name]
        if not (one.value and other.value) or our_ids[one] & their_ids[other]:
            continue
        # Otherwise neither has a counterpart, and they are marked for that.
        is_elsewhere = any(our_ids[one] & ids for ids in their_ids.values()) or any(
            their_ids[other] & ids for ids in our_ids.values()
        )
        if is_elsewhere and marker.keys.of(one.value) != marker.keys.of(other.value):
            marks |= _name(0, one, name) | _name(1, other, name)
    return marks


def _column_ids(reading: Reading) -> dict[Output, set[Hashable]]:
    """A column of a set operation is known by the item of any of its operands."""
    ids = {output: {output.id} for output in reading.columns.values()}
    for outputs in zip(*(each.outputs for each in reading.blocks[-1].selects()), strict=False):
        ids[outputs[0]] = {output.id for output in outputs}
    return ids


def _name(side: int, output: Output, name: str) -> Marks:
    if output.name == name and output.place is not None:
        return {(side, output.place)}
    return _values(side, [output])


def exchanged_row_pickers(blocks: Iterable[tuple[Block, Block]]) -> Marks:
    marks: Marks = set()
    for one, other in blocks:
        shared = {each.id for each in one.row_pickers} & {each.id for each in other.row_pickers}
        both = ([each for each in block.row_pickers if each.id in shared] for block in (one, other))
        for left, right in zip(*both, strict=False):
            if left.id != right.id:
                marks |= _values(0, [left]) | _values(1, [right])
    return marks


def _values(side: int, outputs: Iterable[Output]) -> Marks:
    return whole(side, (output.value for output in outputs if output.value))


def exchanged_conditions(marks: Marks, marker: Marker) -> Marks:
    """Those that passed for the same since both queries have them, but beside other ones."""
    sides = [list(_conjunctions(marker, side)) for side in (0, 1)]
    shared = {key for each in sides[0] for key in each} & {k for each in sides[1] for k in each}
    cut = ([{key: each[key] for key in each if key in shared} for each in side] for side in sides)
    ours, theirs = ([each for each in side if len(each) > 1] for side in cut)
    found: Marks = set()
    for one, other in best_pairs(ours, theirs, lambda a, b: overlap(Counter([*a]), Counter([*b]))):
        left = [part for key, part in one.items() if key not in other]
        right = [part for key, part in other.items() if key not in one]
        # Where one only has more, a subquery or a set operation has split them.
        if left and right and not (_has_mark(0, one, marks) and _has_mark(1, other, marks)):
            pairs = best_pairs(left, right, marker.meet)
            paired = {part for pair in pairs for part in pair}
            found |= whole(0, set(left) - paired) | whole(1, set(right) - paired)
            found = found.union(*(marker.between(*pair) for pair in pairs))
    return found


def _has_mark(side: int, conditions: _Conjunction, marks: Marks) -> bool:
    return not marks.isdisjoint(whole(side, conditions.values()))


def _joins(test: Part) -> bool:
    """Such a condition only follows its tables."""
    return len({leaf.names[0] for leaf in test.leaves() if leaf.label == COLUMN}) > 1


def _conjunctions(marker: Marker, side: int) -> Iterator[_Conjunction]:
    parts = (part for block in marker.readings[side].blocks for part in block.body.walk())
    for chain in (part for part in parts if part.label in CHAINS):
        every = (test for term in chain.children for test in term.children)
        tests = {marker.keys.of(test): test for test in every if not _joins(test)}
        yield from [tests] if chain.label == ALL_OF else ({key: tests[key]} for key in tests)
