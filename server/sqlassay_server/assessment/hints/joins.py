"""How two queries differ in their tables, and in how they join them."""

from sqlglot import exp

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.sides import Sides, contrast
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code, listed
from sqlassay_server.sql.query.conditions import Condition
from sqlassay_server.sql.query.lineage import Field
from sqlassay_server.sql.query.outline import Outline, equal_fields


def other_join(sides: Sides) -> Hint | None:
    """Both join the same two tables, on other columns."""
    expected, generated = _joins(sides.expected), _joins(sides.generated)
    for tables, ours in generated.items():
        if (theirs := expected.get(tables)) and set(theirs) != set(ours):
            return contrast("joins on", ours.values(), theirs.values(), Cause.JOIN)
    return None


def unrelated_join(sides: Sides) -> Hint | None:
    """The answer holds two columns equal that the expected query joins through other columns."""
    same = equal_fields(sides.expected.joins)
    for left, right, _ in sides.generated.joins:
        is_read = {left.table, right.table} <= sides.expected.joined_tables
        if is_read and left in same and right in same and same[left] != same[right]:
            return Hint(f"only {ANSWER} joins on {code(f'{left} = {right}')}", Cause.JOIN)
    return None


def missing_join(sides: Sides) -> Hint | None:
    """One query reads a table, and ties it to nothing."""
    for owner, own, other in sides.each_way():
        sides_of = [(c.left, *c.right) for c in other.conditions if _may_join(c)]
        tied = {field.table for terms in sides_of for term in terms for field in term.fields}
        # A column that cannot be traced may be of any table.
        is_traced = all(
            term.is_known or term.has(exp.Query) for terms in sides_of for term in terms
        )
        for left, right, _ in own.joins if is_traced else ():
            tables = {left.table, right.table}
            if len(tables) == 2 and tables <= other.joined_tables and not tables <= tied:
                return Hint(f"only {owner} joins on {code(f'{left} = {right}')}", Cause.JOIN)
    return None


def undone_outer_join(sides: Sides) -> Hint | None:
    """WHERE drops the rows that a LEFT JOIN kept, where the expected query tests in ON."""
    in_on = {
        field
        for each in sides.expected.conditions
        if getattr(each.node.find_ancestor(exp.Join, exp.Select), "side", "")
        for field in each.left.fields
        if each.is_filter
    }
    for each in sides.generated.conditions:
        clause, column = each.node.find_ancestor(exp.Where, exp.Join), each.node.find(exp.Column)
        is_strict = each.is_filter and not each.is_optional and each.operator != "IS"
        is_in_where = isinstance(clause, exp.Where) and in_on & each.left.fields
        is_padded = clause and column and column.table in _padded(clause.parent)
        if is_strict and is_in_where and is_padded and not each.left.has(exp.Coalesce):
            return Hint(f"{code(each.text)} in WHERE undoes the LEFT JOIN", Cause.JOIN)
    return None


def count_of_padded_rows(sides: Sides) -> Hint | None:
    """count(*) gives 1 for a row that a LEFT JOIN found no partner for."""
    theirs = [each for each in sides.expected.aggregates if isinstance(each.node, exp.Count)]
    if sides.smaller or not theirs or not all(each.fields for each in theirs):
        return None
    for each in sides.generated.aggregates:
        if (
            isinstance(each.node, exp.Count)
            and not each.fields
            and _padded(each.node.parent_select)
        ):
            ours, other = sides.generated.lineage.text(each), sides.expected.lineage.text(theirs[0])
            text = f"{code(ours)} over a LEFT JOIN counts a row without a match as 1"
            return Hint(f"{text}, and {EXPECTED} takes {code(other)}", Cause.AGGREGATE)
    return None


def _padded(select: exp.Expr | None) -> set[str]:
    """The names of the sources that its LEFT JOINs may fill with NULLs."""
    joins = select.args.get("joins") if select else None
    return {join.alias_or_name for join in joins or () if join.side == "LEFT"}


def outer_join(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        # With IS NULL it stands for NOT IN, and keeps no more rows than that does.
        is_anti_join = any(each.operator == "IS" for each in own.conditions)
        is_alone = own.has_outer_join and not other.has_outer_join
        if is_alone and not is_anti_join and sides.narrower != owner:
            return Hint(f"only {owner} has an outer join", Cause.JOIN)
    return None


def other_tables(sides: Sides) -> Hint | None:
    only = {
        owner: [name for name in own.tables if name not in other.tables]
        for owner, own, other in sides.each_way()
    }
    if all(only.values()):
        ours, theirs = only.values()
        return contrast("uses", ours, theirs, Cause.JOIN)
    for owner, names in only.items():
        if names:
            return Hint(f"only {owner} uses {listed(map(code, names))}", Cause.JOIN)
    return None


def _may_join(condition: Condition) -> bool:
    # A function, such as st_contains(a, b), is all on the left.
    tables = {field.table for field in condition.left.fields}
    return len(tables) > 1 or any(each.fields or each.has(exp.Column) for each in condition.right)


def _joins(outline: Outline) -> dict[frozenset[str], dict[frozenset[Field], str]]:
    joins: dict[frozenset[str], dict[frozenset[Field], str]] = {}
    for left, right, _ in outline.joins:
        if left.table != right.table:
            between = joins.setdefault(frozenset((left.table, right.table)), {})
            between[frozenset((left, right))] = f"{left} = {right}"
    return joins
