"""A data product's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.policy import PolicyOverrides
from sqlassay_server.model.table import Limits

DEFAULT_DATABASE = "default"
DEFAULT_AGENT = "sql_query_agent"
DEFAULT_CURRENCY = "USD"
# What a label follows to later runs.
BY_RESULT, BY_SQL = "by_result", "by_sql"

# An agent's or the judge's keys from the product file, with `${...}` not expanded.
Settings = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Example:
    question: str
    sql: str


@dataclass(frozen=True, slots=True)
class Product:
    name: str
    # URIs by name, with `${...}` not expanded.
    databases: Mapping[str, str]
    description: str = ""
    instructions: str = ""
    examples: tuple[Example, ...] = ()
    limits: Limits = field(default_factory=Limits)
    grading: PolicyOverrides = field(default_factory=dict)
    agents: Mapping[str, Settings] = field(default_factory=dict)
    judge: Settings | None = None
    # Where relative paths start, and where command agents run.
    directory: str = ""
    keep_tables_days: float = 7.0
    # An IANA name. Empty leaves each session in the zone that its database gives it.
    time_zone: str = ""
    # What queries see as the present, in ISO 8601. Empty for the real one.
    as_of: str = ""
    carry_labels: str = BY_RESULT
    # What its agents' and its judge's prices, and the costs that agents report, are in.
    currency: str = DEFAULT_CURRENCY
    # The file that was last applied, as a path on the machine that applied it. Empty if unknown.
    file: str = ""
    # Of that file's settings, which tells an edit of the file from an edit of the product.
    file_digest: str = ""
    # The path of a dbt manifest, or of its project's folder. Empty without one.
    dbt: str = ""

    @property
    def default_agent(self) -> str | None:
        if DEFAULT_AGENT in self.agents:
            return DEFAULT_AGENT
        return next(iter(self.agents)) if len(self.agents) == 1 else None

    def database_named(self, name: str) -> str:
        """The key in `databases` that a case's `database` stands for."""
        if name in self.databases:
            return name
        if not name and len(self.databases) == 1:
            return next(iter(self.databases))
        known = ", ".join(sorted(self.databases))
        if not name:
            raise InvalidInput(f"{self.name} has several databases, so name one of: {known}.")
        has = "It has one, with no name" if known == DEFAULT_DATABASE else f"It has: {known}"
        raise InvalidInput(f"{self.name} has no database `{name}`. {has}.")
