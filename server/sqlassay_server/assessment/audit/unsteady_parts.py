"""Finds what makes a query's result depend on the clock or on chance."""

from collections.abc import Iterator, Sequence

from sqlassay_server.assessment.wording import code
from sqlassay_server.sql.text.brackets import Group, Node, key_at, split_at_commas, text_of

_CLOCK_WORDS = frozenset(
    {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"}
)
_CLOCK_FUNCTIONS = frozenset(
    {"NOW", "TODAY", "CLOCK_TIMESTAMP", "STATEMENT_TIMESTAMP", "TRANSACTION_TIMESTAMP", "TIMEOFDAY"}
    | {"GET_CURRENT_TIME", "GET_CURRENT_TIMESTAMP", "CURRENT_LOCALTIME", "CURRENT_LOCALTIMESTAMP"}
    | {"AGO", "GETDATE", "SYSDATE", "SYSTIMESTAMP", "CURDATE", "CURTIME", "CURRENT_DATETIME"}
    | {"UTC_DATE", "UTC_TIME", "UTC_TIMESTAMP"}
)
_RANDOM_FUNCTIONS = frozenset(
    {"RANDOM", "RANDOMBLOB", "RANDOM_NORMAL", "GEN_RANDOM_UUID", "UUID", "UUIDV4", "UUIDV7"}
    | {"RAND", "RANDN", "UUID_STRING", "GENERATE_UUID"}
)
# How many arguments a function has when it is given no time, and so takes the present.
_WITHOUT_A_TIME = {"AGE": 1, "UNIX_TIMESTAMP": 0}
# The place of the argument that, left out or given as 'now', means the present.
_SQLITE_TIME_ARGUMENT = {"STRFTIME": 1} | dict.fromkeys(
    ("DATE", "TIME", "DATETIME", "JULIANDAY", "UNIXEPOCH", "TIMEDIFF"), 0
)
_RELATIVE_DAYS = frozenset({"'now'", "'today'", "'yesterday'", "'tomorrow'"})
_TIME_TYPES = frozenset({"DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ"})


def unsteady_parts(nodes: Sequence[Node], dialect: str) -> Iterator[str]:
    """A clause for each, such as "`now()` reads the clock"."""
    for index, node in enumerate(nodes):
        if isinstance(node, Group):
            yield from unsteady_parts(node.inner, dialect)
        elif key_at(nodes, index - 1) != "." or key_at(nodes, index + 1) == "(":
            if part := _clock_at(nodes, index, dialect):
                yield f"{code(text_of(part))} reads the clock"
            elif part := _chance_at(nodes, index):
                yield f"{code(text_of(part))} is random"


def _clock_at(nodes: Sequence[Node], index: int, dialect: str) -> Sequence[Node]:
    key = nodes[index].key
    is_local = key.startswith("LOCAL") and dialect == "sqlite"
    if key in _CLOCK_WORDS and key_at(nodes, index - 1) != "AS" and not is_local:
        return nodes[index : index + 1]
    if key_at(nodes, index + 1) == "(" and isinstance(call := nodes[index + 1], Group):
        is_clock = _is_clock_call(key, split_at_commas(call.inner), dialect)
        return nodes[index : index + 2] if is_clock else ()
    if dialect == "postgres" and key.lower() in _RELATIVE_DAYS:
        is_cast = key_at(nodes, index + 1) in ("::", "AS")
        is_bound = key_at(nodes, index - 1) in ("<", "<=", ">", ">=", "BETWEEN", "AND")
        if is_bound or key_at(nodes, index + 2 if is_cast else index - 1) in _TIME_TYPES:
            return nodes[index : index + 1]
    return ()


def _is_clock_call(name: str, arguments: list[list[Node]], dialect: str) -> bool:
    if dialect != "sqlite":
        if name in _TIME_TYPES and len(arguments) == 1:
            return text_of(arguments[0]).lower() in _RELATIVE_DAYS
        return name in _CLOCK_FUNCTIONS or _WITHOUT_A_TIME.get(name) == len(arguments)
    if name not in _SQLITE_TIME_ARGUMENT:
        return False
    times = arguments[_SQLITE_TIME_ARGUMENT[name] :]
    return not times or any(text_of(time).lower() in ("'now'", '"now"') for time in times)


def _chance_at(nodes: Sequence[Node], index: int) -> Sequence[Node]:
    key, after = nodes[index].key, key_at(nodes, index + 1)
    if key in _RANDOM_FUNCTIONS and after == "(":
        return nodes[index : index + 2]
    if key == "TABLESAMPLE" or (key, after) == ("USING", "SAMPLE"):
        clause = nodes[index : index + 7]
        return () if any(map(_is_seed, clause)) else clause[: 1 if key == "TABLESAMPLE" else 2]
    return ()


def _is_seed(node: Node) -> bool:
    """As in `REPEATABLE (7)` and DuckDB's `(bernoulli, 7)`."""
    if isinstance(node, Group):
        return key_at(node.inner, 1) == "," and key_at(node.inner, 2).isdigit()
    return node.key == "REPEATABLE"
