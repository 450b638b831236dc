"""Reads files that are held in memory as `cases draft` does."""

import io

from sqlassay_server.formats.sources.reading import read_sources
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.sighting import Sighting


def source(content, name="export", encoding=""):
    content = content.encode() if isinstance(content, str) else content
    return SourceFile(name, lambda: io.BytesIO(content), encoding)


def found_in(content, name="export", dialect="duckdb", encoding=""):
    return list(read_sources([source(content, name, encoding)], dialect))


def told(content, name="export", **options):
    """Each query's SQL, or why it was left out."""
    found = found_in(content, name, **options)
    return [each.sql if isinstance(each, Sighting) else each.why for each in found]
