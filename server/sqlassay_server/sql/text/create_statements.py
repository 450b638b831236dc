"""How an engine is asked for the CREATE statements of a table or a view."""

from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.text.brackets import find, key_at, tree_of
from sqlassay_server.sql.text.names import path_at, sql_string


def statements_query(table: str, dialect: str) -> str:
    """SQL for a table's statement, then those of its indexes. Empty if the engine keeps none."""
    *schema, name = path_at(tree_of(table, dialect), 0, dialect)
    names = {"schema": schema[0] if schema else "main", "name": name, "written": table}
    template = dialect_named(dialect).create_statements
    return template.format(**{key: sql_string(text) for key, text in names.items()})


def view_query(statement: str, dialect: str) -> str | None:
    """The query of a CREATE VIEW, and None for any other statement."""
    nodes = tree_of(statement, dialect)
    if key_at(nodes, 1) != "VIEW" or (place := find(nodes, "AS")) is None:
        return None
    return statement[nodes[place + 1].start : nodes[-1].end]
