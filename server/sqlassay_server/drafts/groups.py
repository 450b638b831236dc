"""Joins the uses that differ only in literals, aliases or layout. Each group is one draft."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sqlassay_server.drafts.known import Known
from sqlassay_server.drafts.screening import Screen
from sqlassay_server.drafts.uses import Use, plain
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint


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
    def expecting(self) -> list[Known]:
        """The cases and drafts that expect one of its queries."""
        once_disliked = {known.id for known in self.known if known.disliked}
        return [k for k in self.known if not k.is_gone and k.id not in once_disliked]

    @cached_property
    def replaces(self) -> str:
        """The waiting draft to which the sources add a dislike or a question, if there is one."""
        if self.is_disliked:
            is_news = self.has_dislike and not any(known.disliked for known in self.known)
        else:
            is_news = bool(self.best.questions) and all(known.is_unasked for known in self.known)
        return next((known.id for known in self.expecting if is_news and not known.is_case), "")

    @cached_property
    def best(self) -> Use:
        """The one to draft. One that follows the best turn before needs no turn of its own."""

        def merit(use: Use) -> tuple[int, ...]:
            is_in_line = use.before is self.before.best if self.before else not use.was_follow_up
            is_there = bool(use.stored_as)
            is_asked = bool(use.questions)
            return bool(use.dislike), is_there, is_in_line, is_asked, use.likes, use.is_followed

        return max(self.uses, key=lambda use: (*merit(use), use.seen))


def groups_of(uses: Sequence[Use], screen: Screen) -> dict[Use, Group]:
    """`uses` has each turn after the one that it follows."""
    dislikes = _Dislikes(uses, screen)
    _free_openers(uses)
    by_key: dict[tuple[Group | None, tuple[str, str], bool], Group] = {}
    first_asked: dict[tuple[tuple[str, str], bool], Group] = {}
    groups: dict[Use, Group] = {}
    # A history also holds the queries that the agent ran, without their questions.
    for use in sorted(uses, key=lambda use: (_is_bare(use), use.before is not None)):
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


def _free_openers(uses: Sequence[Use]) -> None:
    """A question with which others began a conversation needs no turn before it."""
    firsts = {
        (use.screened.database, use.sql): use for use in uses if not (use.before or _is_bare(use))
    }
    openers = {
        (_shape(use), plain(question))
        for use in uses
        if use.before is None
        for question in (*use.questions, *(known.question for known in use.known))
    }
    twins: dict[Use, Use] = {}
    for use in uses:
        use.before = use.before and twins.get(use.before, use.before)
        is_opener = any((_shape(use), plain(each)) in openers for each in use.questions)
        if is_opener and use.before and not use.known:
            use.before, use.lost_turn, use.was_follow_up = None, "", True
            if use.sql and (twin := firsts.get((use.screened.database, use.sql))):
                twins[use], twin.is_followed = twin, twin.is_followed or use.is_followed


def _is_bare(use: Use) -> bool:
    return not (use.questions or use.known or use.is_answer)


def _shape(use: Use) -> tuple[str, str]:
    """What has no query to go by is told by its question."""
    if use.screened.shape:
        return use.screened.database, use.screened.shape
    return "", plain(next(iter(use.questions), "") or next((k.question for k in use.known), ""))


class _Dislikes:
    """A query that one user disliked is expected nowhere, however often others let it pass."""

    def __init__(self, uses: Sequence[Use], screen: Screen) -> None:
        self._screen = screen
        disliked = [use for use in uses if _is_disliked(use) and use.screened.shape]
        self.shapes = set(map(_shape, disliked))
        self._queries = set(map(self._exactly, disliked))

    def hold_for(self, use: Use) -> bool:
        is_alike = _shape(use) in self.shapes
        return _is_disliked(use) or (is_alike and self._exactly(use) in self._queries)

    def _exactly(self, use: Use) -> tuple[str, str]:
        index = self._screen.indexes[use.screened.database]
        sql = self._screen.resolve(use.sql)
        return use.screened.database, sql_fingerprint(sql, index.dialect, lambda: index)


def _is_disliked(use: Use) -> bool:
    return bool(use.dislike) or any(known.disliked for known in use.known)
