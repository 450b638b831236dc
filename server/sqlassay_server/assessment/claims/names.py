"""Finds where a reply names rows of a result, and which columns its words point to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sqlassay_server.assessment.claims.facts import Facts, Labels, Numbers, Rows
from sqlassay_server.assessment.claims.prose import MOST_FIGURES, Prose
from sqlassay_server.assessment.wording import words_of

_TOKEN = re.compile(r"[^\W_]+")
_LONGEST_NAME = 8
COMMON = frozenset(
    """a an the of in on at to for by with from and or but as is are was were be been it its this
    that these those there here we i you our your their they them he she his her has have had do
    does did so than then per each all no not yes us me my which what who how many much when new
    total other""".split()  # noqa: SIM905
)
_SYNONYMS = {"avg": "average", "mean": "average", "max": "maximum", "longest": "maximum"}
_SYNONYMS |= {"highest": "maximum", "largest": "maximum", "min": "minimum", "lowest": "minimum"}
_SYNONYMS |= {"shortest": "minimum", "smallest": "minimum", "qty": "quantity"}


class Mention(NamedTuple):
    start: int
    end: int
    column: Labels
    rows: Rows
    # False for one word of a longer name.
    is_whole: bool = True


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """The same for a word's singular and plural."""
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word.removesuffix("s").removesuffix("e") if len(word) > 3 else word


def stems_of(text: str) -> frozenset[str]:
    """Those of its words that carry meaning."""
    words = (word for word in words_of(text) if word not in COMMON and word.isalpha())
    return frozenset(stem(_SYNONYMS.get(word, word)) for word in words)


def find_mentions(prose: Prose, facts: Facts) -> list[Mention]:
    """In their order. Where two overlap, the longer counts."""
    tokens = list(_TOKEN.finditer(prose.text))
    stems = [stem(token[0].casefold()) for token in tokens]
    places: dict[str, list[int]] = defaultdict(list)
    for index, word in enumerate(stems):
        places[word].append(index)
    found: list[Mention] = []
    for column in facts.labels:
        if prose.periods and column.periods:
            found += _periods(prose, column)
        elif column.is_text:
            found += _names(column, tokens, stems, places)
        else:
            found += _keys(column, tokens, places)
    mentions: list[Mention] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end, not each.is_whole)):
        last = mentions[-1] if mentions else None
        if not last or last.end <= each.start:
            mentions.append(each)
        elif last[:2] == each[:2] and last.is_whole == each.is_whole:
            # A period may be spread over two columns, and a city be both origin and destination.
            rows = last.rows & each.rows if each.column.periods else last.rows | each.rows
            mentions[-1] = last._replace(rows=rows or last.rows)
    return mentions[: 2 * MOST_FIGURES]


def _names(
    column: Labels, tokens: list[re.Match[str]], stems: list[str], places: dict[str, list[int]]
) -> Iterator[Mention]:
    whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
    partly: dict[str, list[str]] = defaultdict(list)
    # Most labels of a large result share no word with the reply.
    said = {form for token in tokens for form in _forms(token[0].casefold())}
    for label in column.rows:
        words = _TOKEN.findall(label.casefold())
        if said.issuperset(words):
            whole[tuple(map(stem, words[:_LONGEST_NAME]))].append(label)
        elif len(words) > 1 and len(column.rows) <= 50:
            for word in said.intersection(words[:_LONGEST_NAME]):
                partly[stem(word)].append(label)
    for name, labels in whole.items():
        if len(name) > 1 and len(column.rows) <= 50:
            for word in name:
                partly[word] += labels
    firsts = {name[0] for name in whole if name}
    lengths = sorted({len(name) for name in whole if name}, reverse=True)
    rows_of = lru_cache(lambda *labels: frozenset(r for x in labels for r in column.rows[x]))
    for first in firsts | partly.keys():
        for index in places.get(first, ())[:MOST_FIGURES]:
            names = (tuple(stems[index : index + length]) for length in lengths)
            name = next((each for each in names if each in whole), ())
            start, written = tokens[index].start(), tokens[index][0]
            if name and (len(name) > 1 or _is_a_name(written, whole[name][0])):
                end = tokens[index + len(name) - 1].end()
                yield Mention(start, end, column, rows_of(*whole[name]))
            elif first in partly and written.istitle() and written.lower() not in COMMON:
                yield Mention(start, tokens[index].end(), column, rows_of(*partly[first]), False)


def _forms(word: str) -> tuple[str, ...]:
    root = stem(word)
    return word, root, f"{root}e", f"{root}s", f"{root}es", f"{root[:-1]}ies"


def _is_a_name(written: str, label: str) -> bool:
    """The state IN is not the word "in", nor the rating '5' every 5."""
    if written.isdigit():
        return len(written) > 4
    return written == label.strip() or (len(written) > 2 and written.lower() not in COMMON)


def _keys(
    column: Labels, tokens: list[re.Match[str]], places: dict[str, list[int]]
) -> Iterator[Mention]:
    """Such as "customer 17" and "#17" for a `customer_id`."""
    nouns = {*map(stem, words_of(column.name)), "id"}
    for word in filter(str.isdecimal, places):
        rows = column.rows.get(float(word[:30]))
        for index in places[word] if rows else ():
            token = tokens[index]
            before = token.string[max(0, token.start() - 30) : token.start()].casefold()
            noun = re.search(r"(\w+) +$|#$", before)
            is_part = re.match(r"[.,][0-9]|%", token.string[token.end() : token.end() + 2])
            if noun and (not noun[1] or stem(noun[1]) in nouns) and not is_part:
                yield Mention(*token.span(), column, frozenset(rows or ()))


def _periods(prose: Prose, column: Labels) -> Iterator[Mention]:
    indexes: dict[tuple[str, ...], dict[tuple[int, ...], list[int]]] = {}
    known = column.periods[0][0].keys()
    for period in prose.periods[:MOST_FIGURES]:
        rows: list[int] = []
        for reading in period.readings:
            shared = tuple(sorted(known & reading.keys()))
            if shared not in indexes:
                indexes[shared] = defaultdict(list)
                for parts, its_rows in column.periods if shared else ():
                    indexes[shared][tuple(parts[name] for name in shared)] += its_rows
            rows += indexes[shared].get(tuple(reading[name] for name in shared), ())
        if rows:
            yield Mention(period.start, period.end, column, frozenset(rows))


def rows_named(mentions: Iterable[Mention]) -> Rows:
    """Names in one column add rows, and those in another narrow them: "web and app in May"."""
    by_column: dict[tuple[int, bool], Rows] = {}
    for each in mentions:
        key = id(each.column), each.is_whole
        by_column[key] = by_column.get(key, frozenset()) | each.rows
    first, *others = by_column.values() or [frozenset()]
    return first.intersection(*others) or first.union(*others)


class ColumnWords:
    """Tells columns of numbers apart by the words that only one of their names has."""

    def __init__(self, facts: Facts) -> None:
        names = {column: stems_of(column.name) for column in facts.numbers}
        self.known = frozenset[str]().union(*names.values())
        self._columns = {
            word: column
            for column, words in names.items()
            for word in words
            if len(word) > 2 and sum(word in other for other in names.values()) == 1
        }

    def named_in(self, text: str) -> list[Numbers]:
        return list(
            {self._columns[word]: 0 for word in sorted(stems_of(text)) if word in self._columns}
        )
