"""Redshift. Its record stays a generic one, since no rule of it was ever tried on the service."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from sqlassay_server.sql.dialects import record
from sqlassay_server.sql.dialects.generic import generic_record


@cache
def redshift_record(known: Sequence[record.Dialect]) -> record.Dialect:
    return replace(
        generic_record("redshift", known),
        zone=record.ZoneSql("SET timezone TO '{}'", "SELECT current_setting('timezone') AS name"),
    )
