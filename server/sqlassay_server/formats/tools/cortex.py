"""A Snowflake Cortex Analyst semantic model."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from sqlassay_server.formats.tools.contents import Contents
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.product import Example
from sqlassay_server.sql.text.tokens import tokenize

_LEAK = (
    "Verified queries also guide the agent, so as cases they leak their answers, "
    "and score higher than new questions would."
)


class _Column(BaseModel):
    name: str
    expr: str
    description: str | None = None


class _Base(BaseModel):
    database: str = ""
    schema_: str = Field("", alias="schema")
    table: str

    def __str__(self) -> str:
        return ".".join(filter(None, (self.database, self.schema_, self.table)))


class _Table(BaseModel):
    name: str
    description: str | None = None
    base_table: _Base
    dimensions: list[_Column] = []
    time_dimensions: list[_Column] = []
    measures: list[_Column] = []
    facts: list[_Column] = []

    @property
    def columns(self) -> list[_Column]:
        return [*self.time_dimensions, *self.dimensions, *self.measures, *self.facts]

    def as_query(self) -> str:
        selected = (c.name if c.expr == c.name else f"{c.expr} AS {c.name}" for c in self.columns)
        return f"SELECT {', '.join(selected) or '*'} FROM {self.base_table}"

    def described(self) -> str:
        terms = (
            f"- `{c.expr}`: {(c.description or c.name).strip()}"
            for c in self.columns
            if c.description or c.expr != c.name
        )
        return "\n".join([f"{self.base_table}: {(self.description or self.name).strip()}", *terms])


class _Verified(BaseModel):
    question: str
    sql: str


class _Model(BaseModel):
    description: str | None = None
    custom_instructions: str | None = None
    module_custom_instructions: dict[str, str] = {}
    tables: list[_Table]
    verified_queries: list[_Verified] = []


def is_cortex_model(document: dict[object, object]) -> bool:
    if not isinstance(tables := document.get("tables"), list):
        return False
    return any(isinstance(table, dict) and "base_table" in table for table in tables)


def read_cortex_model(document: dict[object, object]) -> Contents:
    model = _Model.model_validate(document)
    logical = {table.name.upper(): table.as_query() for table in model.tables}
    verified = tuple(
        Example(each.question, _over_base_tables(each.sql.strip(), logical))
        for each in model.verified_queries
    )
    parts = (
        model.description,
        model.custom_instructions,
        model.module_custom_instructions.get("sql_generation"),
        *(table.described() for table in model.tables),
    )
    return Contents(
        [{"question": each.question, "sql": each.sql} for each in verified],
        instructions="\n\n".join(part.strip() for part in parts if part),
        examples=verified,
        notes=(_LEAK if verified else "The model has no verified queries.",),
    )


def _over_base_tables(sql: str, logical: Mapping[str, str]) -> str:
    """Defines in a WITH each logical table that the query reads, as `__name` or as `name`."""
    try:
        tokens = tokenize(sql, "postgres")
    except InvalidSql:
        return sql
    keys = ["", *(token.key for token in tokens), "", ""]
    read, defined = {}, set()
    for at, token in enumerate(tokens):
        before, name, after, later = keys[at : at + 4]
        if (after, later) == ("AS", "("):
            defined.add(name)
        is_table = before in ("FROM", "JOIN") or name.startswith("__")
        if is_table and after != "." and (query := logical.get(name.removeprefix("__"))):
            read[name] = f"{token.text} AS ({query})"
    definitions = ",\n".join(text for name, text in read.items() if name not in defined)
    if not definitions:
        return sql
    if keys[1] != "WITH":
        return f"WITH {definitions}\n{sql}"
    opening = tokens[1 if keys[2] == "RECURSIVE" else 0].end
    return f"{sql[:opening]} {definitions},\n{sql[opening:].lstrip()}"
