"""Whether two results are the same, and how they differ. Nothing here does I/O."""

from sqlassay_server.matching.diff import compare

__all__ = ["compare"]
