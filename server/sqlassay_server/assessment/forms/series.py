"""A result's columns as plain values, each beside the query that gave it."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property, wraps
from typing import Any, TypeVar

import pyarrow as pa
from sqlglot import exp

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.wording import code, text_value, words_of
from sqlassay_server.matching.closeness import noise_of
from sqlassay_server.matching.equality import as_decimal
from sqlassay_server.matching.small_vectors import python_values
from sqlassay_server.matching.time_zones import on_the_clock
from sqlassay_server.model.table import Kind, Table
from sqlassay_server.sql.query.lineage import Term
from sqlassay_server.sql.query.outline import Outline, whole_outline_of

Value = TypeVar("Value")

_ID_WORDS = frozenset({"id", "key", "code", "no", "pk", "sk", "identifier", "zip"})
_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Side:
    """A query and its result."""

    # "the answer" or "the expected query".
    owner: str
    sql: str
    table: Table
    probe: Probe

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_of(self.sql))

    @cached_property
    def outline(self) -> Outline | None:
        return whole_outline_of(self.sql, self.probe.schema_index)

    @cached_property
    def sheet(self) -> "Sheet":
        return tuple(self._series(place) for place in range(len(self.table.columns)))

    def term(self, place: int) -> Term | None:
        terms = self.outline.selected if self.outline else []
        return terms[place] if len(terms) == len(self.table.columns) else None

    def _series(self, place: int) -> "Series":
        column, array = self.table.columns[place], self.table.data.column(place)
        values, kind, noise = (
            python_values(on_the_clock(array, self.table.time_zone)),
            column.kind,
            0.0,
        )
        if kind is Kind.NUMBER:
            values = [None if each is None else _number(each) for each in values]
            noise = noise_of(array.type) if pa.types.is_floating(array.type) else 0.0
        elif kind is Kind.INTERVAL:
            # Engines average them in fewer digits than a double has.
            noise = 1e-8
        elif kind is Kind.INSTANT and pa.types.is_temporal(array.type):
            values = [
                x if x is None else _EPOCH + timedelta(microseconds=x // 1000) for x in values
            ]
        elif kind is Kind.INSTANT:
            kind = Kind.TEXT
        is_flag = pa.types.is_boolean(array.type)
        return Series(column.name, tuple(values), kind, self, (place,), noise, is_flag)


@dataclass(frozen=True, eq=False)
class Series:
    """A column of a result, or one that was made of some of its columns."""

    name: str
    # A number is a Decimal, and an instant a datetime on the session's clock.
    values: tuple[Hashable, ...]
    kind: Kind
    side: Side
    # The columns of the result that it comes from.
    sources: tuple[int, ...]
    # The share of a number that may be a float's noise.
    noise: float = 0.0
    is_flag: bool = False

    @cached_property
    def memory(self) -> dict[object, Any]:
        return {}

    @cached_property
    def distinct(self) -> tuple[Hashable, ...]:
        """Without NULL."""
        return tuple(each for each in dict.fromkeys(self.values) if each is not None)

    @cached_property
    def name_words(self) -> tuple[str, ...]:
        """None for a name that the engine made of an expression."""
        return () if re.search(r"\w\(|^\(", self.name) else words_of(self.name)

    @property
    def term(self) -> Term | None:
        return self.side.term(self.sources[0])

    @property
    def is_id(self) -> bool:
        field = self.term.as_field if self.term else None
        words = words_of(field.column) if field else self.name_words
        return not _ID_WORDS.isdisjoint(words[-1:]) or bool(field and field.column.endswith("ID"))

    @cached_property
    def is_measure(self) -> bool:
        """Whether it holds figures that were worked out, rather than what tells rows apart."""
        if self.kind not in (Kind.NUMBER, Kind.INTERVAL, Kind.TEXT, Kind.NULL) or self.is_flag:
            return False
        term, outline = self.term, self.side.outline
        if term and (term.is_of_many_rows or term.has(exp.Query)):
            return self.kind is not Kind.TEXT or term.has(exp.Sum, exp.Avg, exp.Count)
        is_traced = term and (term.fields or (outline and outline.groupings))
        return self.kind is not Kind.TEXT and not is_traced and not self.is_id

    def shown(self, row: int) -> str:
        value = self.values[row]
        if isinstance(value, Decimal):
            return str(bool(value)).lower() if self.is_flag else _spelled(value)
        if isinstance(value, datetime):
            return value.isoformat(" ").removesuffix(" 00:00:00")
        if isinstance(value, tuple):
            return ", ".join(self.side.sheet[place].shown(row) for place in self.sources)
        return "NULL" if value is None else text_value(str(value))


Sheet = tuple[Series, ...]


def remembered(work: Callable[[Series], Value]) -> Callable[[Series], Value]:
    """Works something out once for a column, and forgets it with the column."""

    @wraps(work)
    def once(series: Series) -> Value:
        if work not in series.memory:
            series.memory[work] = work(series)
        found: Value = series.memory[work]
        return found

    return once


def title(expected: Series, answer: Series) -> str:
    """What to call two columns that stand for each other: a name that somebody chose, if any."""
    return code(answer.name if answer.name_words and not expected.name_words else expected.name)


def _number(value: bool | float | Decimal | str) -> Decimal | str:
    """NaN and the infinities are text, which equals itself and takes part in no arithmetic."""
    number = as_decimal(value)
    return number if number.is_finite() else str(float(number))


def _spelled(number: Decimal) -> str:
    text = f"{number:f}" if -7 < number.adjusted() < 30 or not number else f"{number:.3g}"
    return text if len(text) < 14 or number == number.to_integral() else f"{float(number):.12g}"
