"""A span of time as Go writes it, such as 7m12.5s, which services and drivers have taken up."""

import re

_SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
# A number and its unit. A span is one or more.
PART = rf"(\d+(?:\.\d+)?)({'|'.join(_SECONDS_IN)})"


def seconds_of(span: str) -> float:
    return sum(float(count) * _SECONDS_IN[unit] for count, unit in re.findall(PART, span))
