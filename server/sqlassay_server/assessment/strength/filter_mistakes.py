"""Mistakes in a condition: it is forgotten, in whole or in part, or tests a little otherwise."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlassay_server.assessment.repairs.changes import Rewrite, with_, without
from sqlassay_server.assessment.repairs.filter_edits import leaving_out, without_clause
from sqlassay_server.assessment.repairs.meanings import Clause, conjuncts, is_written
from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.assessment.strength.nulls import nulling, tested_for_a_value
from sqlassay_server.assessment.wording import code
from sqlassay_server.sql.query.conditions import Condition, conditions_in
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.tree import Edit, place_of

_OTHER_SIGN = {">": ">=", ">=": ">", "<": "<=", "<=": "<"}
_SIGN = re.compile("[<>]=?")
_MOST_PARTS = 3
# A made-up table has no more rows than this.
_MOST_MADE_UP = 8
_ANY_COUNT = {(">=", "0"), (">=", "1")}


def forgotten_filters(query: Graded) -> Iterator[Mistake]:
    for clause in (*query.clauses, *query.aggregate_filters):
        if not is_written(clause.node) or _links_alone(clause) or _is_needless(clause, query):
            continue
        if rewrite := without_clause(clause):
            yield Mistake(clause.node, rewrite, any(map(_takes_many_rows, clause.conditions)))


def forgotten_alternatives(query: Graded) -> Iterator[Mistake]:
    """One value of an IN, or one side of an OR."""
    for node in query.outline.lineage.root.find_all(exp.In, exp.Or):
        is_inner_or = isinstance(node, exp.Or) and isinstance(node.parent, exp.Or)
        parts = list(node.flatten(unnest=False)) if isinstance(node, exp.Or) else node.expressions
        if is_inner_or or len(parts) < 2 or not all(map(is_written, parts)):
            continue
        texts = list(map(query.text, parts))
        for part, text in list(zip(parts, texts, strict=True))[-_MOST_PARTS:]:
            if texts.count(text) == 1 and not _finds_no_null(part, query):
                whole = node.parent if isinstance(node.parent, exp.Not) else node
                said = f"{without(text)} in {code(query.text(whole))}"
                edits = tuple(leaving_out(parts, [each is part for each in parts]))
                yield Mistake(part, Rewrite(said, edits))


def other_boundaries(query: Graded) -> Iterator[Mistake]:
    """A bound that takes in its own value for one that does not, and the reverse."""
    lineage = query.outline.lineage
    for node in lineage.root.find_all(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between):
        if not node.meta_get("to"):
            continue
        if isinstance(node, exp.Between):
            subject, low, high = (query.text(node.args[x]) for x in ("this", "low", "high"))
            new = f"{subject} >= {low} AND {subject} < {high}"
            is_plain = query.text(node).startswith(subject) and not node.args.get("symmetric")
            edits = [Edit.replacing(node, new)] if is_plain else []
            edits = [] if isinstance(node.parent, exp.Not) or node.args.get("negate") else edits
        else:
            sign = _sign_of(node, query)
            edits = [Edit(*sign.span(), _OTHER_SIGN[sign[0]])] if sign else []
        if edits:
            test = next(conditions_in(node, lineage, negated=False))
            is_worked_out = not all(x.as_field or x.is_constant for x in (test.left, *test.right))
            is_hard = is_worked_out and test.is_filter and not _misses_every_count(test)
            yield Mistake(node, _told(query, node, edits), is_hard)


def stricter_tests(query: Graded) -> Iterator[Mistake]:
    """One that overlooks NULLs, the case of letters or the text around a word."""
    for node in query.outline.lineage.root.find_all(exp.NullSafeNEQ, exp.ILike, exp.Like):
        block, left, right = query.block_of(node), span_of(node.this), span_of(node.expression)
        if not (block and left and right) or isinstance(node.parent, exp.Escape):
            continue
        sign, pattern = query.outline.lineage.tree.sql[left.end : right.start], node.expression
        edits = []
        if isinstance(node, exp.NullSafeNEQ):
            is_same = all(map(Guarantees(block).is_never_null, node.iter_expressions()))
            edits = [] if is_same else [Edit(left.end, right.start, " <> ")]
        elif isinstance(node, exp.ILike) and pattern.name.lower() != pattern.name.upper():
            edits = [Edit(left.end, right.start, re.sub("(?i)i(like)", r"\1", sign))]
        elif pattern.is_string and re.fullmatch("%[^%]+%", pattern.name):
            edits = [Edit.replacing(pattern, query.text(pattern).replace("%", "", 1))]
        if edits:
            yield Mistake(node, _told(query, node, edits))


def _told(query: Graded, node: exp.Expr, edits: list[Edit]) -> Rewrite:
    new = query.outline.lineage.tree.quote(node, edits)
    return Rewrite(with_(new, query.text(node)), tuple(edits))


def _sign_of(node: exp.Expr, query: Graded) -> re.Match[str] | None:
    """An operand may be an alias, which the tree has as what it stands for, written elsewhere."""
    whole, (left, right) = place_of(node), map(place_of, (node.this, node.expression))
    start = left.end if whole.start <= left.start < whole.end else whole.start
    end = right.start if whole.start < right.start < whole.end else whole.end
    return _SIGN.search(query.outline.lineage.tree.sql, start, end)


def _links_alone(clause: Clause) -> bool:
    """Whether it is all that joins two sources. Nobody forgets that, unlike a second key."""
    own = {each.name for each in clause.block.sources}

    def linked(test: exp.Expr) -> set[str]:
        columns = (x for x in test.find_all(exp.Column) if x.parent_select is clause.block.select)
        return {each.table for each in columns} & own

    pair = linked(clause.node)
    others = (each for each in conjuncts(clause.holder) if each is not clause.node)
    return clause.is_join and len(pair) > 1 and pair not in map(linked, others)


def _is_needless(clause: Clause, query: Graded) -> bool:
    """Whether every row that counts meets it anyway."""
    first, sure = clause.conditions[0], Guarantees(clause.block, ignoring=clause.node)
    if all(x.is_constant for each in clause.conditions for x in (each.left, *each.right)):
        # Unless it reads the clock, or is `false` to match nothing, it is there as a filler.
        return True
    if value := tested_for_a_value(clause.node):
        is_of_rows = isinstance(clause.holder.parent, exp.Select) and not clause.is_on_groups
        return sure.is_never_null(value) or (is_of_rows and sure.passes_over(nulling(value)))
    is_count = isinstance(count := first.left.node, exp.Count) and len(clause.conditions) == 1
    if is_count and first.tests <= _ANY_COUNT and isinstance(clause.holder, exp.Having):
        counted = [each for each in count.find_all(exp.Column, exp.Case)]
        return bool(sure.group_keys) and all(map(sure.is_never_null, counted))
    peers = (
        each
        for each in query.clauses
        if each is not clause and each.block is clause.block
        if each.holder is clause.holder or isinstance(each.holder, exp.Where)
    )
    return any(_implies(each, clause) for each in peers)


def _implies(one: Clause, other: Clause) -> bool:
    """It knows the same test twice, a list within a list, and a bound within a bound."""
    if len(one.conditions) > 1 or len(other.conditions) > 1:
        return one.text == other.text
    a, b = (replace(each.conditions[0], is_negated=False) for each in (one, other))
    if not (a.is_filter and b.is_filter and a.tests and a.left.node == b.left.node):
        return one.text == other.text
    if {sign for sign, _ in a.tests} == {"="}:
        return all(_allows(b, value) for _, value in a.tests)
    return all(any(_is_tighter(ours, theirs) for ours in a.tests) for theirs in b.tests)


def _allows(condition: Condition, value: str) -> bool:
    if ("=", value) in condition.tests:
        return True
    return all(
        value != bound if sign == "<>" else _is_tighter((sign, value), (sign, bound))
        for sign, bound in condition.tests
    ) and all(each.node.is_string or each.node.is_number for each in condition.right)


def _is_tighter(one: tuple[str, str], other: tuple[str, str]) -> bool:
    if one == other:
        return one[0][0] != "="
    if one[0][0] != other[0][0] or not {one[0], other[0]} <= _OTHER_SIGN.keys():
        return False
    try:
        gap = float(one[1]) - float(other[1])
    except ValueError:
        is_text = one[1][0] == other[1][0] == "'"
        gap = is_text * ((one[1] > other[1]) - (one[1] < other[1]))
    return gap > 0 if one[0][0] == ">" else gap < 0


def _finds_no_null(test: exp.Expr, query: Graded) -> bool:
    """Whether it is `x IS NULL` of a value that never is."""
    is_null_test = isinstance(test, exp.Is) and isinstance(test.expression, exp.Null)
    block = query.block_of(test)
    return bool(is_null_test and block and Guarantees(block).is_never_null(test.this))


def _takes_many_rows(condition: Condition) -> bool:
    numbers = (each.node for each in condition.right if each.node.is_number)
    return condition.is_on_groups and any(float(x.sql()) > _MOST_MADE_UP for x in numbers)


def _misses_every_count(condition: Condition) -> bool:
    """A count is whole and, of a group, at least 1. Made-up rows show what such a bound does."""
    return condition.left.has(exp.Count, exp.Window) and not _takes_many_rows(condition)
