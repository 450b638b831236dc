"""The tokens in which two queries differ in meaning.

`references` finds what each name stands for, and `reading` makes a tree of `parts` from that.
`counterparts` pairs the SELECTs, sources and columns of one query with those of the other, whatever
they are called, and `marking` compares the trees. Where one has more SELECTs, `merging` tries with
fewer, and `lone_blocks` marks those that are left. `exchanges` adds what both have, in each other's
places. Every token counts unless a rule says why not, so a form that no rule knows is marked where
its text differs.
"""

from sqlglot.errors import SqlglotError

from sqlassay_server.sql.query.difference.counterparts import pair_up
from sqlassay_server.sql.query.difference.exchanges import (
    exchanged_conditions,
    exchanged_names,
    exchanged_row_pickers,
)
from sqlassay_server.sql.query.difference.lone_blocks import with_lone_blocks
from sqlassay_server.sql.query.difference.marking import Marker
from sqlassay_server.sql.query.difference.merging import merge_plain_blocks
from sqlassay_server.sql.query.difference.parts import Keys, Reading, Unreadable
from sqlassay_server.sql.query.difference.reading import read
from sqlassay_server.sql.query.tree import tree_of_query
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.word_diff import BothWords


def difference_in_meaning(one: str, other: str, schema: SchemaIndex) -> BothWords | None:
    """The words of each query, with those that differ marked. None unless both can be read."""
    left, right = (tree_of_query(sql, schema.dialect) for sql in (one, other))
    if not (left and right):
        return None
    try:
        ours, theirs = read(left, schema), read(right, schema)
        found = [_marked(ours, theirs)]
        if len(ours.blocks) != len(theirs.blocks) and any(
            [*map(merge_plain_blocks, (ours, theirs))]
        ):
            found.append(_marked(ours, theirs))
    except (Unreadable, RecursionError, SqlglotError):
        return None
    return min(found, key=lambda both: sum(word.differs for words in both for word in words))


def _marked(ours: Reading, theirs: Reading) -> BothWords:
    blocks = pair_up(ours, theirs)
    paired = {block for pair in blocks for block in pair}
    marker = Marker(ours, theirs, Keys())
    marks = set().union(*(marker.between(one.body, other.body) for one, other in blocks))
    # Sources have no counterparts across blocks, so there they are told by their tables.
    rough = Marker(ours, theirs, Keys(rough=True))
    marks = with_lone_blocks(marks, rough, paired)
    # Where one query only wraps the other in more, that is marked already.
    skipped = not {ours.blocks[-1], theirs.blocks[-1]} <= paired
    marks |= marker.in_order(ours.top.children[skipped:], theirs.top.children[skipped:])
    if marks:
        marks |= exchanged_conditions(marks, rough)
    marks |= exchanged_names(marker) | exchanged_row_pickers(blocks)
    found = list(enumerate([*marker.one_sided(marks), *rough.one_sided(marks)]))
    changes = {place: number for number, places in reversed(found) for place in places}
    return marker.words(0, marks, changes), marker.words(1, marks, changes)
