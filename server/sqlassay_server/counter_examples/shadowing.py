"""Points a query at stand-ins for its tables. Whatever might still reach a real one is refused."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlassay_server.counter_examples.catalogue import Catalogue
from sqlassay_server.counter_examples.reading.blocks import Clause, Source, blocks_of, sources_of
from sqlassay_server.counter_examples.reading.edits import Edit, edited, with_ctes, written
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.counter_examples.unsteady import refuse_unsteady
from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.sql import single_query
from sqlassay_server.sql.text.brackets import Nodes, find, key_at, split_at_commas, tree_of, walk
from sqlassay_server.sql.text.create_statements import view_query
from sqlassay_server.sql.text.names import folded, name_if_any, names_in, path_at, quoted

_FILE_READERS = ("READ_CSV", "READ_PARQUET")
_FUNCTIONS_OF_THEIR_ARGUMENTS = ("unnest", "generate_", "range", "json", "regexp_", "string_to_")


@dataclass(slots=True)
class Shadowed:
    sql: str = ""
    # The tables that it reads, through views too.
    tables: dict[str, SchemaTable] = field(default_factory=dict)
    # The tables for which each name or alias stands somewhere in it.
    aliases: dict[str, list[SchemaTable]] = field(default_factory=dict)
    # Each view as a CTE, after those that it reads.
    views: dict[str, str] = field(default_factory=dict)
    ctes: set[str] = field(default_factory=set)


def shadowed(sql: str, catalogue: Catalogue) -> Shadowed:
    dialect, found = catalogue.dialect, Shadowed()
    body = _redirected(single_query(sql, dialect), (), found, catalogue)
    found.sql = with_ctes(list(found.views.values()), body, dialect)
    nodes = tree_of(found.sql, dialect)
    columns = {folded(c.name, dialect) for table in found.tables.values() for c in table.columns}
    refuse_unsteady(nodes, columns, catalogue)
    if dialect != "sqlite":
        # Should a table be read in some way that was missed, the query fails.
        left = [name for name in names_in(nodes, dialect) - found.ctes if catalogue.find((name,))]
        traps = [
            f"{quoted(name)} AS (SELECT 1 WHERE {failing_if('TRUE')})" for name in sorted(left)
        ]
        found.sql = with_ctes(traps, found.sql, dialect)
    return found


def failing_if(condition: str, dialect: str = "") -> str:
    """SQL that raises an error if the condition holds, and is true otherwise."""
    if dialect == "sqlite":
        return f"abs(CASE WHEN {condition} THEN -9223372036854775807 - 1 ELSE 0 END) = 0"
    return f"CAST(CASE WHEN {condition} THEN 'stop' ELSE '0' END AS INTEGER) = 0"


def _redirected(sql: str, home: tuple[str, ...], found: Shadowed, catalogue: Catalogue) -> str:
    dialect = catalogue.dialect
    nodes = tree_of(sql, dialect)
    may_recurse = any(near[index].key == "RECURSIVE" for near, index in walk(nodes))
    edits: list[Edit] = []
    for block in blocks_of(sql, nodes, dialect):
        found.ctes |= block.ctes
        if may_recurse and any(catalogue.find((name,), home) for name in block.ctes):
            raise NoSearch("a recursive WITH reuses the name of a table")
        for select in block.selects():
            for source in sources_of(sql, select["FROM"].body if "FROM" in select else (), dialect):
                if table := _table_of(sql, source, block.ctes, home, catalogue):
                    alias = source.alias or source.path[-1]
                    _include(table, found, catalogue)
                    found.aliases.setdefault(alias, []).append(table)
                    keeps_name = "" if source.alias else f" AS {written(sql, source.nodes[-1:])}"
                    span = source.nodes[0].start, source.nodes[-1].end
                    edits.append(Edit(*span, catalogue.stand_in(table) + keeps_name))
                    if dialect == "postgres" and "GROUP BY" in select:
                        edits += _grouped_by_dependents(select, alias, table, block.nodes)
    taken = {edit.start for edit in edits}
    edits += (edit for edit in _unqualified(nodes, catalogue) if edit.start not in taken)
    return edited(sql, edits)


def _table_of(
    sql: str, source: Source, ctes: frozenset[str], home: tuple[str, ...], catalogue: Catalogue
) -> SchemaTable | None:
    name = written(sql, source.nodes)
    if source.is_call:
        if not source.path[-1].startswith(_FUNCTIONS_OF_THEIR_ARGUMENTS) or "sql" in name.lower():
            raise NoSearch(f"{name}() may read the real tables")
        return None
    if len(source.path) == 1 and source.path[0] in ctes:
        return None
    if not (table := catalogue.find(source.path, home)):
        raise NoSearch(f"{name} is not among the tables whose rows can be replaced")
    return table


def _include(table: SchemaTable, found: Shadowed, catalogue: Catalogue) -> None:
    statement = catalogue.statements(table)[0]
    nodes = tree_of(statement, catalogue.dialect)
    # Only a folder's own views can read files, and each is all of one table.
    if key_at(nodes, 1) == "TABLE" or any(node.key in _FILE_READERS for node in nodes):
        found.tables[table.name] = table
    elif not (body := view_query(statement, catalogue.dialect)):
        raise NoSearch(f"{table.name} is a virtual table")
    elif table.name not in found.views:
        body = _redirected(body, catalogue.path_of(table)[:-1], found, catalogue)
        columns = ", ".join(quoted(column.name) for column in table.columns)
        found.views[table.name] = f"{catalogue.stand_in(table)}({columns}) AS ({body})"


def _unqualified(nodes: Nodes, catalogue: Catalogue) -> Iterator[Edit]:
    """`sales.orders.id` becomes `orders.id`, since a stand-in is in no schema."""
    for near, index in walk(nodes):
        if key_at(near, index + 3) == "." and key_at(near, index - 1) != ".":
            path = path_at(near, index, catalogue.dialect)
            table = path if key_at(near, index + 2 * len(path)) == "*" else path[:-1]
            if len(table) > 1 and catalogue.find(table):
                yield Edit(near[index].start, near[index + 2 * len(table) - 2].start, "")


def _grouped_by_dependents(
    select: dict[str, Clause], alias: str, table: SchemaTable, block: Nodes
) -> Iterator[Edit]:
    """PostgreSQL lets GROUP BY a primary key stand for its whole row, but a stand-in has no key."""
    group, outputs = select["GROUP BY"], split_at_commas(select["SELECT"].body)
    if find(group.body, "ROLLUP", "CUBE", "GROUPING") is not None:
        return
    has_star = any(item[-1].key == "*" for item in outputs)
    grouped = set()
    for item in split_at_commas(group.body):
        if len(item) == 1 and item[0].key.isdigit() and not has_star:
            item = outputs[int(item[0].key) - 1]
            item = item[: find(item, "AS")]
        path = path_at(item, 0, "postgres")
        if len(item) == 2 * len(path) - 1 and path[-2:-1] in ((), (alias,)):
            grouped.add(name_if_any(item[-1], "postgres"))
    key = {column.name for column in table.columns if column.primary_key}
    if key and key <= grouped:
        named = names_in(block, "postgres")
        for column in table.columns:
            if column.name not in key and (has_star or column.name in named):
                yield Edit(group.end, group.end, f", {quoted(alias)}.{quoted(column.name)}")
