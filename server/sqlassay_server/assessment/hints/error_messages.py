"""How each engine words each kind of error. A group holds the name that it is about."""

from sqlassay_server.assessment.hints.causes import Cause

_OURS = {
    Cause.NOT_ONE_QUERY: r"^Only (?:a read-only|one) query may run|^There is no query here",
    Cause.TIMEOUT: r"^The query .*time limit",
    Cause.SYNTAX: r"is never closed\.$|understood, and reading stopped at `",
}
_SQLITE = {
    Cause.UNKNOWN_COLUMN: r"^no such column: (.+?)(?: - should this be .*)?$",
    Cause.UNKNOWN_TABLE: r"^no such table: (.+)",
    Cause.AMBIGUOUS_COLUMN: r"^ambiguous column name: (.+)",
    Cause.UNKNOWN_FUNCTION: r"^no such function",
    Cause.GROUPING: r"^misuse of aggregate",
    Cause.SYNTAX: r"syntax error|^incomplete input|^unrecognized token",
}
_POSTGRES = {
    Cause.UNKNOWN_COLUMN: r"^column (.+?) does not exist",
    Cause.UNKNOWN_TABLE: r'^relation (".+?") does not exist|FROM-clause entry for table',
    Cause.AMBIGUOUS_COLUMN: r'^column reference (".+?") is ambiguous',
    Cause.UNKNOWN_FUNCTION: r"^function .+ does not exist",
    Cause.GROUPING: r"must appear in the GROUP BY clause|^aggregate functions are not allowed",
    Cause.TYPES: r"^operator does not exist|^invalid input syntax",
}
_DUCKDB = {
    Cause.UNKNOWN_COLUMN: r'Referenced column (".+?") (?:was )?not found'
    r'|does not have a column named (".+?")',
    Cause.UNKNOWN_TABLE: r"Table with name (.+?) does not exist|Referenced table",
    Cause.AMBIGUOUS_COLUMN: r'Ambiguous reference to column name (".+?")',
    Cause.UNKNOWN_FUNCTION: r"Function with name .+ does not exist",
    Cause.GROUPING: r"clause cannot contain aggregates",
    Cause.TYPES: r"Conversion Error|Cannot compare values of type"
    r"|No function matches the given name and argument types",
}
_MYSQL = {
    Cause.UNKNOWN_COLUMN: r"^Unknown column '(.+?)' in ",
    Cause.UNKNOWN_TABLE: r"^Table '(?:[^.']+\.)?(.+?)' doesn't exist",
    Cause.AMBIGUOUS_COLUMN: r"^Column '(.+?)' in .+ is ambiguous",
    Cause.UNKNOWN_FUNCTION: r"^FUNCTION .+ does not exist|or there is no such function$",
    Cause.GROUPING: r"^Invalid use of group function|only_full_group_by|isn't in GROUP BY",
    Cause.SYNTAX: r"^You have an error in your SQL syntax",
    Cause.TYPES: r"^Incorrect \w+ value: |^Illegal (?:mix of collations|parameter data type)",
}
_TRINO = {
    Cause.UNKNOWN_COLUMN: r": Column '(.+?)' cannot be resolved",
    Cause.UNKNOWN_TABLE: r": Table '(.+?)' does not exist",
    Cause.AMBIGUOUS_COLUMN: r": Column '(.+?)' is ambiguous",
    Cause.UNKNOWN_FUNCTION: r": Function '.+' not registered",
    Cause.GROUPING: r"clause cannot contain aggregations|must be an aggregate expression",
    Cause.SYNTAX: r": mismatched input ",
    Cause.TYPES: r": Cannot apply operator|: Unexpected parameters |^Cannot cast ",
}
_CLICKHOUSE = {
    Cause.UNKNOWN_COLUMN: r"^Unknown expression (?:or function )?identifier [`'](.+?)[`']"
    r"|^Identifier '(.+?)' cannot be resolved",
    Cause.UNKNOWN_TABLE: r"^Unknown table expression identifier '(.+?)'",
    Cause.AMBIGUOUS_COLUMN: r"ambiguous identifier '(.+?)'",
    Cause.GROUPING: r"is not under aggregate function|^Aggregate function .+ is found in",
    Cause.SYNTAX: r"^Syntax error",
    Cause.TYPES: r"^Illegal types? |^Cannot (?:parse|convert) |^There is no supertype",
}
# And Databricks.
_SPARK = {
    Cause.UNKNOWN_COLUMN: r"\[UNRESOLVED_COLUMN\b.*? with name (\S+) cannot",
    Cause.UNKNOWN_TABLE: r"\[TABLE_OR_VIEW_NOT_FOUND\] The table or view (\S+) cannot",
    Cause.AMBIGUOUS_COLUMN: r"\[AMBIGUOUS_REFERENCE\] Reference (\S+) is",
    Cause.UNKNOWN_FUNCTION: r"\[UNRESOLVED_ROUTINE\]",
    Cause.GROUPING: r"\[(?:MISSING_AGGREGATION|MISSING_GROUP_BY|INVALID_WHERE_CONDITION)\]",
    Cause.SYNTAX: r"\[PARSE_SYNTAX_ERROR\]",
    Cause.TYPES: r"\[(?:DATATYPE_MISMATCH|CAST_INVALID_INPUT)\b",
}
_ENGINES = (_OURS, _SQLITE, _POSTGRES, _DUCKDB, _MYSQL, _TRINO, _CLICKHOUSE, _SPARK)
# In the order in which they are tried, since a message may quote its query.
_CAUSES = (
    Cause.NOT_ONE_QUERY,
    Cause.TIMEOUT,
    Cause.UNKNOWN_COLUMN,
    Cause.UNKNOWN_TABLE,
    Cause.AMBIGUOUS_COLUMN,
    Cause.UNKNOWN_FUNCTION,
    Cause.GROUPING,
    Cause.SYNTAX,
    Cause.TYPES,
)
MESSAGES = {cause: "|".join(each[cause] for each in _ENGINES if cause in each) for cause in _CAUSES}
