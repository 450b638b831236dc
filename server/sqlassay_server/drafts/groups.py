"""Joins the uses that differ only in literals, aliases or layout. Each group is one draft."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from sqlassay_server.drafts.doubts import LOST_TURN
from sqlassay_server.drafts.known import Known
from sqlassay_server.drafts.screening import Screen
from sqlassay_server.drafts.uses import Counted, Use
from sqlassay_server.model.case import plain_question


@dataclass(eq=False)
class Group:
    before: Group | None
    # Its uses are the very queries that users disliked, whether or not these users did.
    is_disliked: bool
    # A user disliked this query with other literals.
    is_suspect: bool
    uses: list[Use] = field(default_factory=list)

    @cached_property
    def seen(self) -> int:
        return sum(use.seen for use in self.uses)

    @cached_property
    def known(self) -> list[Known]:
        return [known for use in self.uses for known in use.known]

    @property
    def has_dislike(self) -> bool:
        """In these sources, and after this turn."""
        return any(use.dislike for use in self.uses)

    @cached_property
    def replaces(self) -> str:
        """The waiting draft to which the sources add a dislike or a question, if there is one."""
        if self.is_disliked:
            is_news = self._has_first_dislike
        else:
            is_news = bool(self.best.questions) and all(known.is_unasked for known in self.known)
        return next((known.id for known in self.known if is_news and known.gives_way), "")

    @property
    def is_known(self) -> bool:
        """A query that is right for a case's question may have been wrong for a user's."""
        if not self.known or self.replaces:
            return False
        asked = {plain_question(known.question) for known in self.known}
        return not self._has_first_dislike or plain_question(self.best.question) in asked

    @property
    def _has_first_dislike(self) -> bool:
        return self.has_dislike and not any(known.disliked for known in self.known)

    @cached_property
    def best(self) -> Use:
        """The one to draft. One that follows the best turn before needs no turn of its own."""

        def merit(use: Use) -> tuple[int, ...]:
            is_in_line = not self.before or use.before is self.before.best
            is_sure = bool(use.questions), use.likes, use.question not in use.doubts
            return bool(use.dislike), bool(use.stored_as), is_in_line, *is_sure, use.is_followed

        return max(self.uses, key=lambda use: (*merit(use), use.seen))


def groups_of(
    uses: Sequence[Use], disliked: Iterable[str], screen: Screen, counted: Counted[Use]
) -> dict[Use, Group]:
    """`uses` has each turn after the one that it follows."""
    dislikes = _Dislikes(disliked, screen)
    uses = _with_openers_freed(uses, screen)
    by_key: dict[tuple[Group | None, tuple[str, str], bool], Group] = {}
    first_asked: dict[tuple[tuple[str, str], bool], Group] = {}
    groups: dict[Use, Group] = {}
    # A history also holds the queries that the agent ran, without their questions.
    for use in counted(sorted(uses, key=lambda use: (_is_bare(use), use.before is not None))):
        shape, is_disliked = _shape(use), dislikes.hold_for(use)
        before = groups[use.before] if use.before else None
        key = before, shape, is_disliked
        group = by_key.get(key)
        if group is None and _is_bare(use):
            group = first_asked.get((shape, is_disliked))
        if group is None:
            group = by_key[key] = Group(before, is_disliked, shape in dislikes.shapes)
            first_asked.setdefault((shape, is_disliked), group)
        group.uses.append(use)
        groups[use] = group
    return groups


def _with_openers_freed(uses: Sequence[Use], screen: Screen) -> list[Use]:
    """A question needs no turn before it if others began with it, and got the very same query."""

    @cache
    def exactly(use: Use) -> tuple[str, str]:
        return screen.exactly(use.sql, use.screened) if use.screened.shape else _shape(use)

    later = {
        (_shape(use), plain_question(each)) for use in uses if use.before for each in use.questions
    }
    openers = {
        (exactly(use), plain_question(question)): use
        for use in uses
        if use.before is None
        for question in (*use.questions, *(known.question for known in use.known))
        if (_shape(use), plain_question(question)) in later
        if all(doubt.kind != LOST_TURN for doubt in use.doubts.get(question, ()))
    }
    wordings = {question for _, question in openers}
    twins: dict[Use, Use] = {}
    for use in uses:
        use.before = use.before and twins.get(use.before, use.before)
        if not use.before or use.known:
            continue
        alike = (each for each in use.questions if plain_question(each) in wordings)
        alone = {q: twin for q in alike if (twin := openers.get((exactly(use), plain_question(q))))}
        if alone and (not use.dislike or use.question in alone):
            twins[use] = twin = next(iter(alone.values()))
            # Its other questions, such as "and last year?", would mean nothing there.
            twin.take_over(use, alone)
    return [use for use in uses if use not in twins]


def _is_bare(use: Use) -> bool:
    return not (use.questions or use.known or use.is_answer)


def _shape(use: Use) -> tuple[str, str]:
    """What has no query to go by is told by its question."""
    if use.screened.shape:
        return use.screened.database, use.screened.shape
    return "", plain_question(
        next(iter(use.questions), "") or next((k.question for k in use.known), "")
    )


class _Dislikes:
    """A query that one user disliked is expected nowhere, however often others let it pass."""

    def __init__(self, queries: Iterable[str], screen: Screen) -> None:
        self._screen = screen
        found = [(sql, each) for sql in queries if (each := screen.screened(sql)).shape]
        self.shapes = {(each.database, each.shape) for _, each in found}
        self._queries = {screen.exactly(sql, each) for sql, each in found}

    def hold_for(self, use: Use) -> bool:
        if use.dislike or any(known.disliked for known in use.known):
            return True
        is_alike = _shape(use) in self.shapes
        return is_alike and self._screen.exactly(use.sql, use.screened) in self._queries
