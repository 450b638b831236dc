"""How an engine is asked for the CREATE statements of a table or a view."""

from sqlassay_server.sql.text.brackets import find, key_at, tree_of
from sqlassay_server.sql.text.names import path_at, quoted

# The first row is the table's or view's own statement, and the rest are those of its indexes.
_STATEMENTS = {
    "sqlite": """
        SELECT sql FROM sqlite_master WHERE lower(tbl_name) = lower({name})
          AND type <> 'trigger' AND sql IS NOT NULL ORDER BY type = 'index'""",
    "duckdb": """
        SELECT sql FROM (
          SELECT database_name, schema_name, table_name, sql, 0 AS place FROM duckdb_tables()
          UNION ALL SELECT database_name, schema_name, view_name, sql, 0 FROM duckdb_views()
          UNION ALL SELECT database_name, schema_name, table_name, sql, 1 FROM duckdb_indexes())
        WHERE database_name = current_database() AND lower(schema_name) = lower({schema})
          AND lower(table_name) = lower({name}) ORDER BY place""",
    # PostgreSQL keeps no statement, so the parts that matter are put together as one.
    "postgres": """
        SELECT CASE WHEN c.relkind IN ('v', 'm') THEN 'CREATE VIEW v (' || (
            SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
            WHERE attrelid = c.oid AND attnum > 0) || ') AS ' || pg_get_viewdef(c.oid)
          ELSE 'CREATE TABLE t (' || (SELECT string_agg(item, ', ' ORDER BY item) FROM (
            SELECT concat(quote_ident(attname),
              CASE WHEN attcollation > 0 THEN ' COLLATE ' || attcollation::regcollation END,
              CASE WHEN attgenerated <> '' THEN ' AS (' || pg_get_expr(adbin, adrelid) || ')' END)
            FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
            WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint
            WHERE conrelid = c.oid AND contype IN ('c', 'p', 'u', 'f')
              AND (conparentid = 0 OR contype <> 'f')) AS items(item)) || ')'
          END, 0 AS place FROM pg_class c WHERE c.oid = {written}::regclass
        UNION ALL SELECT pg_get_indexdef(indexrelid), 1 FROM pg_index
        WHERE indrelid = {written}::regclass ORDER BY 2, 1""",
}
DIALECTS_WITH_STATEMENTS = tuple(_STATEMENTS)


def statements_query(table: str, dialect: str) -> str:
    """`table` is the schema's name for it."""
    *schema, name = path_at(tree_of(table, dialect), 0, dialect)
    names = {"schema": schema[0] if schema else "main", "name": name, "written": table}
    return _STATEMENTS[dialect].format(**{key: quoted(text, "'") for key, text in names.items()})


def view_query(statement: str, dialect: str) -> str | None:
    """The query of a CREATE VIEW, and None for any other statement."""
    nodes = tree_of(statement, dialect)
    if key_at(nodes, 1) != "VIEW" or (place := find(nodes, "AS")) is None:
        return None
    return statement[nodes[place + 1].start : nodes[-1].end]
