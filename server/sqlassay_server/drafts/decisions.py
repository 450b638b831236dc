"""Approving and rejecting drafts, and undoing either."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from sqlassay.conversations import places_of
from sqlassay_server.catalog.case_links import link_of, refuse_broken_links
from sqlassay_server.catalog.case_rules import identity, question_key, tidied
from sqlassay_server.drafts.phrasings import findings_on_sql
from sqlassay_server.model.case import Case
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.draft import DISLIKED, Draft, DraftState
from sqlassay_server.model.errors import InvalidInput, NotFound
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store
from sqlassay_server.store.case_store import Link
from sqlassay_server.store.draft_store import StoredDraft

WAITING, APPROVED, REJECTED = DraftState


@dataclass(slots=True)
class Decided:
    case_ids: list[str] = field(default_factory=list)
    # Why each other one stays as it was.
    left: dict[str, str] = field(default_factory=dict)


class _Left(Exception):
    """Why a draft stays as it was."""


class Decisions:
    """Made and used inside one transaction. Without ids, a method takes all that it could."""

    def __init__(self, store: Store, product: Product, etags: Mapping[str, str]) -> None:
        self._store = store
        self._product = product
        self._name = product.name
        self._etags = etags

    def approve(self, case_ids: Sequence[str]) -> Decided:
        chosen = self._chosen(case_ids, WAITING)
        return self._each(_in_turns(chosen), partial(self._approve, is_named=bool(case_ids)))

    def reject(self, case_ids: Sequence[str]) -> Decided:
        chosen, follows = self._chosen(case_ids, WAITING), self._follows
        for case_id in places_of(follows):
            before = chosen.get(follows[case_id])
            if before and before.state is WAITING and not self._is_stale(before):
                chosen[case_id] = self._draft(case_id)
        return self._each(chosen.values(), self._reject)

    def reopen(self, case_ids: Sequence[str]) -> Decided:
        # From the last turn back, since a case cannot go while another follows it.
        return self._each(_in_turns(self._chosen(case_ids, REJECTED))[::-1], self._reopen)

    @cached_property
    def _follows(self) -> dict[str, str]:
        return self._store.drafts.follows(self._name)

    @cached_property
    def _askers(self) -> dict[str, list[str]]:
        """The ids of the cases, by their question."""
        askers = defaultdict(list)
        for case_id, question in self._store.cases.questions(self._name).items():
            askers[question_key(question)].append(case_id)
        return askers

    @cached_property
    def _followers(self) -> dict[str, list[str]]:
        followers = defaultdict(list)
        for case_id, link in self._store.cases.links(self._name).items():
            followers[link.follows].append(case_id)
        return followers

    def _chosen(self, case_ids: Sequence[str], state: DraftState) -> dict[str, StoredDraft]:
        ids = case_ids or self._store.drafts.ids(self._name, state)
        return {case_id: self._draft(case_id) for case_id in ids}

    def _draft(self, case_id: str) -> StoredDraft:
        if stored := self._store.drafts.find(self._name, case_id):
            return stored
        if self._case(case_id):
            raise NotFound(f"`{case_id}` is a case that never was a draft. Edit or delete it.")
        raise NotFound(
            f"{self._name} has no draft `{case_id[:200]}`. "
            f"See `sqlassay cases list {self._name} --drafts`."
        )

    def _case(self, case_id: str) -> Case | None:
        return stored.case if (stored := self._store.cases.find(self._name, case_id)) else None

    def _is_stale(self, stored: StoredDraft) -> bool:
        return self._etags.get(stored.draft.case.id, stored.etag) != stored.etag

    def _each(
        self, drafts: Iterable[StoredDraft], decide: Callable[[Draft, DraftState], None]
    ) -> Decided:
        decided = Decided()
        for stored in drafts:
            try:
                if self._is_stale(stored):
                    raise _Left("Someone else has changed it.")
                decide(stored.draft, stored.state)
                decided.case_ids.append(stored.draft.case.id)
            except (_Left, InvalidInput) as why:
                decided.left[stored.draft.case.id] = str(why)
        return decided

    def _approve(self, draft: Draft, state: DraftState, *, is_named: bool) -> None:
        if state is not WAITING:
            raise _Left(f"It is already {state}.")
        if self._case(draft.case.id):
            raise _Left("A case has taken its id. Reject it, or delete that case.")
        if draft.needs == "question":
            raise _Left("It has no question yet. Write one.")
        if draft.needs and not is_named:
            raise _Left("It has no expected SQL yet. Write the right query.")
        if draft.phrasing_of:
            draft = self._like_its_original(draft)
        if DISLIKED in draft.warnings and not is_named:
            raise _Left("A user disliked its query. Correct that, or approve this draft by name.")
        case = tidied(draft.case, self._product)
        self._check_turns_before(case)
        self._check_question(case)
        original = self._case(draft.phrasing_of)
        grouped = [replace(original, group=case.group)] if original and not original.group else []
        self._store.cases.put(self._name, [*grouped, case])
        self._askers[question_key(case.question)].append(case.id)
        prints = {(case.database, sql): each for sql, each in draft.fingerprints.items()}
        self._store.audits.save_fingerprints(self._name, prints.items())
        findings = draft.findings * bool(case.expected_sql)
        self._store.audits.put_findings(self._name, [(case, findings)])
        self._store.drafts.put(self._name, replace(draft, case=case), APPROVED)

    def _like_its_original(self, draft: Draft) -> Draft:
        """A phrasing, with what its case has now. That may have been corrected since."""
        case, named = draft.case, f"It rephrases `{draft.phrasing_of}`"
        if not (stored := self._store.cases.find(self._name, draft.phrasing_of)):
            raise _Left(f"{named}, which is no case now. Bring that back, or reject this.")
        original = stored.case
        if not draft.is_edited:
            case = replace(original, id=case.id, question=case.question, tags=case.tags)
        elif draft.is_as_logged:
            case = replace(case, expected_sql=original.expected_sql, expects=original.expects)
        if case_hash(case) != case_hash(draft.case):
            is_reworded = case.question != draft.logged_question
            if original.question != draft.phrased_question and not is_reworded:
                raise _Left(f"{named}, which now asks something else. Reword this, or reject it.")
            self._store.drafts.put_rows(self._name, case.id, None)
            draft = replace(draft, findings=findings_on_sql(stored), fingerprints={}, warnings=())
        return replace(draft, case=replace(case, group=original.group or original.id))

    def _check_turns_before(self, case: Case) -> None:
        links, before = dict[str, Link](), case.follows
        while before not in links and (turn := self._case(before)):
            links[before], before = link_of(turn), turn.follows
        draft = None if links else self._store.drafts.find(self._name, before)
        if draft and draft.state is not APPROVED:
            remedy = "Approve" if draft.state is WAITING else "Reopen and approve"
            raise _Left(f"It follows `{before}`, which is not approved. {remedy} that turn too.")
        refuse_broken_links(links, [case], self._product)

    def _check_question(self, case: Case) -> None:
        """A turn that others follow may repeat a question, since they need its very query."""
        for other in filter(None, map(self._case, self._askers[question_key(case.question)])):
            is_same = identity(other, self._product) == identity(case, self._product)
            if is_same and case.id not in self._follows.values():
                raise _Left(f"Case `{other.id}` already asks this. Reword the draft, or reject it.")

    def _reject(self, draft: Draft, state: DraftState) -> None:
        if state is APPROVED:
            raise _Left("It is already approved. Reopen it first, or delete the case.")
        if state is REJECTED:
            raise _Left("It is already rejected.")
        self._store.drafts.put(self._name, draft, REJECTED)

    def _reopen(self, draft: Draft, state: DraftState) -> None:
        case_id = draft.case.id
        if state is WAITING:
            raise _Left("It is already waiting.")
        if state is APPROVED:
            if later := next(filter(self._case, self._followers[case_id]), ""):
                raise _Left(f"Case `{later}` follows it. Reopen or delete that turn first.")
            if stored := self._store.cases.take_out(self._name, case_id):
                if case_hash(stored.case) != case_hash(draft.case):
                    draft = replace(draft, findings=stored.findings, fingerprints={})
                    self._store.drafts.put_rows(self._name, case_id, None)
                if stored.case.expected_sql != draft.case.expected_sql:
                    draft = replace(draft, warnings=())
                # A person has stood behind it, so no later source may replace it.
                draft = replace(draft, case=stored.case, is_edited=True)
        self._store.drafts.put(self._name, draft, WAITING)


def _in_turns(drafts: Mapping[str, StoredDraft]) -> list[StoredDraft]:
    """Each after the turn that it follows. Any in a circle come last."""
    follows = {case_id: each.draft.case.follows for case_id, each in drafts.items()}
    return [drafts[case_id] for case_id in dict.fromkeys([*places_of(follows), *follows])]
