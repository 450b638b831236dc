"""The rules for numbers, in SQL. They work on decimal text, where nothing is inexact.

Each number is first spelled plainly: "-12.5", "0.001", "1200", "0". NaN and the infinities end
in a point, as no plain decimal does.
"""

from sqlglot import exp

from sqlassay_server.matching.equality import DOUBLE_DIGITS, GUARD_DECIMALS
from sqlassay_server.matching.in_warehouse.trees import Layers, fill
from sqlassay_server.model.policy import Decimals, Precision

# One more than a double keeps, to round by.
_DIGITS_READ = DOUBLE_DIGITS + 1
# Enough for any double's exponent. Not every engine has REPEAT.
_ZEROS = "0" * 330

_WITHOUT_EXPONENT = """CASE
    WHEN power IS NULL THEN x
    WHEN power < 0 THEN sign || '0.' || SUBSTRING(zeros, 1, -1 - power) || digits
    ELSE sign || SUBSTRING(digits || zeros, 1, power + 1) || '.' || SUBSTRING(digits, power + 2)
END"""
_WITHOUT_NEEDLESS_ZEROS = "CASE WHEN x LIKE '%.%' THEN RTRIM(RTRIM(x, '0'), '.') ELSE x END"
_PLAIN = """CASE
    WHEN x LIKE '%nan%' THEN 'nan.'
    WHEN x LIKE '-inf%' THEN '-inf.'
    WHEN x LIKE 'inf%' THEN 'inf.'
    WHEN x = '-0' THEN '0'
    ELSE x
END"""
_SIGN = "CASE WHEN x LIKE '-%' THEN '-' ELSE '' END"


def plain(layers: Layers, spelled: exp.Expr) -> exp.Column:
    """From an engine's spelling of a decimal or a double, such as "1.50", "1.5E-7" or "NaN"."""
    text = layers.let(fill("LOWER(x)", x=spelled))
    mark = fill("STR_POSITION(x, 'e')", x=text)
    power = fill(
        "CASE WHEN x LIKE '%e%' THEN CAST(SUBSTRING(x, mark + 1) AS INT) END", x=text, mark=mark
    )
    digits = fill("REPLACE(LTRIM(SUBSTRING(x, 1, mark - 1), '-'), '.', '')", x=text, mark=mark)
    expanded = fill(
        _WITHOUT_EXPONENT,
        x=text,
        power=layers.let(power),
        sign=fill(_SIGN, x=text),
        digits=digits,
        zeros=_ZEROS,
    )
    trimmed = fill(_WITHOUT_NEEDLESS_ZEROS, x=layers.let(expanded))
    return layers.let(fill(_PLAIN, x=layers.let(trimmed)))


def with_leading_zero(text: exp.Expr) -> exp.Expr:
    """DuckDB spells a decimal with no room before its point as ".5"."""
    return fill("CASE WHEN x LIKE '.%' THEN '0' || x ELSE REPLACE(x, '-.', '-0.') END", x=text)


def from_text(layers: Layers, text: exp.Expr) -> exp.Column:
    """Text that is no plain decimal, such as "01" or "1e3", stays unlike every number's key."""
    trimmed = layers.let(fill(_WITHOUT_NEEDLESS_ZEROS, x=text))
    template = """CASE
        WHEN x LIKE '%.' OR x LIKE '%.%.%' THEN 'text' WHEN trimmed = '-0' THEN '0' ELSE trimmed
    END"""
    return layers.let(fill(template, x=text, trimmed=trimmed))


def is_whole(number: exp.Expr) -> exp.Expr:
    return fill("NOT x LIKE '%.%'", x=number)


def is_long(number: exp.Expr) -> exp.Expr:
    """Up to 15 digits, no two decimals are one double, so that its spelling is beyond doubt."""
    return fill("LENGTH(LTRIM(REPLACE(x, '.', ''), '-0')) > 15", x=number)


def rounded(
    layers: Layers, number: exp.Expr, precision: Precision, *, is_double: bool
) -> tuple[exp.Column, exp.Expr]:
    """The key, and whether the number is so near a half that a last digit could move it."""
    if isinstance(precision, Decimals):
        return _at_decimals(layers, number, precision.places, is_double=is_double)
    return _at_digits(layers, number, precision, is_double=is_double)


def _at_decimals(
    layers: Layers, number: exp.Expr, places: int, *, is_double: bool
) -> tuple[exp.Column, exp.Expr]:
    """The key counts the last place. It may outgrow any integer, so it is added to as text."""
    # SQLite parses only so many layers, so this takes no more of them than `_at_digits`.
    template = "CASE WHEN NOT x LIKE '%.' THEN LTRIM(REPLACE(x, '.', ''), '-') || zeros END"
    bare = fill(template, x=number, zeros=_ZEROS[: places + _DIGITS_READ])
    end = fill("STR_POSITION(LTRIM(x, '-') || '.', '.') - 1 + places", x=number, places=places)
    kept = layers.let(fill("LTRIM(SUBSTRING(bare, 1, stop), '0')", bare=bare, stop=end))
    template = "CAST(SUBSTRING(bare, stop + 1, wanted) AS BIGINT)"
    rest: exp.Expr = layers.let(fill(template, bare=bare, stop=end, wanted=_DIGITS_READ))

    def scaled(digit: str, most: int) -> exp.Expr:
        """The digit at the 13th significant place of the number, or as far left as `most`."""
        template = "CAST(SUBSTRING(padded, 1, 1 + LEAST(LENGTH(kept), most)) AS BIGINT)"
        return fill(template, padded=digit + _ZEROS[:most], kept=kept, most=most)

    if is_double:
        # Adding half of the last digit that a double keeps is the same as rounding there first.
        rest = fill("x + half", x=rest, half=scaled("5", DOUBLE_DIGITS - GUARD_DECIMALS))
    past_half = layers.let(fill("x - half", x=rest, half=5 * 10 ** (_DIGITS_READ - 1)))
    stem = layers.let(fill("RTRIM('0' || kept, '9')", kept=kept))
    template = """CASE
        WHEN past_half IS NULL THEN x
        WHEN past_half < 0 THEN CASE WHEN kept = '' THEN '0' ELSE sign || kept END
        ELSE sign || LTRIM(SUBSTRING(stem, 1, LENGTH(stem) - 1), '0')
            || CAST(CAST(SUBSTRING(stem, LENGTH(stem)) AS INT) + 1 AS TEXT)
            || REPLACE(SUBSTRING(kept, LENGTH(stem)), '9', '0')
    END"""
    sign = fill(_SIGN, x=number)
    key = fill(template, x=number, past_half=past_half, kept=kept, stem=stem, sign=sign)
    near_a_half = fill(
        "is_long AND ABS(past_half) <= 1 + thirteenth / 100",
        is_long=is_long(number),
        past_half=past_half,
        thirteenth=scaled("1", _DIGITS_READ + 2),
    )
    return layers.let(key), near_a_half


def _at_digits(
    layers: Layers, number: exp.Expr, digits: int, *, is_double: bool
) -> tuple[exp.Column, exp.Expr]:
    bare = layers.let(fill("LTRIM(REPLACE(x, '.', ''), '-0')", x=number))
    power = fill(
        "STR_POSITION(x || '.', '.') - LENGTH(REPLACE(x, '.', '')) + LENGTH(bare)",
        x=number,
        bare=bare,
    )
    unit = 10 ** (_DIGITS_READ - digits)
    # Adding both halves at once is the same as rounding to 12 digits and then to `digits`.
    half = unit // 2 + (5 if is_double and digits < DOUBLE_DIGITS else 0)
    template = """CASE WHEN x <> '0' AND NOT x LIKE '%.'
        THEN CAST(SUBSTRING(bare || zeros, 1, wanted) AS BIGINT) + half END"""
    zeros = _ZEROS[:_DIGITS_READ]
    raised = layers.let(
        fill(template, x=number, bare=bare, zeros=zeros, wanted=_DIGITS_READ, half=half)
    )
    template = """CASE
        WHEN raised IS NULL THEN x
        WHEN raised >= carry THEN sign || one || 'e' || CAST(power + 1 AS TEXT)
        ELSE sign || SUBSTRING(CAST(raised AS TEXT), 1, digits) || 'e' || CAST(power AS TEXT)
    END"""
    key = fill(
        template,
        x=number,
        raised=raised,
        carry=10**_DIGITS_READ,
        sign=fill(_SIGN, x=number),
        one=str(10 ** (digits - 1)),
        digits=digits,
        power=power,
    )
    return layers.let(key), fill("(raised + 1) % unit <= 1", raised=raised, unit=unit)
