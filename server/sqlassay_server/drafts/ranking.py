"""Chooses the groups that are worth a draft, best first."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sqlassay_server.drafts.doubts import LOST_TURN
from sqlassay_server.drafts.groups import Group
from sqlassay_server.drafts.skipped import SkippedCounts
from sqlassay_server.drafts.uses import Use
from sqlassay_server.model.answer import CLARIFICATION
from sqlassay_server.model.case import Case, plain_question
from sqlassay_server.model.draft import SUSPECT, Draft
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.sighting import LeftOut, Why

_NEW_TABLE, _NEW_COLUMN = 2.0, 1.25
_MOST_WORDINGS = 10
_MOST_SPARE_ANSWERS = 2
_LONGEST_QUOTE = 2000


@dataclass(frozen=True, slots=True)
class Candidate:
    """A draft whose query has not run yet. Its case has an id only where it replaces a draft."""

    draft: Draft
    # The place among the candidates of the turn before, unless `follows` names a stored one.
    after: int | None
    source: str
    place: str
    # The place of another answer to its question. It is a draft only if that one fails.
    instead_of: int | None = None

    def left_out(self, why: str, detail: str = "") -> LeftOut:
        place = f"{self.place}: {detail}" if detail else self.place
        return LeftOut(self.source, place, why, self.draft.seen)


class Ranking:
    def __init__(self, groups: Mapping[Use, Group], skipped: SkippedCounts) -> None:
        self._groups = groups
        self._skipped = skipped
        self._candidates: list[Candidate] = []
        self._places: dict[Use, int] = {}
        self._taken: set[Group] = set()
        self._covered: set[tuple[str, object]] = set()
        # The places of each question's answers. One that is stored has none.
        self._asked: dict[tuple[Group | None, str], list[int]] = {}

    def best(self, most: int) -> list[Candidate]:
        """A turn comes after those before it. All other groups are counted as skipped."""
        groups = list(dict.fromkeys(self._groups.values()))
        for use, group in self._groups.items():
            for known in use.known:
                self._asked[group.before, plain_question(known.question)] = []
                if not (known.is_gone or known.disliked or group.replaces):
                    self._covered |= _reach(use)
        new = [group for group in groups if group.seen and self._is_new(group)]
        for group in self._by_worth(new):
            if len(self._places) >= most:
                break
            if group not in self._taken and (why := self._take(group.best)):
                self._skip(group, why)
        for group in new:
            if group not in self._taken:
                self._skip(group, Why.NOT_FOLLOWED if group.best.asks_back else Why.LIMIT)
        return self._candidates

    def _is_new(self, group: Group) -> bool:
        if group.is_known:
            is_gone = all(known.is_gone for known in group.known)
            self._skip(group, Why.REJECTED if is_gone else Why.KNOWN)
        elif group.is_disliked and not group.has_dislike:
            self._skip(group, Why.DISLIKED)
        return group not in self._taken

    def _by_worth(self, groups: list[Group]) -> Iterator[Group]:
        """A group's worth only falls as others are taken, so it is worked out again at the top."""
        asked = (group for group in groups if not group.best.asks_back)
        heap = [(self._rank(group), place, group) for place, group in enumerate(asked)]
        heapq.heapify(heap)
        while heap:
            rank, place, group = heapq.heappop(heap)
            if (now := self._rank(group)) == rank:
                yield group
            else:
                heapq.heappush(heap, (now, place, group))

    def _rank(self, group: Group) -> tuple[bool, float, bool]:
        """Lower is better. By the logarithm, a dashboard's refreshes do not drown all else."""
        new = {part for _, part in _reach(group.best) - self._covered}
        factor = _NEW_TABLE if new & group.best.screened.tables else _NEW_COLUMN if new else 1
        return (
            not group.is_disliked,
            -(1 + math.log2(group.seen)) * factor,
            not group.best.questions,
        )

    def _take(self, use: Use) -> str:
        """Adds the use, after any turn before it that is not there yet. Else says why not."""
        group = self._groups[use]
        asked = plain_question(use.question)
        others = self._asked.get((group.before, asked))
        if use.is_answer and asked and others is not None and not group.is_disliked:
            is_in_line = not use.before or use.before in self._places or use.before.stored_as
            if not (is_in_line and 0 < len(others) <= _MOST_SPARE_ANSWERS) or group.replaces:
                return Why.ASKED
            others.append(len(self._candidates))
            self._add(use, instead_of=others[0])
            return ""
        missing = [use]
        while (before := missing[-1].before) and before not in self._places:
            if before.stored_as:
                break
            if before.stored_as is not None:
                return Why.AFTER_LEFT_OUT
            missing.append(before)
        if any(self._groups[each].is_disliked and not each.dislike for each in missing):
            return Why.AFTER_LEFT_OUT
        for each in reversed(missing):
            self._places[each] = place = len(self._candidates)
            self._add(each)
            if not (group := self._groups[each]).is_disliked:
                self._covered |= _reach(each)
                self._asked.setdefault((group.before, plain_question(each.question)), [place])
        return ""

    def _add(self, use: Use, instead_of: int | None = None) -> None:
        group = self._groups[use]
        # A second one of its group is there only to open another conversation.
        is_first = group not in self._taken
        question, after = use.question, self._places.get(use.before) if use.before else None
        wordings = Counter[str]()
        for each in group.uses if is_first else [use]:
            wordings.update(each.questions)
        sure = Counter({q: times for q, times in use.questions.items() if q not in use.doubts})
        case = Case(
            group.replaces if is_first else "",
            question,
            (use.sql,) if use.sql and not group.is_disliked else (),
            use.screened.database,
            follows=(use.before.stored_as or "") if use.before and after is None else "",
            expects=CLARIFICATION * use.asks_back,
        )
        new_tables = use.screened.tables & {part for _, part in _reach(use) - self._covered}
        draft = Draft(
            case,
            logged_sql=use.sql,
            logged_question=question,
            seen=group.seen if is_first else use.seen,
            source=", ".join(filter(None, (use.source, use.place))),
            wordings=_others(wordings, question),
            true_wordings=_others(sure, question),
            disliked=group.is_disliked,
            reply=use.dislike.reply[:_LONGEST_QUOTE] if use.dislike else "",
            comment=use.dislike.comment[:_LONGEST_QUOTE] if use.dislike else "",
            new_tables=tuple(sorted(new_tables)),
            warnings=tuple(_warnings(use, group)),
        )
        self._candidates.append(Candidate(draft, after, use.source, use.place, instead_of))
        self._taken.add(group)

    def _skip(self, group: Group, why: str) -> None:
        self._taken.add(group)
        for use in group.uses:
            if use.seen:
                self._skipped.add(LeftOut(use.source, use.place, why, use.seen))


def _reach(use: Use) -> set[tuple[str, object]]:
    screened = use.screened
    return {(screened.database, part) for part in (*screened.tables, *screened.columns)}


def _others(questions: Counter[str], question: str) -> tuple[str, ...]:
    distinct = {plain_question(question): question}
    for each, _ in questions.most_common():
        distinct.setdefault(plain_question(each), each)
    return tuple(distinct.values())[1 : _MOST_WORDINGS + 1]


def _warnings(use: Use, group: Group) -> Iterator[Finding]:
    if group.is_disliked:
        if likes := sum(each.likes for each in group.uses):
            yield Finding("liked", f"Other users liked this very query ({likes:,} in all).")
    elif group.is_suspect:
        yield SUSPECT
    for doubt in use.doubts.get(use.question, ()):
        # The others are about a query, and a disliked answer's is not expected.
        if doubt.kind == LOST_TURN or not group.is_disliked:
            yield doubt
