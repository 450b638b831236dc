"""Each value as a text, its key, that two values share exactly when grading calls them equal."""

from typing import NamedTuple

import pyarrow as pa
from sqlglot import exp

from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.in_warehouse import numbers
from sqlassay_server.matching.in_warehouse.inputs import EmbeddedQuery, Reading
from sqlassay_server.matching.in_warehouse.trees import Layers, fill
from sqlassay_server.matching.matcher import Unsettled
from sqlassay_server.matching.time_zones import Zoning, zoning_of
from sqlassay_server.model.policy import Precision
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects.record import InWarehouse

_ISO_IN_UTC = (
    "^[0-9]{4}-[0-9]{2}-[0-9]{2}"
    "([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]{1,9})?)?(Z|[+]00|[+]00:00)?)?$"
)
# Each field has a fixed width, so dropping the zeros at the end loses nothing.
_INSTANT = "RTRIM(REPLACE(x, '+00', ''), ' :.0')"


class Key(NamedTuple):
    # NULL for NULL.
    text: exp.Expr
    # Where one of these holds, the key cannot be trusted.
    unsure: list[exp.Expr]


def has_keys(kind: Kind) -> bool:
    """The others are respelled as they are fetched, in ways that SQL does not repeat."""
    return kind not in (Kind.NESTED, Kind.INTERVAL)


class KeyLayers(Layers):
    """The keys of one result, for one query."""

    def __init__(self, source: EmbeddedQuery, engine: InWarehouse, precision: Precision) -> None:
        super().__init__(source, engine)
        self._precision = precision
        self._keys: dict[Reading, Key] = {}

    def key(self, reading: Reading) -> Key:
        if reading not in self._keys:
            index = reading.column
            text, unsure = self._read(index, reading.rule)
            if reading.is_mixed and self._is_double(index) and not self.engine.spells_shortest:
                unsure = [*unsure, numbers.is_long(text)]
            group = "double" if self._is_double(index) else self.source.head.columns[index].kind
            if guard := self.engine.unsure.get(group):
                unsure = [*unsure, self.own(guard, x=self.columns[index])]
            self._keys[reading] = Key(text, unsure)
        return self._keys[reading]

    def _read(self, index: int, rule: Rule) -> Key:
        value, kind = self.columns[index], self.source.head.columns[index].kind
        if rule is Rule.APART or kind is Kind.NULL:
            is_there = fill("x IS NOT NULL", x=value)
            text = fill("CASE WHEN x THEN role END", x=is_there, role=self.source.role)
            return Key(self.let(text), [is_there] if kind is Kind.NULL else [])
        if not has_keys(kind):
            raise Unsettled("lists, structs, JSON and intervals are not compared there")
        if kind is Kind.NUMBER:
            return self._rounded(index) if rule is Rule.ROUNDED else self._number(index)
        if kind is Kind.BYTES:
            return Key(self.let(self.own(self.engine.hex, x=value)), [])
        if rule is Rule.WALL_CLOCK and zoning_of(self.source.head, index) is Zoning.ZONED:
            value = self.own(self.engine.on_the_clock, x=value)
        elif getattr(self._type(index), "tz", None):
            value = self.own(self.engine.zoned, x=value)
        text = self.let(self._text(value))
        if kind is Kind.INSTANT:
            return Key(self.let(fill(_INSTANT, x=text)), [fill("x LIKE '%BC%'", x=text)])
        if kind is Kind.TIME:
            # One with a zone is moved to UTC when it is fetched.
            return Key(text, [fill("x LIKE '%+%' OR x LIKE '%-%'", x=text)])
        if rule is Rule.NUMBER:
            return Key(numbers.from_text(self, text), [])
        is_instant = rule in (Rule.INSTANT, Rule.WALL_CLOCK)
        return self._text_as_instant(text) if is_instant else Key(text, [])

    def _text(self, value: exp.Expr) -> exp.Expr:
        return self.own(self.engine.text, x=value)

    def _type(self, index: int) -> pa.DataType:
        return self.source.head.data.schema.types[index]

    def _is_double(self, index: int) -> bool:
        return pa.types.is_floating(self._type(index))

    def _number(self, index: int) -> Key:
        value, engine, arrow_type = self.columns[index], self.engine, self._type(index)
        if pa.types.is_boolean(arrow_type):
            value = fill("CAST(x AS INT)", x=value)
        if pa.types.is_boolean(arrow_type) or pa.types.is_integer(arrow_type):
            return Key(self.let(self._text(value)), [])
        if not self._is_double(index):
            text = self.let(self.own(engine.decimal or engine.text, x=value))
            return Key(numbers.plain(self, numbers.with_leading_zero(text)), [])
        number = numbers.plain(self, self.own(engine.double or engine.text, x=value))
        if engine.spells_shortest:
            return Key(number, [])
        # Past these sizes, the last digits of a whole number are the engine's choice.
        template = "STR_POSITION(LTRIM(x, '-') || '.', '.') > most + 1"
        most = 7 if pa.types.is_float32(arrow_type) else 15
        return Key(number, [fill(template, x=number, most=most)])

    def _rounded(self, index: int) -> Key:
        number, unsure = self.key(Reading(index, Rule.NUMBER))
        is_double = self._is_double(index)
        text, near_a_half = numbers.rounded(self, number, self._precision, is_double=is_double)
        if is_double and not self.engine.spells_shortest:
            unsure = [*unsure, near_a_half]
        return Key(text, unsure)

    def _text_as_instant(self, text: exp.Expr) -> Key:
        is_simple = self.let(self.own(self.engine.matches, x=text, pattern=_ISO_IN_UTC))
        spelled = fill("REPLACE(REPLACE(x, 'T', ' '), 'Z', '')", x=text)
        key = fill(
            "CASE WHEN is_simple THEN instant WHEN NOT is_simple THEN 'text' END",
            is_simple=is_simple,
            instant=fill(_INSTANT, x=spelled),
        )
        template = "NOT is_simple AND (x LIKE '%-__-__%' OR x LIKE '%infinity')"
        return Key(self.let(key), [fill(template, is_simple=is_simple, x=text)])
