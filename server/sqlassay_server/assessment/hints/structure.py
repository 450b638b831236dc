"""How two queries differ in what they select, group, sort and cut."""

from collections.abc import Iterable

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.hints.sides import Sides, contrast
from sqlassay_server.assessment.wording import code, listed
from sqlassay_server.sql.query.scopes import Expression, Field
from sqlassay_server.sql.query.windows import window_of
from sqlassay_server.sql.text.brackets import text_of


def other_column(sides: Sides, overlap: Overlap | None) -> Hint | None:
    """The answer selects another column in place of one of which it has not a single value."""
    expected, generated = sides.expected.selected(), sides.generated.selected()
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
    expected, generated = sides.expected.selected(), sides.generated.selected()
    lacking, instead = _beyond(expected, generated), _beyond(generated, expected)
    if not lacking or not instead or not all(each.is_known for each in lacking + instead):
        return None
    # The answer's column holds the expected values, whatever its name.
    if sides.narrower:
        return None
    return contrast("selects", _quotes(instead), _quotes(lacking), Cause.OTHER_COLUMN)


def set_operation(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        # Each has its usual stand-ins.
        for word, alike in (("INTERSECT", ("HAVING", "EXISTS")), ("EXCEPT", ("NOT", "IS"))):
            if word in own.query.operators and not other.has(word, *alike):
                return Hint(f"only {owner} has {word}", Cause.SET_OPERATION)
    return None


def other_aggregate(sides: Sides) -> Hint | None:
    expected, generated = sides.expected.aggregates, sides.generated.aggregates
    lacking, instead = _beyond(expected, generated), _beyond(generated, expected)
    if lacking and instead and all(each.is_known for each in lacking + instead):
        return contrast("takes", _quotes(instead), _quotes(lacking), Cause.AGGREGATE)
    return None


def one_sided_aggregate(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        if own.aggregates and not other.aggregates and not other.has("LIMIT", "FETCH", "OVER"):
            taken = listed(map(code, _quotes(own.aggregates)))
            return Hint(f"only {owner} takes {taken}", Cause.AGGREGATE)
    return None


def other_grouping(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        if own.groupings and not other.groupings and sides.smaller:
            keys = ", ".join(_quotes(own.groupings[0]))
            return Hint(f"only {owner} has {code(f'GROUP BY {keys}')}", Cause.GROUPING)
    if not len(sides.expected.groupings) == len(sides.generated.groupings) == 1:
        return None
    (expected,), (generated,), same = (
        sides.expected.groupings,
        sides.generated.groupings,
        sides.same_fields,
    )
    ours, theirs = (
        {same.get(key.as_field, key.as_field) if key.as_field else key.key for key in keys}
        for keys in (generated, expected)
    )
    if ours == theirs or not all(key.is_known for key in expected + generated):
        return None
    # With as many groups, what is computed of each is the likelier difference.
    if not sides.smaller and other_selection(sides):
        return None
    return contrast("groups by", _quotes(generated), _quotes(expected), Cause.GROUPING)


def other_sorting(sides: Sides) -> Hint | None:
    """It matters where both keep only their first rows."""
    expected, generated = sides.expected.sort_keys(), sides.generated.sort_keys()
    if not (expected and generated and sides.expected.query.cut and sides.generated.query.cut):
        return None
    (theirs, their_key), (ours, our_key) = expected[0], generated[0]
    is_same = theirs.measure == ours.measure and their_key.has("DESC") == our_key.has("DESC")
    if is_same or not (theirs.is_known and ours.is_known):
        return None
    quotes = [
        f"{text_of(each.nodes)} {text_of(key.modifiers)}".strip()
        for each, key in (generated[0], expected[0])
    ]
    return contrast("sorts by", quotes[:1], quotes[1:], Cause.SORTING)


def other_limit(sides: Sides) -> Hint | None:
    if not sides.smaller:
        return None
    expected, generated = sides.expected.query, sides.generated.query
    if expected.cut and generated.cut:
        is_same = window_of(expected) == window_of(generated)
        return None if is_same else contrast("has", [generated.cut], [expected.cut], Cause.LIMIT)
    for owner, own, other in sides.each_way():
        if own.query.cut and sides.narrower == owner and not other.has("LIMIT", "FETCH"):
            return Hint(f"only {owner} has {code(own.query.cut)}", Cause.LIMIT)
    return None


def one_sided_distinct(sides: Sides) -> Hint | None:
    for owner, own, other in sides.each_way():
        is_alone = own.query.arms[0].distinct and not other.has("DISTINCT", "GROUP")
        if is_alone and not other.query.operators and sides.smaller == owner:
            return Hint(f"only {owner} has DISTINCT", Cause.DUPLICATES)
    return None


def _beyond(expressions: list[Expression], others: list[Expression]) -> list[Expression]:
    known = {each.measure for each in others}
    return [each for each in expressions if each.measure not in known]


def _quotes(expressions: Iterable[Expression]) -> list[str]:
    return [text_of(each.nodes) for each in expressions]


def _unselected(
    own: list[Expression], matched: set[int], other: list[Expression], same: dict[Field, Field]
) -> list[Field]:
    theirs = {same.get(field, field) for each in other for field in each.fields}
    fields = (each.as_field for place, each in enumerate(own) if place not in matched)
    is_clear = all(each.is_known for each in other)
    return [
        field for field in fields if is_clear and field and same.get(field, field) not in theirs
    ]
