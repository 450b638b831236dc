"""Finds the calls of ref() and source() in SQL. Jinja is parsed, and never executed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlassay_server.dbt.manifest import Reference
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.text.statements import statement_spans
from sqlassay_server.sql.text.tokens import next_token_span

# The start, the end, and what takes their place.
Edit = tuple[int, int, str]

_CALL = re.compile(r"\{\{[-+]?\s*(?:ref|source)\s*\([^{}]*\}\}")
# What dbt turns into nothing: a comment, or a call of config(), whose dicts may end in `}}` too.
_NOTHING = re.compile(
    r"""\{\#(?:(?!\{\#).)*?\#\}
      | \{\{[-+]?\s*config\s*\((?:'[^']*'|"[^"]*"|(?!\{\{)[^'"])*?\)\s*-?\}\}""",
    re.DOTALL | re.VERBOSE,
)
_OPENING = re.compile(r"\{[{%#]")
_CLOSINGS = {"{{": "}}", "{%": "%}", "{#": "#}"}
_LONGEST_CALL = 1000
_SHOWN = 60


class Tag(NamedTuple):
    start: int
    end: int
    # None for a comment or a call of config(), which dbt turns into nothing.
    reference: Reference | None


def may_hold_jinja(sql: str) -> bool:
    return bool(_OPENING.search(sql))


def tags_in(sql: str, dialect: str) -> list[Tag]:
    """Those outside SQL's strings, quoted names and comments. Other Jinja raises InvalidSql."""
    return [Tag(start, end, _reference(sql[start:end])) for start, end in _spans(sql, dialect)]


def uses_dbt(sql: str, dialect: str) -> bool:
    """Whether it has a call of ref() or source(), which no database could run."""
    with suppress(InvalidSql):
        return "{{" in sql and any(_CALL.match(sql, start) for start, _ in _spans(sql, dialect))
    return False


def split_around_tags(text: str, dialect: str) -> list[str]:
    """As `split_queries`, but a quote or a semicolon in a tag counts for nothing."""
    spans = _spans(text, dialect) if may_hold_jinja(text) else ()
    # Each keeps its length, so that a query's place in the one text is its place in the other.
    masks = ((a, b, (" " if _is_nothing(text[a:b]) else "?") * (b - a)) for a, b in spans)
    try:
        return [text[start:end] for start, end in statement_spans(edited(text, masks), dialect)]
    except InvalidSql:
        return [text.strip()]


def masked(text: str) -> str:
    """Hides dbt's tags from a reader that knows no dialect. Each keeps its length."""
    text = _NOTHING.sub(lambda tag: " " * len(tag[0]), text)
    return _CALL.sub(lambda tag: "x" * len(tag[0]), text)


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for start, end, replacement in edits:
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


def _spans(sql: str, dialect: str) -> Iterator[tuple[int, int]]:
    position = 0
    while span := next_token_span(sql, position, dialect):
        start, position = span
        if opening := _OPENING.match(sql, start):
            nothing = _NOTHING.match(sql, start)
            earliest = nothing.end() - len(opening[0]) if nothing else opening.end()
            closing = sql.find(_CLOSINGS[opening[0]], earliest)
            if closing < 0:
                line = sql.count("\n", 0, start) + 1
                raise InvalidSql(f"The {opening[0]} on line {line} is never closed.")
            position = closing + len(opening[0])
            yield start, position


def _is_nothing(tag: str) -> bool:
    return tag.startswith("{#") or bool(_NOTHING.fullmatch(tag))


def _reference(tag: str) -> Reference | None:
    if _is_nothing(tag):
        return None
    shown = " ".join(tag.split())
    shown = shown if len(shown) <= _SHOWN else f"{shown[:_SHOWN]}…"
    match _call(tag) if len(tag) <= _LONGEST_CALL else None:
        case "ref", [*package, name], keywords if len(package) < 2 and [*keywords] in (
            [],
            ["v"],
            ["version"],
        ):
            return Reference(name, package="".join(package), version="".join(keywords.values()))
        case "source", [source, name], keywords if source and not keywords:
            return Reference(name, source)
    raise InvalidSql(
        f"`{shown}` is Jinja that sqlassay does not run. It reads only ref('model'), "
        "ref('package', 'model'), ref('model', v=2) and source('source', 'table'). "
        "Write this part as SQL, or take it from what `dbt compile` writes."
    )


def _call(tag: str) -> tuple[str, list[str], dict[str, str]] | None:
    """The function and its arguments, if the tag is one call with nothing but constants."""
    from jinja2 import Environment, TemplateSyntaxError, nodes

    try:
        body = Environment().parse(tag).body
    except (TemplateSyntaxError, RecursionError):
        return None
    match body:
        case [nodes.Output(nodes=[nodes.Call(node=nodes.Name(name=function)) as call])]:
            given = [*call.args, *(each.value for each in call.kwargs)]
            values = [str(each.value) for each in given if isinstance(each, nodes.Const)]
            if len(values) == len(given) and not (call.dyn_args or call.dyn_kwargs):
                keys, count = [each.key for each in call.kwargs], len(call.args)
                return function, values[:count], dict(zip(keys, values[count:], strict=True))
    return None
