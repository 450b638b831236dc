"""What makes a result depend on more than the rows of the tables."""

import re

from sqlassay_server.counter_examples.catalogue import Catalogue
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.sql.text.brackets import Nodes, inside, key_at, split_at_commas, walk
from sqlassay_server.sql.text.names import name_if_any

_CLOCK = "reads the clock"
_CHANCE = "is left to chance"
_STORAGE = "depends on how the rows are stored"
_OUTSIDE = "may read the real tables"

_WORDS = {
    _CLOCK: "current_(date|time|timestamp)|localtime(stamp)?",
    _CHANCE: "tablesample",
    _STORAGE: "rowid|_rowid_|oid|ctid|xmin|xmax|tableoid|positional",
}
_CALLS = {
    _CLOCK: r"now|today|(clock|statement|transaction)_timestamp|timeofday"
    r"|get_current_time(stamp)?|current_local\w+|ago",
    _CHANCE: r"random\w*|gen_random_uuid|uuid(v\d)?|mode|approx_\w+|reservoir_quantile"
    r"|array_(sample|shuffle)",
    _OUTSIDE: r"pg_(?!typeof)\w+|\w+_to_xml\w*|nextval|currval|stats|(total_)?changes",
}
_RELATIVE_TIMES = {"sqlite": ("now",), "postgres": ("now", "today", "yesterday", "tomorrow")}
# How many arguments a function has when it is given no time, and so takes the present.
_WITHOUT_A_TIME = {"strftime": 1, "age": 1}
_WITHOUT_A_TIME |= dict.fromkeys(("date", "time", "datetime", "julianday", "unixepoch"), 0)


def refuse_unsteady(nodes: Nodes, columns: set[str], catalogue: Catalogue) -> None:
    """`columns` are those of the tables read, since one may be named like a hidden column."""
    for near, index in walk(nodes):
        if why := _fault_at(near, index, columns, catalogue):
            raise NoSearch(why)


def _fault_at(nodes: Nodes, index: int, columns: set[str], catalogue: Catalogue) -> str | None:
    key, dialect = nodes[index].key, catalogue.dialect
    if key[0] in "'\"" and key[1:-1].lower() in _RELATIVE_TIMES.get(dialect, ()):
        return f"{key} {_CLOCK}"
    if (key, key_at(nodes, index + 1)) == ("USING", "SAMPLE"):
        return f"USING SAMPLE {_CHANCE}"
    if not (name := name_if_any(nodes[index], dialect)):
        return None
    if (why := _first_match(_WORDS, name)) and name not in columns:
        return f"{name} {why}"
    if key_at(nodes, index + 1) != "(":
        return None
    if name in catalogue.own_functions:
        return f"{name}() {_OUTSIDE}"
    if _WITHOUT_A_TIME.get(name) == len(split_at_commas(inside(nodes, index + 1))):
        return f"{name}() {_CLOCK}"
    why = _first_match(_CALLS, name)
    return why and f"{name}() {why}"


def _first_match(patterns: dict[str, str], name: str) -> str | None:
    return next((why for why, pattern in patterns.items() if re.fullmatch(pattern, name)), None)
