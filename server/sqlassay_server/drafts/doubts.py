"""What a conversation shows against taking a turn's query as the answer to its question."""

import re
from collections.abc import Iterator

from sqlassay_server.assessment.stance import Stance, stance_of
from sqlassay_server.drafts.screening import Answering
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.sighting import LoggedTurn

LOST_TURN = "lost_turn"
_PEEK = re.compile(r"SELECT\s+\*\s+FROM\s+\S+\s+LIMIT\s+\d+\W*", re.IGNORECASE)
_SMALL_TALK = re.compile(
    r"(?:\W*+(?:hi|hello|hey|there|good|morning|afternoon|evening|thanks?|you|ok|okay|great|nice"
    r"|perfect|cool|how|are|very|much|a|lot|bye)\b)*+\W*+",
    re.IGNORECASE,
)
_HOLDING_BACK = (Stance.CLARIFIES, Stance.DECLINES, Stance.HOLDS_BACK)


def is_small_talk(turn: LoggedTurn) -> bool:
    """Any other turn may be a part of what a later one asks, as "paid orders only" is."""
    return not turn.queries and bool(_SMALL_TALK.fullmatch(turn.question))


def doubts_about(turn: LoggedTurn, answering: Answering, lost_turn: str) -> Iterator[Finding]:
    """`lost_turn` is the question of a turn just before that is left out."""
    check = "Check that it is the one that answers."
    if answering.among > 1:
        detail = f"It is the last of {answering.among} queries that the agent ran for the question."
        yield Finding("one_of_several", f"{detail} {check}")
    if _PEEK.fullmatch(answering.sql):
        yield Finding("exploring", f"It only looks at a few rows of a table. {check}")
    elif answering.sql and stance_of(turn.reply, turn.question) in _HOLDING_BACK:
        yield Finding("exploring", f"After this query the agent asked back or declined. {check}")
    if lost_turn:
        detail = f"It was asked after “{lost_turn[:200]}”, which is no draft."
        yield Finding(LOST_TURN, f"{detail} Check that the question stands without that.")
