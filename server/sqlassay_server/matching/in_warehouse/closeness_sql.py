"""`matching.closeness` in SQL."""

import math

from sqlglot import exp

from sqlassay_server.matching.closeness import COARSEST_CUT, WIDEST_EXPONENT
from sqlassay_server.matching.in_warehouse.trees import Steps, fill


def as_double(number: exp.Expr) -> exp.Expr:
    """From its plain spelling."""
    template = """CAST(CASE WHEN x LIKE '%.' OR STR_POSITION(x || '.', '.') > widest
        OR LTRIM(x, '-') LIKE tiny THEN '0' ELSE COALESCE(x, '0') END AS DOUBLE)"""
    return fill(template, x=number, widest=WIDEST_EXPONENT, tiny=f"0.{'0' * WIDEST_EXPONENT}%")


def widest_pair(steps: Steps, noise: float, *, as_sets: bool) -> exp.Expr:
    """The query for it, which may give no row.

    The steps begin with both sides' rows: their hash `h`, their number `x`, and `e` if expected.
    """
    if as_sets:
        steps.then(f"e, x, {_neighbour('MAX', 'x')} AS below, {_neighbour('MIN', '-x')} AS above")
        steps.then("e, x, COALESCE(below, above) AS partner, COALESCE(above, below) AS above")
        _keep_close(steps, "e, x, partner", "above", noise)
    else:
        steps.then("h, e, x, ROW_NUMBER() OVER (PARTITION BY h, e ORDER BY x) AS n")
        steps.then(f"1 AS e, MAX({_of(1)}) AS x, MAX({_of(0)}) AS partner", "GROUP BY h, n")
    _keep_close(steps, "e, x, partner", "partner", noise)
    return steps.select(
        f"COALESCE({_of(1)}, partner) AS ours, COALESCE({_of(0)}, partner) AS theirs",
        "ORDER BY ABS(x - partner) DESC, ours DESC, theirs DESC LIMIT 1",
    )


def _of(side: int) -> str:
    return f"CASE WHEN e = {side} THEN x END"


def _neighbour(nearest: str, order: str) -> str:
    """The last number of the other side up to this one, in that order."""
    window = f"OVER (PARTITION BY h ORDER BY {order})"
    return (
        f"CASE WHEN e = 1 THEN {nearest}({_of(0)}) {window} ELSE {nearest}({_of(1)}) {window} END"
    )


def _keep_close(steps: Steps, kept: str, other: str, noise: float) -> None:
    """Keeps the rows in which `x` and `other` are close."""

    def place(size: str) -> str:
        # An engine may work this out before it drops the rows that are equal.
        return f"CEIL(LN(CASE WHEN gap > slack THEN {size} ELSE 1 END) / {math.log(10)!r})"

    def ends_by(number: str, at: str) -> str:
        unit = f"POWER(10, {at})"
        return f"ABS({number} - FLOOR({number} / {unit} + 0.5) * {unit}) <= slack"

    low = f"CASE WHEN ABS(x) < ABS({other}) THEN ABS(x) ELSE ABS({other}) END"
    high = f"CASE WHEN ABS(x) < ABS({other}) THEN ABS({other}) ELSE ABS(x) END"
    sizes = f"{low} AS low, {high} AS high, ABS(x - {other}) AS gap, {high} * {noise!r} AS slack"
    steps.then(f"{kept}, {sizes}", f"WHERE x <> {other}")
    reach = "CASE WHEN 2 * gap > 3 * slack THEN 2 * (gap - slack) ELSE slack END"
    places = f"{place(reach)} AS rounded_at, {place('gap + slack')} AS cut_at"
    steps.then(f"*, {places}", "WHERE gap > slack")
    is_rounded = f"{ends_by('low', 'rounded_at')} OR {ends_by('high', 'rounded_at')}"
    is_cut = f"cut_at <= {COARSEST_CUT} AND {ends_by('low', 'cut_at')}"
    steps.then(kept, f"WHERE NOT ({is_rounded} OR ({is_cut}))")
