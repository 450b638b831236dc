"""What columns' names and types suggest: a table's key, and which an agent might confuse."""

import re

from sqlglot import exp

from sqlassay_server.assessment.wording import words_of
from sqlassay_server.model.schema import SchemaColumn, SchemaTable
from sqlassay_server.sql.query.blocks import Block
from sqlassay_server.sql.query.lineage import Field
from sqlassay_server.sql.query.parsing import span_of

_ID_WORDS = ("id", "identifier", "key")
# What dbt's conventions put before a table's subject, as in `fct_orders` or `stg_shop__orders`.
_LAYER = re.compile("^(raw|base|stg|int|dim|fct|fact|mart)_(.+__)?", re.IGNORECASE)
_FAMILIES = {
    "moment": "date|timestamp",
    "number": r"u?(tiny|small|medium|big|huge)?int(eger|\d|\b)|num|dec|real|float|double",
    "text": "n?(var)?char|text|string",
}
# ClickHouse writes them around a type.
_WRAPPERS = re.compile(r"^((nullable|lowcardinality)\()+")
# They say what sort of value a column holds, and nothing of its subject.
_EMPTY_WORDS = {"is", "has", "of", "the", "code", "type"}


def key_of(table: SchemaTable) -> set[str]:
    """In lower case. A warehouse seldom declares one, so `id` or `order_id` then stands for it."""
    if declared := {each.name.lower() for each in table.columns if each.primary_key}:
        return declared
    own = "".join(words_of(_LAYER.sub("", table.name.rpartition(".")[2])))
    stems = {"", own, own.removesuffix("s"), own.removesuffix("es"), re.sub("ies$", "y", own)}
    names = {stem + word for stem in stems for word in _ID_WORDS}
    likely = [each.name.lower() for each in table.columns if "".join(words_of(each.name)) in names]
    return set(likely[:1])


def is_moment(column: SchemaColumn | None) -> bool:
    return bool(column and _family(column) == "moment")


def like_column(column: exp.Column, block: Block) -> str | None:
    """SQL for another date, or for a column of its type whose name shares the most words."""
    own, others = _with_others(column, block)
    if not own or _is_id(own):
        return None
    written = filter(span_of, block.select.find_all(exp.Column))
    # One that the SELECT uses as well has its own part to play.
    used = {x.name.lower() for x in written if x.table == column.table}
    free = [(x, sql) for x, sql in others if not (_is_id(x) or x.name.lower() in used)]
    if isinstance(column.parent, exp.Is):
        free = [(other, sql) for other, sql in free if other.nullable]
    shared = {sql: len(_words(own) & _words(other)) for other, sql in free}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best and (shared[best] or is_moment(own)) else None


def other_key(column: exp.Expr, partner: exp.Expr, block: Block) -> str | None:
    """SQL for another column that looks as if it joined to the partner.

    Where a column has its partner's name, and no other refers to the same table, nobody errs.
    """
    own, others = _with_others(column, block)
    field = block.lineage.term(column).as_field
    if not (own and field and _is_id(own)):
        return None
    if (key := key_of(block.lineage.table_of(field))) == {own.name.lower()}:
        return None
    for other, sql in others:
        if own.references and other.references == own.references:
            return sql
    if own.name.lower() == partner.name.lower():
        return None
    ids = [(other, sql) for other, sql in others if _is_id(other)]
    return next((sql for x, sql in ids if {x.name.lower()} == key), ids[0][1] if ids else None)


def _with_others(
    column: exp.Expr, block: Block
) -> tuple[SchemaColumn | None, list[tuple[SchemaColumn, str]]]:
    """The table's column, and those of its type that its source has of that table, with SQL."""
    lineage, field = block.lineage, block.lineage.term(column).as_field
    name = column.table if isinstance(column, exp.Column) else None
    source = next((each for each in block.sources if each.name == name), None)
    if not (field and source):
        return None, []
    own = lineage.column(field)
    fields = [(x, sql) for x, sql in block.columns(source) if isinstance(x, Field) and x != field]
    columns = [(lineage.column(x), sql) for x, sql in fields if x.table == field.table]
    return own, [(each, sql) for each, sql in columns if _family(each) == _family(own)]


def _family(column: SchemaColumn) -> str:
    declared = _WRAPPERS.sub("", column.type.lower())
    return next((x for x, start in _FAMILIES.items() if re.match(start, declared)), declared)


def _words(column: SchemaColumn) -> set[str]:
    return set(words_of(column.name)) - _EMPTY_WORDS


def _is_id(column: SchemaColumn) -> bool:
    is_named_so = any(word in _ID_WORDS for word in words_of(column.name)[-1:])
    return is_named_so or column.primary_key or bool(column.references)
