"""Proves that a join repeats the rows that an answer sums or counts, by counting rows per key."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlglot import exp

from sqlassay_server.assessment.faults import fanned_out
from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.sides import Sides
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.values import values_of
from sqlassay_server.assessment.wording import code
from sqlassay_server.sql.query.blocks import Block, Source, blocks_of
from sqlassay_server.sql.query.lineage import Term
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.parsing import span_of

_MOST_SUSPECTS = 2


class _Suspect(NamedTuple):
    aggregate: Term
    block: Block
    # The source whose rows the aggregate is of, and one that may repeat them.
    counted: Source
    joined: Source


def fan_out(sides: Sides, probe: Probe) -> Hint | None:
    """Takes a query for each of two suspects at most, and none where keys rule it out."""
    # Where the expected query joins the two as well, the repeats are meant.
    suspects = (x for x in _suspects(sides) if not _is_joined_too(x, sides.expected))
    for suspect in islice(suspects, _MOST_SUSPECTS):
        if counts := _rows_and_keys(suspect, probe):
            counted, joined = suspect.counted.title, suspect.joined.title
            taken = code(sides.generated.lineage.tree.quote(suspect.aggregate.node))
            text = (
                f"fan-out: the join with {code(joined)} makes {counts[0]:,} rows of "
                f"{counts[1]:,} in {code(counted)}, so {taken} counts some more than once"
            )
            return Hint(text, Cause.FAN_OUT, (fanned_out(counted, joined),))
    return None


def _suspects(sides: Sides) -> Iterator[_Suspect]:
    for block in blocks_of(sides.generated) if sides.generated.aggregates else ():
        for aggregate in _sensitive(sides.generated, block) if block.joins else ():
            names = {column.table for column in aggregate.node.find_all(exp.Column)}
            own = [each for each in block.sources if each.name in names]
            # count(*) is of whichever table's rows the expected query counts.
            own = (
                own if names else [x for x in block.sources if x.title in _counted(sides.expected)]
            )
            for joined in block.multiplying(own[0]) if len(own) == 1 else ():
                yield _Suspect(aggregate, block, own[0], joined)


def _sensitive(outline: Outline, block: Block) -> Iterator[Term]:
    """Its aggregates whose value depends on how often a row comes."""
    for each in outline.aggregates:
        is_additive = isinstance(each.node, exp.Sum | exp.Avg | exp.Count)
        is_here = each.node.parent_select is block.select and span_of(each.node)
        if is_additive and is_here and not each.node.find(exp.Distinct):
            yield each


def _counted(outline: Outline) -> set[str]:
    tables = set()
    for block in blocks_of(outline):
        counts = (x for x in outline.aggregates if x.node.parent_select is block.select)
        for count in (each for each in counts if isinstance(each.node, exp.Count)):
            finest = [each for each in block.sources if not any(block.multiplying(each))]
            tables |= {field.table for field in count.fields} or {x.title for x in finest}
    return tables


def _is_joined_too(suspect: _Suspect, expected: Outline) -> bool:
    counted, joined = suspect.counted.title, suspect.joined.title
    read = [
        ({field.table for field in each.fields}, each, {source.title for source in block.sources})
        for block in blocks_of(expected)
        for each in _sensitive(expected, block)
    ]
    for tables, aggregate, sources in read:
        are_counts = aggregate.has(exp.Count) and suspect.aggregate.has(exp.Count)
        if {counted, joined} <= sources and (counted in tables or are_counts):
            return True
    # A price that is looked up for each item is meant to count once for each.
    tables = {table for each, *_ in read for table in each}
    return joined in tables and counted not in tables and not suspect.aggregate.has(exp.Count)


def _rows_and_keys(suspect: _Suspect, probe: Probe) -> tuple[int, int] | None:
    """The joined rows, and the counted source's rows among them, if those are fewer."""
    block, counted = suspect.block, suspect.counted
    if not (name := block.likely_key(counted)):
        return None
    key, tree = f"{counted.written_name}.{name}", block.lineage.tree
    repeats = f"(SELECT count({key}) - count(DISTINCT {key}) FROM {tree.written(counted.node)})"
    sql = f"SELECT count({key}) AS joined, count(DISTINCT {key}) AS own, {repeats} AS repeats"
    table = probe.attempt(tree.with_ctes_of(block.select, f"{sql} {tree.written(block.rows)}"), 1)
    if not table:
        return None
    rows, keys, own_repeats = (int(values_of(table, column)[0]) for column in range(3))
    return (rows, keys) if rows > keys and not own_repeats else None
