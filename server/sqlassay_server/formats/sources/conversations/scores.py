"""Finds what was said of an answer's quality. `ratings` decides what it comes to."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sqlassay_server.agents.scrubber import shortened
from sqlassay_server.formats.sources.conversations.tone import is_only_blame, label_rating
from sqlassay_server.formats.sources.conversations.values import (
    Fields,
    decoded,
    first,
    mapping,
    number,
    snake_cased,
    text,
    words,
)
from sqlassay_server.model.sighting import Rating


def _set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


# A key holds a rating if it has one of these words, and no others than those of `_BESIDE`.
_RATES = _set(
    "feedback feedbacks rating ratings rated score scores thumb thumbs thumbsup thumbsdown vote "
    "upvote upvoted downvote downvoted like liked dislike disliked star stars helpful unhelpful "
    "helpfulness csat satisfaction satisfied reaction correct incorrect correctness annotation "
    "annotations evaluation evaluations votes upvotes downvotes likes dislikes"
)
_WHOLE = _set("conversation session thread chat")
_REMARKS = _set("comment comments text reason explanation note notes message correction")
_BESIDE = _WHOLE | _set(
    "user customer human end is was answer response turn value type label up down positive "
    "negative quality accuracy overall final app metadata meta gen ai result langfuse trace "
    "observation traceloop association properties sentiment sql eval judge reviewer"
)
# A team's own prefix may stand before these, unless it only tells of them, as `has_` does.
_SURELY_RATES = _set("feedback thumb thumbs thumbsup thumbsdown")
_ONLY_TELLS = _set(
    "has had have prompt ask asked request allow enable show collect needs awaiting num n count"
)
# The objects whose keys are about the answer too.
_HOLDERS = _set("metadata meta extra extras properties attributes review eval")
_WIDER_HOLDERS = _set("context kwargs user labels custom info details")
# A score's own name says more, so there one of these is enough.
_OF_QUALITY = _RATES | _set(
    "user human quality accuracy accurate useful usefulness relevance valid validity good ok pass "
    "passed success resolved accepted approved faithfulness groundedness judge grade verdict "
    "hallucination hallucinated wrong bad nps eval match review"
)
_OF_OTHER_THINGS = re.compile(
    r"latenc|toxic|cost|token|length|concis|verbos|confiden|retriev|context|similar|risk|safe|pii"
    r"|bias|duration|speed|time\b|moderat|inject|jailbreak|profan|harm|complex|difficult|language"
    r"|topic|intent|tone\b|polite|count\b|question"
)
_MORE_IS_WORSE = _set(
    "down thumbsdown downvote downvoted dislike disliked unhelpful incorrect negative wrong bad "
    "hallucination hallucinated frustration frustrated disagreement error downvotes dislikes"
)
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", ":+1:"), True),
    **dict.fromkeys(("false", "f", "no", "n", ":-1:"), False),
}
_NO_OPINION = re.compile(
    r"none|null|nan|n/?a|neutral|ok(?:ay)?|unknown|skipped|pending|-|\\n|.*unspecified"
    r"|(?:un|not?[ _-]?)(?:rated|rating|set|given|provided|feedback|vote|response)"
)
_DISLIKE_TAG = re.compile(
    r"thumbs? ?down|dislike|downvote|(?:negative|bad) feedback|feedback (?:neg|bad|down)"
)
_OUT_OF = re.compile(r"(\d(?:\.\d+)?|10) ?(?:(?:/|out of) ?(\d{1,3})|stars?)")
_UNSET = (False, "0", "false", "False", "FALSE")
_UP_BUTTON = re.compile(r"up(?:vote[ds]?)?$|(?<!dis)like[ds]?$")
_DOWN_BUTTON = re.compile(r"down(?:vote[ds]?)?$|dislike[ds]?$")
_LONGEST_COMMENT = 2000
_VALUES = ("string_value", "label", "value", "score")


class Score(NamedTuple):
    # Scores of one name share a scale.
    name: str
    # A number awaits its scale. None is a comment alone.
    value: Rating | float | None
    comment: str = ""
    # The best value, where the log tells it.
    top: float | None = None

    @property
    def more_is_worse(self) -> bool:
        return _is_reversed(self.name)

    @property
    def is_of_conversation(self) -> bool:
        return not _WHOLE.isdisjoint(self.name.split())


def scores_in(fields: Fields) -> Iterator[Score]:
    """Those among the keys of a line, a message or a span's attributes, or in their metadata."""
    for key, value in _without_unpressed(fields).items():
        if value is None or not (own := words(key)):
            continue
        if rating := _rating_words(key):
            if rating[-1] not in _REMARKS:
                yield from _rated(" ".join(rating), value)
            elif comment := _comment(value):
                yield Score("", None, comment)
        elif own[-1] in _HOLDERS:
            yield from scores_in(mapping(value))
        elif own[-1] in _WIDER_HOLDERS:
            yield from without_bare(scores_in(mapping(value)))
        elif own[-1] == "tags" and _DISLIKE_TAG.search(" ".join(words(str(value)))):
            yield Score("tags", Rating.DISLIKED)


def without_bare(scores: Iterable[Score]) -> tuple[Score, ...]:
    """For an object whose `score` is of something else, such as a document that a tool found."""
    return tuple(each for each in scores if each.name != "score")


def is_rating_key(key: str) -> bool:
    return bool(_rating_words(key))


@lru_cache(maxsize=4096)
def _rating_words(key: str) -> tuple[str, ...]:
    """The words of a key that holds a rating or its comment, less any prefix. Else none."""
    own = words(key)
    tails = [own]
    if _ONLY_TELLS.isdisjoint(own) and not _OF_OTHER_THINGS.search(key.lower()):
        tails += (own[at:] for at, word in enumerate(own) if word in _SURELY_RATES)
        # An attribute has a namespace. A `score` in one may be of anything, as of a document.
        tails += [tail] if (tail := words(key.partition(".")[2])) != ("score",) else []
    for tail in tails:
        if not _RATES.isdisjoint(tail) and set(tail) - _RATES - _BESIDE <= _REMARKS:
            return tail
    return ()


def _without_unpressed(fields: Fields) -> Fields:
    """Where each button has a key, `thumbs_up: false` only says that this one was not pressed."""
    unset = [key for key, value in fields.items() if value in _UNSET]
    if len(unset) < 2 or not any(_DOWN_BUTTON.search(key.lower()) for key in unset):
        return fields
    return {k: v for k, v in fields.items() if k not in unset or not _UP_BUTTON.search(k.lower())}


def line_scores(fields: Fields) -> tuple[Score, ...]:
    """With the comment that may stand beside them."""
    found = tuple(scores_in(fields))
    comment = found and _comment(first(fields, "comment", "user_comment"))
    return (*found, Score("", None, comment)) if comment else found


def named_score(record: Fields) -> Iterator[Score]:
    """A score that is a record of its own, as Langfuse's and Phoenix's are."""
    record = snake_cased(record | mapping(record.get("result")))
    record = {key.removeprefix("result_"): value for key, value in record.items()}
    own = words(text(first(record, "name", "annotation_name", "key")) or "score")
    title, comment = " ".join(own), _comment(first(record, "comment", "explanation"))
    kind = text(record.get("data_type")).upper()
    if kind == "CORRECTION":
        yield Score("correction", Rating.DISLIKED, _comment(record.get("value")))
        return
    if _OF_OTHER_THINGS.search(title):
        return
    is_human = (
        text(first(record, "annotator_kind")) == "HUMAN" or record.get("source") == "ANNOTATION"
    )
    is_about_quality = is_human or not _OF_QUALITY.isdisjoint(own)
    if kind == "BOOLEAN" and (truth := number(record.get("value"))) is not None:
        record = {"value": bool(truth)}
    # A category's `value` is only its place in a list.
    keys = ("string_value",) if kind == "CATEGORICAL" and record.get("string_value") else _VALUES
    found = [score for key in keys for score in _single(title, record.get(key))]
    if plain := next((score for score in found if score.value is not None), None):
        is_word = isinstance(first(record, *keys), str) and isinstance(plain.value, Rating)
        if is_about_quality or (is_word and text(first(record, *keys)).lower() not in _TRUTHS):
            yield plain._replace(comment=comment)
    elif is_about_quality and title != "note":
        yield from (score._replace(comment=comment or score.comment) for score in found[:1])


def titled_scores(title: object, about: object) -> tuple[Score, ...]:
    """Of an event or a span that is itself a rating, as one named `user_feedback` is."""
    own = words(text(title))
    if _SURELY_RATES.isdisjoint(own) or not is_rating_key(text(title)):
        return ()
    is_button = "feedback" not in own and own[-1].endswith(("up", "down"))
    return tuple(_rated(" ".join(own), is_button or about))


def _rated(title: str, value: object) -> Iterator[Score]:
    if isinstance(value := decoded(value), list):
        for each in value:
            # Langfuse's API lists a trace's scores by their ids.
            if not (isinstance(each, str) and title.endswith("scores")):
                yield from _rated(title, each)
    elif not isinstance(value, dict):
        yield from _single(title, value)
    elif first(fields := mapping(value), "name", "key") and not fields.keys().isdisjoint(
        ("result", *_VALUES)
    ):
        # Under `feedback`, any name will do.
        own_name = f"{title if 'feedback' in title else ''} {text(first(fields, 'name', 'key'))}"
        yield from named_score(fields | {"name": own_name})
    else:
        top = number(first(fields, "max", "scale", "out_of", "max_score", "max_rating"))
        for key, each in _without_unpressed(fields).items():
            own = words(key)
            inner = " ".join((title, *own))
            if _OF_OTHER_THINGS.search(" ".join(own)) or {"id", "max", "min", "at"} & set(own):
                continue
            if own and own[-1] in _REMARKS:
                yield from [Score(title, None, said)] if (said := _comment(each)) else ()
            elif own and set(own) <= (_OF_QUALITY | _BESIDE) - {"user", "session", "app"} | {
                "kind"
            }:
                for score in _rated(inner, each):
                    # Its `type` may as well be "stars" as "negative".
                    if score.value is not None or own[-1] not in ("type", "kind"):
                        yield score._replace(top=score.top or top)
            elif is_only_blame(text(each)):
                yield Score(title, Rating.DISLIKED)


def _single(title: str, value: object) -> Iterator[Score]:
    said = text(value).lower()
    truth = value if isinstance(value, bool) else _TRUTHS.get(said)
    if truth is not None and title.endswith("rated"):
        return
    if truth is not None and _is_reversed(title):
        yield Score(title, Rating.DISLIKED if truth else Rating.NONE)
    elif truth is not None:
        yield Score(title, Rating.LIKED if truth else Rating.DISLIKED)
    elif (count := number(value)) is not None:
        yield Score(title, count)
    elif share := _OUT_OF.fullmatch(said):
        yield Score(title, float(share[1]), top=float(share[2] or 5))
    elif said and not _NO_OPINION.fullmatch(said):
        if rating := label_rating(text(value)):
            is_told = rating is Rating.DISLIKED and " " in said
            yield Score(title, rating, _comment(value) if is_told else "")
        else:
            yield Score(title, None, _comment(value))


def _is_reversed(title: str) -> bool:
    """As `thumbs_down` is, and `thumbs_up_down` is not."""
    own = title.split()
    return not _MORE_IS_WORSE.isdisjoint(own) and {"up", "like", "no", "free"}.isdisjoint(own)


def _comment(value: object) -> str:
    return shortened(text(value), _LONGEST_COMMENT)
