"""Takes a reply apart: its sentences and table rows, figures and dates, without its code."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Protocol, TypeVar

from sqlassay_server.assessment.claims.dates import find_periods
from sqlassay_server.assessment.claims.figures import MULTIPLES, Figure, read_figures
from sqlassay_server.assessment.claims.measures import families_of, unit_named
from sqlassay_server.assessment.wording import words_of

MOST_CHARACTERS = 20_000
MOST_FIGURES = 400
_LONGEST_ENDING = 2_000

_CODE = re.compile(
    r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|https?://\S+|www\.\S+|\]\([^)\s]{0,500}\)"
    r"|(?:\bSELECT\s|\bWITH \w+ AS ?\(|(?m:^) {0,8}(?:select\s|with \w+ as ?\()).*?(?:;|\n\n|`|\Z)",
    re.S,
)
# Backticks around a figure alone only make it stand out.
_TICKED = re.compile(r"`(?:([-$€£]{0,2}[0-9][0-9,.]{0,30}[%kKM]?)|[^`\n]{0,500})`")
_NO_FIGURES = re.compile(
    r"`[^`\n]{0,500}`|(?m:^)[ >#|]{0,12}[0-9]{1,3}[.)](?= )|\([1-9]\)(?= [a-z])|\[[0-9]{1,3}\]"
    r"|\b(?:(?i:id|no\.|number(?= [0-9]\b)|step|rank|code|version|option|query|line|sku) "
    r"|[A-Z]{1,8}-)#?[0-9][0-9.-]{0,40}(?![,0-9])|\b[0-9]{1,12}(?:[-/][0-9]{1,12}){2,8}"
    r"|\b[0-9]{2}/[0-9]{2} split"
)
_BREAK = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:vs|Dr|Mr|Ms|St|ca|No))(?<!e\.g)(?<!i\.e)(?<!approx)[.!?] +"
)
_ITEM = re.compile(r" *(?:[-*•+]|[0-9]{1,3}[.)]) ")
_RULE = re.compile(r"[ |:]*-[-| :]*")
_FOREIGN = re.compile(
    r"\b(?:der|das|und|ist|sind|mit|von|wurden?|gibt|insgesamt|les?|des|est|sont|avec|une|el|los"
    r"|las|del|con|hay|fue|het|een|zijn|della|che|foi|que|de|y a|im|bei|beträgt)\b"
)
_ENGLISH = re.compile(r"\b(?:the|is|are|was|were|with|of|and|has|had|have|for|there|at)\b")


class Placed(Protocol):
    @property
    def start(self) -> int: ...


P = TypeVar("P", bound=Placed)


def within(things: Sequence[P], start: int, end: int) -> Sequence[P]:
    """Those of some things in order that start in a stretch of the text."""
    first, last = (bisect_left(things, at, key=lambda each: each.start) for at in (start, end))
    return things[first:last]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Also a line of a list, or a row of a table."""

    start: int
    end: int
    is_item: bool = False
    # Where each heading of its table is.
    headings: tuple[tuple[int, int], ...] = ()
    is_heading: bool = False


class Prose:
    def __init__(self, text: str, *, is_cut: bool = False) -> None:
        self.is_cut = is_cut or len(text) > MOST_CHARACTERS
        if len(text) > MOST_CHARACTERS:
            # Not in the middle of a figure or of the sentence that explains it.
            ends = [text.rfind(x, MOST_CHARACTERS // 2, MOST_CHARACTERS) for x in ("\n", ". ", " ")]
            text = text[: max(ends[:2]) + 1 or ends[2] + 1]
        self.original = text
        # Each version keeps every character's place.
        text = _CODE.sub(_blank, text).replace("*", " ").replace("\r", " ")
        self.text = _TICKED.sub(lambda x: f" {x[1]} " if x[1] else x[0], text)
        self.is_english = len(_FOREIGN.findall(self.text)) <= len(_ENGLISH.findall(self.text))
        self.sentences = list(self._sentences())
        self.periods = find_periods(self.text)

    def of(self, sentence: Sentence) -> str:
        return self.text[sentence.start : sentence.end]

    @cached_property
    def figures(self) -> list[Figure]:
        text = blanked(self.text, [(each.start, each.end) for each in self.periods])
        return read_figures(_NO_FIGURES.sub(_blank, text), is_english=self.is_english)

    def figures_in(self, sentence: Sentence) -> list[Figure]:
        """In a table, they take their unit from their heading."""
        figures = list(within(self.figures, sentence.start, sentence.end))
        for index, figure in enumerate(figures if sentence.headings else ()):
            if not figure.unit and (heading := self.heading_at(sentence, figure.start)):
                figures[index] = _under_heading(figure, self.text[slice(*heading)])
        return figures

    def heading_at(self, sentence: Sentence, place: int) -> tuple[int, int] | None:
        cell = self.text[sentence.start : place].lstrip().removeprefix("|").count("|")
        return sentence.headings[cell] if cell < len(sentence.headings) else None

    def _sentences(self) -> Iterator[Sentence]:
        lines = self.text.split("\n")
        start = 0
        headings: tuple[tuple[int, int], ...] = ()
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            end = start + len(line)
            if "|" not in line:
                headings = ()
            if "|" in line and "|" in following and _RULE.fullmatch(following[:500]):
                cells = re.finditer(r"[^|]+", line.rstrip())
                spans = [cell.span() for cell in cells if cell.start() or cell[0].strip()]
                headings = tuple((start + first, start + last) for first, last in spans)
                yield Sentence(start, end, is_heading=True)
            elif headings and not _RULE.fullmatch(line[:500]):
                yield Sentence(start, end, True, headings)
            elif line.strip() and not headings:
                item = _ITEM.match(self.original, start, end)
                first = item.end() if item else start
                for stop in _BREAK.finditer(self.text, first, end):
                    yield Sentence(first, stop.start() + 1, bool(item))
                    first, item = stop.end(), None
                if first < end:
                    yield Sentence(first, end, bool(item))
            start = end + 1


def start_of_ending(text: str, read: int) -> int:
    """Where the last paragraphs or sentences of a text that is read only in part start, or 0."""
    first = max(read, len(text) - _LONGEST_ENDING, text.rfind("```") + 3, text.rfind("|\n"))
    return next((at + 2 for x in ("\n\n", ". ") if (at := text.find(x, first)) >= 0), 0)


def blanked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], "·" * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n|]", " ", found[0])


def _under_heading(figure: Figure, heading: str) -> Figure:
    unit, times = _unit_of_heading(heading[:80])
    if times > 1:
        larger = tuple((low * times, high * times) for low, high in figure.spans)
        figure = replace(figure, spans=figure.spans + larger)
    return replace(figure, unit=unit) if unit else figure


@lru_cache(maxsize=256)
def _unit_of_heading(heading: str) -> tuple[str, float]:
    """The unit and the multiple of "Revenue ($k)"."""
    words = words_of(heading)
    units = [unit for word in words if (unit := unit_named(word)) == "%" or families_of(unit)]
    is_named = len(units) == 1 and ("(" in heading or units[0] in "%$€£")
    multiples = (MULTIPLES.get(word.removesuffix("s"), 1) for word in words)
    return units[0] if is_named else "", max(multiples, default=1)
