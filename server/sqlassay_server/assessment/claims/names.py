"""Finds where a reply names rows of a result, and which columns its words point to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from sqlassay_server.assessment.claims.codes import Aliases, spelled_out
from sqlassay_server.assessment.claims.facts import Facts, Labels, Numbers, Rows
from sqlassay_server.assessment.claims.prose import MOST_FIGURES, Prose
from sqlassay_server.assessment.wording import words_of

_TOKEN = re.compile(r"[^\W_]+")
_IS_A_HEAD = re.compile(r"(?:[- ][a-z]+)? *(?:[:|]|[–—→] )")
_PERIOD = re.compile(r"(?<![a-z0-9])(?:q[1-4]|20[0-9]{2})(?![0-9])")
_STARS = re.compile(r"[- ]?(?:stars?\b|★)")
_LONGEST_NAME = 8
COMMON = frozenset(
    """a an the of in on at to for by with from and or but as is are was were be been it its this
    that these those there here we i you our your their they them he she his her has have had do
    does did so than then per each all no not yes us me my which what who how many much when new
    total other""".split()  # noqa: SIM905
)
# Up to so many labels, a column's are also known by one of their words or in another form.
_FEW_LABELS = 100
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|y|e[sd]?|(?<!s)s)$|(?<=....)(?:ations?|ings?)$")
_IRREGULAR = {"sold": "sell", "spent": "spend", "sent": "send", "bought": "buy", "left": "leave"}
_SYNONYMS = {"avg": "average", "mean": "average", "max": "maximum", "longest": "maximum"}
_SYNONYMS |= {"highest": "maximum", "largest": "maximum", "min": "minimum", "lowest": "minimum"}
_SYNONYMS |= {"shortest": "minimum", "smallest": "minimum", "qty": "quantity"}
_Tokens = list[re.Match[str]]
_Places = dict[str, list[int]]


class Mention(NamedTuple):
    start: int
    end: int
    column: Labels
    rows: Rows
    # False for one word of a longer name.
    is_whole: bool = True


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """The same for "refund", "refunds" and "refunded"."""
    word = _IRREGULAR.get(word, word)
    root = _ENDING.sub("", word) if len(word) > 3 and word.isalpha() else word
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] and root.isalpha() else root


def stems_of(text: str) -> frozenset[str]:
    """Those of its words that carry meaning."""
    words = (word for word in words_of(text) if word not in COMMON and word.isalpha())
    return frozenset(stem(_SYNONYMS.get(word, word)) for word in words)


def find_mentions(prose: Prose, facts: Facts) -> list[Mention]:
    """In their order. Where two overlap, the longer counts."""
    tokens = list(_TOKEN.finditer(prose.text))
    stems = [stem(token[0].casefold()) for token in tokens]
    places: _Places = defaultdict(list)
    for index, word in enumerate(stems):
        places[word].append(index)
    found: list[Mention] = []
    for column in facts.labels:
        if prose.periods and column.is_timed:
            found += _periods(prose, column)
        elif column.is_text:
            found += _names(column, tokens, stems, places, spelled_out(column, prose.text, facts))
        else:
            found += _keys(column, tokens, places)
    mentions: list[Mention] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end, not each.is_whole)):
        last = mentions[-1] if mentions else None
        if not last or last.end <= each.start:
            mentions.append(each)
        elif last[:2] == each[:2] and last.is_whole == each.is_whole:
            # A period may be spread over two columns, and a city be both origin and destination.
            rows = last.rows & each.rows if each.column.is_timed else last.rows | each.rows
            mentions[-1] = last._replace(rows=rows or last.rows)
    return mentions[: 2 * MOST_FIGURES]


def _names(
    column: Labels, tokens: _Tokens, stems: list[str], places: _Places, aliases: Aliases
) -> Iterator[Mention]:
    whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
    partly: dict[str, list[str]] = defaultdict(list)
    is_few = len(column.rows) <= _FEW_LABELS
    said = {token[0].casefold() for token in tokens}
    for label in column.rows:
        folded = label.casefold()
        words = folded.split() if folded.replace(" ", "").isalnum() else _TOKEN.findall(folded)
        del words[_LONGEST_NAME:]
        if is_few or said.issuperset(words):
            for spelling in (words, *map(_TOKEN.findall, aliases.get(label, ()))):
                whole[tuple(map(stem, spelling))].append(label)
        for word in words if is_few and len(words) > 1 else ():
            partly[stem(word)].append(label)
    firsts = {name[0] for name in whole if name}
    lengths = sorted({len(name) for name in whole if name}, reverse=True)
    rows_of = cache(lambda *labels: frozenset(r for x in labels for r in column.rows[x]))
    for first in (firsts | partly.keys()) & places.keys():
        for index in places[first][:MOST_FIGURES]:
            names = (tuple(stems[index : index + length]) for length in lengths)
            name, token = next((each for each in names if each in whole), ()), tokens[index]
            if name and (len(name) > 1 or _is_a_name(token, whole[name][0])):
                end = tokens[index + len(name) - 1].end()
                yield Mention(token.start(), end, column, rows_of(*whole[name]))
            elif first in partly and token[0].istitle() and token[0].lower() not in COMMON:
                yield Mention(*token.span(), column, rows_of(*partly[first]), False)


def _is_a_name(token: re.Match[str], label: str) -> bool:
    """The state IN is not the word "in", nor the rating '5' every 5."""
    written = token[0]
    is_word = written.lower() not in COMMON and (len(written) > 2 or written.isupper())
    return len(written) > 4 if written.isdigit() else is_word or written == label.strip()


def _keys(column: Labels, tokens: _Tokens, places: _Places) -> Iterator[Mention]:
    """Such as "customer 17", "#17" and a line that opens with "17:", for a `customer_id`."""
    nouns = {*map(stem, words_of(column.name)), "id"}
    for word in filter(str.isdecimal, places):
        rows = column.rows.get(float(word[:30]))
        for index in places[word] if rows else ():
            token = tokens[index]
            before = token.string[max(0, token.start() - 30) : token.start()].casefold()
            noun = re.search(r"(\w+) +$|#$", before)
            after = token.string[token.end() : token.end() + 20]
            is_named = (noun and stem(noun[1] or "id") in nouns) or _STARS.match(after)
            is_part = before.endswith(".") or re.match(r"[.,][0-9]|%", after)
            opens_a_line = re.search(r"(?:^|\n)[-•| ]*$", before) and _IS_A_HEAD.match(after)
            if opens_a_line or (is_named and not is_part):
                yield Mention(*token.span(), column, frozenset(rows or ()))


def _periods(prose: Prose, column: Labels) -> Iterator[Mention]:
    for period in prose.periods[:MOST_FIGURES]:
        if rows := frozenset[int]().union(*map(column.rows_in, period.readings)):
            yield Mention(period.start, period.end, column, rows)


def rows_named(mentions: Iterable[Mention]) -> Rows:
    """Names in one column add rows, and those in another narrow them: "web and app in May"."""
    by_column: dict[tuple[int, bool], Rows] = {}
    for each in mentions:
        key = id(each.column), each.is_whole
        by_column[key] = by_column.get(key, frozenset()) | each.rows
    first, *others = by_column.values() or [frozenset()]
    return first.intersection(*others) or first.union(*others)


def _telling(text: str) -> frozenset[str]:
    """With the periods by which `sales_2024` and `q1_sales` differ from their neighbours."""
    return stems_of(text).union(_PERIOD.findall(text.lower()))


class ColumnWords:
    """Tells columns of numbers apart by the words that only one of their names has."""

    def __init__(self, facts: Facts) -> None:
        labels = {each.name for each in facts.labels if not each.is_text}
        names = {each: _telling(each.name) for each in facts.numbers if each.name not in labels}
        self.known = frozenset[str]().union(*names.values())
        self._named: dict[str, list[Numbers]] = {}
        self._columns = {
            word: column
            for column, words in names.items()
            for word in words
            if (word[2:] or word[1:].isdigit()) and sum(word in x for x in names.values()) == 1
        }

    def named_in(self, text: str) -> list[Numbers]:
        if text not in self._named:
            words = sorted(_telling(text) & self._columns.keys())
            self._named[text] = list(dict.fromkeys(self._columns[word] for word in words))
        return self._named[text]
