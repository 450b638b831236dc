"""Works a CTE or a subquery that only joins, filters and computes into the SELECT around it."""

from collections import Counter
from collections.abc import Iterator

from sqlassay_server.sql.query.difference.parts import (
    ALIAS,
    ALL_OF,
    COLUMN,
    NAME,
    QUERY,
    Block,
    Order,
    Output,
    Part,
    Reading,
    Source,
)

_PLAIN_CLAUSES = ["SELECT", "items", "sources", ALL_OF]
_ONCE = "any one row of"


def merge_plain_blocks(reading: Reading) -> bool:
    """Makes it comparable with a query that does the same in one SELECT. False if none can be."""
    # A name that is left as written could mean something else among other sources.
    if any(part.label in (NAME, ALIAS) for part in _parts(reading)):
        return False
    count = len(reading.blocks)
    readers = Counter(source.target for block in reading.blocks for source in block.sources)
    for outer in reading.blocks[::-1]:
        while outer in reading.blocks and _clause(outer, "sources").order is Order.ANY:
            sources = [source for source in outer.sources if readers[source.target] == 1]
            if not (
                any(_merge_source(reading, outer, source) for source in sources)
                or any(_merge_in(reading, outer, term) for term in _clause(outer, ALL_OF).children)
            ):
                break
    return len(reading.blocks) < count


def _merge_source(reading: Reading, outer: Block, source: Source) -> bool:
    inner = source.target
    if not isinstance(inner, Block) or inner is outer or source.keeps_conditions:
        return False
    sources = _clause(outer, "sources")
    joins = [join for join in sources.children if any(source in p.names for p in join.children)]
    uses = [part for part in _parts(reading) if source in part.names and part.label != "source"]
    is_alone = [len(join.children) for join in joins] == [1]
    if not (is_alone and _is_plain(inner) and all(use.label == COLUMN for use in uses)):
        return False
    if len(inner.sources) > 1 and not all(use.names[1] in inner.outputs for use in uses):
        return False
    for use in uses:
        column = use.names[1]
        if isinstance(column, Output) and column in inner.outputs and column.value:
            _put(column.value, use)
        else:
            use.names = inner.sources[0], column
    sources.children.remove(joins[0])
    outer.sources.remove(source)
    _take_in(reading, outer, inner)
    return True


def _merge_in(reading: Reading, outer: Block, term: Part) -> bool:
    """`x IN (SELECT y …)` is a join on `x = y` that repeats no row, which its sources then say."""
    test, (place,) = term.children[0], term.names
    if any(place is source.on and source.keeps_conditions for source in outer.sources):
        return False
    if [part.label for part in test.children[1:]] != ["IN", "(", QUERY, ")"]:
        return False
    subject, word, _, query, _ = test.children
    inner = query.names[0]
    if not (isinstance(inner, Block) and _is_plain(inner) and len(inner.outputs) == 1):
        return False
    if not (value := inner.outputs[0].value) or value.label == "*":
        return False
    for join in _clause(inner, "sources").children:
        if all(part.label != _ONCE for part in join.children):
            join.children.append(Part(_ONCE, tokens=[*word.tokens, *query.tokens]))
    equal = Part("=", tokens=word.tokens)
    term.children = [Part("operation", [subject, equal, value], order=Order.MIRRORED)]
    _take_in(reading, outer, inner)
    return True


def _take_in(reading: Reading, outer: Block, inner: Block) -> None:
    for label in ("sources", ALL_OF):
        _clause(outer, label).children += _clause(inner, label).children
    outer.sources += inner.sources
    reading.blocks.remove(inner)


def _parts(reading: Reading) -> Iterator[Part]:
    return (part for block in reading.blocks for part in block.body.walk())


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
