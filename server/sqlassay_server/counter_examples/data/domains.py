"""The values that one column can hold. A cell is always an SQL literal."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, lru_cache

from sqlassay_server.sql.text.names import quoted, unquoted

NULL = "NULL"
_FIRST_SPARE_DAY = date(2020, 1, 1)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,18})?")
_DAY = re.compile(r"([12][0-9]{3})(?:-([0-9]{2})(?:-([0-9]{2}))?)?([ T][0-9]{2}:[0-9:.]{2,})?%?")
MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+(Z|[+-][0-9:]+)?)?")


def plain(cell: str) -> str:
    return unquoted(cell) if cell[0] == "'" else cell


def text_cell(text: str) -> str:
    return quoted(text, "'")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


@lru_cache(maxsize=65536)
def exactly(cell: str) -> object:
    """Equal for two spellings of one value."""
    text = plain(cell)
    if MOMENT.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text).replace(tzinfo=None)
    return Decimal(text) if is_number(text) else text


@lru_cache(maxsize=65536)
def identity(cell: str) -> object:
    """Equal for any two cells that a key might take for the same, whatever its collation."""
    value = exactly(cell)
    return value.casefold().rstrip() if isinstance(value, str) else value


class Domain:
    """Any type. Only the engine can tell what is a value of it."""

    def __init__(self, real: Sequence[str], cast: Callable[[str], str | None]) -> None:
        self.real = real
        self._cast = cast
        self.fit = cache(self._fit)

    def _fit(self, text: str) -> str | None:
        """The cell for a text, if the column can hold just that."""
        return self._cast(text)

    def near(self, text: str) -> list[str]:
        return []

    def odd(self, text: str) -> list[str]:
        """Near values of a sort that tidy data doesn't have."""
        return []

    def spare(self, place: int) -> str:
        """A different text for each place, for when the real values run out."""
        return f"00000000-0000-0000-0000-{place:012}"


class Numbers(Domain):
    # Digits after the point, the limit on size, and whether SQLite holds them as text.
    scale, bound, as_text = 6, Decimal(10**15), False
    # Whether it may be negative though no sampled value is.
    is_signed = False

    def _fit(self, text: str) -> str | None:
        if not is_number(text) or abs(number := Decimal(text)) >= self.bound:
            return None
        if number != round(number, min(self.scale, 9)):
            return None
        spelled = f"{number.normalize() + 0:f}"
        return text_cell(spelled) if self.as_text else spelled

    def near(self, text: str) -> list[str]:
        if not is_number(text):
            return []
        number, fine = Decimal(text), Decimal("0.1") ** min(self.scale, 2)
        found = [number + step for step in (1, -1, fine, -fine, number)]
        found += [Decimal(number // 2), Decimal(int(number))]
        # A column that has never been negative probably cannot be.
        is_signed = (
            self.is_signed or number < 0 or any(plain(cell)[:1] == "-" for cell in self.real)
        )
        return [f"{each:f}" for each in found if is_signed or each >= 0]

    def spare(self, place: int) -> str:
        return str(place + 1)


class Days(Domain):
    # What follows the day at midnight: empty for a date.
    midnight = ""

    def _fit(self, text: str) -> str | None:
        if MOMENT.fullmatch(text) and text_cell(text) in self.real:
            return text_cell(text)
        if not (found := _DAY.fullmatch(text)) or not (day := _day_of(text)):
            return None
        clock = (found[4] or "")[1:9] if self.midnight else ""
        return text_cell(f"{day}{self.midnight[:1]}{clock}{self.midnight[1 + len(clock) :]}")

    def near(self, text: str) -> list[str]:
        if text.isdecimal() and len(text) < 3:
            return self._with_part(int(text))
        if not (day := _day_of(text) or _day_of(text[:10])):
            return []
        days = [day + timedelta(step) for step in (-1, 1, 31, 364, -365, 366)]
        return [*map(str, days), *[f"{day} 12:00:00"] * (3 * bool(self.midnight))]

    def shifted(self, text: str, days: int) -> str | None:
        """The cell for that moment, so many days later."""
        day = _day_of(text[:10])
        return self.fit(f"{day + timedelta(days)}{text[10:19]}") if day else None

    def _with_part(self, number: int) -> list[str]:
        """A small number beside a date may be its month, its day or its hour."""
        days = filter(None, (_day_of(plain(cell)[:10]) for cell in self.real))
        moment, found = datetime.combine(next(days, _FIRST_SPARE_DAY), time()), []
        for part in ("month", "day", "hour")[: 3 if self.midnight else 2]:
            for near in (number, number + 1, number - 1):
                with suppress(ValueError):
                    found.append(str(moment.replace(**{part: near})))  # type: ignore[arg-type]
        return found

    def spare(self, place: int) -> str:
        return str(_FIRST_SPARE_DAY + timedelta(45 * place))


class Texts(Domain):
    length = 10_000

    def _fit(self, text: str) -> str | None:
        return text_cell(text) if len(text) <= self.length else None

    def near(self, text: str) -> list[str]:
        """What a pattern matches, and what a looser one would."""
        if "%" not in text:
            return []
        core = text.replace("%", "").replace("_", "x")
        return [core, f"{core}x", f"x{core}", f"x{core}x", text.replace("%", "x")]

    def odd(self, text: str) -> list[str]:
        core = text.replace("%", "")
        return [core.lower(), core.upper(), f"{core}x", f"x{core}"]

    def spare(self, place: int) -> str:
        return chr(ord("a") + place % 26) * (1 + place // 26)


class Categories(Texts):
    """A few values that repeat throughout, such as a status. No new one is made up."""

    def near(self, text: str) -> list[str]:
        return []

    def odd(self, text: str) -> list[str]:
        return []


class Truths(Domain):
    def _fit(self, text: str) -> str | None:
        return {"t": "TRUE", "1": "TRUE", "f": "FALSE", "0": "FALSE"}.get(text[:1].lower())

    def spare(self, place: int) -> str:
        return str(place % 2)


def _day_of(text: str) -> date | None:
    with suppress(ValueError):
        if found := _DAY.fullmatch(text):
            return date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    return None
