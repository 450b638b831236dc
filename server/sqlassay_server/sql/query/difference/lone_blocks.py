"""Marks a SELECT that only one query has: its keywords, and what the other query does not say.

Where one query joins and the other has a subquery, or one has OR and the other UNION, most of their
tables and conditions are the same. Marking them all would hide the one that is not.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sqlassay_server.sql.query.difference.marking import Marker, Marks, whole
from sqlassay_server.sql.query.difference.parts import (
    HOLDERS,
    QUERY,
    TERM,
    Block,
    Keys,
    Part,
    Reading,
)
from sqlassay_server.sql.text.word_diff import best_pairs


class _Piece(NamedTuple):
    """An item, a source, a condition or a key."""

    part: Part
    holder: Part
    key: int
    # Its block has no counterpart.
    is_lone: bool
    # It is a column of the query's result.
    is_shown: bool


def with_lone_blocks(marks: Marks, marker: Marker, paired: set[Block]) -> Marks:
    """The marks of the paired blocks, with those of the others. The marker has rough keys."""
    readings, keys = list(enumerate(marker.readings)), marker.keys
    lone = [(side, b) for side, reading in readings for b in reading.blocks if b not in paired]
    if not lone:
        return marks
    marks = marks.union(*(_whole_block(side, block, paired) for side, block in lone))
    pieces = [list(_pieces(reading, paired, keys)) for _, reading in readings]
    unsaid: list[list[_Piece]] = [[], []]
    for side, own in enumerate(pieces):
        is_answered = any(each.is_shown and not each.is_lone for each in pieces[1 - side])
        for piece in (each for each in own if whole(side, [each.part]) <= marks):
            if not any(_repeats(piece, other) for other in pieces[1 - side]):
                unsaid[side].append(piece)
            elif (
                piece.is_lone or _is_led(side, piece, marks) or (piece.is_shown and not is_answered)
            ):
                marks -= _tokens(side, piece.part)

    def score(one: _Piece, other: _Piece) -> float:
        if one.part.tokens or one.part.label != other.part.label or one.key == other.key:
            return 0
        likeness = keys.likeness(one.part, other.part)
        are_alike = likeness > 0.5 or marker.meet(one.part, other.part)
        return likeness * are_alike * (one.is_lone or other.is_lone)

    for one, other in best_pairs(unsaid[0], unsaid[1], score):
        marks -= _tokens(0, one.part) | _tokens(1, other.part)
        marks |= marker.between(one.part, other.part)
    return marks


def _whole_block(side: int, block: Block, paired: set[Block]) -> Marks:
    """All of it, but the operands of a set operation that have counterparts."""
    parts = () if block.body.label == "select" else block.body.walk()
    known = (part for part in parts if part.label == QUERY and part.names[0] in paired)
    return whole(side, [block.body]) - whole(side, known)


def _tokens(side: int, part: Part) -> Marks:
    return {(side, place) for each in part.walk() for place in (*each.tokens, *each.glue)}


def _is_led(side: int, piece: _Piece, marks: Marks) -> bool:
    """Whether some word stays marked at its place, such as its JOIN or AND."""
    _, first = min(_tokens(side, piece.part))
    return bool(piece.holder.glue) or (piece.holder.label == TERM and (side, first - 1) in marks)


def _repeats(piece: _Piece, other: _Piece) -> bool:
    if piece.key != other.key or not (piece.is_lone or other.is_lone):
        return False
    # A column that the result gains or lacks is marked, whatever else mentions it.
    return other.is_shown or not piece.is_shown


def _pieces(reading: Reading, paired: set[Block], keys: Keys) -> Iterator[_Piece]:
    sources = {source.target for block in reading.blocks for source in block.sources}
    shown = reading.blocks[-1].selects()
    for block in reading.blocks:
        holders = [block.body]
        for holder in holders:
            # Whether rows are filtered within a CTE or after it is often the very mistake.
            is_passed_over = holder is block.body or (holder.label == TERM and block in sources)
            is_shown = holder.label == "item" and block in shown
            for part in holder.children:
                if part.label in HOLDERS:
                    holders.append(part)
                elif not is_passed_over and (part.names or part.children or part.stands_for):
                    yield _Piece(part, holder, keys.of(part), block not in paired, is_shown)
