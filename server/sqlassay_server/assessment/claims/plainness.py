"""Whether a reply stands by a value, and says of it what was asked."""

import re
from itertools import pairwise

from sqlassay_server.assessment.claims.asides import SUPPOSES
from sqlassay_server.assessment.claims.measures import unit_named
from sqlassay_server.assessment.claims.names import stems_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.statements import Passage
from sqlassay_server.assessment.claims.support import Support
from sqlassay_server.assessment.wording import words_of

# Any of these anywhere, and the reply may not stand by its figure.
WAVERS = re.compile(
    r"\b(?:either|maybe|perhaps|possibly|probably|might|guess\w*|estimat\w+|unsure|uncertain"
    r"|unclear"
    r"|depend\w+|alternativ\w+|unable|cannot|(?:can|could)(?:n['’]|['’]| no)t|wrong|incorrect"
    r"|mistake\w*"
    r"|outdated|stale|unreliable|ignore|disregard|correction|actually|instead|hypothetical\w*"
    r"|example"
    r"|placeholder|sample|sorry|failed to|not (?:sure|certain|right|correct|the|able|confident)"
    r"|could be|may be|(?:do|did)(?:n['’]t| not) (?:know|have|trust)|no access|misleading|false"
    r"|too (?:high|low)|(?:real|true|actual) (?:number|figure|answer|total|count))\b",
    re.I,
)
_DENIES = re.compile(
    r"\b(?:not|no|never|nor|neither|unless|would|than|except|second|third|next|runner|behind"
    r"|after|before|previous\w*|formerly|used to|until|said|says|claim\w*|expected|target|but)\b"
    r"|n['’]t",
    re.I,
)
# Words that add nothing to what a figure is of.
_NEUTRAL = stems_of(
    """answer result number count figure value amount sum overall altogether exactly precisely
    about around roughly approximately currently now today right so far date present moment
    found find see counted got get gives give shows show returned returns comes came come out
    works stands totals totalled totaled totalling based according data database records record
    looking looks like only just query ran checked sure great question hi s ve re d ll t m
    system file one clear winner top make makes made up exist placed brought generated took
    takes across time good news little half typically sits add adds up earned collected owed owe
    weigh item dollars euros pounds percent distinct unique different"""
)
_HARMLESS = re.compile(
    r"(?i:\b(?:that|it|this) would be|\bor (?=about|roughly|close to|nearly|just))"
    r"|\b(?:a (?:little|bit) )?(?:under|over|close to)\b|\ba (?:third|quarter|fifth|tenth|thousand"
    r"|million)\b"
)
# What may follow an answer without taking it back.
_REMARK = re.compile(
    r"[,(—–] *(?:not (?:counting|including)|(?:ex|in)cluding|ignoring|based on|going by|leaving|so"
    r"|which (?:works|comes) out|measured|calculated|(?:by far )?(?:the|your|our) (?:most"
    r"|\w+est))\b"
)


_RETRACTS = re.compile(
    r"^\W*no[,.!]|\b(?:not|but|however|(?:al)?though|only|wait|off|scratch|rather|really|oops)\b"
    r"|n['’]t",
    re.I,
)
_LEAVES_OUT = re.compile(
    r"(?:\bnot|n['’]t) (?:been \w+|includ\w+|count\w*)|\bonly (?:counted|included|counts)\b", re.I
)


def is_about_the_question(support: Support, passage: Passage, start: int, end: int) -> bool:
    """Whether the sentence says of this value what was asked, and nothing else."""
    prose = support.reading.prose
    first, last = passage.sentence.start, passage.sentence.end
    after = prose.text[end:last]
    remark = _REMARK.search(after)
    if remark and re.search(
        r"\b(?:but|however|tied?)\b|(?<![^ ])[A-Z][a-z]", after[remark.end() :]
    ):
        return False
    rest = f"{prose.text[first:start]} {after[: remark.start()] if remark else after}"
    return says_only_what_was_asked(support, rest)


def says_only_what_was_asked(support: Support, text: str) -> bool:
    given, rest = support.given, _HARMLESS.sub(" ", text)
    if says_beyond(_DENIES, rest, given.asked) or re.search(r"\?|\b(?:or|if)\b", rest):
        return False
    roots = {each[:5] for each in given.stems}
    # A unit belongs to the figure before it. Elsewhere it changes the meaning: "per month".
    pairs = pairwise(("", *words_of(rest)))
    words = (word for before, word in pairs if not (before.isdigit() and unit_named(word)))
    return all(each[:5] in roots for each in stems_of(" ".join(words)) - _NEUTRAL)


def covered(support: Support, text: str) -> frozenset[str]:
    """The words of the question that a text has."""
    return (stems_of(text) & stems_of(support.given.asked)) - _NEUTRAL


def says_beyond(pattern: re.Pattern[str], text: str, asked: str) -> bool:
    """Whether the text has one of these words, other than those that the question has too."""
    known = {word.lower() for word in pattern.findall(asked)}
    return any(word.lower() not in known for word in pattern.findall(text))


def takes_it_back(support: Support, start: int) -> bool:
    """Whether a later sentence denies or narrows what was said."""
    later = (each.text for each in support.reading.passages if each.sentence.start > start)
    return any(_RETRACTS.search(_LEAVES_OUT.sub("", text)) for text in later)


def is_of_another_time(support: Support) -> bool:
    known = [each for period in support.given.prose.periods for each in period.readings]
    known += [parts for column in support.facts.labels for parts, _ in column.periods]
    return any(
        not any(said.items() <= each.items() for said in period.readings for each in known[:200])
        for passage in support.reading.passages
        if not SUPPOSES.search(passage.text)
        for period in within(
            support.reading.prose.periods, passage.sentence.start, passage.sentence.end
        )
    )
