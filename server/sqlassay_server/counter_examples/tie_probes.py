"""Forms of a query that settle its ties in opposite ways. If all agree, no tie decided anything."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle

from sqlassay_server.counter_examples.guards import ordered_calls
from sqlassay_server.counter_examples.reading.blocks import TAIL, Block, Role, blocks_of
from sqlassay_server.counter_examples.reading.edits import Edit, edited, written
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.sql.text.brackets import Nodes, find, inside, key_at, split_at_commas, tree_of

_UP, _DOWN = "ASC NULLS FIRST", "DESC NULLS LAST"

# How many columns a query has, or None if it cannot run.
Width = Callable[[str], int | None]


@dataclass(slots=True)
class Probes:
    # Each must give the query's own result.
    variants: list[str] = field(default_factory=list)
    # Parts of the query, run alone. The two of a pair must agree.
    pairs: list[tuple[str, str]] = field(default_factory=list)
    # A part with its LIMIT and without. A row that is both kept and cut off may be tied.
    cuts: list[tuple[str, str]] = field(default_factory=list)
    # Whether it keeps one of several tied rows, where another query may rightly keep them all.
    picks_rows: bool = False


def probes_of(sql: str, dialect: str, width_of: Width, *, in_order: bool) -> Probes:
    """With `in_order`, the order of the result's own rows has to be settled too."""
    nodes, probes = tree_of(sql, dialect), Probes()
    sorted_blocks: list[tuple[Block, int]] = []
    for block in blocks_of(sql, nodes, dialect):
        is_cut = _is_cut(block, dialect)
        probes.picks_rows |= _picks_rows(block, dialect)
        # A bare column in SQLite takes its value from whichever row comes first.
        feeds_order = block.role is Role.TABLE and dialect == "sqlite" and _may_reorder(block)
        shows_order = block.role is Role.ARRAY or (in_order and block.role is Role.WHOLE)
        if not (is_cut or feeds_order or shows_order) or block.clause("VALUES"):
            continue
        alone = width_of(_alone(block, sql, []))
        width = alone or _counted_width(block)
        if not width or (not alone and _offset(block)):
            raise NoSearch("the ties in a correlated subquery cannot be checked")
        sorted_blocks.append((block, width))
        if is_cut and alone:
            probes.pairs += _pairs(block, sql, width, dialect)
            if (end := _end_before_tail(block)) < block.nodes[-1].end:
                uncut = _alone(block, sql, [Edit(end, block.nodes[-1].end, "")])
                probes.cuts.append((_alone(block, sql, []), uncut))
    patterns = [[_UP], [_DOWN]] + [[_UP, _DOWN], [_DOWN, _UP]] * (len(sorted_blocks) > 1)
    for pattern in patterns:
        edits = list(ordered_calls(sql, nodes, pattern[0], dialect))
        for (block, width), direction in zip(sorted_blocks, cycle(pattern)):
            edits += _tie_break(block, sql, width, direction)
            if block.role is Role.TABLE and dialect == "sqlite" and not block.clause("LIMIT"):
                # Without a LIMIT, SQLite may skip a subquery's ORDER BY.
                edits.append(Edit(block.nodes[-1].end, block.nodes[-1].end, " LIMIT 1000000"))
        if edits and (variant := edited(sql, edits)) not in probes.variants:
            probes.variants.append(variant)
    return probes


def _is_cut(block: Block, dialect: str) -> bool:
    if any(_distinct_on(select["SELECT"].body) for select in block.selects() if "SELECT" in select):
        if len(block.selects()) > 1:
            raise NoSearch("the ties of DISTINCT ON in a set operation cannot be checked")
        return True
    if fetch := block.clause("FETCH"):
        return find(fetch.body, "TIES") is None
    # Where one value is wanted, SQLite takes the first of many rows.
    takes_first = dialect == "sqlite" and block.role is Role.VALUE
    return takes_first or any(clause.key in TAIL for clause in block.clauses)


def _picks_rows(block: Block, dialect: str) -> bool:
    select = block.clause("SELECT")
    outputs = select.body if select else ()
    # In SQLite, `SELECT name, max(age)` takes the name from a row with that age.
    has_bare = len(split_at_commas(outputs)) > 1 and find(outputs, "MIN", "MAX") is not None
    is_limited = any(clause.key in TAIL for clause in block.clauses)
    return is_limited or bool(_distinct_on(outputs)) or (has_bare and dialect == "sqlite")


def _may_reorder(block: Block) -> bool:
    """Whether its rows can come in an order other than that of the tables' rows."""
    is_plain = all(clause.key in ("SELECT", "FROM", "WHERE") for clause in block.clauses)
    select = block.clause("SELECT")
    return not is_plain or not select or find(select.body, "DISTINCT", "OVER") is not None


def _distinct_on(outputs: Nodes) -> Nodes:
    return inside(outputs, 2) if [node.key for node in outputs[:2]] == ["DISTINCT", "ON"] else ()


def _counted_width(block: Block) -> int | None:
    select = block.clause("SELECT")
    items = split_at_commas(select.body) if select else []
    return None if any(item[-1].key == "*" for item in items) else len(items)


def _offset(block: Block) -> Nodes:
    if offset := block.clause("OFFSET"):
        return offset.body[: find(offset.body, "ROW", "ROWS")]
    limit = block.clause("LIMIT")
    items = split_at_commas(limit.body) if limit else []
    return items[0] if len(items) == 2 else ()


def _tie_break(block: Block, sql: str, width: int, direction: str) -> list[Edit]:
    keys = ", ".join(f"{place} {direction}" for place in range(1, width + 1))
    if order := block.clause("ORDER BY"):
        return [] if key_at(order.body, 0) == "ALL" else [Edit(order.end, order.end, f", {keys}")]
    select = block.clause("SELECT")
    if select and (first := _distinct_on(select.body)):
        keys = f"{written(sql, first)}, {keys}"
    end = _end_before_tail(block)
    return [Edit(end, end, f" ORDER BY {keys}")]


def _end_before_tail(block: Block) -> int:
    return max(clause.end for clause in block.clauses if clause.key not in TAIL)


def _pairs(block: Block, sql: str, width: int, dialect: str) -> Iterator[tuple[str, str]]:
    end = block.nodes[-1].end
    tails: list[list[Edit]] = []
    if block.role is not Role.WHOLE:
        takes_first = dialect == "sqlite" and not block.clause("LIMIT")
        tails.append([Edit(end, end, " LIMIT 1")] if takes_first else [])
    if offset := _offset(block):
        # The middle of a tie is the same from both ends, but the rows before it are not.
        tails.append([Edit(_end_before_tail(block), end, f" LIMIT {written(sql, offset)}")])
    for tail in tails:
        up, down = ([*_tie_break(block, sql, width, way), *tail] for way in (_UP, _DOWN))
        yield _alone(block, sql, up), _alone(block, sql, down)


def _alone(block: Block, sql: str, edits: list[Edit]) -> str:
    alone = edited(sql[: block.nodes[-1].end], [Edit(0, block.nodes[0].start, ""), *edits])
    for clause in reversed(block.withs):
        alone = f"{clause} SELECT * FROM ({alone}) AS part"
    return alone
