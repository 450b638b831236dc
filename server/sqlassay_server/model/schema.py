"""What a database holds, as agents, the judge and the schema browser see it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class SchemaColumn:
    # Unquoted.
    name: str
    type: str
    nullable: bool = True
    primary_key: bool = False
    # For a foreign key: the other table's `name`, and its column.
    references: tuple[str, str] | None = None
    comment: str = ""


@dataclass(frozen=True, slots=True)
class SchemaTable:
    # As a query would write it: qualified and quoted where it must be.
    name: str
    columns: tuple[SchemaColumn, ...]
    comment: str = ""
    # Its catalog, schema and own name, unquoted. A part is empty where the engine has none.
    path: tuple[str, str, str] = field(default=("", "", ""), compare=False)


@dataclass(frozen=True, slots=True)
class Schema:
    # sqlglot's name for it.
    dialect: str
    # Tables and views, sorted by name.
    tables: tuple[SchemaTable, ...]
