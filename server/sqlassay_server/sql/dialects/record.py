"""The record of what one engine does. A default is what standard SQL does."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field

from sqlassay_server.sql.dialects.clocks import Clock
from sqlassay_server.sql.dialects.letter_case import CaseRule

REACHES_FILES = "reaches the server's files"
CHANGES_STATE = "changes the session or the server"
RUNS_TEXT = "runs SQL that cannot be checked"
_NOTHING = "(?!)"


@dataclass(frozen=True, slots=True)
class GateRules:
    """What the read-only gate has to know. No list can be complete: it backs the engine."""

    # The words that start a query, beside SELECT, WITH and VALUES, with spaces between them.
    openers: str = ""
    # By what they do, patterns for the names of functions, with spaces between them.
    unsafe_functions: Mapping[str, str] = field(default_factory=dict)
    # Symbols that a parser takes for part of a query, with what they do.
    unsafe_symbols: Mapping[str, str] = field(default_factory=dict)
    # A CTE may hold COPY, which writes in DuckDB's folder for spills however it is locked down.
    ctes_may_copy: bool = False
    # `(x).f` is `f(x)`, and so is `t.f` after `FROM lower('x') t`.
    dot_calls_functions: bool = False
    # A setting makes "a" a name, which then ends at a quote after a backslash.
    double_quotes_may_name: bool = False
    # If given, any other function in FROM that sqlglot does not know may be a stored procedure.
    table_functions: tuple[str, ...] = ()
    # `${name}` is filled in, `USING 'text'` runs a program, and `format.name` is a file.
    has_hive_extensions: bool = False
    # SEMANTIC_VIEW() is a clause, and no function.
    has_semantic_views: bool = False
    # As `unsafe_functions`, but refused only where those extensions are.
    hive_functions: Mapping[str, str] = field(default_factory=dict)
    # A query may have SETTINGS and INTO OUTFILE, and calls a table function without TABLE().
    has_clickhouse_clauses: bool = False


@dataclass(frozen=True, slots=True)
class ZoneSql:
    """How a session's time zone is set and told. SQL is empty where there is no way."""

    # With {} for the zone.
    set: str = ""
    # Gives the zone's `name` and, where that may be no IANA name, its present `shift`.
    ask: str = ""
    # Puts the session back in the server's own.
    reset: str = ""
    # How UTC is written in `set`.
    utc: str = "UTC"
    # The parameter of a driver's URI that names a zone, which the driver may not heed.
    uri_parameter: str = ""
    remedy: str = "Remove `time_zone` from the product, and set the zone on the server."


@dataclass(frozen=True, slots=True)
class Guards:
    """Statements that keep an `adbc://` session from writing, and from outrunning its deadline.

    They may hold {milliseconds}, {lock_milliseconds} and {lock_seconds}.
    """

    statements: tuple[str, ...] = ()
    # One more, under the first of these words that `SELECT VERSION()` holds.
    by_version: Mapping[str, str] = field(default_factory=dict)
    # They begin a transaction for each query, in which the zone is also set.
    are_per_query: bool = False


@dataclass(frozen=True, slots=True)
class Outages:
    """How the vendor says that a query is not to blame for its error."""

    codes: tuple[Container[int], ...] = ()
    # Finds the code and the SQLSTATE in a message, for not every driver has a field for them.
    written_as: str = _NOTHING
    # For a vendor without numbers, and for a gateway that passes on only the message.
    words: str = _NOTHING
    # SQLSTATEs, by their first characters. The usual ones need not be listed.
    states: tuple[str, ...] = ()
    # Codes that are outages unless the driver's status blames the query.
    mixed_codes: Container[int] = ()
    # Messages under an outage's SQLSTATE that one query can bring about every time.
    unclear_words: str = _NOTHING


@dataclass(frozen=True, slots=True)
class InWarehouse:
    """The pieces of SQL, each about `x`, with which the engine compares two results itself."""

    # sqlglot's name for the dialect in which they are read and written.
    dialect: str
    # The value as text that is compared byte by byte, whatever its column's collation.
    text: str
    # A quick integer for a text. It only proposes pairings, so it may be weak.
    column_hash: str
    # What stands for a row's text: no two rows may share one by more than chance in 64 bits.
    row_hash: str
    # Whether that is a signed 64-bit integer.
    has_hash: bool = True
    hex: str = "HEX(x)"
    length: str = "LENGTH(x)"
    # Whether text `x` has the pattern `pattern`, where the engine has instants at all.
    matches: str = ""
    # A decimal, and a double as its shortest decimal. Empty where `text` gives that.
    decimal: str = ""
    double: str = ""
    # Whether that is always the shortest. If not, values on which it could matter are unsure.
    spells_shortest: bool = True
    # A timestamp with a zone, such that `text` spells equal instants alike, and in UTC as others.
    zoned: str = "x"
    # The same as the session's clock shows it.
    on_the_clock: str = "CAST(x AS TIMESTAMP)"
    # Some text for a value of any type, which makes the engine work the value out.
    any_text: str = "CAST(x AS TEXT)"
    # By kind, or "double": a value that its column's first rows did not foretell.
    unsure: Mapping[str, str] = field(default_factory=dict)
    # Ends a subquery, so that the planner does not copy its expressions to each place of use.
    fence: str = ""


@dataclass(frozen=True, slots=True)
class SearchRules:
    """What the search for counter-examples needs of an engine."""

    # SQL for the names of the functions that the database's owner added.
    own_functions: str
    # How bytes are written, with `hex` as 00ff and `escaped` as \x00\xFF.
    bytes_literal: str
    # Made-up rows go into a copy in this process, and not into CTEs that the engine is sent.
    runs_in_process: bool = False
    # SQL for the schema's name of the table that the string `{name}` means, if the engine can tell.
    table_named: str = ""
    # Otherwise, SQL for the name of the database, if a query may qualify a table with it.
    database_name: str = ""
    # An aggregate takes an ORDER BY of its own.
    orders_aggregates: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    # sqlglot's name for it.
    name: str
    # Its name in a prompt. Prompts are hashed, so this never changes.
    title: str
    # Matches the next token. See `lexicon.any_of`.
    lexicon: re.Pattern[str]
    clock: Clock
    gate: GateRules
    # All of it was derived from sqlglot and none tested, so nothing may rest on its being right.
    is_generic: bool = False

    # Stored fingerprints hang on the next five, which therefore never change.
    # The unquoted words whose case has a meaning.
    case_counts: CaseRule | None = None
    # Those of which only the database can tell whether it has.
    case_may_count: CaseRule | None = None
    # "A" and "a" are two names.
    quotes_keep_case: bool = False
    # The tests prove on this engine which aliases are arbitrary. Others get fewer liberties.
    has_proven_aliases: bool = False
    # A name that becomes a value, or a key of a struct, does so as it was written.
    values_keep_spelling: bool = False

    # What an unquoted name is stored as. A name that this changes has to be quoted.
    stored_name: Callable[[str], str] = str
    # The marks before and after a quoted name.
    name_quotes: str = '""'
    # Reads the first rows of a table.
    first_rows: str = "SELECT {columns} FROM {table} LIMIT {rows}"
    # What a value is cast to, to be read as text.
    text_type: str = "VARCHAR"
    # What its `dayofweek` gives for a Sunday.
    dayofweek_of_sunday: int = 0
    # The same for its `weekday`, if it has one.
    weekday_of_sunday: int | None = None
    # `*` leaves out some columns that a query may name.
    star_hides_columns: bool = False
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

    # SQL for the CREATE statement of a table or a view, and then those of its indexes. Its strings
    # are {schema}, {name}, and {written} for the two as a query has them.
    create_statements: str = ""
    # Schemas that are not listed, beside information_schema and its like.
    system_schemas: tuple[str, ...] = ()
    zone: ZoneSql = field(default_factory=ZoneSql)
    guards: Guards = field(default_factory=Guards)
    outages: Outages = field(default_factory=Outages)
    # It is a service in the cloud, which takes seconds to start a query.
    is_slow_to_start: bool = False
    # Nobody is billed for a query, so that extra ones may run without being asked for.
    queries_are_free: bool = False
    # By the name of a conformance check: the SQL to use in place of its own, or None to skip it.
    conformance: Mapping[str, str | None] = field(default_factory=dict)
    # None unless its spelling of every value is known. A result that is too large then stays so.
    in_warehouse: InWarehouse | None = None
    # None where no search is made.
    search: SearchRules | None = None
