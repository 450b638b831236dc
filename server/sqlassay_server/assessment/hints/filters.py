"""How the conditions of two queries differ. Each hint quotes only what the queries say."""

from collections import defaultdict
from itertools import islice

from sqlglot import exp

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.sides import Sides, contrast
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code
from sqlassay_server.sql.query.conditions import Condition
from sqlassay_server.sql.query.outline import Outline


def other_subject(sides: Sides) -> Hint | None:
    """Both make the same test, of different things."""
    expected, generated = (
        {
            (sides.subject(c.left), c.tests, c.is_negated): c
            for c in outline.conditions
            if _is_test(c) and not c.left.has(exp.Window)
        }
        for outline in (sides.expected, sides.generated)
    )
    theirs = {key[1:]: each for key, each in expected.items() if key not in generated}
    for key, ours in generated.items():
        if key not in expected and key[1:] in theirs:
            cause = Cause.AGGREGATE if ours.is_on_groups else Cause.FILTER
            return contrast("has", [ours.text], [theirs[key[1:]].text], cause)
    return None


def other_constant(sides: Sides) -> Hint | None:
    """Both test the same thing, against another value or with another operator."""
    expected, generated = _by_subject(sides.expected), _by_subject(sides.generated)
    for subject, ours in generated.items():
        theirs = expected.get(subject, [])
        only_ours, only_theirs = _beyond(ours, theirs), _beyond(theirs, ours)
        if theirs and (only_ours or only_theirs):
            one, other = (only_ours, only_theirs) if only_ours and only_theirs else (ours, theirs)
            # A list joined by "and" would misstate an OR.
            if not any(len(side) > 1 and any(c.is_optional for c in side) for side in (one, other)):
                return contrast("has", [c.text for c in one], [c.text for c in other], Cause.FILTER)
            ours_said, theirs_said = (
                ", ".join(code(c.text) for c in side[:3]) for side in (one, other)
            )
            return Hint(
                f"{ANSWER} tests {ours_said} where {EXPECTED} tests {theirs_said}", Cause.FILTER
            )
    return None


def one_sided_filter(sides: Sides) -> Hint | None:
    """A condition on something that the other query never tests."""
    lone_ones = [
        (owner, condition)
        for owner, own, other in sides.each_way()
        for condition in islice((c for c in own.conditions if _is_lone(c, own, other)), 1)
    ]
    if len(lone_ones) == 2:
        ours, theirs = (code(condition.text) for _, condition in lone_ones)
        text = f"only {ANSWER} filters by {ours}, and only {EXPECTED} by {theirs}"
        if any(each.is_optional or _is_taken_out(each) for _, each in lone_ones):
            text = f"only {ANSWER} tests {ours}, and only {EXPECTED} {theirs}"
        return Hint(text, Cause.FILTER)
    for owner, condition in lone_ones:
        if sides.may_narrow(owner) or condition.is_negated or condition.is_optional:
            verb = "tests" if condition.is_optional else "filters by"
            verb = "leaves out the rows with" if _is_taken_out(condition) else verb
            return Hint(f"only {owner} {verb} {code(condition.text)}", Cause.FILTER)
    return None


def other_connective(sides: Sides) -> Hint | None:
    """The same conditions, of which one query needs all and the other any."""
    for owner, own, other in sides.each_way():
        required = {_meaning(c) for c in other.conditions if c.is_filter and not c.is_optional}
        either = [c for c in own.conditions if c.is_optional and _meaning(c) in required]
        if len(either) > 1 and not other.has(exp.Or, exp.Union):
            first, second = (code(c.text) for c in either[:2])
            return Hint(f"both have {first} and {second}, but only {owner} has an OR", Cause.FILTER)
    return None


def _is_taken_out(condition: Condition) -> bool:
    """Whether a NOT or an EXCEPT beyond its own text turns it round."""
    return condition.is_negated and bool(condition.operator or condition.node.key != "not")


def _is_lone(condition: Condition, own: Outline, other: Outline) -> bool:
    # After an outer join, IS NULL stands for NOT IN.
    if not condition.is_filter or (condition.operator == "IS" and own.has_outer_join):
        return False
    # A column that cannot be traced may be anything, under any name.
    if any(each.is_filter and not each.left.is_known for each in other.conditions):
        return False
    if condition.is_on_groups:
        # A limit or a subquery may pick the same groups, or the same top rows.
        picks = condition.left.has(exp.Window) and (other.row_limit or other.has(exp.Distinct))
        has_subquery = other.aggregates and any(each.has(exp.Query) for each in other.tested)
        return not (picks or has_subquery or any(c.is_on_groups for c in other.conditions))
    # So may a view that the other query reads in the table's place.
    tables = {field.table for field in condition.left.fields}
    if tables.isdisjoint(other.tables) and other.tables.keys() - own.tables.keys():
        return False
    names = {field.column.lower() for field in condition.left.fields}
    tested = {field.column.lower() for each in other.tested for field in each.fields}
    return bool(names) and names.isdisjoint(tested)


def _is_test(condition: Condition) -> bool:
    is_compared = condition.operator not in ("", "IS", "NOT IS")
    return condition.is_filter and condition.left.is_known and is_compared


def _by_subject(outline: Outline) -> dict[tuple[str, bool], list[Condition]]:
    subjects = defaultdict(list)
    for condition in outline.conditions:
        if _is_test(condition):
            subjects[condition.left.key, condition.is_negated].append(condition)
    return subjects


def _beyond(conditions: list[Condition], others: list[Condition]) -> list[Condition]:
    known = {test for other in others for test in other.tests}
    return [each for each in conditions if not known.issuperset(each.tests)]


def _meaning(condition: Condition) -> object:
    return condition.left.key, condition.tests
