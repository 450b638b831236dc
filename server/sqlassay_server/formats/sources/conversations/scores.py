"""Finds what was said of an answer's quality. `ratings` decides what it comes to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlassay_server.agents.scrubber import shortened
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
    "annotations evaluation evaluations"
)
_WHOLE = _set("conversation session thread chat")
_REMARKS = _set("comment comments text reason explanation note notes message correction")
_BESIDE = _WHOLE | _set(
    "user customer human end is was answer response turn value type label up down positive "
    "negative quality accuracy overall final app metadata meta gen ai result langfuse trace "
    "observation traceloop association properties sentiment sql"
)
# A score's own name says more, so there one of these is enough.
_OF_QUALITY = _RATES | _set(
    "user human quality accuracy accurate useful usefulness relevance valid validity good ok pass "
    "passed success resolved accepted approved faithfulness groundedness judge grade verdict "
    "hallucination hallucinated wrong bad nps"
)
_OF_OTHER_THINGS = re.compile(
    r"latenc|toxic|cost|token|length|concis|verbos|confiden|retriev|context|similar|risk|safe|pii"
    r"|bias|duration|speed|time\b|moderat|inject|jailbreak|profan|harm|complex|difficult|language"
    r"|topic|intent|tone\b|polite|count\b|question"
)
_MORE_IS_WORSE = _set(
    "down thumbsdown downvote downvoted dislike disliked unhelpful incorrect negative wrong bad "
    "hallucination hallucinated frustration frustrated disagreement error"
)
_BLAME = re.compile(
    r"👎|❌|\b(?:(?:thumbs?)?down|downvoted?|disliked?|neg(?:ative)?|bad|poor|wrong|terrible|useless"
    r"|in(?:correct|accurate|complete|valid)|un(?:helpful|happy|satisf\w+)|dissatisfied|irrelevant"
    r"|fail(?:ed)?|rejected|hallucinated|partial(?:ly)?|not|\w+n t|but)\b"
)
_PRAISE = re.compile(
    r"👍|✅|\b(?:(?:thumbs?)?up|upvoted?|liked?|pos(?:itive)?|good|great|excellent|perfect|correct"
    r"|accurate|helpful|useful|satisfied|relevant|valid|pass(?:ed)?|accepted|approved|factual"
    r"|thanks|thank you|love|nice)\b"
)
_LONGEST_LABEL = 4
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NO_OPINION = _set("none null nan n/a na neutral ok okay unrated unknown skipped pending -")
_OUT_OF = re.compile(r"(\d(?:\.\d+)?|10) ?(?:(?:/|out of) ?(\d{1,3})|stars?)")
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

    @property
    def is_praise(self) -> bool:
        said = _spoken(self.comment)
        return bool(_PRAISE.search(said)) and not _BLAME.search(said)


def scores_in(fields: Fields, within: str = "") -> Iterator[Score]:
    """Those among the keys of a line, a message or a span's attributes, or in their metadata."""
    for key, value in fields.items():
        if value is None or not (own := words(key)):
            continue
        if own[-1] in ("metadata", "meta", "extra", "properties"):
            yield from scores_in(mapping(value), within)
        elif not _RATES.isdisjoint(own) and (rest := set(own) - _RATES - _BESIDE) <= _REMARKS:
            if not rest:
                yield from _rated(" ".join((within, *own)).strip(), value)
            elif comment := _comment(value):
                yield Score(within, None, comment)


def line_scores(fields: Fields) -> tuple[Score, ...]:
    """With the comment that may stand beside them."""
    found = tuple(scores_in(fields))
    comment = found and _comment(first(fields, "comment", "user_comment"))
    return (*found, Score("", None, comment)) if comment else found


def named_score(record: Fields) -> Iterator[Score]:
    """A score that is a record of its own, as Langfuse's and Phoenix's are."""
    record = snake_cased(record | mapping(record.get("result")))
    record = {key.removeprefix("result_"): value for key, value in record.items()}
    own = words(text(first(record, "name", "annotation_name", "key")))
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


def is_new_question(said: str) -> bool:
    """Unlike a remark on the answer before."""
    return "?" in said and not _BLAME.search(_spoken(said))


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
        for key, each in fields.items():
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


def _single(title: str, value: object) -> Iterator[Score]:
    said = text(value).lower()
    truth = value if isinstance(value, bool) else _TRUTHS.get(said)
    if truth is not None and _is_reversed(title):
        yield Score(title, Rating.DISLIKED if truth else Rating.NONE)
    elif truth is not None:
        yield Score(title, Rating.LIKED if truth else Rating.DISLIKED)
    elif (count := number(value)) is not None:
        yield Score(title, count)
    elif share := _OUT_OF.fullmatch(said):
        yield Score(title, float(share[1]), top=float(share[2] or 5))
    elif said and said not in _NO_OPINION:
        spoken = _spoken(text(value))
        is_label = len(spoken.split()) <= _LONGEST_LABEL
        if is_label and _BLAME.search(spoken):
            yield Score(title, Rating.DISLIKED, _comment(value) if " " in said else "")
        elif is_label and _PRAISE.search(spoken):
            yield Score(title, Rating.LIKED)
        else:
            yield Score(title, None, _comment(value))


def _is_reversed(title: str) -> bool:
    """As `thumbs_down` is, and `thumbs_up_down` is not."""
    own = title.split()
    return not _MORE_IS_WORSE.isdisjoint(own) and {"up", "like", "no", "free"}.isdisjoint(own)


def _spoken(said: str) -> str:
    return " ".join((*words(said), *re.findall("[👍👎✅❌]", said[:200])))


def _comment(value: object) -> str:
    return shortened(text(value), _LONGEST_COMMENT)
