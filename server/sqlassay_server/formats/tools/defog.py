"""defog's shorthand: `{a, b}` is each non-empty subset of a and b, and `{}` repeats it."""

from collections.abc import Iterator
from itertools import combinations

from sqlassay_server.dbt.jinja_tags import masked
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.sql import split_queries
from sqlassay_server.sql.text.tokens import tokenize

HEADERS = frozenset({"dbname", "query"})
_DIALECT = "postgres"
_MOST_CHOICES = 8
_LONGEST = 20_000


def expand_braces(text: str) -> list[str]:
    if "{" not in text or len(text) > _LONGEST:
        return [text]
    return [each for query in split_queries(text, _DIALECT) for each in _expanded(query)]


def _expanded(query: str) -> Iterator[str]:
    marks = [token for token in tokenize(masked(query), _DIALECT) if token.text in "{},()"]
    texts = [token.text for token in marks]
    if "{" not in texts or "}" not in texts[texts.index("{") :]:
        yield query
        return
    first = texts.index("{")
    last = texts.index("}", first)
    cuts, depth = [marks[first]], 0
    for token in marks[first + 1 : last]:
        depth += {"(": 1, ")": -1}.get(token.text, 0)
        if token.text == "," and not depth:
            cuts.append(token)
    choices = [
        query[a.end : b.start].strip() for a, b in zip(cuts, [*cuts[1:], marks[last]], strict=True)
    ]
    if len(choices) > _MOST_CHOICES:
        raise InvalidInput(f"Braces may hold at most {_MOST_CHOICES} columns to choose from.")
    before, after = query[: marks[first].start], query[marks[last].end :]
    for size in range(1, len(choices) + 1):
        for subset in map(", ".join, combinations(choices, size)):
            yield before + subset + after.replace("GROUP BY {}", f"GROUP BY {subset}")
