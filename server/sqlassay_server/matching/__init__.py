"""Whether two results are the same, and how they differ. Nothing here does I/O."""

from sqlassay_server.matching.diff import compare
from sqlassay_server.matching.local_matcher import tables_differ

__all__ = ["compare", "tables_differ"]
