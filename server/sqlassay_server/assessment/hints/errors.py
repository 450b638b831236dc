"""What kind of error a query ended in, and what the schema has for a name that it lacks."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from sqlassay_server.assessment.faults import unknown_name
from sqlassay_server.assessment.hints.causes import Cause, Hint
from sqlassay_server.assessment.hints.error_messages import MESSAGES
from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.wording import code, listed
from sqlassay_server.sql.query.outline import outline_of

_LONGEST_MESSAGE = 500


def error_hint(message: str, sql: str, probe: Probe) -> Hint:
    line = " ".join(message[:_LONGEST_MESSAGE].split())
    for cause, pattern in MESSAGES.items():
        if found := re.search(pattern, line):
            name = re.sub('["`]', "", next(filter(None, found.groups()), ""))
            is_unknown = name and cause in (Cause.UNKNOWN_COLUMN, Cause.UNKNOWN_TABLE)
            shared = (unknown_name(cause.removeprefix("unknown_"), name),) if is_unknown else ()
            return Hint(_about(name, cause, sql, probe) if name else "", cause, shared)
    return Hint("", Cause.ERROR)


def _about(name: str, cause: Cause, sql: str, probe: Probe) -> str:
    """Empty if the schema adds nothing to the engine's message."""
    schema_index, last = probe.schema_index, name.rpartition(".")[2]
    if cause is Cause.UNKNOWN_TABLE:
        nearest = _nearest(last, (table.name for table in schema_index.tables))
        return nearest and f"there is no table {code(name)}; the nearest is {code(nearest)}"
    outline = outline_of(sql, schema_index)
    used = [table for table in schema_index.tables if outline and table.name in outline.tables]
    owners = [
        (table, column.name)
        for table in schema_index.tables
        for column in table.columns
        if column.name.lower() == last.lower()
    ]
    inside = [code(table.name) for table, _ in owners if table in used]
    if cause is Cause.AMBIGUOUS_COLUMN:
        return f"{code(name)} is ambiguous: it is in {listed(inside)}" if len(inside) > 1 else ""
    unknown = f"the column {code(name)} was not found"
    if owners:
        likely = [owner for owner in owners if owner[0] in used] or owners
        return f"{unknown}; the schema has {listed(code(f'{t.name}.{c}') for t, c in likely)}"
    columns = {column.name: table.name for table in used for column in table.columns}
    nearest = _nearest(last, columns)
    return nearest and f"{unknown}; the nearest is {code(f'{columns[nearest]}.{nearest}')}"


def _nearest(name: str, names: Iterable[str]) -> str:
    # Of tables with one name, the last is that of the current schema.
    by_length = sorted(names, key=len, reverse=True)
    spelled = {each.rpartition(".")[2].strip('"`').lower(): each for each in by_length}
    return "".join(spelled[each] for each in get_close_matches(name.lower(), spelled, 1, 0.7))
