"""Something about a case that its author should look at."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    detail: str
    # The wrong query that passes, for a finding of weakness.
    sql: str = ""
