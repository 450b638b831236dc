"""Keeps a missing grant on a semantic view from making Cortex's answer Bad.

Snowflake says the same of a view that does not exist, so the view must be known to be real.
"""

from collections.abc import Callable, Iterable, Sequence

import jmespath

from sqlassay_server.assessment.submission import Evaluation
from sqlassay_server.model.answer import Turn
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import DatabaseUnreachable
from sqlassay_server.runs.participants import Participants
from sqlassay_server.sql.text.semantic_views import grant_advice, refused_view

_GIVEN_VIEWS = "[semantic_view, semantic_models[].semantic_view][]"


def refuse_if_not_granted(
    participants: Participants,
    case: Case,
    sql: str,
    evaluation: Evaluation,
    transcript: Callable[[], Iterable[Turn]],
) -> None:
    """Raises DatabaseUnreachable, which pauses the run."""
    settings = participants.snapshot.agent or {}
    if settings.get("kind") not in ("cortex", "cortex_agent"):
        return
    dialect = participants.snapshot.schema_for(case).dialect
    errors = "\n".join(each.summary.generated.error for each in evaluation.comparisons)
    if not (view := refused_view(sql, errors, dialect)):
        return
    if settings["kind"] == "cortex":
        # Analyst does not answer from a view that is not there.
        expand = participants.databases.environment.expand
        given = map(expand, jmespath.search(_GIVEN_VIEWS, settings))
        is_real = any(_may_be_one(view, name.replace('"', "").split(".")) for name in given)
    else:
        # An agent runs its own queries, and so was refused too if it made the view up.
        is_real = not any(refused_view(sql, turn.content, dialect) for turn in transcript())
    if is_real:
        raise DatabaseUnreachable(
            f"Cortex's answer cannot be checked. {grant_advice(view)} If the view has been "
            "dropped, start a new run."
        )


def _may_be_one(path: Sequence[str], other: Sequence[str]) -> bool:
    """Either may leave out its database and schema."""
    pairs = zip(reversed(path), reversed(other), strict=False)
    return all(own.lower() == name.lower() for own, name in pairs)
