"""Which tables and views a query reads."""

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.sql.query.outline import outline_of


def tables_used(sql: str, probe: Probe) -> list[str]:
    """By the schema's names for them. What a view reads comes after the view."""
    used: dict[str, None] = {}
    queries = [(sql, probe.schema_index)]
    for query, schema_index in queries:
        outline = outline_of(query, schema_index)
        for name in outline.tables if outline else ():
            if name not in used and (inner := probe.view_query(name)):
                queries.append((inner, probe.schema_index.seen_from(name)))
            used[name] = None
    return list(used)
