"""Whether a user's words, in English, praise an answer or blame it."""

import re

from sqlassay_server.formats.sources.conversations.values import words
from sqlassay_server.model.sighting import Rating

_BLAME = re.compile(
    r"👎|❌|\b(?:(?:thumbs?)?down|downvoted?|disliked?|neg(?:ative)?|bad|poor|wrong|terrible|useless"
    r"|in(?:correct|accurate|complete|valid)|un(?:helpful|happy|satisf\w+)|dissatisfied|irrelevant"
    r"|fail(?:ed)?|rejected|hallucinated|partial(?:ly)?|not|\w+n t|but)\b"
)
# It opens or closes the words, since "the correct total is 40" and "it is mixed up" are none.
_PRAISE = re.compile(
    r"""👍|✅|^(?:thanks|thank\ you|great|perfect|excellent|nice|awesome|love)\b
      | ^(?:\w+\ ){0,3}(?:upvoted?|liked?|pos(?:itive)?|good|great|excellent|perfect|correct
          |accurate|helpful|useful|satisfied|relevant|valid|pass(?:ed)?|accepted|approved|factual
          |thanks|thank\ you|nice)(?:\ (?:answer|job|work|response|query|feedback))?$
      | (?:^|thumbs?\ ?|vote\ |rating\ |feedback\ )up$ | ^(?:looks\ |that\ s\ )?right$""",
    re.VERBOSE,
)
_WISH = re.compile(r"\b(?:should|would|expected|instead|missing|forgot|please|however|though)\b")
_COMPLAINT = re.compile(r"^(?:no|nope)\b|\b(?:wrong|incorrect|not (?:right|correct|what)|is off)\b")
_LONGEST_LABEL = 4


def label_rating(said: str) -> Rating:
    """What a few words come to. A longer text is a comment, which a rating beside it outweighs."""
    if len((spoken := _spoken(said)).split()) > _LONGEST_LABEL:
        return Rating.NONE
    if _BLAME.search(spoken):
        return Rating.DISLIKED
    return Rating.LIKED if is_praise(said) else Rating.NONE


def is_praise(said: str) -> bool:
    spoken = _spoken(said)
    return bool(_PRAISE.search(spoken)) and not (_BLAME.search(spoken) or _WISH.search(spoken))


def is_only_blame(said: str) -> bool:
    return bool(_BLAME.fullmatch(_spoken(said)))


def is_new_question(said: str) -> bool:
    """Unlike a remark on the answer before."""
    return "?" in said and not _BLAME.search(_spoken(said))


def is_complaint(said: str) -> bool:
    return bool(_COMPLAINT.search(_spoken(said)))


def _spoken(said: str) -> str:
    return " ".join((*words(said), *re.findall("[👍👎✅❌]", said[:200])))
