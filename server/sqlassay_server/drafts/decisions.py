"""Approving and rejecting drafts, and undoing either."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlassay.conversations import places_of
from sqlassay_server.catalog.case_links import link_of, refuse_broken_links
from sqlassay_server.catalog.case_rules import identity, tidied
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.draft import Draft, DraftState
from sqlassay_server.model.errors import InvalidInput, NotFound
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store

WAITING, APPROVED, REJECTED = DraftState


@dataclass(slots=True)
class Decided:
    case_ids: list[str] = field(default_factory=list)
    # Why each other one stays as it was.
    left: dict[str, str] = field(default_factory=dict)


class Decisions:
    """Made and used inside one transaction. Without ids, a method takes all that it could."""

    def __init__(self, store: Store, product: Product, etags: Mapping[str, str]) -> None:
        self._store = store
        self._product = product
        self._stored = store.drafts.all(product.name)
        self._cases = {case.id: case for case in store.cases.all(product.name)}
        self._states = {case_id: each.state for case_id, each in self._stored.items()}
        self._stale = {
            case_id
            for case_id, each in self._stored.items()
            if etags.get(case_id, each.etag) != each.etag
        }
        self._askers = {identity(case, product): case.id for case in self._cases.values()}

    def approve(self, case_ids: Sequence[str]) -> Decided:
        chosen = self._in_turns(self._chosen(case_ids, WAITING))
        return self._each(chosen, lambda draft: self._approve(draft, is_named=bool(case_ids)))

    def reject(self, case_ids: Sequence[str]) -> Decided:
        chosen = dict.fromkeys(self._chosen(case_ids, WAITING))
        for case_id in self._in_turns(self._stored):
            before = self._stored[case_id].draft.case.follows
            goes = before in chosen and before not in self._stale
            if goes and self._states[case_id] is WAITING and self._states[before] is WAITING:
                chosen[case_id] = None
        return self._each(chosen, self._reject)

    def reopen(self, case_ids: Sequence[str]) -> Decided:
        # From the last turn back, since a case cannot go while another follows it.
        return self._each(self._in_turns(self._chosen(case_ids, REJECTED))[::-1], self._reopen)

    def _chosen(self, case_ids: Sequence[str], state: DraftState) -> list[str]:
        name = self._product.name
        for case_id in case_ids:
            if case_id not in self._stored:
                raise NotFound(
                    f"{name} has no draft `{case_id[:200]}`. "
                    f"See `sqlassay cases list {name} --drafts`."
                )
        in_order = sorted(self._stored, key=lambda case_id: self._stored[case_id].place)
        every = (case_id for case_id in in_order if self._states[case_id] is state)
        return list(dict.fromkeys(case_ids or every))

    def _in_turns(self, case_ids: Iterable[str]) -> list[str]:
        """Each after the turn that it follows. Any in a circle come last."""
        follows = {case_id: self._stored[case_id].draft.case.follows for case_id in case_ids}
        within = {case_id: before * (before in follows) for case_id, before in follows.items()}
        return list(dict.fromkeys([*places_of(within), *follows]))

    def _each(self, case_ids: Iterable[str], decide: Callable[[Draft], str]) -> Decided:
        """`decide` gives the reason why it cannot, if there is one."""
        decided = Decided()
        for case_id in case_ids:
            is_stale = case_id in self._stale
            why = (
                "Someone else has changed it." if is_stale else decide(self._stored[case_id].draft)
            )
            if why:
                decided.left[case_id] = why
            else:
                decided.case_ids.append(case_id)
        return decided

    def _approve(self, draft: Draft, *, is_named: bool) -> str:
        name, case = self._product.name, draft.case
        if (state := self._states[case.id]) is not WAITING:
            return f"It is already {state}."
        if case.id in self._cases:
            return "A case has taken its id. Reject it, or delete that case."
        if draft.needs == "question":
            return "It has no question yet. Write one."
        if draft.needs and not is_named:
            return "It has no expected SQL yet. Write the right query."
        if case.follows not in self._cases and case.follows in self._states:
            return f"It follows `{case.follows}`, which is not approved. Approve that turn too."
        if original := self._cases.get(draft.phrasing_of):
            if draft.is_as_logged:
                # The case may have been corrected since.
                case = replace(case, expected_sql=original.expected_sql, expects=original.expects)
            case = replace(case, group=original.group or original.id)
        try:
            case = tidied(case, self._product)
            if case.follows:
                links = {each.id: link_of(each) for each in self._cases.values()}
                refuse_broken_links(links, [case], self._product)
        except InvalidInput as error:
            return str(error)
        asker = self._askers.setdefault(identity(case, self._product), case.id)
        is_followed = any(each.draft.case.follows == case.id for each in self._stored.values())
        if asker != case.id and not is_followed:
            return f"Case `{asker}` already asks this. Reword the draft, or reject it."
        grouped = [replace(original, group=case.group)] if original and not original.group else []
        self._store.cases.put(name, [*grouped, case])
        self._cases |= {each.id: each for each in (*grouped, case)}
        prints = {(case.database, sql): each for sql, each in draft.fingerprints.items()}
        self._store.audits.save_fingerprints(name, prints.items())
        self._store.audits.put_findings(name, [(case, draft.findings * bool(case.expected_sql))])
        return self._put(replace(draft, case=case), APPROVED)

    def _reject(self, draft: Draft) -> str:
        state = self._states[draft.case.id]
        return self._put(draft, REJECTED) if state is WAITING else f"It is already {state}."

    def _reopen(self, draft: Draft) -> str:
        case_id, name = draft.case.id, self._product.name
        if self._states[case_id] is WAITING:
            return "It is already waiting."
        if self._states[case_id] is REJECTED:
            return self._put(draft, WAITING)
        if later := next((each.id for each in self._cases.values() if each.follows == case_id), ""):
            return f"Case `{later}` follows it. Reopen or delete that turn first."
        self._cases.pop(case_id, None)
        if stored := self._store.cases.take_out(name, case_id):
            if case_hash(stored.case) != case_hash(draft.case):
                draft = replace(draft, findings=stored.findings, fingerprints={})
                self._store.drafts.put_rows(name, case_id, None)
            draft = replace(draft, case=stored.case)
        return self._put(draft, WAITING)

    def _put(self, draft: Draft, state: DraftState) -> str:
        self._store.drafts.put(self._product.name, draft, state)
        self._states[draft.case.id] = state
        return ""
