"""Keeps what the tests need of a dbt build, without anything of the machine or the moment."""

import json
import sys
from pathlib import Path

import duckdb

from sqlassay_server.sql.text.names import sql_string

BUILT = Path(__file__).with_name("built")
ABOUT = ("dbt_schema_version", "dbt_version", "project_name", "adapter_type")
KEYS = (
    *("database", "schema", "name", "alias", "identifier", "resource_type", "package_name"),
    *("source_name", "version", "latest_version", "relation_name", "description", "checksum"),
    *("source_description", "compiled_code"),
)


def trimmed(node):
    columns = {
        name: {"name": name, "description": column["description"]}
        for name, column in node["columns"].items()
    }
    kept = {key: node[key] for key in KEYS if key in node}
    if node["resource_type"] == "snapshot":
        kept.pop("checksum")
    return kept | {
        "config": {"materialized": node["config"].get("materialized")},
        "columns": columns,
    }


def manifest_of(project):
    whole = json.loads((project / "target/manifest.json").read_text())
    return {
        "metadata": {key: whole["metadata"][key] for key in ABOUT},
        "nodes": {key: trimmed(node) for key, node in sorted(whole["nodes"].items())},
        "sources": {key: trimmed(node) for key, node in whole["sources"].items()},
        "disabled": {key: [*map(trimmed, nodes)] for key, nodes in whole["disabled"].items()},
    }


def statements_of(project):
    with duckdb.connect(project / "bakery.duckdb", read_only=True) as db:
        listed = "SELECT DISTINCT table_schema FROM information_schema.tables ORDER BY 1"
        for (schema,) in db.execute(listed).fetchall():
            yield f"CREATE SCHEMA IF NOT EXISTS {schema};"
        listed = "SELECT schema_name, table_name, comment, sql FROM duckdb_tables() ORDER BY 1, 2"
        for schema, name, comment, sql in db.execute(listed).fetchall():
            yield sql
            table = f'{schema}."{name}"'
            # A snapshot's own columns hold the time of the build.
            own = "COLUMNS(lambda c: c NOT LIKE 'dbt%')"
            rows = db.execute(f"SELECT {own} FROM {table} ORDER BY ALL")
            columns = ", ".join(column[0] for column in rows.description)
            values = ", ".join(f"({', '.join(map(repr, row))})" for row in rows.fetchall())
            yield f"INSERT INTO {table} ({columns}) VALUES {values};"
            if comment:
                yield f"COMMENT ON TABLE {table} IS {sql_string(comment)};"
        listed = "SELECT sql FROM duckdb_views() WHERE NOT internal ORDER BY view_name"
        yield from (sql for (sql,) in db.execute(listed).fetchall())


if __name__ == "__main__":
    project = Path(sys.argv[1])
    BUILT.mkdir(exist_ok=True)
    (BUILT / "manifest.json").write_text(json.dumps(manifest_of(project), indent=1) + "\n")
    (BUILT / "bakery.sql").write_text("\n".join(statements_of(project)) + "\n")
