"""The PostgreSQL tables and views that the role may read."""

from typing import Any

from adbc_driver_manager import AdbcConnection

from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.warehouses.adbc import rows_of
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema

# A regclass prints as a query would write it. Partitions and extensions' own tables are left out.
_COLUMNS = """
SELECT c.oid::regclass::text AS table_name, about_table.description AS table_comment,
  current_database()::text AS catalog, n.nspname::text, c.relname::text,
  a.attname::text AS name, format_type(a.atttypid, a.atttypmod) AS type, a.attnotnull,
  about_column.description AS comment
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_description about_table ON about_table.objoid = c.oid
  AND about_table.classoid = 'pg_class'::regclass AND about_table.objsubid = 0
LEFT JOIN pg_description about_column ON about_column.objoid = c.oid
  AND about_column.classoid = 'pg_class'::regclass AND about_column.objsubid = a.attnum
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
  AND c.oid NOT IN (
    SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
ORDER BY a.attnum
"""
_KEYS = """
SELECT k.conrelid::regclass::text AS table_name, k.contype::text AS kind,
  (SELECT attname::text FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = own) AS name,
  k.confrelid::regclass::text AS other_table,
  (SELECT attname::text FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = other)
    AS other_name
FROM pg_constraint k, unnest(k.conkey, k.confkey) AS pair(own, other)
WHERE k.contype IN ('p', 'f') AND k.conparentid = 0
ORDER BY k.conname DESC
"""


def read_schema(connection: AdbcConnection) -> Schema:
    keys = {
        (key["table_name"], key["name"], key["kind"]): key for key in rows_of(connection, _KEYS)
    }

    def described(row: dict[str, Any]) -> ListedColumn:
        foreign = keys.get((row["table_name"], row["name"], "f"))
        column = SchemaColumn(
            row["name"],
            row["type"],
            nullable=not row["attnotnull"],
            primary_key=(row["table_name"], row["name"], "p") in keys,
            references=(foreign["other_table"], foreign["other_name"]) if foreign else None,
            comment=row["comment"] or "",
        )
        path = row["catalog"], row["nspname"], row["relname"]
        return ListedColumn(row["table_name"], row["table_comment"] or "", column, path)

    return build_schema("postgres", map(described, rows_of(connection, _COLUMNS)))
