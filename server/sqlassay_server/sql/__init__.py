"""Split, gate, compare and lay out SQL text. `dialect` is always sqlglot's name for one."""

from sqlassay_server.sql.dialects import DIALECTS
from sqlassay_server.sql.text.clock import clock_readings, pin_clock
from sqlassay_server.sql.text.read_only import check_fully_understood, check_read_only
from sqlassay_server.sql.text.side_by_side import align_queries
from sqlassay_server.sql.text.statements import (
    differ_in_telling_case,
    same_sql,
    single_query,
    split_queries,
)

__all__ = [
    "DIALECTS",
    "align_queries",
    "check_fully_understood",
    "check_read_only",
    "clock_readings",
    "differ_in_telling_case",
    "pin_clock",
    "same_sql",
    "single_query",
    "split_queries",
]
