"""Mistakes in a condition: it is forgotten, in whole or in part, or tests a little otherwise."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlassay_server.assessment.repairs.changes import Rewrite, with_, without
from sqlassay_server.assessment.repairs.filter_edits import leaving_out, without_clause
from sqlassay_server.assessment.repairs.meanings import Clause, conjuncts, is_written
from sqlassay_server.assessment.strength.bearing import Graded
from sqlassay_server.assessment.strength.guarantees import Guarantees
from sqlassay_server.assessment.strength.mistake import Mistake
from sqlassay_server.assessment.strength.nulls import tested_for_a_value, tested_for_null
from sqlassay_server.assessment.strength.redundancy import is_needless, may_meet_its_bound
from sqlassay_server.assessment.wording import code
from sqlassay_server.sql.query.conditions import Condition, conditions_in
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.tree import Edit, place_of

_OTHER_SIGN = {">": ">=", ">=": ">", "<": "<=", "<=": "<"}
_SIGN = re.compile("[<>]=?")
_MOST_PARTS = 3
_LONGEST_SUBJECT = 80
# A made-up table seldom has more rows than this.
_MOST_MADE_UP = 8


def forgotten_filters(query: Graded) -> Iterator[Mistake]:
    for clause in (*query.clauses, *query.aggregate_filters):
        if not is_written(clause.node) or _links_alone(clause) or is_needless(clause, query):
            continue
        if rewrite := without_clause(clause):
            is_hard = any(map(_takes_many_rows, clause.conditions)) or _is_of_parts(clause, query)
            yield Mistake(clause.node, rewrite, is_hard)


def forgotten_inner_filters(query: Graded) -> Iterator[Mistake]:
    """One part of an AND that stands in brackets, or on one side of an OR."""
    for node in query.outline.lineage.root.find_all(exp.And):
        parts, block = list(node.flatten(unnest=False)), query.block_of(node)
        if not (
            block and isinstance(node.parent, exp.Paren | exp.Or) and all(map(is_written, parts))
        ):
            continue
        for part in parts:
            test, value = part.unnest(), tested_for_a_value(part)
            is_link = isinstance(test, exp.EQ) and all(
                each.find(exp.Column) for each in test.iter_expressions()
            )
            is_met = value and Guarantees(
                block, ignoring=node.find_ancestor(exp.Where, exp.Join)
            ).is_never_null(value)
            if test.find(exp.Column, exp.AggFunc) and not (is_link or is_met):
                edits = tuple(leaving_out(parts, [each is part for each in parts]))
                yield Mistake(part, Rewrite(without(query.text(part)), edits))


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
    needless = {id(each.node) for each in query.clauses if is_needless(each, query)}
    for node in lineage.root.find_all(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between):
        if not node.meta_get("to") or id(node) in needless:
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
        test = next(conditions_in(node, lineage, negated=False))
        if edits and may_meet_its_bound(test, query):
            yield Mistake(node, _told(query, node, edits), _is_seldom_met(test))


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
        elif isinstance(node, exp.ILike) and _case_counts(node):
            edits = [Edit(left.end, right.start, re.sub("(?i)i(like)", r"\1", sign))]
        elif pattern.is_string and re.fullmatch("%[^%]+%", pattern.name):
            edits = [Edit.replacing(pattern, query.text(pattern).replace("%", "", 1))]
        if edits:
            yield Mistake(node, _told(query, node, edits))


def _case_counts(test: exp.Expr) -> bool:
    pattern = test.expression.name
    is_folded = isinstance(test.this, exp.Lower) and pattern.islower()
    is_folded |= isinstance(test.this, exp.Upper) and pattern.isupper()
    return pattern.lower() != pattern.upper() and not is_folded


def _told(query: Graded, node: exp.Expr, edits: list[Edit]) -> Rewrite:
    new, old = query.outline.lineage.tree.quote(node, edits), query.text(node)
    # Or both would be cut short before the part in which they differ.
    if len(subject := query.text(node.this)) > _LONGEST_SUBJECT:
        new, old = (x.replace(subject, f"{subject[: _LONGEST_SUBJECT // 2]}…") for x in (new, old))
    return Rewrite(with_(new, old), tuple(edits))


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
    others = (each for each in others if isinstance(each.unnest(), exp.EQ))
    return clause.is_join and len(pair) > 1 and pair not in map(linked, others)


def _finds_no_null(test: exp.Expr, query: Graded) -> bool:
    """Whether it is `x IS NULL` of a value that never is."""
    value, block = tested_for_null(test), query.block_of(test)
    return bool(value and block and Guarantees(block).is_never_null(value))


def _is_of_parts(clause: Clause, query: Graded) -> bool:
    """Whether its columns are only ever tested through a function, as in `year(day) = 2024`."""
    plain = {each.left.as_field for each in query.outline.conditions}
    is_filter = all(each.is_filter and not each.is_on_groups for each in clause.conditions)
    return is_filter and not clause.fields & plain


def _takes_many_rows(condition: Condition) -> bool:
    numbers = (each.node for each in condition.right if each.node.is_number)
    return condition.is_on_groups and any(float(x.sql()) > _MOST_MADE_UP for x in numbers)


def _is_seldom_met(test: Condition) -> bool:
    """Made-up rows take the query's constants, but not what it works out from them."""
    subject, bounds = test.left, [each.node for each in test.right]
    values = (each.this if isinstance(each, exp.Cast) else each for each in bounds)
    is_constant = all(each.is_number or each.is_string for each in values)
    # As in `CASE WHEN a - b > 0 THEN a - b ELSE 0 END`, both branches may agree at the bound.
    branch = test.node.find_ancestor(exp.If, exp.Select)
    may_agree = isinstance(branch, exp.If) and subject.node in branch.args["true"].walk()
    return not (may_agree or (subject.as_field and is_constant))
