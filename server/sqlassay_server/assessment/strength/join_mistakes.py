"""Mistakes in a join: its kind, its key, the place of its filter, or that it is forgotten."""

from collections.abc import Iterator

from sqlglot import exp

from sqlassay_server.assessment.repairs.changes import Rewrite, with_
from sqlassay_server.assessment.repairs.filter_edits import with_condition, without_clause
from sqlassay_server.assessment.repairs.join_edits import joined_as, joins_of, without_join
from sqlassay_server.assessment.repairs.meanings import is_written
from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.like_columns import other_key
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.assessment.strength.nulls import Name, name_of, nulling
from sqlassay_server.assessment.wording import long_code
from sqlassay_server.sql.query.blocks import Block, Source
from sqlassay_server.sql.query.conditions import Condition
from sqlassay_server.sql.query.tree import Edit

_OTHER_KIND = {"": "LEFT JOIN", "LEFT": "JOIN", "RIGHT": "JOIN", "FULL": "LEFT JOIN"}


def other_join_kinds(query: Graded) -> Iterator[Mistake]:
    for block, source, join in joins_of(query):
        if join.kind in ("SEMI", "ANTI") or join.method:
            continue
        padded = block.sources[: block.sources.index(source)]
        padded = padded if join.side in ("RIGHT", "FULL") else [source]
        if _padding_shows(query, block, padded, join) and (
            rewrite := joined_as(_OTHER_KIND[join.side], block, source, join)
        ):
            yield Mistake(join, rewrite)


def forgotten_joins(query: Graded) -> Iterator[Mistake]:
    """Of a source that nothing reads, and that so is there to keep or repeat some rows."""
    for block, source, join in joins_of(query):
        sure = Guarantees(block, ignoring=join)
        keeps_all = join.side == "LEFT" or sure.always_finds_one(source, join)
        may_repeat = query.counts_repeats_in(block) and not sure.finds_at_most_one(source, join)
        if (may_repeat or not keeps_all) and (rewrite := without_join(block, source, join)):
            yield Mistake(join, rewrite)


def filters_moved_to_where(query: Graded) -> Iterator[Mistake]:
    """There a test of the far side of a LEFT JOIN drops the rows that the join kept."""
    for block, source, join in joins_of(query):
        if join.side != "LEFT" or not _padding_shows(query, block, [source], join):
            continue
        for clause in (x for x in query.clauses if x.holder is join):
            is_own = {each.table for each in clause.node.find_all(exp.Column)} == {source.name}
            if is_own and is_written(clause.node) and (gone := without_clause(clause)):
                said = f"with {long_code(clause.text)} moved from the ON to WHERE"
                edits = (*gone.edits, *with_condition(block, "WHERE", clause.text).edits)
                yield Mistake(clause.node, Rewrite(said, edits))


def other_join_keys(query: Graded) -> Iterator[Mistake]:
    for clause in (x for x in query.clauses if x.is_join and is_written(x.node)):
        sides = list(clause.node.unnest().iter_expressions())
        for one, partner in (sides, sides[::-1]) if len(sides) == 2 else ():
            if is_written(one) and (new := other_key(one, partner, clause.block)):
                edits = (Edit.replacing(one, new),)
                said = with_(clause.block.lineage.tree.quote(clause.node, edits), clause.text)
                yield Mistake(clause.node, Rewrite(said, edits))
                break


def _padding_shows(query: Graded, block: Block, padded: list[Source], join: exp.Join) -> bool:
    """Whether a row that the join would pad with NULLs can be there, and reach the result."""
    sure, names = Guarantees(block, ignoring=join), {each.name for each in padded}
    if any(map(sure.needs_a_row_of, names)):
        return False
    if padded[0].node.parent is join and sure.always_finds_one(padded[0], join):
        return False
    columns = {name_of(each) for each in block.select.find_all(exp.Column) if each.table in names}
    # A row without a partner is then a group of its own.
    is_alone = sure.group_keys and not any(nulling(x) & columns for x in sure.group_keys)
    tests = (x.conditions for x in query.clauses if x.holder is block.select.args.get("having"))
    if is_alone and len(block.sources) == 2 and any(_drops_one(x, columns) for x in tests):
        return False
    return not sure.passes_over(columns)


def _drops_one(conditions: list[Condition], nulls: set[Name]) -> bool:
    """Whether a HAVING drops a group of one row in which these columns are NULL."""
    test, call = conditions[0], conditions[0].left.node
    if len(conditions) > 1 or not (test.is_filter and isinstance(call, exp.AggFunc)):
        return False
    values = call.this.expressions if isinstance(call.this, exp.Distinct) else [call.this]
    has_none = any(nulling(each) & nulls for each in values)
    if not isinstance(call, exp.Count):
        return has_none and test.operator != "IS"
    least = (int(n) for sign, n in test.tests if sign in (">=", "=") and n.isdecimal())
    return min(least, default=0) > (0 if has_none else 1)
