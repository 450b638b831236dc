"""The rules that find the unquoted words whose case has a meaning."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

# Takes the keys of a query's tokens, without its comments, and gives places among them.
CaseRule = Callable[[Sequence[str]], Iterable[int]]
# Put before the key of a string, since "a" is one in some dialects and a name in others.
STRING_MARK = "'"

_CLAUSES = {"SELECT", "FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT"}
_MAKES_NAMES_VALUES = frozenset(
    {"PIVOT", "UNPIVOT", "PIVOT_WIDER", "PIVOT_LONGER", "STRUCT", "STRUCT_PACK", "{", ":=", "ALIAS"}
    | {"JSON", "TO_JSON", "ROW_TO_JSON", "TO_JSON_STRING", "JSON_GROUP_ARRAY"}
)


def names_as_values(keys: Sequence[str]) -> Iterable[int]:
    """Names that may become a value or a key: in DuckDB, `a.b` is a struct's field or in JSON."""
    keys = [key.upper() for key in keys]
    if not _MAKES_NAMES_VALUES.isdisjoint(keys):
        return range(len(keys))
    sources = set(_source_names(keys))
    return (n for n in range(2, len(keys)) if keys[n - 1] == "." and keys[n - 2] not in sources)


def _source_names(keys: Sequence[str]) -> Iterator[str]:
    """The tables and their aliases, among the other words that stand between them."""
    in_from = [False]
    for key, after in pairwise([*keys, ""]):
        if key == "(":
            in_from.append(False)
        elif key == ")" and len(in_from) > 1:
            in_from.pop()
        elif key in _CLAUSES or key in ("JOIN", "ON"):
            in_from[-1] = key in ("FROM", "JOIN")
        elif in_from[-1] and after != ".":
            yield key


def path_steps(keys: Sequence[str]) -> Iterator[int]:
    """JSON keys: a and b in `v:a.b` and `v['a'].b`."""
    in_path = False
    for place, (before, key) in enumerate(pairwise(["", *keys])):
        if key == "]":
            in_path = True
        elif key == ":":
            in_path = before[:1] not in ("", STRING_MARK)
        elif in_path and before in (":", "."):
            yield place
        elif key != ".":
            in_path = False


def table_names(keys: Sequence[str]) -> Iterator[int]:
    """Tables, and any other word beside a dot, which may be a dataset, an alias or a JSON key."""
    in_from, starts_table = [False], False
    for place, (before, key, after) in enumerate(
        zip(["", *keys], keys, [*keys[1:], ""], strict=False)
    ):
        is_listed = before == "," and in_from[-1]
        starts_table = before in ("FROM", "JOIN") or is_listed or (before == "(" and starts_table)
        is_keyword = after == "(" or key in ("SELECT", "WITH", "VALUES", "FROM")
        if "." in (before, after) or (starts_table and not is_keyword):
            yield place
        elif key in _CLAUSES:
            in_from[-1] = key == "FROM"
        if key == "(":
            in_from.append(starts_table)
        elif key == ")" and len(in_from) > 1:
            in_from.pop()
