"""The record of what one engine does. A default is what standard SQL does."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Search:
    """What the search for counter-examples needs of an engine."""

    # SQL for the names of the functions that the database's owner added.
    own_functions: str
    # How bytes are written, with `hex` as 00ff and `escaped` as \x00\xFF.
    bytes_literal: str
    # Made-up rows go into a copy in this process, and not into CTEs that the engine is sent.
    runs_in_process: bool = False
    # SQL for the schema's name of the table that the string `{name}` means, if the engine can tell.
    table_named: str = ""


@dataclass(frozen=True, slots=True)
class Dialect:
    # sqlglot's name for it.
    name: str
    # What a value is cast to, to be read as text.
    text_type: str = "VARCHAR"
    # A column takes values of any type, and a date is text that may have a time of day.
    is_loosely_typed: bool = False
    # A name in double quotes that names nothing is a string.
    quoted_names_may_be_strings: bool = False
    # A CTE sees itself and those after it, without the word RECURSIVE.
    ctes_see_each_other: bool = False
    # The names in a view are looked for in the view's own schema first.
    views_look_in_own_schema: bool = False
    # An ungrouped column, or a subquery where one value is wanted, takes the first of many rows.
    takes_first_row: bool = False
    # Grouping by a primary key lets a query select the rest of its row.
    key_groups_its_row: bool = False
    # After DISTINCT, ORDER BY is refused unless its keys are selected.
    distinct_sorts_by_selected: bool = False
    # None where no search is made.
    search: Search | None = None
