"""A session's time zone: what a server's answer means, and how this process takes one on."""

import os
import re
import time
import zoneinfo
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from pathlib import Path

from sqlassay_server.model.clock import UTC_ZONE, is_zone, zone_named

_OFFSET = re.compile(r"([+-]?)(\d\d?)(?::(\d\d))?")
_NAMES_OF_UTC = ("Etc/UTC", "GMT", "Etc/GMT", "UCT", "Universal", "Zulu")


def zone_in(answer: Mapping[str, object]) -> str | None:
    """The zone in the row that `ZoneSql.ask` gave: an IANA name, or an offset such as +05:30."""
    cells = {column.lower(): str(cell) for column, cell in answer.items()}
    name = cells.get("name") or cells.get("value", "")
    if is_zone(name):
        return UTC_ZONE if name in _NAMES_OF_UTC else name
    offset = _OFFSET.fullmatch(cells.get("shift", name))
    if not offset or int(offset[2]) > 23:
        return None
    spelled = f"{int(offset[2]):02d}:{offset[3] or '00'}"
    return UTC_ZONE if spelled == "00:00" else f"{offset[1] or '+'}{spelled}"


def keep_the_same_time(one: str, other: str) -> bool:
    """Whether two zones agree all through the past year. A server may rename the one it got."""
    now, first, second = datetime.now(UTC), zone_named(one), zone_named(other)
    days = (now - timedelta(days) for days in range(366))
    return all(d.astimezone(first).utcoffset() == d.astimezone(second).utcoffset() for d in days)


@contextmanager
def process_in(zone: str) -> Iterator[None]:
    """Puts the whole process in a zone, for SQLite's 'localtime' and 'utc' know no other."""
    if zone == UTC_ZONE and time.tzname == (UTC_ZONE, UTC_ZONE):
        yield
        return
    before = os.environ.get("TZ")
    os.environ["TZ"] = f":{_rules_of(zone)}"
    time.tzset()
    try:
        yield
    finally:
        if before is None:
            del os.environ["TZ"]
        else:
            os.environ["TZ"] = before
        time.tzset()


@cache
def _rules_of(zone: str) -> str:
    """The file that Python reads. Given a name that the host lacks, C would silently use UTC."""
    hosts = (Path(folder, zone) for folder in zoneinfo.TZPATH)
    return str(next(filter(Path.is_file, hosts), None) or files("tzdata") / "zoneinfo" / zone)
