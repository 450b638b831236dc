"""A Snowflake Cortex Analyst semantic model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlassay_server.formats.tools.contents import Contents
from sqlassay_server.formats.tools.cortex_model import Model, Relationship, Table, Term
from sqlassay_server.formats.tools.cortex_queries import over_base_tables
from sqlassay_server.formats.tools.cortex_tables import Inexpressible, Select, source_of, stored
from sqlassay_server.model.product import Example

_LEAK = (
    "Verified queries also guide the agent, so as cases they leak their answers, "
    "and score higher than new questions would."
)


def is_cortex_model(document: dict[object, object]) -> bool:
    if not isinstance(tables := document.get("tables"), list):
        return False
    return any(isinstance(table, dict) and "base_table" in table for table in tables)


def read_cortex_model(document: dict[object, object]) -> Contents:
    model = Model.model_validate(document)
    cases: list[dict[str, object]] = []
    examples, rejected = [], {}
    for number, each in enumerate(model.verified_queries, 1):
        sql = each.sql.strip()
        try:
            sql = over_base_tables(sql, model)
        except Inexpressible as why:
            rejected[number] = f"{why}. Write the query over the base tables."
        cases.append({"question": each.question, "sql": sql})
        if each.question and sql and number not in rejected:
            examples.append(Example(each.question, sql))
    parts = (
        model.description,
        model.custom_instructions,
        model.module_custom_instructions.sql_generation,
        *("\n".join(_described(model, table)) for table in model.tables),
        _listed("Metrics over several tables:", [_line(m, m.sql, "Metric") for m in model.metrics]),
        _listed("Joins, each from many rows to one:", list(map(_join, model.relationships))),
    )
    notes = [_LEAK if cases else "The model has no verified queries."]
    if unused := sorted(set(model.unused_keys())):
        notes.append(f"These keys of the model are not imported: {', '.join(unused)[:600]}.")
    return Contents(
        cases,
        instructions="\n\n".join(part.strip() for part in parts if part),
        examples=tuple(examples),
        notes=tuple(notes),
        rejected=rejected,
    )


def _described(model: Model, table: Table) -> Iterator[str]:
    """The agent sees only base tables, so each term is given in their columns."""
    source = table.name
    with suppress(Inexpressible):
        source = source_of(table)
    is_renamed = stored(table.name) != stored(table.base_table.table)
    alias = f" AS {table.name}" if is_renamed and (model.relationships or model.metrics) else ""
    yield f"{source}{alias}: {(table.description or table.name).strip()}"
    for kind, terms in (("", table.columns), ("Metric", table.metrics), ("Filter", table.filters)):
        for term in terms:
            sql = term.sql
            with suppress(Inexpressible):
                sql = Select(model, table, is_for_reading=True).term(term)
            if kind or term.description or term.synonyms or sql != term.name:
                yield _line(term, sql, kind, is_named=bool(model.relationships))


def _line(term: Term, sql: str, kind: str, *, is_named: bool = False) -> str:
    """With `is_named`, a join or another table's formula may call it by its name."""
    meaning = (term.description or term.name).strip()
    synonyms = [term.synonyms] if isinstance(term.synonyms, str) else term.synonyms
    is_hidden = term.description and (kind or (is_named and stored(sql) != stored(term.name)))
    others = ", ".join(filter(None, [term.name if is_hidden else "", *synonyms]))
    return f"- {kind}{' ' * bool(kind)}`{sql}`: {meaning}" + f" (called {others})" * bool(others)


def _join(each: Relationship) -> str:
    pairs = (
        f"{each.left_table}.{pair.left_column} {pair.type or '='} "
        f"{each.right_table}.{pair.right_column}"
        for pair in each.relationship_columns
    )
    return f"- `{' AND '.join(pairs)}`"


def _listed(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([heading, *lines]) if lines else ""
