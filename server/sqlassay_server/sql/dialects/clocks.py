"""How a record lists the ways to read the clock, each with a constant of the same type.

The fields in a constant's braces are those of `sql.text.clock._spellings`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Clock:
    # These read it with or without brackets.
    words: Mapping[str, str]
    # These only with brackets that are empty or hold a precision.
    calls: Mapping[str, str] = field(default_factory=dict)
    # These take the present for an argument that is left out. "…" is the one that is given.
    with_one_argument: Mapping[str, str] = field(default_factory=dict)
    # These read it whatever their arguments, such as a zone. "…" is all of those.
    with_arguments: Mapping[str, str] = field(default_factory=dict)
    # Strings, in lower case, that read it where they are taken for a time.
    strings: Mapping[str, str] = field(default_factory=dict)
    # The functions that take a string for a time. Without any, a string's type has to.
    time_functions: tuple[str, ...] = ()
    # A column is named after its function, and the query may use that name.
    names_columns: bool = False


DATE = "CAST('{date}' AS DATE)"
TIME = "CAST('{time}' AS TIME)"
INSTANT = "CAST('{local}{offset}' AS TIMESTAMP)"
ZONED = "CAST('{local}{offset}' AS TIMESTAMPTZ)"
STANDARD_WORDS = {
    "CURRENT_DATE": DATE,
    "CURRENT_TIME": "CAST('{time}{offset}' AS TIMETZ)",
    "CURRENT_TIMESTAMP": ZONED,
    "LOCALTIME": TIME,
    "LOCALTIMESTAMP": "CAST('{local}' AS TIMESTAMP)",
}
