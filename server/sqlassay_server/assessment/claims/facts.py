"""A result as a reply is checked against it: columns of numbers, and the labels of its rows."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from math import fsum, inf
from operator import itemgetter
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sqlassay_server.assessment.claims.dates import parts_of
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.measures import Measure, factors, measure_of
from sqlassay_server.assessment.forms.number_text import read_number
from sqlassay_server.assessment.forms.period_text import Parts, read_periods
from sqlassay_server.assessment.wording import words_of
from sqlassay_server.model.table import Kind, Table

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 5_000, 40, 30_000
LONGEST_SQL = 20_000
_LONGEST_LABEL = 200
_EPOCH = date(1970, 1, 1).toordinal()
_PERIOD_WORDS = {"year": "year", "yr": "year", "month": "month", "quarter": "quarter"}
_PERIOD_WORDS |= {"qtr": "quarter", "week": "week", "hour": "hour", "isodow": "weekday"}
_CHANGE = re.compile(r"growth|change|diff|delta|yoy|mom|increase|gap|vs", re.I)
_TIME_ORDER = ("year", "quarter", "month", "week", "day", "hour")
_GROUPS = re.compile(r"\bgroup\s+by\b", re.I)
_KEY = re.compile(r"(?:.*_)?(?:id|key|no|code|rank|rn)|.*[a-z]Id")

Rows = frozenset[int]


class Source(NamedTuple):
    """A result, and the query that gave it."""

    table: Table
    sql: str = ""


class Numbers:
    """A column of them."""

    def __init__(self, name: str, values: list[float | None], sql: str, unit: str = "") -> None:
        self.name, self.values = name, values
        self.present = [value for value in values if value is not None]
        self.is_change = bool(_CHANGE.search(name))
        self._sql, self._unit = sql, unit
        self._totals: dict[Rows, tuple[float, int]] = {}

    @cached_property
    def measure(self) -> Measure:
        if self._unit:
            return Measure(self._unit)
        largest = max(max(self.present, default=0), -min(self.present, default=0))
        return measure_of(self.name, self._sql, largest, all(map(float.is_integer, self.present)))

    @cached_property
    def total(self) -> float:
        return fsum(self.present)

    @cached_property
    def ranked(self) -> list[int]:
        """The rows that have a value, largest first."""
        rows = (row for row, value in enumerate(self.values) if value is not None)
        return sorted(rows, key=lambda row: -(self.values[row] or 0))

    @cached_property
    def _sizes(self) -> list[float]:
        return sorted(map(abs, self.present))

    @cached_property
    def _rows_by_size(self) -> list[int]:
        sizes = [inf if value is None else abs(value) for value in self.values]
        return sorted(range(len(sizes)), key=sizes.__getitem__)

    def is_like(self, other: "Numbers") -> bool:
        """Whether the two may be added or compared, which a count and an amount may not."""
        units = {self.measure.unit, other.measure.unit}
        if self.measure.is_count or other.measure.is_count:
            return units == {""} and not any(x % 1 for x in self.present[:9] + other.present[:9])
        return len(units - {""}) < 2

    def total_of(self, rows: Rows) -> tuple[float, int]:
        """The sum of these rows' values, and how many have one."""
        if rows not in self._totals:
            values = [value for row in rows if (value := self.values[row]) is not None]
            self._totals[rows] = fsum(values), len(values)
        return self._totals[rows]

    def states(self, figure: Figure, value: float | None) -> bool:
        """Whether the figure is that value of this column, in the figure's unit."""
        if value is None or (figure.is_negative and value > 0):
            return False
        return any(figure.fits(value * factor) for factor in factors(self.measure, figure.unit))

    def has(self, figure: Figure, among: Collection[int] | None = None) -> bool:
        if among is None and not figure.is_negative:
            return next(self._places(figure), None) is not None
        return next(self.rows_with(figure, among), None) is not None

    def rows_with(self, figure: Figure, among: Collection[int] | None = None) -> Iterator[int]:
        if among is not None and len(among) <= 16:
            yield from (row for row in among if self.states(figure, self.values[row]))
            return
        for place in self._places(figure):
            row = self._rows_by_size[place]
            is_signed = not figure.is_negative or (self.values[row] or 0) <= 0
            if is_signed and (among is None or row in among):
                yield row

    def _places(self, figure: Figure) -> Iterator[int]:
        """Those of the sizes that it fits."""
        for factor in factors(self.measure, figure.unit):
            for low, high in figure.spans:
                first = bisect_left(self._sizes, low / factor)
                yield from range(first, bisect_right(self._sizes, high / factor))


class Labels:
    """A column that says what each row is about."""

    def __init__(self, name: str, cells: list[Any], is_text: bool, part: str = "") -> None:
        self.name, self.is_text, self._part = name, is_text, part
        self.cells, self.rows = cells, _rows_by_cell(cells)
        self._are_dates = isinstance(next(iter(self.rows), None), date)
        self._indexes: dict[tuple[str, ...], dict[Any, list[int]]] = {}

    @cached_property
    def is_timed(self) -> bool:
        return self._are_dates or bool(self.periods)

    @cached_property
    def in_time(self) -> list[int]:
        """Its rows, earliest first."""
        order = sorted(self.periods, key=lambda each: [each[0].get(x, 0) for x in _TIME_ORDER])
        return [row for _, rows in order for row in rows]

    def rows_in(self, period: Parts) -> Sequence[int]:
        """Those that agree with a period in every part that both have."""
        if self._are_dates and period.keys() == {"year", "month", "day"}:
            # The usual case, which needs no index.
            with suppress(ValueError):
                if rows := self.rows.get(date(**period)):
                    return rows
        shared = tuple(sorted(self.periods[0][0].keys() & period.keys()))
        if not shared:
            return []
        key = itemgetter(*shared)
        if shared not in self._indexes:
            self._indexes[shared] = defaultdict(list)
            for parts, rows in self.periods:
                self._indexes[shared][key(parts)] += rows
        return self._indexes[shared].get(key(period), [])

    @cached_property
    def periods(self) -> list[tuple[Parts, Sequence[int]]]:
        """What period each distinct cell is, if they all are one."""
        cells = list(self.rows)
        parts: Sequence[Parts] = []
        if self._part:
            parts = [{self._part: int(cell)} for cell in cells]
        elif self._are_dates:
            parts = [parts_of(cell) for cell in cells]
        elif self.is_text and all(re.fullmatch("(?:19|20)[0-9]{2}", cell) for cell in cells):
            parts = [{"year": int(cell)} for cell in cells]
        elif self.is_text:
            parts = next(read_periods(cells), [])
        for each in parts:
            if "month" in each and "quarter" not in each:
                each["quarter"] = (each["month"] + 2) // 3
        return list(zip(parts, self.rows.values(), strict=False))


class Facts:
    def __init__(self, source: Source) -> None:
        table, self.sql = source.table, source.sql[:LONGEST_SQL]
        columns = table.columns[:MOST_COLUMNS]
        self.size = min(table.data.num_rows, MOST_ROWS, MOST_CELLS // max(len(columns), 1))
        self.row_count = table.row_count
        self.lacks_rows = table.truncated or self.size < table.row_count
        self.lacks_columns = len(table.columns) > MOST_COLUMNS
        self.numbers: list[Numbers] = []
        self.labels: list[Labels] = []
        # Whole numbers that stand for something, such as ids and years.
        self.keys: list[Numbers] = []
        self.flags: list[list[bool | None]] = []
        for index, column in enumerate(columns):
            cells = table.to_show(table.data.column(index).slice(0, self.size))
            self._add(column.name[:_LONGEST_LABEL], column.kind, cells, len(columns))
        self.everything = frozenset(range(self.size))

    def name_of(self, row: int) -> str:
        cells = (column.cells[row] for column in self.labels[:2])
        return " ".join(str(cell).removesuffix(".0") for cell in cells if cell is not None)

    def _add(self, name: str, kind: Kind, cells: "pa.ChunkedArray[Any]", width: int) -> None:
        if pa.types.is_boolean(cells.type):
            self.flags.append(cells.to_pylist())
        elif kind is Kind.NUMBER:
            self._add_numbers(name, _floats(cells), width)
        elif pa.types.is_date32(cells.type):
            # Arrow's own conversion of dates is slow.
            days: list[Any] = cells.cast(pa.int32()).to_pylist()
            dates = [None if day is None else date.fromordinal(_EPOCH + day) for day in days]
            self.labels.append(Labels(name, dates, is_text=False))
        elif kind is Kind.INSTANT and not pa.types.is_string(cells.type):
            # Nanoseconds do not fit Python's type.
            with suppress(ValueError, OverflowError):
                self.labels.append(Labels(name, cells.to_pylist(), is_text=False))
        elif kind not in (Kind.NULL, Kind.BYTES):
            texts: list[Any] = pc.utf8_slice_codeunits(cells, 0, _LONGEST_LABEL).to_pylist()
            self._add_texts(name, kind, texts)

    def _add_numbers(self, name: str, values: list[float | None], width: int) -> None:
        column, words = Numbers(name, values, self.sql), words_of(name)
        part = _PERIOD_WORDS.get(words[-1], "") if words and "per" not in words else ""
        is_first = not self.numbers and not self.labels and width > 1 < self.size <= 50
        is_grouping = is_first and bool(_GROUPS.search(self.sql))
        if is_grouping and all(1990 <= x <= 2100 for x in column.present):
            part = "year"
        limit = 2200 if part == "year" else 53
        is_period = part and all(x.is_integer() and 0 <= x <= limit for x in column.present)
        if is_period or (width > 1 and _KEY.fullmatch(name)):
            self.keys.append(column)
            self.labels.append(Labels(name, values, False, part if is_period else ""))
            return
        self.numbers.append(column)
        if is_grouping and all(map(float.is_integer, column.present)):
            # A rating that rows are counted by names them, and can be averaged too.
            self.labels.append(Labels(name, values, is_text=False))

    def _add_texts(self, name: str, kind: Kind, texts: list[str | None]) -> None:
        first = next(filter(None, texts), "")
        if read := read_number(first, kind):
            numbers = [read_number(text, kind) if text else None for text in texts]
            values = [float(each[0]) if each else None for each in numbers]
            unit = "second" if kind is Kind.INTERVAL else ""
            self.numbers.append(Numbers(name, values, "", unit))
            if unit or read[1] in (("%",), ("$",)):
                return
        self.labels.append(Labels(name, texts, is_text=True))


def _rows_by_cell(cells: list[Any]) -> dict[Any, Sequence[int]]:
    # The last row of each, which is all of them where no cell repeats.
    rows: dict[Any, Sequence[int]] = dict(zip(cells, zip(range(len(cells))), strict=True))
    if len(rows) < len(cells):
        repeated: dict[Any, list[int]] = defaultdict(list)
        for row, cell in enumerate(cells):
            repeated[cell].append(row)
        rows.update(repeated)
    rows.pop(None, None)
    return rows


def _floats(cells: "pa.ChunkedArray[Any]") -> list[float | None]:
    values: list[Any] = cells.cast(pa.float64(), safe=False).to_pylist()
    # Beyond this, sums and products would overflow. It also leaves NaN out.
    return [x if x is not None and -1e100 < x < 1e100 else None for x in values]
