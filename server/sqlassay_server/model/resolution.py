"""What a run's SQL with dbt's ref() and source() stood for when the run began."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Resolution:
    """For one database. Both mappings are by the SQL as it was written."""

    resolved: Mapping[str, str] = field(default_factory=dict)
    # Why it stands for nothing.
    refused: Mapping[str, str] = field(default_factory=dict)
    # Of what every name in the manifest stands for. Empty without a manifest.
    digest: str = ""

    def of(self, sql: str) -> str:
        return self.resolved.get(sql, sql)


NOTHING_RESOLVED = Resolution()
