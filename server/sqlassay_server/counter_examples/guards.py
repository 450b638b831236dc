"""Edits that expose a tie in a window or in an aggregate for which the order of rows matters."""

import re
from collections.abc import Iterator

from sqlassay_server.counter_examples.reading.edits import Edit, written
from sqlassay_server.counter_examples.refusal import NoSearch
from sqlassay_server.counter_examples.shadowing import failing_if
from sqlassay_server.sql.text.brackets import (
    Group,
    Nodes,
    find,
    inside,
    key_at,
    split_at_commas,
    walk,
)

_BY_POSITION = re.compile(r"ROW_NUMBER|NTILE|LAG|LEAD|(FIRST|LAST|NTH)_VALUE")
_BY_ORDER = re.compile(
    r"GROUP_CONCAT|LIST(AGG)?|XMLAGG|(STRING|ARRAY|JSON\w*)_?AGG\w*|JSONB?_GROUP_\w+"
    r"|FIRST|LAST|ANY_VALUE|ARBITRARY|ARG_?(MIN|MAX)\w*|(MIN|MAX)_BY"
)
_FRAMES = ("ROWS", "RANGE", "GROUPS")


def ordered_calls(sql: str, nodes: Nodes, direction: str, dialect: str) -> Iterator[Edit]:
    """Each call either breaks its ties in `direction`, or fails where it has one."""
    for near, index in walk(nodes):
        if key_at(near, index + 1) != "(" or isinstance(near[index], Group):
            continue
        name, arguments, end = near[index].key, inside(near, index + 1), _end_of_call(near, index)
        tie = ""
        if key_at(near, end) == "OVER":
            tie, end = _window_tie(sql, nodes, name, near[end + 1 : end + 2]), end + 2
        elif _BY_ORDER.fullmatch(name) and arguments:
            order = find(arguments, "ORDER")
            value = written(
                sql, split_at_commas(arguments[arguments[0].key == "DISTINCT" : order])[0]
            )
            if order is None and dialect == "sqlite":
                # Before 3.44 it has no ORDER BY in an aggregate.
                tie = f"count(DISTINCT quote({value})) > 1"
            else:
                lead, place = " ORDER BY" if order is None else ",", arguments[-1].end
                yield Edit(place, place, f"{lead} {value} {direction}")
        if tie:
            start, stop = near[index].start, near[end - 1].end
            yield Edit(start, start, f" CASE WHEN {failing_if(tie, dialect)} THEN ")
            yield Edit(stop, stop, " END ")


def _end_of_call(nodes: Nodes, index: int) -> int:
    end = index + 2
    while (key_at(nodes, end), key_at(nodes, end + 1)) in (
        ("FILTER", "("),
        ("IGNORE", "NULLS"),
        ("RESPECT", "NULLS"),
    ):
        end += 2
    return end


def _window_tie(sql: str, query: Nodes, name: str, over: Nodes) -> str:
    """SQL that is true for a row with a peer, if peers make the function's value arbitrary."""
    window = _spelled_out(query, inside(over, 0) if key_at(over, 0) == "(" else over)
    counts_rows = any(node.key == "ROWS" for part in window for node in part)
    if not (counts_rows or _BY_POSITION.fullmatch(name) or _BY_ORDER.fullmatch(name)):
        return ""
    peers = " ".join(written(sql, part[: find(part, *_FRAMES)]) for part in window)
    if any(find(part, "ORDER") is not None for part in window):
        peers += " RANGE BETWEEN CURRENT ROW AND CURRENT ROW"
    return f"count(*) OVER ({peers}) > 1"


def _spelled_out(query: Nodes, window: Nodes) -> list[Nodes]:
    """A window's parts, those of the named window on which it builds first."""
    if key_at(window, 0) in ("", "PARTITION", "ORDER", *_FRAMES):
        return [window]
    named = [
        inside(near, index + 2)
        for near, index in walk(query)
        if [node.key for node in near[index : index + 3]] == [window[0].key, "AS", "("]
    ]
    if len(named) != 1:
        raise NoSearch("the ties in a named window cannot be checked")
    return [*_spelled_out(query, named[0]), window[1:]]
