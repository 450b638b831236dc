"""The job that lays two queries side by side and marks what differs, as well as time allows."""

import logging
from dataclasses import replace

from sqlassay_server.model.comparison import SqlLine
from sqlassay_server.model.schema import Schema
from sqlassay_server.sql import align_queries
from sqlassay_server.sql.schema_index import SchemaIndex
from sqlassay_server.sql.text.side_by_side import laid_out
from sqlassay_server.workers.protocol import FatalStep
from sqlassay_server.workers.session import PARSE_SECONDS, TOKENISE_SECONDS, Session

log = logging.getLogger(__name__)


def align_sql(
    session: Session,
    generated: str,
    expected: str,
    schema: Schema,
    repaired: str = "",
    has_failed: bool = False,
) -> list[SqlLine]:
    from sqlassay_server.sql.query.difference import difference_in_meaning

    texts, words = (generated.strip(), expected.strip()), None
    try:
        session.step("format", PARSE_SECONDS)
        texts = laid_out(generated, expected, schema.dialect)
        session.step("compare", PARSE_SECONDS)
        words = difference_in_meaning(*texts, SchemaIndex(schema))
    except FatalStep:
        pass
    except Exception:
        # A fault here must not cost the reviewer both queries and their rows.
        log.exception("Two queries were compared by their text alone")
    # The parser may have passed over the very thing that the engine refused.
    if has_failed and words and not any(word.differs for side in words for word in side):
        words = None
    session.step("align", TOKENISE_SECONDS)
    return align_queries(*texts, schema.dialect, words, repaired)


def named_part(schema: Schema, *queries: str) -> Schema:
    """The tables that the queries may name, since a worker is slow to take in thousands."""
    text = " ".join(queries).lower()
    names = (table.name.rpartition(".")[2].strip('"`[]').lower() for table in schema.tables)
    tables = (table for table, name in zip(schema.tables, names, strict=True) if name in text)
    return replace(schema, tables=tuple(tables))
