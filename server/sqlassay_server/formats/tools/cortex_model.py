"""The parts of a Cortex semantic model, or of a semantic view's YAML, that an import uses."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict, Field, model_validator


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {str(key): value for key, value in given.items() if value not in (None, "")}

    def unused_keys(self) -> Iterator[str]:
        """At any depth."""
        yield from self.model_extra or ()
        for name in type(self).model_fields:
            value = getattr(self, name)
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, _Part):
                    yield from part.unused_keys()


class Term(_Part):
    """A dimension, a fact, a metric or a filter."""

    name: str
    expr: str = ""
    description: str = ""
    synonyms: list[str | None] | str = []

    @property
    def sql(self) -> str:
        return self.expr or self.name


class Filter(Term):
    # Without one, no query can use it, but the agent can still be told of it.
    name: str = ""


class Base(_Part):
    database: str = ""
    schema_: str = Field("", alias="schema")
    table: str = ""
    # A query, in place of the other three.
    definition: str = ""


class Table(_Part):
    name: str
    description: str = ""
    base_table: Base = Field(default_factory=Base.model_construct)
    dimensions: list[Term] = []
    time_dimensions: list[Term] = []
    measures: list[Term] = []
    facts: list[Term] = []
    metrics: list[Term] = []
    filters: list[Filter] = []

    @property
    def columns(self) -> list[Term]:
        return [*self.time_dimensions, *self.dimensions, *self.measures, *self.facts]


class ColumnPair(_Part):
    left_column: str = ""
    right_column: str = ""
    # Empty for equality, else `asof` or `range`.
    type: str = ""


class Relationship(_Part):
    """Many rows on the left belong to one on the right."""

    name: str = ""
    left_table: str = ""
    right_table: str = ""
    relationship_columns: list[ColumnPair] = []

    @property
    def is_by_equality(self) -> bool:
        pairs = self.relationship_columns
        return bool(pairs) and all(p.left_column and p.right_column and not p.type for p in pairs)


class Variable(_Part):
    name: str


class Verified(_Part):
    name: str = ""
    question: str = ""
    sql: str = ""


class Modules(_Part):
    sql_generation: str = ""


class Model(_Part):
    name: str = ""
    description: str = ""
    custom_instructions: str = ""
    module_custom_instructions: Modules = Field(default_factory=Modules)
    tables: list[Table]
    relationships: list[Relationship] = []
    metrics: list[Term] = []
    variables: list[Variable] = []
    verified_queries: list[Verified] = []
