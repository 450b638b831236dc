"""Results that have the same values, and differ in their order, repeats or columns."""

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.wording import ANSWER, code, listed
from sqlassay_server.matching.cell_wording import count


def forbidden_difference(overlap: Overlap) -> Hint | None:
    """One that only the policy makes a miss."""
    if overlap.surplus != (0, 0):
        return None
    paired = {other for _, other in overlap.links}
    extra = [
        code(c.name) for place, c in enumerate(overlap.generated.columns) if place not in paired
    ]
    if extra and overlap.policy.extra_columns == "forbid":
        return Hint(f"the same rows, but {ANSWER} also has {listed(extra)}", Cause.EXTRA_COLUMN)
    if overlap.policy.row_order == "require":
        return Hint("the same rows, in another order", Cause.ROW_ORDER)
    return None


def duplicates(overlap: Overlap) -> Hint | None:
    if not overlap.is_paired or overlap.surplus == (0, 0):
        return None
    expected, generated = overlap.keys(overlap.links)
    if set(expected) != set(generated):
        return None
    # Rows that are equal only once they are rounded are no duplicates.
    if any(
        len(set(keys)) != len(set(expected)) for keys in overlap.keys(overlap.links, exact=True)
    ):
        return None
    if len(expected) == len(generated):
        return Hint("the same rows, but each not as often", Cause.DUPLICATES)
    sizes = f"{count(len(generated), 'row')} for {len(expected):,}"
    return Hint(f"the same rows but for duplicates, {sizes}", Cause.DUPLICATES)


def missing_columns(overlap: Overlap) -> Hint | None:
    columns, width = overlap.expected.columns, len(overlap.generated.columns)
    if width >= len(columns) or len(overlap.links) < width:
        return None
    partners = dict(overlap.links)
    lacking = [code(each.name) for place, each in enumerate(columns) if place not in partners]
    others_match = overlap.agree(overlap.links)
    # A few values in common may be chance, and then it is unknown which column is missing.
    if not others_match and not all(_surely_partners(overlap, *link) for link in overlap.links):
        return None
    names = f"column {lacking[0]} is" if len(lacking) == 1 else f"columns {listed(lacking)} are"
    rest = "the rest matches" if others_match else "the rest differs too"
    return Hint(f"{names} missing, and {rest}", Cause.MISSING_COLUMN)


def containment(overlap: Overlap) -> Hint | None:
    """One result is a part of the other."""
    missing, extra = overlap.surplus or (0, 0)
    if bool(missing) == bool(extra):
        return None
    if extra:
        return Hint(f"{ANSWER} has every expected row and {extra:,} more", Cause.EXTRA_ROWS)
    total = overlap.bags(overlap.links)[0].total()
    text = f"{ANSWER} has {total - missing:,} of the {total:,} expected rows and no others"
    return Hint(text, Cause.MISSING_ROWS)


def _surely_partners(overlap: Overlap, one: int, other: int) -> bool:
    names = overlap.expected.columns[one].name, overlap.generated.columns[other].name
    return overlap.shares[one, other] > 0.5 or names[0].lower() == names[1].lower()
