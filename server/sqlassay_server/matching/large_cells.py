"""The rules of `equality`, applied to a whole column at once."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.matching import equality, large_closeness
from sqlassay_server.matching.closeness import NumberPair
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.large_rounding import rounded_where_certain
from sqlassay_server.matching.large_vectors import SeriesVector, as_places, in_blocks
from sqlassay_server.model.policy import Precision
from sqlassay_server.model.spelling import MAY_HOLD_NOISE
from sqlassay_server.model.table import Kind

_NULL_KEY = 0x6A09E667F3BCC908
# Each sort of value is hashed with its own seed, or 0 and '' would share a key.
_NUMBER_SEED, _LONG_NUMBER_SEED, _INSTANT_SEED, _TEXT_SEED = 1, 2, 3, 4

# A decimal of up to this many digits is the shortest decimal of the double nearest to it.
_SAFE_DIGITS = 15
# The highest power of ten that a double holds exactly.
_EXACT_POWER = 22
# Lists and objects have their one spelling already, but for a typed one's long decimals.
_RESPELLED_AGAIN = f'"|.*{MAY_HOLD_NOISE}'
_SHORT_INTEGERS = {pl.Int8(), pl.Int16(), pl.Int32(), pl.UInt8(), pl.UInt16(), pl.UInt32()}


class SeriesCells:
    def __init__(self, kind: Kind, array: pa.ChunkedArray[Any]) -> None:
        self._kind, self._array = kind, array
        values = pl.Series(array)
        if kind is Kind.NULL:
            values = pl.repeat(None, len(array), dtype=pl.String, eager=True)
        self._values = values.cast(pl.UInt8) if values.dtype == pl.Boolean else values
        self._largest_unscaled: int | None = None

    def keys(self, rule: Rule, precision: Precision) -> SeriesVector:
        if rule is Rule.APART:
            own = self._hashes(equality.own_rule(self._kind), precision)
            hashes = own.hash(zlib.crc32(self._kind.encode()))
        else:
            hashes = self._hashes(rule, precision)
        if self._values.has_nulls():
            null_key = pl.Series([_NULL_KEY], dtype=pl.UInt64)
            hashes = hashes.zip_with(self._values.is_not_null(), null_key)
        return SeriesVector(hashes)

    def whole_places(self) -> SeriesVector:
        values = self._values
        if values.dtype.is_integer():
            whole = values.is_not_null()
        elif values.dtype.is_float():
            value = pl.first()
            whole = in_blocks(values.to_frame().lazy().select(value - value.floor() == 0))
        else:
            whole = values.cast(pl.String).str.contains(r"^-?[0-9]+(?:\.0+)?$")
        return as_places(whole.arg_true())

    def close_pair(
        self,
        other: SeriesCells,
        rows: tuple[SeriesVector, SeriesVector],
        noise: float,
        *,
        as_sets: bool,
    ) -> NumberPair | None:
        ours, theirs = (
            [large_closeness.entries(keys.items, cells.doubles())]
            for keys, cells in zip(rows, (self, other), strict=True)
        )
        sides = (lambda: ours), (lambda: theirs)
        return large_closeness.close_pair(sides, noise, as_sets=as_sets)

    def extremes(self) -> list[equality.Number] | None:
        if self._values.dtype == pl.String:
            return None
        values: Any = self._values
        return [n for n in (values.min(), values.max()) if n is not None and n == n]

    def _hashes(self, rule: Rule, precision: Precision) -> pl.Series:
        if rule is Rule.ROUNDED:
            return self._rounded(precision).hash(_NUMBER_SEED)
        if rule is Rule.CONTENT:
            start = (
                _RESPELLED_AGAIN if self._kind is Kind.NESTED else equality.MAY_BE_RESPELLED_JSON
            )
            return _respelled(self._values, start, equality.json_content).hash(_TEXT_SEED)
        if self._kind is Kind.NESTED and rule is not Rule.VERBATIM:
            texts = _respelled(self._values, '["tf]', partial(equality.json_as_text, rule=rule))
            as_text = pa.chunked_array([texts.to_arrow()])
            return SeriesCells(Kind.TEXT, as_text)._hashes(rule, precision)
        if rule is Rule.NUMBER:
            return self._exact_numbers()
        if rule is Rule.INSTANT:
            return _instant_hashes(self._values)
        return self._values.hash(_TEXT_SEED)

    def _exact_numbers(self) -> pl.Series:
        if self._kind is Kind.TEXT:
            plain = self._values.str.contains(f"^{equality.PLAIN_NUMBER}$").fill_null(False)
            numbers = _spelled_number_hashes(self._values.set(~plain, "0"))
            return numbers.zip_with(plain, self._values.hash(_TEXT_SEED))
        if self._values.dtype.is_float() or self._fits(_SAFE_DIGITS):
            return self.doubles().hash(_NUMBER_SEED)
        return _spelled_number_hashes(self._values.cast(pl.String))

    def _rounded(self, precision: Precision) -> pl.Series:
        if self._values.dtype.is_integer() and self._fits(_SAFE_DIGITS):
            # Counts, flags and years have far fewer values than rows, so each is rounded once.
            least, most = map(int, self.extremes() or (0, 0))
            if (most - least + 1) * 8 < len(self._values):
                every = pa.chunked_array([pl.int_range(least, most + 1, eager=True).to_arrow()])
                codes = SeriesCells(self._kind, every)._rounded(precision)
                return codes.gather(self._values.cast(pl.Int64) - least)
        # Taking a short decimal at 12 digits changes nothing, and moves its ties off the edge.
        denoise = self._values.dtype.is_float() or self._fits(equality.DOUBLE_DIGITS)
        codes = rounded_where_certain(self.doubles(), precision, denoise)
        uncertain = (codes.is_null() & self._values.is_not_null()).arg_true()
        if uncertain.is_empty():
            return codes
        rest = _map_distinct(
            self._values.gather(uncertain), lambda value: equality.rounded_number(value, precision)
        )
        return codes.scatter(uncertain, rest)

    def doubles(self) -> pl.Series:
        """The nearest double to each number."""
        values = self._values
        if not isinstance(values.dtype, pl.Decimal):
            return values.cast(pl.Float64)
        if values.dtype.scale > _EXACT_POWER or not self._fits(_SAFE_DIGITS):
            return values.cast(pl.String).cast(pl.Float64)
        # Polars would multiply by the inverse, which can miss the nearest double.
        whole: Any = pa.decimal128(self._array.type.precision, 0)
        unscaled: Any = pa.chunked_array([chunk.view(whole) for chunk in self._array.chunks], whole)
        unscaled = unscaled.cast(pa.int64(), safe=False).cast(pa.float64(), safe=False)
        return pl.Series(pc.divide(unscaled, pa.scalar(float(10**values.dtype.scale))))

    def _fits(self, digits: int) -> bool:
        """Whether these are integers or decimals, none with more digits than this."""
        if self._values.dtype == pl.String:
            return bool((self._values.str.len_bytes() <= digits).all())
        if (
            self._values.dtype in _SHORT_INTEGERS
            or getattr(self._array.type, "precision", 99) <= digits
        ):
            return True
        if self._largest_unscaled is None:
            unscaled: Any = self._values.to_physical()
            self._largest_unscaled = max(abs(unscaled.min() or 0), abs(unscaled.max() or 0))
        return bool(self._largest_unscaled < 10**digits)


def _spelled_number_hashes(texts: pl.Series) -> pl.Series:
    """A number that is some double's shortest decimal hashes as that double, any other as text."""
    doubles = texts.cast(pl.Float64)
    hashes = doubles.hash(_NUMBER_SEED)
    long = (texts.str.len_bytes() > _SAFE_DIGITS).arg_true()
    if long.is_empty():
        return hashes
    text, double = pl.col("text"), pl.col("double")
    shortest = double.cast(pl.String).str.replace("e.*", "")
    trimmed = pl.when(text.str.contains(".", literal=True)).then(
        text.str.strip_chars_end("0").str.strip_chars_end(".")
    )
    long_hashes = pl.DataFrame({"text": texts, "double": doubles})[long].select(
        pl.when(_digits(text) == _digits(shortest))
        .then(double.hash(_NUMBER_SEED))
        .otherwise(trimmed.otherwise(text).hash(_LONG_NUMBER_SEED))
    )
    return hashes.scatter(long, long_hashes.to_series())


def _digits(text: pl.Expr) -> pl.Expr:
    return text.str.replace(".", "", literal=True).str.strip_chars("-0")


def _instant_hashes(values: pl.Series) -> pl.Series:
    """By microseconds, which most engines send, and by what those cannot hold."""
    if values.dtype == pl.String:
        return _spelled_instant_hashes(values)
    ticks = values.to_physical().cast(pl.Int64)
    unit = values.dtype.time_unit if isinstance(values.dtype, pl.Datetime) else None
    if unit == "ns":
        return _hash_instants(ticks // 1000, ticks % 1000)
    tick = equality.NANOSECONDS[unit] if unit else equality.DAY_SECONDS * equality.NANOSECONDS["s"]
    return (ticks if unit == "us" else ticks * (tick // 1000)).hash(_INSTANT_SEED)


def _spelled_instant_hashes(texts: pl.Series) -> pl.Series:
    spellings = texts.drop_nulls().unique()
    instants = (equality.parse_instant(text) for text in spellings.to_list())
    parts = [(None, None) if at is None else _split_instant(at) for at in instants]
    microseconds, rest = (pl.Series([part[n] for part in parts], dtype=pl.Int64) for n in (0, 1))
    hashes = _hash_instants(microseconds, rest)
    hashes = hashes.zip_with(microseconds.is_not_null(), spellings.hash(_TEXT_SEED))
    return texts.replace_strict(spellings, hashes, default=None, return_dtype=pl.UInt64)


def _split_instant(nanoseconds: int) -> tuple[int, int]:
    microseconds, fraction = divmod(nanoseconds, 1000)
    overflows, wrapped = divmod(microseconds + 2**63, 2**64)
    return wrapped - 2**63, overflows * 1000 + fraction


def _hash_instants(microseconds: pl.Series, rest: pl.Series) -> pl.Series:
    whole = microseconds.hash(_INSTANT_SEED)
    return whole.zip_with(rest == 0, (whole + rest.reinterpret(signed=False)).hash())


def _respelled(texts: pl.Series, start: str, respell: Callable[[str], str]) -> pl.Series:
    """Only the texts that start with this pattern are handed to Python."""
    inputs = texts.filter(texts.str.contains(f"^(?:{start})")).unique()
    return texts.replace(inputs, pl.Series(map(respell, inputs.to_list()), dtype=pl.String))


def _map_distinct(values: pl.Series, function: Callable[[Any], int]) -> pl.Series:
    inputs = values.unique()
    outputs = pl.Series([function(value) for value in inputs.to_list()], dtype=pl.Int64)
    return values.replace_strict(inputs, outputs, return_dtype=pl.Int64)
