"""Which of a database's tables each dbt relation is, and what dbt says of them."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from sqlassay_server.dbt.manifest import Manifest, Node
from sqlassay_server.model.digest import digest
from sqlassay_server.model.schema import Schema, SchemaTable
from sqlassay_server.sql.text.names import unquoted
from sqlassay_server.warehouses.schemas.listing import written_path

# Where an engine puts a table for which nobody named a schema.
_DEFAULT_SCHEMAS = {"main", "public"}


class Relations:
    """A manifest, seen from one database.

    The database stands for the one that dbt built in, whatever it is called: a DuckDB file's name
    is its catalog, and a copy has another. A schema stands for another only where no namesake with
    other rows can be meant: the engines' default ones, and the one schema of a flat copy.
    """

    def __init__(self, manifest: Manifest, schema: Schema) -> None:
        self.manifest = manifest
        self.dialect = schema.dialect
        self._schema = schema
        self._listed: dict[str, list[SchemaTable]] = defaultdict(list)
        for table in schema.tables:
            self._listed[table.path[-1].casefold()].append(table)
        self._catalogs = {table.path[0] for table in schema.tables}
        self._stood_for = self._catalog_stood_for()
        self._schemas = {table.path[1].casefold() for table in schema.tables}
        self._dbt_schemas = {_path(node)[1].casefold() for node in manifest.nodes}
        self._flattened = self._flattened_names()
        self.tables = {node: own for node in manifest.nodes if (own := self._table_of(node))}

    def name_of(self, node: Node, *, with_schema: bool = False) -> str:
        """As the schema has it, which is how an agent is told to write it."""
        if not (table := self.tables.get(node)):
            return self._unlisted_name(node)
        catalog, schema, _ = table.path
        is_bare = "." not in re.sub(r'"[^"]*"|`[^`]*`', "", table.name)
        if is_bare and not with_schema:
            return table.name
        # DuckDB refuses a qualifier that could be either.
        if catalog and catalog.casefold() == schema.casefold():
            return written_path(table.path, self.dialect)
        if is_bare and schema:
            return f"{written_path([schema], self.dialect)}.{table.name}"
        return table.name

    def described(self) -> Schema:
        """The schema, with dbt's descriptions among its comments."""
        tables = {table.name: table for table in self._schema.tables}
        # A seed or a model may also be declared as a source, and then both have their say.
        for node, table in self.tables.items():
            tables[table.name] = _described(tables[table.name], node)
        return replace(self._schema, tables=tuple(tables.values()))

    def digest(self) -> str:
        """Of what each ref() and source() stands for."""
        meanings = (
            [x.package, x.title, x.is_latest, self.name_of(x), x.checksum]
            for x in self.manifest.nodes
        )
        return digest(sorted(meanings))

    def _unlisted_name(self, node: Node) -> str:
        """It may be there all the same. If not, the database says what it lacks."""
        catalog, schema, _ = map(str.casefold, _path(node))
        if not node.parts or catalog != self._stood_for:
            return node.relation
        # DuckDB would take `shop.orders` for `shop.main.orders` in shop.duckdb.
        own = [
            written_path([x], self.dialect) for x in self._catalogs if x and x.casefold() == schema
        ]
        return ".".join([*own, *node.parts[-2:]])

    def _flattened_names(self) -> set[str]:
        """The names that alone tell a relation, if the database is a copy without dbt's schemas."""
        if len(self._schemas) > 1 or not self._schemas <= _DEFAULT_SCHEMAS:
            return set()
        models = {_path(node)[2].casefold() for node in self.manifest.models}
        # SQLite, which has no catalogs, can have no schemas either.
        if any(self._catalogs) and not (models and models <= self._listed.keys()):
            return set()
        paths = {tuple(map(str.casefold, _path(node))) for node in self.manifest.nodes}
        return {name for name, count in Counter(x[2] for x in paths).items() if count == 1}

    def _catalog_stood_for(self) -> str | None:
        """The manifest's name for this database, unless it knows the database by its own."""
        named = {_path(node)[0].casefold() for node in self.manifest.nodes} - {""}
        own = set(map(str.casefold, self._catalogs))
        if named & own or len(own) > 1:
            return None
        built = self.manifest.models or self.manifest.nodes
        counts = Counter(_path(node)[0].casefold() for node in built)
        return max(sorted(counts), key=counts.__getitem__, default=None)

    def _table_of(self, node: Node) -> SchemaTable | None:
        catalog, schema, name = _path(node)
        is_flat = name.casefold() in self._flattened
        found = [
            table
            for table in self._listed.get(name.casefold(), ())
            if catalog.casefold() in ("", self._stood_for, table.path[0].casefold())
            and (is_flat or self._is_schema(schema.casefold(), table.path[1].casefold()))
        ]
        # Some engines can hold both `Orders` and `orders`.
        found = [table for table in found if table.path[1:] == (schema, name)] or found
        return found[0] if len(found) == 1 else None

    def _is_schema(self, named: str, listed: str) -> bool:
        if named == listed:
            return True
        is_default = _DEFAULT_SCHEMAS.issuperset(filter(None, (named, listed)))
        return is_default and named not in self._schemas and listed not in self._dbt_schemas


def _path(node: Node) -> tuple[str, ...]:
    return ("", "", "", *map(_plain, node.parts))[-3:]


def _plain(name: str) -> str:
    return unquoted(name) if len(name) > 1 and name[0] in '"`[' else name


def _described(table: SchemaTable, node: Node) -> SchemaTable:
    exact = {_plain(name): text for name, text in node.columns.items()}
    folded = {name.casefold(): text for name, text in exact.items()}
    columns = (
        replace(
            x, comment=_joined(exact.get(x.name) or folded.get(x.name.casefold(), ""), x.comment)
        )
        for x in table.columns
    )
    return replace(table, comment=_joined(node.description, table.comment), columns=tuple(columns))


def _joined(description: str, comment: str) -> str:
    """With `persist_docs` the comment is the description, which is then said once."""
    said, known = " ".join(description.split()), " ".join(comment.split())
    if said in known:
        return comment
    if known in said:
        return said
    return f"{said}{'.' * said[-1].isalnum()} {known}"
