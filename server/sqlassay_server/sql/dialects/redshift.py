"""Redshift. Its record stays a generic one, since no rule of it was ever tried on the service."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from sqlassay_server.sql.dialects import record
from sqlassay_server.sql.dialects.generic import generic_record
from sqlassay_server.sql.dialects.postgres import POSTGRES

# Unlike now(), Redshift's own two give no zone.
_WALL_TIME = POSTGRES.clock.words["LOCALTIMESTAMP"]
_CLOCK = replace(
    POSTGRES.clock,
    words={**POSTGRES.clock.words, "SYSDATE": _WALL_TIME},
    calls={**POSTGRES.clock.calls, "GETDATE": _WALL_TIME},
)


@cache
def redshift_record(known: Sequence[record.Dialect]) -> record.Dialect:
    return replace(
        generic_record("redshift", known),
        clock=_CLOCK,
        zone=record.ZoneSql("SET timezone TO '{}'", "SELECT current_setting('timezone') AS name"),
    )
