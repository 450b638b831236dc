"""How two queries differ in what they select, group, sort and cut."""

from sqlglot import exp

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.hints.sides import Sides, beyond, contrast
from sqlassay_server.assessment.wording import ANSWER, EXPECTED, code, listed
from sqlassay_server.sql.query.lineage import Field, Term
from sqlassay_server.sql.query.outline import Outline
from sqlassay_server.sql.query.tree import tree_of_query
from sqlassay_server.sql.text.tokens import tokenize

_LIMITS = (exp.Limit, exp.Fetch)
_DROPS_REPEATS = frozenset({"DISTINCT", "GROUP", "UNION", "INTERSECT", "EXCEPT", "MINUS"})


def other_column(sides: Sides, overlap: Overlap | None) -> Hint | None:
    """The answer selects another column in place of one of which it has not a single value."""
    expected, generated = sides.expected.selected, sides.generated.selected
    if not overlap or (len(expected), len(generated)) != (
        len(overlap.expected.columns),
        len(overlap.generated.columns),
    ):
        return None
    same = sides.same_fields
    shared = [link for link in overlap.links if overlap.shares[link]]
    lacking = _unselected(expected, {one for one, _ in shared}, generated, same)
    instead = _unselected(generated, {other for _, other in shared}, expected, same)
    # One row of a column with the same name is more likely another row than another column.
    is_alike = {f.column.lower() for f in lacking} == {f.column.lower() for f in instead}
    kinds = [{each.kind for each in t.columns} for t in (overlap.expected, overlap.generated)]
    if (
        not lacking
        or not instead
        or (is_alike and len(overlap.expected.data) == 1 and kinds[0] == kinds[1])
    ):
        return None
    return contrast("selects", map(str, instead), map(str, lacking), Cause.OTHER_COLUMN)


def other_selection(sides: Sides) -> Hint | None:
    # The answer's column holds the expected values, whatever its name.
    if sides.narrower:
        return None
    expected, generated = sides.expected.selected, sides.generated.selected
    return _other_terms("selects", expected, generated, sides, Cause.OTHER_COLUMN)


def set_operation(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        # Each has its usual stand-ins.
        counts = any(each.is_on_groups for each in other.conditions)
        if own.has(exp.Intersect) and not (counts or other.has(exp.Intersect, exp.Exists)):
            return Hint(f"only {owner} has INTERSECT", Cause.SET_OPERATION)
        excludes = any(c.is_negated or c.operator.startswith("NOT") for c in other.conditions)
        if own.has(exp.Except) and not (excludes or other.has(exp.Except, exp.Is)):
            return Hint(f"only {owner} has EXCEPT", Cause.SET_OPERATION)
    return None


def other_aggregate(sides: Sides) -> Hint | None:
    expected, generated = sides.expected.aggregates, sides.generated.aggregates
    return _other_terms("takes", expected, generated, sides, Cause.AGGREGATE)


def average_of_averages(sides: Sides) -> Hint | None:
    def nested(outline: Outline) -> list[Term]:
        averages = (each for each in outline.aggregates if isinstance(each.node, exp.Avg))
        return [
            x
            for x in averages
            if outline.lineage.term(x.node.this).has(exp.Avg, exp.Div)
            and outline.lineage.term(x.node.this).is_of_many_rows
        ]

    if (ours := nested(sides.generated)) and not nested(sides.expected):
        taken = code(sides.generated.lineage.text(ours[0]))
        text = f"{taken} is an average of averages, in which each group has the same weight"
        return Hint(text, Cause.AGGREGATE)
    return None


def one_sided_aggregate(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        if own.aggregates and not other.aggregates and not other.has(*_LIMITS, exp.Window):
            taken = listed(map(code, _texts(own, own.aggregates)))
            return Hint(f"only {owner} takes {taken}", Cause.AGGREGATE)
    return None


def other_grouping(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        if own.groupings and not other.groupings and sides.smaller:
            keys = ", ".join(_texts(own, own.groupings[0]))
            return Hint(f"only {owner} has {code(f'GROUP BY {keys}')}", Cause.GROUPING)
    if not len(sides.expected.groupings) == len(sides.generated.groupings) == 1:
        return None
    (expected,), (generated,) = sides.expected.groupings, sides.generated.groupings
    same = sides.same_fields
    ours, theirs = (
        {same.get(key.as_field, key.as_field) if key.as_field else key.key for key in keys}
        for keys in (generated, expected)
    )
    if ours == theirs or not (ours and theirs and all(k.is_known for k in expected + generated)):
        return None
    # With as many groups, what is computed of each is the likelier difference.
    if not sides.smaller and other_selection(sides):
        return None
    quotes = _texts(sides.generated, generated), _texts(sides.expected, expected)
    return contrast("groups by", *quotes, Cause.GROUPING)


def other_sorting(sides: Sides) -> Hint | None:
    """It matters where both keep only their first rows."""
    meanings, quotes = set(), []
    for outline in (sides.generated, sides.expected):
        if not (order := outline.deciding_order):
            return None
        key, is_descending = outline.lineage.term(order[0].this), bool(order[0].args.get("desc"))
        if not key.is_known:
            return None
        meanings.add((key.key, is_descending))
        quotes.append([outline.lineage.sort_key_text(order[0])])
    return contrast("sorts by", quotes[0], quotes[1], Cause.SORTING) if len(meanings) > 1 else None


def other_limit(sides: Sides) -> Hint | None:
    if not sides.smaller:
        return None
    texts = {
        owner: own.lineage.tree.quote(own.row_limit.span)
        for owner, own, _ in sides.each_way()
        if own.row_limit
    }
    if len(texts) == 2 and sides.expected.row_limit != sides.generated.row_limit:
        return contrast("has", [texts[ANSWER]], [texts[EXPECTED]], Cause.LIMIT)
    for owner, _, other in sides.each_way():
        if owner in texts and sides.narrower == owner and not other.has(*_LIMITS):
            return Hint(f"only {owner} has {code(texts[owner])}", Cause.LIMIT)
    return None


def one_sided_distinct(owner: str, sql: str, other_sql: str, dialect: str) -> Hint | None:
    """`sql` is the query that returns fewer rows. The other's words tell all that is needed."""
    if not _DROPS_REPEATS.isdisjoint(token.key for token in tokenize(other_sql, dialect)):
        return None
    tree = tree_of_query(sql, dialect)
    for each in tree.root.find_all(exp.Distinct) if tree else ():
        # In an aggregate, or after IN, it drops no row of the result.
        is_plain = isinstance(each.parent, exp.Select) and not each.args.get("on")
        if is_plain and not each.find_ancestor(exp.Predicate):
            return Hint(f"only {owner} has DISTINCT", Cause.DUPLICATES)
    return None


def _other_terms(
    verb: str, expected: list[Term], generated: list[Term], sides: Sides, cause: Cause
) -> Hint | None:
    lacking, instead = beyond(expected, generated), beyond(generated, expected)
    if not (lacking and instead and all(each.is_known for each in lacking + instead)):
        return None
    return contrast(verb, _texts(sides.generated, instead), _texts(sides.expected, lacking), cause)


def _texts(outline: Outline, terms: list[Term]) -> list[str]:
    return list(map(outline.lineage.text, terms))


def _unselected(
    own: list[Term], matched: set[int], other: list[Term], same: dict[Field, Field]
) -> list[Field]:
    theirs = {same.get(field, field) for each in other for field in each.fields}
    fields = (each.as_field for place, each in enumerate(own) if place not in matched)
    is_clear = all(each.is_known for each in other)
    return [
        field for field in fields if is_clear and field and same.get(field, field) not in theirs
    ]
