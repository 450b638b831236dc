"""Tells the conditions, and the bounds, that no row can ever be up against."""

from sqlglot import exp

from sqlassay_server.assessment.repairs.meanings import Clause
from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.nulls import nulling, tested_for_a_value
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.conditions import Condition, conditions_in
from sqlassay_server.sql.query.row_limits import RANKS

_BOUNDS = {">", ">=", "<", "<="}
_ANY_COUNT = ({(">=", "0")}, {(">=", "1")})


def is_needless(clause: Clause, query: Graded) -> bool:
    """Whether every row that counts meets it anyway."""
    first, sure = clause.conditions[0], Guarantees(clause.block, ignoring=clause.node)
    if all(x.is_constant for each in clause.conditions for x in (each.left, *each.right)):
        # A filler, such as `1 = 1`.
        return True
    if value := tested_for_a_value(clause.node):
        is_of_rows = isinstance(clause.holder.parent, exp.Select) and not clause.is_on_groups
        return sure.is_never_null(value) or (is_of_rows and sure.passes_over(nulling(value)))
    takes_any_count = len(clause.conditions) == 1 and first.tests in _ANY_COUNT
    if takes_any_count and _is_at_least_one(first.left.node, query):
        return True
    peers = (
        each
        for each in query.clauses
        if each is not clause and each.block is clause.block
        if each.holder is clause.holder or isinstance(each.holder, exp.Where)
    )
    return any(_implies(each, clause) for each in peers)


def may_meet_its_bound(test: Condition, query: Graded) -> bool:
    """Whether a row that comes to this comparison can have just the value of its last bound."""
    subject, bound = test.left, test.right[-1].node
    if bound.is_number:
        is_whole = subject.as_field and "int" in subject.as_field.type.lower()
        is_whole = is_whole and not dialect_named(test.lineage.tree.dialect).is_loosely_typed
        value = float(bound.sql())
        if (is_whole or isinstance(subject.node, exp.Count)) and not value.is_integer():
            return False
        if value < 1 and _is_at_least_one(subject.node, query):
            return False
    branch = test.node.find_ancestor(exp.If, exp.Select)
    if not (isinstance(branch, exp.If) and isinstance(branch.parent, exp.Case)):
        return True
    # An earlier WHEN may have taken the rows that have that value.
    return not any(
        (each.left.node, each.right[-1].node) == (subject.node, bound)
        for when in branch.parent.args["ifs"][: branch.index]
        for each in conditions_in(when.this, test.lineage, negated=False)
        if each.operator in ("=", "<=", ">=", "BETWEEN")
    )


def _is_at_least_one(node: exp.Expr, query: Graded) -> bool:
    """A rank, or a group's count of something that each of its rows has."""
    if isinstance(node, exp.Window):
        return isinstance(node.this, RANKS)
    if not (isinstance(node, exp.Count) and (block := query.block_of(node))):
        return False
    sure, counted = Guarantees(block), node.find_all(exp.Column, exp.Case)
    return bool(sure.group_keys) and all(map(sure.is_never_null, counted))


def _implies(one: Clause, other: Clause) -> bool:
    """It knows the same test twice, a list within a list, and a bound within a bound."""
    if len(one.conditions) > 1 or len(other.conditions) > 1:
        return one.text == other.text
    a, b = one.conditions[0], other.conditions[0]
    if not (a.is_filter and b.is_filter and a.tests and b.tests and a.left.node == b.left.node):
        return one.text == other.text
    if {sign for sign, _ in a.tests} == {"="}:
        return all(_allows(b, value) for _, value in a.tests)
    return all(any(_is_tighter(ours, theirs) for ours in a.tests) for theirs in b.tests)


def _allows(condition: Condition, value: str) -> bool:
    if ("=", value) in condition.tests:
        return True
    is_known = all(each.node.is_string or each.node.is_number for each in condition.right)
    return is_known and all(
        value != bound if sign == "<>" else _is_tighter((f"{sign[0]}=", value), (sign, bound))
        for sign, bound in condition.tests
    )


def _is_tighter(one: tuple[str, str], other: tuple[str, str]) -> bool:
    if one == other:
        return one[0][0] != "="
    if one[0][0] != other[0][0] or not {one[0], other[0]} <= _BOUNDS:
        return False
    try:
        gap = float(one[1]) - float(other[1])
    except ValueError:
        is_text = one[1][0] == other[1][0] == "'"
        gap = is_text * ((one[1] > other[1]) - (one[1] < other[1]))
    return gap > 0 if one[0][0] == ">" else gap < 0
