"""A case that waits for a person's approval, with what is known of its use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from sqlassay_server.model.case import Case
from sqlassay_server.model.finding import Finding

# The tag of a case whose question a model wrote. As a tag, it outlasts approval and export.
MODEL_WRITTEN = "model-written"
# The warnings on expected SQL that a user disliked: as it is, or with other literals.
DISLIKED = Finding("disliked", "A user disliked this very query. Check it.")
SUSPECT = Finding("suspect", "A user disliked this query with other values. Check it.")


class DraftState(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Draft:
    case: Case
    # The query and the question as the source had them. Edits leave them, so that a later
    # drafting still knows the draft.
    logged_sql: str = ""
    logged_question: str = ""
    seen: int = 0
    # Such as "chat.jsonl, line 12".
    source: str = ""
    # Its users' other questions, the commonest first. Some may ask for other values.
    wordings: tuple[str, ...] = ()
    # Those that got this very query, and so may be phrasings of the case.
    true_wordings: tuple[str, ...] = ()
    disliked: bool = False
    # Of a disliked answer: what the agent said, and what the user said of that.
    reply: str = ""
    comment: str = ""
    # Those that it reads, and that no case or better draft did when it was drafted.
    new_tables: tuple[str, ...] = ()
    # The case that it rephrases, if it does.
    phrasing_of: str = ""
    # That case's question at the time.
    phrased_question: str = ""
    is_edited: bool = False
    # What the source shows against its query. They go when a person changes the query.
    warnings: tuple[Finding, ...] = ()
    # The audit's, and the fingerprint of each query's result.
    findings: tuple[Finding, ...] = ()
    fingerprints: Mapping[str, str] = field(default_factory=dict)

    @property
    def wrong_sql(self) -> str:
        return self.logged_sql if self.disliked else ""

    @property
    def model_written(self) -> bool:
        return MODEL_WRITTEN in self.case.tags

    @property
    def is_as_logged(self) -> bool:
        """Whether it still expects the query that its source had."""
        return self.case.expected_sql[:1] == (self.logged_sql,)

    @property
    def gives_way(self) -> bool:
        """Whether a later source's question or dislike may take its place, and lose no edit."""
        is_worded = self.is_edited and self.case.question
        return self.is_as_logged and not (is_worded or self.phrasing_of)

    def worded_by_model(self, question: str, doubts: tuple[Finding, ...]) -> "Draft":
        tags = tuple(dict.fromkeys((*self.case.tags, MODEL_WRITTEN)))
        case = replace(self.case, question=question, tags=tags)
        return replace(self, case=case, warnings=(*self.warnings, *doubts))

    @property
    def needs(self) -> str:
        """What a person has to write before it can be approved."""
        case = self.case
        if not case.question:
            return "question"
        return "" if case.expected_sql or case.expects or case.rubric else "sql"
