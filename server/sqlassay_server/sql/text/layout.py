"""Lays a query out for a narrow pane. Only white space and the case of keywords change."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

from sqlassay_server.sql.text.layout_phrases import Phrase, phrases_of
from sqlassay_server.sql.text.tokens import TokenKind

WIDTH = 46
_INDENT = 2
_JOIN_WORDS = frozenset(
    {"JOIN", "LEFT", "RIGHT", "FULL", "INNER", "OUTER", "CROSS", "NATURAL", "ASOF", "SEMI", "ANTI"}
)
_CLAUSE_WORDS = frozenset(
    {"SELECT", "FROM", "WHERE", "HAVING", "QUALIFY", "WINDOW", "LIMIT", "FETCH", "VALUES"}
    | {"UNION", "INTERSECT", "EXCEPT"}
)
_HEADING_WORDS = _CLAUSE_WORDS | {"GROUP", "ORDER", "PARTITION", "BY", "DISTINCT", "ALL"}


class SqlLayout:
    """Remembers the clauses that it had to break, and breaks their like in the next query too."""

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect
        # Each is a clause's indent and first word.
        self._broken: set[tuple[int, str]] = set()
        self._listed: set[tuple[int, str]] = set()

    def lines(self, sql: str) -> list[str]:
        """Raises InvalidSql for text whose quotes or brackets don't pair up."""
        return list(self._block(phrases_of(sql, self._dialect), 0))

    def _block(self, phrases: list[Phrase], indent: int) -> Iterator[str]:
        for clause in _split(phrases, _starts_clause):
            yield from self._clause(clause, indent)

    def _clause(self, phrases: list[Phrase], indent: int) -> Iterator[str]:
        kind = indent, phrases[0].key
        if kind not in self._broken and _fits(phrases, indent):
            yield _line(phrases, indent)
            return
        self._broken.add(kind)
        parts = _parts(phrases)
        heading = next((i for i, p in enumerate(parts[0]) if p.key not in _HEADING_WORDS), 0)
        if heading and len(parts) > 1 and parts[0][-1].key == ",":
            self._listed.add(kind)
        if heading and kind in self._listed:
            parts[:1] = parts[0][:heading], parts[0][heading:]
        is_indented = phrases[0].key in _HEADING_WORDS | _JOIN_WORDS
        yield from self._filled(parts[0], indent)
        for part in parts[1:]:
            yield from self._filled(part, indent + _INDENT * is_indented)

    def _filled(self, phrases: list[Phrase], indent: int) -> Iterator[str]:
        """Fills lines with phrases, and opens up the brackets that no line can hold."""
        line: list[Phrase] = []
        margin = indent
        for place, phrase in enumerate(phrases):
            # A line that ends in AS reads as if the name were missing.
            names = [each for each in phrases[place + 1 : place + 2] if not each.inner]
            together = [phrase, *names] if phrase.key == "AS" else [phrase]
            if phrase.inner and not _fits([phrase], indent + _INDENT):
                yield _line([*line, phrase.opening], margin)
                yield from self._block(phrase.inner, margin + _INDENT)
                line = [phrase.closing]
            elif line and _must_wrap(line, together, margin):
                yield _line(line, margin)
                line, margin = [phrase], indent + _INDENT
            else:
                line.append(phrase)
        yield _line(line, margin)


def _must_wrap(line: list[Phrase], phrases: list[Phrase], margin: int) -> bool:
    if line[-1].ends_line:
        return True
    is_too_wide = phrases[0].spaced and _width([*line, *phrases]) + margin > WIDTH
    return is_too_wide and not (line[-1].key == "AS" and len(line) == 1)


def _starts_clause(phrases: list[Phrase], index: int) -> bool:
    before, key = phrases[index - 1].key, phrases[index].key
    after = phrases[index + 1].key if index + 1 < len(phrases) else ""
    if key in _JOIN_WORDS:
        return before not in _JOIN_WORDS and (key == "JOIN" or after in _JOIN_WORDS)
    if key in ("GROUP", "ORDER", "PARTITION"):
        return after == "BY"
    return before == ";" or (key in _CLAUSE_WORDS and (before, key) != ("DISTINCT", "FROM"))


def _parts(phrases: list[Phrase]) -> list[list[Phrase]]:
    """A clause's list items or conditions."""
    parts = [[phrases[0]]]
    in_between = False
    for before, phrase in pairwise(phrases):
        is_condition = phrase.key in ("AND", "OR", "ON") and not in_between
        starts_part = before.key == "," or before.ends_line or phrase.key in ("WHEN", "ELSE")
        if (starts_part or is_condition) and phrase.kind is not TokenKind.COMMENT:
            parts.append([])
        parts[-1].append(phrase)
        in_between = phrase.key == "BETWEEN" or (in_between and phrase.key != "AND")
    return parts


def _split(
    phrases: list[Phrase], starts: Callable[[list[Phrase], int], bool]
) -> list[list[Phrase]]:
    cuts = [index for index in range(len(phrases)) if index == 0 or starts(phrases, index)]
    return [phrases[start:end] for start, end in pairwise([*cuts, len(phrases)])]


def _width(phrases: list[Phrase]) -> int:
    return sum(len(phrase.text) + phrase.spaced for phrase in phrases) - phrases[0].spaced


def _fits(phrases: list[Phrase], indent: int) -> bool:
    if any(p.holds_line_end for p in phrases) or any(p.ends_line for p in phrases[:-1]):
        return False
    return indent + _width(phrases) <= WIDTH


def _line(phrases: list[Phrase], indent: int) -> str:
    rest = "".join(" " * phrase.spaced + phrase.text for phrase in phrases[1:])
    return " " * indent + phrases[0].text + rest
