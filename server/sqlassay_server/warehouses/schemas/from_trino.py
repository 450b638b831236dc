"""The tables and views of a catalog of Trino's, or of all if the URI names none."""

from collections.abc import Callable
from typing import Any

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path

# Unlike information_schema, this has the comments, and reaches across catalogs.
_COLUMNS = """
SELECT table_cat, table_schem, c.table_name, t.comment, column_name, type_name, is_nullable, remarks
FROM system.jdbc.columns AS c LEFT JOIN (
  SELECT * FROM system.metadata.table_comments WHERE catalog_name {catalogs}) AS t
ON (catalog_name, schema_name, t.table_name) = (table_cat, table_schem, c.table_name)
WHERE table_cat {catalogs} AND table_schem <> 'information_schema'
ORDER BY ordinal_position"""


def read_schema(rows_of: Callable[[str], list[Any]], catalog: str, schema: str) -> Schema:
    """Trino has no keys, and keeps all names in lower case."""
    catalog, schema = catalog.lower(), schema.lower()
    catalogs = "= '{}'".format(catalog.replace("'", "''")) if catalog else "<> 'system'"
    rows = []
    for *path, about, name, type_name, nullable, remark in rows_of(
        _COLUMNS.format(catalogs=catalogs)
    ):
        needless = 0 if not catalog else 2 if path[1] == schema else 1
        column = SchemaColumn(name, type_name, nullable != "NO", comment=remark or "")
        written = written_path(path[needless:], "trino")
        rows.append(ListedColumn(written, about or "", column, tuple(path)))
    return build_schema("trino", rows)
