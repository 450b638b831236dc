"""SQLite."""

from sqlassay_server.sql.dialects.record import Dialect, Search

SQLITE = Dialect(
    "sqlite",
    is_loosely_typed=True,
    quoted_names_may_be_strings=True,
    ctes_see_each_other=True,
    takes_first_row=True,
    search=Search("SELECT '' WHERE 0", "X'{hex}'", runs_in_process=True),
)
