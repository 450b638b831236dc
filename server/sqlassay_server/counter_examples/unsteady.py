"""What makes a result depend on more than the rows of the tables."""

import re

from sqlassay_server.counter_examples.live_schema import LiveSchema
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.sql import clock_readings
from sqlassay_server.sql.query.tree import QueryTree
from sqlassay_server.sql.text.brackets import key_at
from sqlassay_server.sql.text.names import name_if_any

_CHANCE = "is left to chance"
_STORAGE = "depends on how the rows are stored"
_OUTSIDE = "may read the real tables"

_WORDS = {
    _CHANCE: "tablesample",
    _STORAGE: "rowid|_rowid_|oid|ctid|xmin|xmax|tableoid|positional",
}
_CALLS = {
    _CHANCE: r"random\w*|gen_random_uuid|uuid(v\d)?|mode|approx_\w+|reservoir_quantile"
    r"|array_(sample|shuffle)",
    _OUTSIDE: r"pg_(?!typeof)\w+|\w+_to_xml\w*|nextval|currval|stats|(total_)?changes",
}


def refuse_unsteady(tree: QueryTree, columns: set[str], schema: LiveSchema) -> None:
    """Raises NoSearch for such a query. It goes by tokens, since the tree renames functions.

    `columns` are those of the tables read, since one may be named like a hidden column.
    """
    if readings := clock_readings(tree.sql, tree.dialect, even_unsure=True):
        raise NoSearch(f"{readings[0]} reads the clock")
    for index, token in enumerate(tree.tokens):
        name, after = name_if_any(token, tree.dialect) or "", key_at(tree.tokens, index + 1)
        if (token.key, after) == ("USING", "SAMPLE"):
            raise NoSearch(f"USING SAMPLE {_CHANCE}")
        if name not in columns and (why := _first_match(_WORDS, name)):
            raise NoSearch(f"{name} {why}")
        if after == "(" and name in schema.own_functions:
            raise NoSearch(f"{name}() {_OUTSIDE}")
        if after == "(" and (why := _first_match(_CALLS, name)):
            raise NoSearch(f"{name}() {why}")


def _first_match(patterns: dict[str, str], name: str) -> str | None:
    return next((why for why, pattern in patterns.items() if re.fullmatch(pattern, name)), None)
