"""`equality.rounded_number` in floating point, for a whole column at once."""

import polars as pl

from sqlassay_server.matching import equality
from sqlassay_server.matching.large_vectors import in_blocks
from sqlassay_server.model.policy import Decimals, Precision

_WIDEST_EXPONENT = 100
_POWER_OFFSET = 2 * _WIDEST_EXPONENT
_POWERS = pl.Series([float(f"1e{n}") for n in range(-_POWER_OFFSET, _POWER_OFFSET)])
# Several times the relative error that scaling a double can gather.
_SCALING_ERROR = 2e-15


def rounded_where_certain(doubles: pl.Series, precision: Precision, denoise: bool) -> pl.Series:
    """Null where the error of floating point could tip the result."""
    if isinstance(precision, Decimals):
        return _at_decimals(doubles, precision.places, denoise)
    return _at_digits(doubles, precision, denoise)


def _at_decimals(doubles: pl.Series, places: int, denoise: bool) -> pl.Series:
    value, size, scaled, units = map(pl.col, ("value", "size", "scaled", "units"))
    # As below, the first of two roundings lowers the half by half of the last place that it keeps.
    last_kept = size.log10().floor() + 1 - equality.DOUBLE_DIGITS
    last_kept = last_kept.clip(-equality.DOUBLE_DIGITS, -equality.GUARD_DECIMALS)
    lowered = pl.lit(_POWERS).gather(_POWER_OFFSET + _whole(last_kept.fill_nan(0))) / 2
    margin = _SCALING_ERROR * scaled
    is_certain = scaled.is_finite() & (scaled - units).is_between(margin, 1 - margin, "none")
    return in_blocks(
        pl.LazyFrame({"value": doubles})
        .with_columns(size=value.abs() * 10.0**places)
        .with_columns(scaled=size + 0.5 + (lowered if denoise else 0))
        .with_columns(units=scaled.floor())
        .select(pl.when(is_certain).then(_whole(units * value.sign())))
    )


def _at_digits(doubles: pl.Series, digits: int, denoise: bool) -> pl.Series:
    # Rounding to 12 digits first is the same as lowering the half by half a twelfth digit.
    lowered = denoise and digits < equality.DOUBLE_DIGITS
    half = 0.5 + (0.5 * 10.0 ** (digits - equality.DOUBLE_DIGITS) if lowered else 0)
    value, size, exponent, scaled, mantissa = map(
        pl.col, ("value", "size", "exponent", "scaled", "mantissa")
    )
    in_range = value.abs().is_between(10.0**-_WIDEST_EXPONENT, 10.0**_WIDEST_EXPONENT)
    power = pl.lit(_POWERS).gather(_POWER_OFFSET + digits - 1 - exponent)
    margin = _SCALING_ERROR * 10**digits
    is_certain = pl.col("in_range") & (scaled - mantissa).is_between(margin, 1 - margin, "none")
    # 9999.6 rounds to 10000, which is 1000 with the next exponent.
    carry = pl.lit(1 - 9 * 10 ** (digits - 1) * equality.EXPONENT_SPAN, pl.Int64)
    code = _whole(mantissa) * equality.EXPONENT_SPAN + exponent + (mantissa == 10**digits) * carry
    return in_blocks(
        pl.LazyFrame({"value": doubles})
        .with_columns(in_range=in_range)
        .with_columns(size=pl.when("in_range").then(value.abs()).otherwise(1.0))
        .with_columns(exponent=_whole(size.log10().floor()))
        .with_columns(scaled=size * power + half)
        .with_columns(mantissa=scaled.floor())
        .select(pl.when(is_certain).then(code * _whole(value.sign())))
    )


def _whole(doubles: pl.Expr) -> pl.Expr:
    """They are known to fit, and the check would take longer than the cast."""
    return doubles.cast(pl.Int64, wrap_numerical=True)
