"""SParC's and CoSQL's conversations, each turn of which is a case."""

import re
from collections import Counter

from pydantic import BaseModel, TypeAdapter

from sqlassay_server.formats.tools.contents import Contents
from sqlassay_server.model.digest import digest

# Their evaluator reads `! =` as `!=`, which no database does. The first group skips quoted text.
_SPLIT_OPERATOR = re.compile(r"""('[^']*'|"[^"]*")|(?<=[!<>]) +(?==)""")


class _Turn(BaseModel):
    utterance: str
    query: str


class _Conversation(BaseModel):
    database_id: str
    interaction: list[_Turn]


# None is a blank line of JSON Lines.
_CONVERSATIONS = TypeAdapter(list[_Conversation | None])


def is_sparc(document: object) -> bool:
    first = next(filter(None, _entries(document)), None)
    is_entry = isinstance(first, dict) and "question" in first
    return isinstance(first, dict) and isinstance(first.get("interaction"), list) and not is_entry


def read_sparc(document: object) -> Contents:
    cases: list[dict[str, object]] = []
    seen = Counter[str]()
    for conversation in filter(None, _CONVERSATIONS.validate_python(_entries(document))):
        database, turns = conversation.database_id, conversation.interaction
        # By its words and not by its place, which another file gives to another conversation.
        name = f"{database}-{digest([turn.utterance.split() for turn in turns])[:7]}"
        seen[name] += 1
        name += f".{seen[name]}" if seen[name] > 1 else ""
        cases += (
            {
                "id": f"{name}-{number}",
                "follows": f"{name}-{number - 1}" if number > 1 else "",
                "database": database,
                "question": turn.utterance,
                "sql": _SPLIT_OPERATOR.sub(r"\1", turn.query),
            }
            for number, turn in enumerate(turns, start=1)
        )
    return Contents(cases)


def _entries(document: object) -> list[object]:
    return document if isinstance(document, list) else [document]
