"""Decides whether an answer was disliked. Where a log is unclear, it was."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlassay_server.formats.sources.conversations.scores import Score
from sqlassay_server.formats.sources.conversations.tone import is_praise
from sqlassay_server.model.sighting import Rating

_TOPS = (5, 10, 100)
_OF_STARS = frozenset({"star", "stars", "rating", "ratings", "csat", "satisfaction", "nps"})
_OF_THUMBS = frozenset({"thumb", "thumbs", "vote", "like", "liked"})


class Given(NamedTuple):
    source: str
    score: Score


class Scales:
    """Whether 1 is the best or the worst shows only in the other scores of its name."""

    def __init__(self, scores: Iterable[Given]) -> None:
        # By file and name. "" stands for all files.
        self._seen: dict[tuple[str, str], set[float]] = defaultdict(set)
        for source, score in scores:
            if isinstance(score.value, float):
                for key in (source, score.name), ("", score.name):
                    values = {score.value, *self._seen[key]}
                    self._seen[key] = {min(values), max(values)}

    def verdict(self, scores: Iterable[Given]) -> tuple[Rating, str]:
        """The rating and its comment. One dislike outweighs any likes."""
        rated = [(self.rating(each), each.score) for each in dict.fromkeys(scores)]
        # Few trouble to write about an answer that was right.
        remarks = (
            Rating.LIKED if is_praise(score.comment) else Rating.DISLIKED
            for _, score in rated
            if score.value is None
        )
        rating = min([each for each, _ in rated if each] or remarks, default=Rating.NONE)
        comments = (score.comment for own, score in rated if own in (rating, Rating.NONE))
        return rating, "\n".join(dict.fromkeys(filter(None, comments)))

    def rating(self, given: Given) -> Rating:
        value = given.score.value
        if not isinstance(value, float):
            return value or Rating.NONE
        low, high = self._range(given)
        above = value - (low + high) / 2
        if given.score.more_is_worse:
            return Rating.DISLIKED if above >= 0 else Rating.NONE
        # 3 of 5 is neither, and 5 of 10 a dislike.
        return Rating((above > 0) - (above < 0))

    def _range(self, given: Given) -> tuple[float, float]:
        score = given.score
        if score.top:
            return (1 if score.top > 1 else 0), score.top
        seen = self._seen[given.source, score.name]
        if max(seen) > 1 or min(seen) == 1:
            seen = self._seen["", score.name]
        if max(seen) > 1:
            return 1, next((top for top in _TOPS if max(seen) <= top), max(seen))
        if min(seen) < 0:
            return -1, 1
        own = set(score.name.split())
        is_stars = min(seen) == 1 and own & _OF_STARS and not own & _OF_THUMBS
        return (1, 5) if is_stars and not score.more_is_worse else (0, 1)
