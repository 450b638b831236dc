"""What the words of a question, in English, demand of an answer's form."""

import re
from dataclasses import dataclass
from functools import cached_property

from sqlassay_server.assessment.forms.series import words_of

_EXTREME = r"(?:most|least|fewest|max\w*|min\w*|top|best|worst|\w+est)\b"
_ZEROS = re.compile(
    r"\b(?:zeros?|zeroes|none|even (?:if|when|where|those|the|\w+s)|whether or not|regardless"
    r"|(?:includ\w+|keep\w*|also|list|show)\b[^.?]*\b(?:no|without|never|empty|unused|nothing|nobody"
    r"|not|\w+n't)|no gaps|fill\w* in"
    r"|(?:with|as|show|showing|or|use|put) 0|0 (?:if|for|where|when))\b"
)
_EVERY = re.compile(r"\b(?:every|all)\b")
_SOME = re.compile(
    r"\b(?:only|at least|any|non-?zero|exclud\w+|skip\w*|omit\w*|leave out|which|who"
    r"|(?:that|with) (?:ha(?:ve|s|d)|a|an|some|\w+s)|having)\b"
)
_SEVERAL = re.compile(
    rf"\b(?:and|plus|along|alongside|as well|including|also|too)\b|&|\bwith (?!(?:the )?{_EXTREME})"
)
_FIGURE = re.compile(r"\bhow (?:many|much|long|often|big|large|high|far|old)\b")
_WINNER = re.compile(r"\b(?:which|who|whose|top|when|where|name[sd]?)\b")
_THE_EXTREME = re.compile(
    rf"(?:^|\b(?:is|was|are|were|'s|find|show|give me) )(?:the |our )?{_EXTREME}"
)
_PRECISION = re.compile(r"\b(?:round\w*|decimals?|nearest|exact\w*|precise\w*|dp|to the \w*cent)\b")
_ORDER = re.compile(r"\b(?:in (?:\w+ )?order|order(?:ed)? by|sort\w*|alphabetic\w*|chronolog\w*)\b")
# Before a unit, these make it part of a filter or a grouping: "the last 30 days", "per month".
_NOT_OF_THE_FIGURE = re.compile(
    r"\d+|per|each|by|every|last|past|next|this|previous|prior|a|an|the|which|what|same|one|two"
    r"|three|four|five|six|seven|ten|of|first"
)


@dataclass(frozen=True)
class Question:
    asked: str

    @cached_property
    def _text(self) -> str:
        return self.asked.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")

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
            if not (later.isdigit() and word in "$€£¥")
            and (not _NOT_OF_THE_FIGURE.fullmatch(earlier) or _names_a_unit(earlier, word))
        )

    def mentions(self, *words: str) -> bool:
        """In the singular or the plural."""
        known = {word.removesuffix("s") for word in self.words}
        return any(word.removesuffix("s") in known for word in words)

    @property
    def asks_for_zeros(self) -> bool:
        return bool(_ZEROS.search(self._text))

    @property
    def asks_for_every_one(self) -> bool:
        return bool(_EVERY.search(self._text))

    @property
    def asks_for_only_some(self) -> bool:
        return bool(_SOME.search(self._text))

    @property
    def asks_for_several_things(self) -> bool:
        return bool(_SEVERAL.search(self._text))

    @property
    def asks_for_a_figure(self) -> bool:
        return bool(_FIGURE.search(self._text))

    @property
    def asks_which(self) -> bool:
        return bool(_WINNER.search(self._text))

    @property
    def asks_for_an_extreme(self) -> bool:
        return bool(_THE_EXTREME.search(self._text))

    @property
    def sets_precision(self) -> bool:
        return bool(_PRECISION.search(self._text))

    @property
    def sets_an_order(self) -> bool:
        return bool(_ORDER.search(self._text))


def _names_a_unit(earlier: str, word: str) -> bool:
    """As in "number of days" and "what percentage", but not in "time of day" or "20 percent"."""
    is_share = word.startswith(("percent", "fraction", "%")) and not earlier.isdigit()
    return is_share or (earlier == "of" and word.endswith("s"))
