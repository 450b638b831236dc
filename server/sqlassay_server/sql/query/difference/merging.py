"""Works a CTE or a subquery that only joins, filters and computes into the SELECT that reads it."""

from collections import Counter

from sqlassay_server.sql.query.difference.parts import (
    ALIAS,
    ALL_OF,
    COLUMN,
    NAME,
    Block,
    Order,
    Output,
    Part,
    Reading,
    Source,
)

_PLAIN_CLAUSES = ["SELECT", "items", "sources", ALL_OF]


def merge_plain_blocks(reading: Reading) -> bool:
    """Makes it comparable with a query that does the same in one SELECT. False if none can be."""
    count = len(reading.blocks)
    readers = Counter(source.target for block in reading.blocks for source in block.sources)
    for outer in reading.blocks[::-1]:
        # The list grows by the sources of each block that is merged.
        for source in outer.sources if outer in reading.blocks else ():
            if isinstance(inner := source.target, Block) and readers[inner] == 1:
                _merge(reading, outer, source, inner)
        outer.sources = [
            each
            for each in outer.sources
            if not isinstance(each.target, Block) or each.target in reading.blocks
        ]
    return len(reading.blocks) < count


def _merge(reading: Reading, outer: Block, source: Source, inner: Block) -> None:
    if inner is outer or source.keeps_conditions or not _is_plain(inner):
        return
    parts = [part for block in reading.blocks for part in block.body.walk()]
    uses = [part for part in parts if source in part.names and part.label != "source"]
    # A name that is left as written could mean something else among other sources.
    if any(part.label in (NAME, ALIAS) for part in parts) or any(p.label != COLUMN for p in uses):
        return
    sources, conditions = (_clause(outer, label) for label in ("sources", ALL_OF))
    is_told = len(inner.sources) == 1 or all(use.names[1] in inner.outputs for use in uses)
    if sources.order is not Order.ANY or not is_told:
        return
    for use in uses:
        column = use.names[1]
        if isinstance(column, Output) and column in inner.outputs and column.value:
            _put(column.value, use)
        else:
            use.names = inner.sources[0], column
    others = [join for join in sources.children if not any(source in p.names for p in join.walk())]
    sources.children = [*others, *_clause(inner, "sources").children]
    conditions.children += _clause(inner, ALL_OF).children
    outer.sources += inner.sources
    reading.blocks.remove(inner)


def _is_plain(block: Block) -> bool:
    labels = [clause.label for clause in block.body.children]
    is_row_by_row = block.is_row_by_row and labels == _PLAIN_CLAUSES
    return is_row_by_row and _clause(block, "sources").order is Order.ANY


def _clause(block: Block, label: str) -> Part:
    return next((part for part in block.body.children if part.label == label), Part(label))


def _put(value: Part, use: Part) -> None:
    """What differs within the value is then marked where it is written."""
    use.label, use.names, use.order = value.label, value.names, value.order
    use.stands_for = value.stands_for
    if value.children:
        use.children, use.glue, use.tokens = value.children, [*use.glue, *use.tokens], ()
    else:
        use.tokens = [*use.tokens, *value.tokens] if value.label != COLUMN else use.tokens
