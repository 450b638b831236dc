"""Ties each figure of a reply to the rows and the column that it is said of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from sqlassay_server.assessment.claims.facts import Facts, Rows
from sqlassay_server.assessment.claims.figures import Figure
from sqlassay_server.assessment.claims.names import Mention, find_mentions, rows_named
from sqlassay_server.assessment.claims.prose import MOST_FIGURES, Prose, Sentence, within

CLAUSE_END = re.compile(
    r"[;(),:—–](?![0-9])| - |\b(?:and|but|while|whereas|followed|then|und|et|y)\b", re.I
)
# Past one of these, a figure is likely about something else.
_TURN = re.compile(
    r";|\b(?:than|vs|versus|compar\w+|against|ahead|behind|after|before|previous\w*|prior"
    r"|(?<![0-9km] )from|(?<!is )(?:the|an?) (?:next|runner|second|median)|(?:above|below) the"
    r"|rest|others?|remaining|overall|out of|of (?:the|all|our)|followed|while"
    r"|whereas|but|between|rang\w+|except|exclud\w+|without|earlier|later)\b",
    re.I,
)
_LEADS_TO_A_NAME = re.compile(
    r" *(?:[^\W\d]+ +){0,3}?(?:(?:in|for|from|at|on|by|via|to) +(?:the )?)?[ `'\"]*"
)
_TABLE_RANK = re.compile(r" *(?:#|rank|no\.?|pos\w*|)\s*", re.I)
_IN_A_LIST = re.compile(r"[ ,&`'\"]*(?:(?:and|or) +(?:the )?[ `'\"]*)?")
_MOST_NAMES = 6


@dataclass
class Passage:
    """A sentence with what it names."""

    sentence: Sentence
    text: str
    mentions: Sequence[Mention]
    figures: list[Figure]
    earlier: "Passage | None"

    @cached_property
    def subjects(self) -> list[Rows]:
        """The rows of each thing that it names. "Ana Berg" may be in two columns."""
        named = [each.rows for each in self.mentions[: 2 * _MOST_NAMES]]
        both = (one & other for one, other in pairwise(named))
        return list(dict.fromkeys([*filter(None, both), *named]))


@dataclass
class Statement:
    figure: Figure
    passage: Passage
    # The names that it is plainly given to, if any, and their rows.
    owners: Sequence[Mention] = ()
    rows: Rows = frozenset()
    # Its table's heading.
    heading: str = ""
    # Its sentence's other statements about the same names.
    fellows: list["Statement"] = field(default_factory=list, repr=False)


class Reading:
    """A reply, read against one result."""

    def __init__(self, prose: Prose, facts: Facts) -> None:
        self.prose, self.facts = prose, facts
        self.mentions = find_mentions(prose, facts)
        self.passages: list[Passage] = []
        self.statements: list[Statement] = []
        for sentence in prose.sentences[: 2 * MOST_FIGURES]:
            mentions = within(self.mentions, sentence.start, sentence.end)
            figures = [] if sentence.is_heading else prose.figures_in(sentence)
            figures = [x for x in figures[:MOST_FIGURES] if not _is_in_a_name(x, mentions)]
            # A name of all the rows, such as their year, tells none from another.
            mentions = [x for x in mentions if len(x.rows) < facts.size]
            earlier = self.passages[-1] if self.passages else None
            self.passages.append(Passage(sentence, prose.of(sentence), mentions, figures, earlier))
            read = self._in_table if sentence.headings else self._in_words
            self.statements += read(self.passages[-1])
            if len(self.statements) >= MOST_FIGURES:
                break
        self.end = self.passages[-1].sentence.end if self.passages else 0
        self.is_whole = len(self.passages) == len(prose.sentences) and not prose.is_cut

    def before(self, statement: Statement, length: int = 40) -> str:
        start = statement.figure.start
        return self.prose.text[max(statement.passage.sentence.start, start - length) : start]

    def after(self, statement: Statement, length: int = 40) -> str:
        end = statement.figure.end
        return self.prose.text[end : min(statement.passage.sentence.end, end + length)]

    def clause_of(self, statement: Statement) -> str:
        before = CLAUSE_END.split(self.before(statement, 80).rstrip(": ("))[-1]
        return f"{before} {CLAUSE_END.split(self.after(statement, 60))[0]}"

    def _in_table(self, passage: Passage) -> Iterator[Statement]:
        for figure in passage.figures:
            start, end = self.prose.heading_at(passage.sentence, figure.start) or (0, 0)
            heading = self.prose.text[start:end][:80]
            if figure is passage.figures[0] and not figure.unit and _TABLE_RANK.fullmatch(heading):
                continue
            above = within(self.mentions, start, end)
            owners = [*passage.mentions[:_MOST_NAMES], *above[:_MOST_NAMES]]
            yield Statement(figure, passage, owners, rows_named(owners), heading)

    def _in_words(self, passage: Passage) -> list[Statement]:
        things: list[Mention | Figure] = [*passage.mentions, *passage.figures]
        things.sort(key=lambda each: each.start)
        runs = [list(run) for _, run in groupby(things, key=lambda x: isinstance(x, Figure))]
        names = [[x for x in run if isinstance(x, Mention)] for run in runs] + [[]]
        statements: list[Statement] = []
        fellows: dict[Rows, list[Statement]] = {}
        names_follow = self._names_follow(runs[:40])
        for index, run in enumerate(runs):
            for figure in (each for each in run if isinstance(each, Figure)):
                left = [] if names_follow else names[index - 1]
                owners = self._owners(figure, left, names[index + 1], run[-1] is figure)
                rows = rows_named(owners[-2 * _MOST_NAMES :])
                same = fellows.setdefault(rows, [])
                same.append(Statement(figure, passage, owners, rows, fellows=same))
                statements.append(same[-1])
        return statements

    def _names_follow(self, runs: list[list[Mention | Figure]]) -> bool:
        """Whether each name has one of its own figures before it: "620, web; 310, kiosk"."""
        for figures, run in pairwise([[], *runs]):
            rows = rows_named(each for each in run if isinstance(each, Mention))
            last = (each for each in figures[-3:] if isinstance(each, Figure))
            if rows and not any(x.has(each, rows) for each in last for x in self.facts.numbers):
                return False
        return len(runs) > 3

    def _owners(
        self, figure: Figure, left: list[Mention], right: list[Mention], is_last: bool
    ) -> list[Mention]:
        text = self.prose.text
        if len(left) > 1 and left[-2].column is left[-1].column and not is_listed(text, left[-2:]):
            # In "January was good, but July had 40", the first name is another clause's.
            left = left[-1:] if "," in text[left[-2].end : left[-1].start] else left
        gap = text[left[-1].end : figure.start] if left else ""
        has_left = left and len(gap) < 120 and not _TURN.search(gap)
        lead = text[figure.end : right[0].start] if right and is_last else ","
        if lead.strip() == "(" and text[right[0].end :].startswith(")"):
            return right[:1] if not has_left or ")" in gap else left + right[:1]
        turns = CLAUSE_END.search(lead[:40]) or _TURN.search(lead[:40].replace("from", ""))
        if len(lead) < 40 and _LEADS_TO_A_NAME.fullmatch(lead) and not turns:
            ends = (x.start for x in right if CLAUSE_END.search(text, right[0].end, x.start))
            if not is_listed(text, right):
                right = list(within(right, 0, next(ends, len(text))))
            is_joined = has_left and not CLAUSE_END.search(gap.strip(" :(—–")) and " to " not in gap
            return left + right if is_joined else right
        return left if has_left else []


def is_listed(text: str, mentions: Sequence[Mention]) -> bool:
    """Whether nothing but commas and "and" comes between them."""
    gaps = (text[one.end : other.start][:20] for one, other in pairwise(mentions))
    return all(map(_IN_A_LIST.fullmatch, gaps))


def _is_in_a_name(figure: Figure, mentions: Sequence[Mention]) -> bool:
    nearest = within(mentions, 0, figure.end)[-1:]
    return any(figure.start < each.end for each in nearest)
