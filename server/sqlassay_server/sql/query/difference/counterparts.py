"""Pairs the blocks, sources and outputs of one query with those of another, by what they hold.

Any pairing is safe, since it is one renaming that holds throughout. A poor one only marks more.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from sqlassay_server.sql.query.difference.parts import (
    COLUMN,
    Block,
    Keys,
    Named,
    Output,
    Reading,
    Source,
    overlap,
)
from sqlassay_server.sql.text.word_diff import best_pairs

_LEAST_LIKENESS = 0.3
# What a shared name or place counts for, beside a likeness of at most 1.
_HINT = 0.05


def pair_up(ours: Reading, theirs: Reading) -> list[tuple[Block, Block]]:
    """Gives each pair one id, and returns the pairs of blocks."""
    keys = Keys(rough=True)
    for reading in (ours, theirs):
        _describe(reading, keys)
    keys = Keys(rough=True)
    uses = _uses(ours, keys) | _uses(theirs, keys)
    blocks = _block_pairs(ours.blocks, theirs.blocks, keys)
    for block in (*ours.blocks, *theirs.blocks):
        block.id = id(block)
        for source in block.sources:
            source.id, source.on.id = id(source), ""
        for output in block.outputs:
            output.id = output.name
    _share_ids(blocks)

    def source_score(one: Source, other: Source) -> float:
        if _target(one) == _target(other):
            return 2 + overlap(uses[one], uses[other])
        # A CTE may stand for the table that it reads.
        is_related = _tables(one.target, set()) & _tables(other.target, set())
        return _HINT + overlap(uses[one], uses[other]) if is_related else 0

    for one, other in blocks:
        sources = best_pairs(one.sources, other.sources, source_score)
        _share_ids(sources)
        for left, right in sources:
            # Otherwise the kind of join differs, and that is the thing to mark.
            if left.keeps_conditions and right.keeps_conditions:
                left.on.id = right.on.id = left.id
    for one, other in blocks:
        _share_ids(_output_pairs(one, other))
    return blocks


def _describe(reading: Reading, keys: Keys) -> None:
    for block in reading.blocks:
        block.description = _tables(block, set())
        for source in block.sources:
            source.description = _tables(source.target, set())
    for block in reading.blocks:
        for output in block.outputs:
            if value := output.value:
                is_passed_on = value.label == COLUMN
                output.description = keys.ids(value)[-1] if is_passed_on else keys.of(value)


def _tables(target: Hashable, seen: set[Hashable]) -> frozenset[Hashable]:
    """The tables that a source's rows come from."""
    if not isinstance(target, Block):
        return frozenset([target])
    if target in seen:
        return frozenset()
    seen.add(target)
    inner: list[Hashable] = [source.target for source in target.sources]
    if not inner:
        inner = [n for part in target.body.walk() for n in part.names if isinstance(n, Block)]
    return frozenset().union(*(_tables(each, seen) for each in inner))


def _target(source: Source) -> Hashable:
    return source.target.id if isinstance(source.target, Block) else source.target


def _uses(reading: Reading, keys: Keys) -> dict[Source, Counter[int]]:
    """How and where each source's columns are read, which tells the sides of a self-join apart."""
    uses: dict[Source, Counter[int]] = defaultdict(Counter)
    for block in reading.blocks:
        uses |= {source: uses[source] for source in block.sources}
        for clause in block.body.children:
            for part in clause.walk():
                for leaf in part.children:
                    if leaf.names and isinstance(source := leaf.names[0], Source):
                        around = (clause.label, keys.of(part))
                        uses[source].update(hash((keys.ids(leaf)[1:], each)) for each in around)
    return uses


def _block_pairs(ours: list[Block], theirs: list[Block], keys: Keys) -> list[tuple[Block, Block]]:
    def score(one: Block, other: Block) -> float:
        if one.body.label != other.body.label:
            return 0
        likeness = keys.likeness(one.body, other.body)
        are_outermost = one is ours[-1] and other is theirs[-1]
        if likeness < _LEAST_LIKENESS and not are_outermost:
            return 0
        is_same = keys.of(one.body) == keys.of(other.body)
        hints = (
            3 * are_outermost
            + (one.description == other.description)
            + bool(one.name and one.name == other.name)
        )
        return likeness + is_same * _HINT + hints * _HINT * (not is_same or are_outermost)

    return best_pairs(ours, theirs, score)


def _output_pairs(one: Block, other: Block) -> list[tuple[Output, Output]]:
    keys = Keys()

    def score(left: Output, right: Output) -> float:
        if not (left.value and right.value):
            return 0
        if keys.of(left.value) == keys.of(right.value):
            return 2
        return keys.likeness(left.value, right.value) + _HINT + (left.name == right.name) * _HINT

    return best_pairs(one.outputs, other.outputs, score)


def _share_ids(pairs: Sequence[tuple[Named, Named]]) -> None:
    for one, other in pairs:
        one.id = other.id = id(one)
