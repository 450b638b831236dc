"""A column that holds the expected values in another form: scaled, rounded or spelled otherwise."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.overlap import Overlap
from sqlassay_server.assessment.values import ColumnPair, shown, values_of
from sqlassay_server.assessment.wording import code
from sqlassay_server.matching.cell_wording import count
from sqlassay_server.model.table import Kind, Table

_MOST_TRIED = 12
_MOST_DECIMALS = 8
_WIDE = Context(prec=400)
_NOISELESS = Context(prec=12)
_UNITS = frozenset({10, 100, 1000, 10**6, 10**9, 24, 60, 3600, 86_400, 1024})
_TEXT_FORMS: dict[str, Callable[[str], str]] = {
    "spaces around it": str.strip,
    "upper and lower case": str.casefold,
    "case and spaces around it": lambda text: text.strip().casefold(),
}


@dataclass(frozen=True)
class _Columns:
    overlap: Overlap
    link: ColumnPair
    # For each row of either side, the key of the columns that match.
    rest: tuple[list[int], list[int]]

    @cached_property
    def values(self) -> tuple[list[Any], list[Any]]:
        sides = self.overlap.expected, self.overlap.generated
        expected, generated = map(_values, sides, self.link)
        return expected, generated

    def are(self, *kinds: Kind) -> bool:
        one, other = self.overlap.expected.columns, self.overlap.generated.columns
        return one[self.link[0]].kind in kinds and other[self.link[1]].kind in kinds

    def paired(self, read: Callable[[Any], Any], sign: int = 1) -> list[tuple[int, int]]:
        """The rows of both sides, sorted alike. A `sign` of -1 reverses the generated numbers."""
        expected, generated = (
            sorted(
                range(len(values)),
                key=lambda row: (
                    (rest[row], 0)
                    if (v := values[row]) is None
                    else (rest[row], 1, read(v if way > 0 else -v))
                ),
            )
            for values, rest, way in zip(self.values, self.rest, (1, sign), strict=True)
        )
        return list(zip(expected, generated, strict=True))

    def numbers(self, sign: int = 1) -> dict[tuple[int, int], tuple[Decimal, Decimal]]:
        """By their rows. Empty unless all are finite, and the NULLs are in the same rows."""
        expected, generated = self.values
        if not self.are(Kind.NUMBER) or any(n and not n.is_finite() for n in expected + generated):
            return {}
        pairs = {
            rows: (expected[rows[0]], generated[rows[1]]) for rows in self.paired(Decimal, sign)
        }
        if any((one is None) != (other is None) for one, other in pairs.values()):
            return {}
        return {rows: pair for rows, pair in pairs.items() if pair[0] is not None}

    def example(self, rows: tuple[int, int]) -> str:
        generated = shown(self.overlap.generated, self.link[1], rows[1])
        return f"{generated} for {shown(self.overlap.expected, self.link[0], rows[0])}"


def other_form(overlap: Overlap) -> Hint | None:
    """Only if each column that differs does so in its form alone."""
    if overlap.expected.data.num_rows != overlap.generated.data.num_rows:
        return None
    matching = [link for link in overlap.links if overlap.agree([link])]
    rest = overlap.keys(matching)
    if Counter(rest[0]) != Counter(rest[1]):
        return None
    taken, hints = dict(matching), []
    for one, column in enumerate(overlap.expected.columns):
        if one in taken:
            continue
        free = (o for o in range(len(overlap.generated.columns)) if o not in taken.values())
        found = (
            (other, hint)
            for other in islice(free, _MOST_TRIED)
            for hint in _forms(_Columns(overlap, (one, other), rest))
        )
        if not (first := next(found, None)):
            return None
        taken[one], hint = first
        hints.append(Hint(f"{code(column.name)} {hint.text}", hint.cause))
    return hints[0] if hints else None


def _forms(columns: _Columns) -> Iterator[Hint]:
    return filter(None, (rule(columns) for rule in (_text_form, _nulls, _rounding, _factor)))


def _text_form(columns: _Columns) -> Hint | None:
    expected, generated = columns.values
    for what, read in _TEXT_FORMS.items() if columns.are(Kind.TEXT) else ():
        pairs = columns.paired(lambda text, read=read: (read(text), text))  # type: ignore[misc]
        unequal = [(i, j) for i, j in pairs if expected[i] != generated[j]]
        if unequal and all(
            None not in (expected[i], generated[j]) and read(expected[i]) == read(generated[j])
            for i, j in unequal
        ):
            return Hint(f"differs only in {what}: {columns.example(unequal[0])}", Cause.TEXT_FORM)
    return None


def _nulls(columns: _Columns) -> Hint | None:
    expected, generated = (
        Counter(zip(rest, values, strict=True))
        for rest, values in zip(columns.rest, columns.values, strict=True)
    )
    lost, gained = expected - generated, generated - expected
    change = tuple({value for _, value in rows} for rows in (lost, gained))
    # A lone NULL is more often an aggregate of no rows than another way to write 0.
    if expected.total() == 1 or change not in (({None}, {0}), ({0}, {None})):
        return None
    has, wanted = ("0", "NULL") if None in change[0] else ("NULL", "0")
    return Hint(f"has {has} for {wanted} in {count(lost.total(), 'row')}", Cause.NULLS)


def _rounding(columns: _Columns) -> Hint | None:
    numbers = columns.numbers()
    for coarse, what in ((1, "is"), (0, "has more digits than the expected value, which is")):
        pairs = [(pair[coarse], pair[1 - coarse]) for pair in numbers.values()]
        decimals = max((_decimals(short) for short, _ in pairs), default=0)
        # Anything small rounds to 0, whatever it is.
        if decimals > _MOST_DECIMALS or not any(short for short, _ in pairs):
            continue
        unit = Decimal(1).scaleb(-decimals)
        for mode in (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN):
            rows = next((rows for rows, pair in numbers.items() if pair[0] != pair[1]), None)
            if rows and all(short == long.quantize(unit, mode, _WIDE) for short, long in pairs):
                how = "cut" if mode == ROUND_DOWN else "rounded"
                to = count(decimals, "decimal") if decimals else "a whole number"
                return Hint(f"{what} {how} to {to}: {columns.example(rows)}", Cause.ROUNDING)
    return None


def _factor(columns: _Columns) -> Hint | None:
    context = Context(prec=max(columns.overlap.policy.significant_digits, 4))
    for sign in (1, -1):
        numbers = columns.numbers(sign)
        if not any(one for one, _ in numbers.values()):
            continue
        rows, (one, other) = max(numbers.items(), key=lambda item: abs(item[1][0]))
        if not one or not other:
            continue
        is_more = abs(other) >= abs(one)
        factor = context.divide(other, one) if is_more else context.divide(one, other)
        pairs = [pair if is_more else pair[::-1] for pair in numbers.values()]
        holds = all(context.multiply(less, factor) == context.plus(more) for less, more in pairs)
        if holds and factor != 1 and _is_no_chance(factor, {less for less, _ in pairs if less}):
            size = f"{factor.normalize():,f}"
            what = (
                f"{size} times the expected value"
                if is_more
                else f"the expected value divided by {size}"
            )
            return Hint(f"is {what}: {columns.example(rows)}", Cause.FACTOR)
    return None


def _is_no_chance(factor: Decimal, values: set[Decimal]) -> bool:
    """Any one number is some multiple of any other."""
    has_digits = any(value % 1 or abs(value) > 10 for value in values if abs(value) < 10**20)
    return len(values) > 1 or (has_digits and (factor in _UNITS or factor == -1))


def _decimals(number: Decimal) -> int:
    return max(-int(number.normalize(_WIDE).as_tuple().exponent), 0)


def _values(table: Table, column: int) -> list[Any]:
    values = values_of(table, column)
    if table.columns[column].kind is not Kind.NUMBER:
        return values
    return [None if value is None else _decimal(value) for value in values]


def _decimal(number: float | Decimal | str) -> Decimal:
    return _NOISELESS.create_decimal(repr(number)) if isinstance(number, float) else Decimal(number)
