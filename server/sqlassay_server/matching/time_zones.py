"""Timestamps with a zone beside dates and those without one, in a session that is not in UTC.

The engine reads a value without a zone on the session's clock, so that `date_trunc('day', at)`
equals `at::date`. So does grading.
"""

from __future__ import annotations

from datetime import timedelta
from enum import Enum, auto
from typing import Any

import pyarrow as pa

from sqlassay_server.matching import equality
from sqlassay_server.matching.equality import Rule
from sqlassay_server.model.clock import UTC_ZONE, zone_named
from sqlassay_server.model.table import Kind, Table


class Zoning(Enum):
    ZONED = auto()
    ON_THE_CLOCK = auto()
    # Text that states its offset, and whatever is no instant. In UTC, every column.
    AS_IT_STANDS = auto()


def zoning_of(table: Table, index: int) -> Zoning:
    if table.time_zone == UTC_ZONE:
        return Zoning.AS_IT_STANDS
    values, kind = table.data.column(index), table.columns[index].kind
    if pa.types.is_temporal(values.type):
        return Zoning.ZONED if _has_zone(values) else Zoning.ON_THE_CLOCK
    if kind in equality.SPELLS_OTHER_KINDS and (first := values.drop_null()[:1].to_pylist()):
        text = str(first[0]).strip('"') if kind is Kind.NESTED else str(first[0])
        return Zoning.ON_THE_CLOCK if equality.is_zoneless_instant(text) else Zoning.AS_IT_STANDS
    return Zoning.AS_IT_STANDS


def zone_aware(rule: Rule, one: Zoning, other: Zoning) -> Rule:
    """The rule for a pair of columns, given the one that their kinds alone would get."""
    is_mixed = rule is Rule.INSTANT and {one, other} == {Zoning.ZONED, Zoning.ON_THE_CLOCK}
    return Rule.WALL_CLOCK if is_mixed else rule


def on_the_clock(values: pa.ChunkedArray[Any], zone: str) -> pa.ChunkedArray[Any]:
    """Timestamps with a zone as the session's clock shows them. Other values stay as they are."""
    if zone == UTC_ZONE or not _has_zone(values):
        return values
    # Not Arrow, which needs the host to have a database of zones.
    import polars as pl

    instants = pl.Series(values).dt
    offset: timedelta | None = zone_named(zone).utcoffset(None)
    if offset is None:
        shown = instants.convert_time_zone(zone).dt.replace_time_zone(None)
    else:
        shown = instants.replace_time_zone(None) + offset
    return pa.chunked_array([shown.to_arrow()])


def _has_zone(values: pa.ChunkedArray[Any]) -> bool:
    return getattr(values.type, "tz", None) is not None
