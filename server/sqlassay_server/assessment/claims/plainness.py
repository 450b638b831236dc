"""Whether a reply gives a value as its answer, among the others that it has."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from sqlassay_server.assessment.claims.names import stems_of
from sqlassay_server.assessment.claims.prose import within
from sqlassay_server.assessment.claims.support import Support


def any_of(words: str, then: str = r"\b") -> re.Pattern[str]:
    """Words or patterns, with _ for the spaces in one."""
    choice = "|".join(words.split()).replace("_", " +").replace("'", "['’]")
    return re.compile(rf"\b(?:{choice}){then}", re.I)


_JUST_BEFORE = r"(?: +(?:the|a|our|your|all|about|around|roughly|some|total(?: of)?))*[ ~(]*$"
_DISOWNS = any_of(
    r"""wrong incorrect(?:ly)? is_off outdated stale unreliable misleading inflated disregard\w*
    (?:over|under)(?:stat|count)\w* a_mistake too_(?:high|low) (?:ignore|scratch|trust)_(?:that|it)
    no,?_wait no_access not_(?:the_)?(?:answer|number|figure|right|correct|accurate)
    (?:cannot|can't|couldn't|unable_to|could_not)_(?:answer|check|confirm|verify|access|run|say)"""
)
_GUESSES = any_of(r"guess\w* maybe perhaps possibly probably might hypothetical\w* example suppose")
_DENIES = any_of(r"(?:not|\w+n't|never)(?:_be)? rather_than instead_of no_longer", _JUST_BEFORE)
_IN_PASSING = any_of(
    r"""out_of (?<=[0-9]\s)of (?<!\w\s)of of_(?:the|our|your|all) from across among than versus
    vs\.? against compared_(?:to|with) ahead_of behind followed_by after beating based_on checked
    scanned reviewed looked_at top last first past next net_of""",
    _JUST_BEFORE,
)
_OFFERS_A_CHOICE = any_of(
    r"""either depend\w* whichever alternativ\w+ your_(?:pick|call|choice) up_to_you candidates
    (?:could|may)_be which_(?:one|of|\w+_you|do|would) ways answers not_sure unsure unclear"""
)
# Beside a value, these make it one reading among others.
_FRAMES = any_of(
    r"""if (?:in|ex)clud\w+ counting using without before raw gross strictly initial\w* earlier old
    at_first (?:first|one)_(?:try|attempt|query|pass|count) original\w* previous\w* prior quoted
    last_(?:year|quarter|month|week) target forecast (?:al)?though while would expected used_to
    rows?"""
)
_OVERRULES = any_of(
    r"""answer actual\w* real(?:ly)? true correct\w* final\w* instead (?:go|going|went)_with
    (?:should|to|d|would)_(?:use|report|quote) (?:but|however|yet|though)(?!.*\bif\b)"""
)
_CONCLUDES = any_of(
    r"so leav(?:es|ing) making after once net remov\w+ adjust\w+ now today only total_is call_it"
)
_IS_A_REMARK = any_of(
    r"""if would for_(?:context|reference|comparison|scale) check\w* another others? further
    (?:in|ex)clud\w+ let_me want overall left_out"""
)
_IS_A_PART = re.compile(r"[:(—–]|, in\b|\b(?:with|of (?:which|those|them|these))\b", re.I)
_CLAUSE_END = re.compile(r"[;(),—–](?![0-9])|\b(?:and|but|while|whereas)\b")
_OPPOSES = re.compile(r"[^:(—–]*(?:\b(?:or|but|whereas)\b|/)[^:(—–]*|\W+")


@lru_cache(maxsize=64)
def _found(pattern: re.Pattern[str], text: str) -> frozenset[str]:
    return frozenset(word.lower() for word in pattern.findall(text))


class Spot:
    """A value with the words around it."""

    def __init__(
        self, support: Support, start: int, end: int, derived: Container[int] = ()
    ) -> None:
        prose, self._given, self.start, self.end = support.reading.prose, support.given, start, end
        self.sentence = (within(prose.sentences, 0, start + 1) or prose.sentences)[-1]
        self.before = prose.text[max(self.sentence.start, start - 200) : start]
        self.after = prose.text[end : min(self.sentence.end, end + 200)]
        head, tail = _CLAUSE_END.split(self.before)[-1], _CLAUSE_END.split(self.after)[0]
        self.clause, self.so_far = f"{head} {tail}", f"{self.before} {tail}"
        self.words_asked = stems_of(self.clause) & self._given.stems
        self.is_bold = prose.original[self.sentence.start : start].count("**") % 2 == 1
        self.is_derived = start in derived
        self._periods = within(prose.periods, start - len(head), end + len(tail))

    def has(self, pattern: re.Pattern[str], text: str) -> bool:
        """Whether the text has one of these words, other than those that the question has too."""
        return not _found(pattern, text) <= _found(pattern, self._given.asked)

    def is_in_passing(self) -> bool:
        before = self.before[-50:]
        # A date may follow "from", and "nobody has more than Ana" puts Ana first.
        is_dated = any(each.start == self.start for each in self._periods)
        if is_dated or re.fullmatch(r"(?i) *no(?:body|ne)?\b[^,]* than +", self.before):
            return bool(_DENIES.search(before))
        asked, said = (
            {x["year"] for each in periods for x in each.readings if "year" in x}
            for periods in (self._given.prose.periods[:40], self._periods)
        )
        is_another_year = asked and said and not any(min(asked) <= x <= max(asked) for x in said)
        return bool(is_another_year or _DENIES.search(before) or _IN_PASSING.search(before))


def is_the_answer(support: Support, own: Spot, others: Sequence[Spot]) -> bool:
    """Whether the reply stands by this value, and none of the others takes or shares its place."""
    text = support.reading.prose.text
    if not support.reading.is_whole or own.is_in_passing() or own.after.rstrip().endswith("?"):
        return False
    if own.has(_DISOWNS, text) or own.has(_GUESSES, own.before + own.after):
        return False
    rivals = [each for each in others if not each.is_in_passing()]
    if rivals and own.has(_OFFERS_A_CHOICE, text):
        return False
    return not any(_competes(own, each, text[own.end : each.start]) for each in rivals)


def _competes(own: Spot, rival: Spot, between: str) -> bool:
    lead_in, is_later = rival.before[-len(between) :], rival.start > own.start
    # Of two figures that are only stated, the answer is the one with the question's words.
    is_nearer = len(rival.words_asked) > len(own.words_asked)
    if own.has(_OVERRULES, lead_in) or (rival.is_bold and not own.is_bold):
        return True
    is_remark = own.has(_IS_A_REMARK, lead_in + rival.after)
    if is_later and rival.is_derived:
        return is_nearer and not (is_remark or own.is_bold)
    is_opposed = own.sentence is rival.sentence and _OPPOSES.fullmatch(between)
    is_listed = own.sentence.is_item and rival.sentence.is_item
    if is_opposed or is_listed or own.has(_FRAMES, own.so_far):
        return True
    if own.is_bold and not rival.is_bold:
        return is_nearer and not is_remark
    if not is_later:
        return not (
            own.before.rstrip().endswith("of which") and own.words_asked - rival.words_asked
        )
    is_a_part = _IS_A_PART.search(f"{lead_in} {rival.clause}")
    is_as_near = rival.words_asked == own.words_asked and not is_a_part
    is_near = is_as_near or bool(rival.words_asked - stems_of(own.so_far))
    return own.has(_CONCLUDES, lead_in) or (is_near and not is_remark)
