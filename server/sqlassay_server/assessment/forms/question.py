"""What the words of a question, in English, demand of an answer's form."""

import re
from collections.abc import Iterable
from functools import cached_property

from sqlassay_server.assessment.wording import words_of

_EXTREME = r"(?:most|least|fewest|max\w*|min\w*|top|best|worst|\w+est)\b"
_ZEROS = re.compile(
    r"\b(?:zeros?|zeroes|none|even (?:if|when|where|those|the|\w+s)|whether or not|regardless"
    r"|(?:includ\w+|keep\w*|also)\b[^.;?]*\b(?:no|without|never|empty|unused|nothing|nobody"
    r"|not|\w+n't)|no gaps|fill\w* in"
    r"|(?:with|as|show|showing|or|use|put) 0|0 (?:if|for|where|when))\b"
)
_LEAVES_OUT = re.compile(
    r"(?:\bnot|n't|\bnon)[ -](?:includ|keep|show|list|zero)|\bexclud\w+ \w* ?zero"
)
_EVERY = re.compile(r"\b(?:every|all)\b")
_SOME = re.compile(
    r"\b(?:only|at least|any|non-?zero|exclud\w+|skip\w*|omit\w*|leave out|which|who"
    r"|(?:that|with) (?:ha(?:ve|s|d)|a|an|some|\w+s)|having)\b"
)
_TOTAL = re.compile(
    r"\b(?:grand total|subtotals?|totals? (?:row|line)|(?:with|and|plus|then) (?:an?|the) "
    r"(?:overall|total)(?! of| number)(?: total)?(?=$|[.?,]| across| at| for all))"
)
_RANGE = re.compile(r"\b(?:between|both) (?:\S+ ){1,4}?and\b")
_SEVERAL = re.compile(
    r"\b(?:and|plus|then|along|alongside|as well|including|also|too)\b|&|,[^,]*,"
    rf"|\bwith (?!(?:the )?{_EXTREME})"
)
_FIGURE = re.compile(
    r"\bhow (?:many|much|long|often|big|large|high|far|old)\b|\bwhat (?:did|do|does|has|have)\b"
    rf"|\b(?:of|for) (?:the|our) (?:[0-9]+ )?{_EXTREME}"
)
_WHICH = re.compile(r"\b(?:which|who|whose)\b")
_FORMAT = re.compile(
    r"\b(?:(?:upper|lower) ?case|capital(?:s|i[sz]ed)|yyyy|format\w*|labell?(?:ed|ing)?|spell\w*)\b"
)
_PRECISION = re.compile(r"\b(?:round\w*|decimals?|nearest|exact\w*|precise\w*|dp|to the \w*cent)\b")
_ORDER = re.compile(r"\b(?:in (?:\w+ )?order|order(?:ed)? by|sort\w*|alphabetic\w*|chronolog\w*)\b")
# Before a unit, these make it part of a filter or a grouping: "the last 30 days", "per month".
_NOT_OF_THE_FIGURE = re.compile(
    r"\d+|per|each|by|every|last|past|next|this|previous|prior|which|what|same|one|two"
    r"|three|four|five|six|seven|ten|first"
)
# In the singular these are mostly a point in time: "the day", "time of day".
_PERIODS = ("day", "week", "hour", "minute", "second")


class Question:
    def __init__(self, asked: str = "") -> None:
        self._asked = asked
        # Until it is, all that was made of an answer holds for any other wording too.
        self.is_read = False

    @cached_property
    def _text(self) -> str:
        self.is_read = True
        return self._asked.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self._text)

    @cached_property
    def unit_words(self) -> frozenset[str]:
        """Its words that may name the unit of a figure."""
        before, after = ("", *self.words), (*self.words[1:], "")
        return frozenset(
            word
            for earlier, word, later in zip(before, self.words, after, strict=False)
            if not (later.isdigit() and word in "$€£¥") and _may_name_a_unit(earlier, word)
        )

    def mentions(self, *words: str) -> bool:
        """In the singular or the plural."""
        known = {word.removesuffix("s") for word in self.words}
        return any(word.removesuffix("s") in known for word in words)

    @property
    def asks_for_zeros(self) -> bool:
        return bool(_ZEROS.search(self._text)) and not _LEAVES_OUT.search(self._text)

    @property
    def asks_for_every_one(self) -> bool:
        return bool(_EVERY.search(self._text))

    @property
    def asks_for_only_some(self) -> bool:
        return bool(_SOME.search(self._text) or _LEAVES_OUT.search(self._text))

    @property
    def asks_for_several_things(self) -> bool:
        return bool(_SEVERAL.search(_RANGE.sub("", self._text)))

    @property
    def asks_for_a_figure(self) -> bool:
        return bool(_FIGURE.search(self._text))

    @property
    def asks_which(self) -> bool:
        return bool(_WHICH.search(self._text))

    @property
    def asks_for_a_total(self) -> bool:
        return bool(_TOTAL.search(self._text))

    @property
    def asks_for_a_fraction(self) -> bool:
        return bool(self.unit_words & {"fraction", "decimal"}) or "0 and 1" in self._text

    @property
    def asks_for_ids(self) -> bool:
        return self.mentions("id", "code", "key", "identifier") or "its number" in self._text

    @property
    def sets_a_format(self) -> bool:
        return bool(_FORMAT.search(self._text))

    def lists(self, word: str) -> bool:
        """Whether it is one of several things that are asked for: "orders and revenue"."""
        word = rf"{re.escape(word.removesuffix('s'))}s?\b"
        listed = rf"(?:\band|,) (?:the |its |their |total )*{word}|\b{word}(?:,| and\b)"
        return bool(re.search(listed, _RANGE.sub("", self._text)))

    def only_ranks_by(self, words: Iterable[str]) -> bool:
        """Whether these come only as in "top customers by revenue" or "with the most orders"."""
        stems = "|".join(re.escape(word.removesuffix("s")) for word in words)
        ranking = rf"(?:\bby|\b(?:with|ha[sd]|have|had) (?:the )?{_EXTREME}) (?:\w+ ){{0,3}}$"
        found = re.finditer(rf"\b(?:{stems})s?\b", self._text) if stems else ()
        return all(re.search(ranking, self._text[: each.start()]) for each in found)

    @property
    def sets_precision(self) -> bool:
        return bool(_PRECISION.search(self._text))

    @property
    def sets_an_order(self) -> bool:
        return bool(_ORDER.search(self._text))


def _may_name_a_unit(earlier: str, word: str) -> bool:
    """As in "number of days" and "what percentage", but not in "time of day" or "20 percent"."""
    if word.startswith(("percent", "fraction", "%")):
        return not earlier.isdigit()
    is_a_moment = word in _PERIODS and earlier in ("a", "an", "the", "of")
    return not (is_a_moment or _NOT_OF_THE_FIGURE.fullmatch(earlier))
