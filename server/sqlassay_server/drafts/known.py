"""What the store already has, so that none of it is drafted again."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace

from sqlassay_server.catalog.case_rules import database_meant
from sqlassay_server.model.case import Case
from sqlassay_server.model.draft import DraftState
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store


@dataclass(frozen=True, slots=True)
class Known:
    """A stored case or draft, as far as drafting needs it."""

    id: str
    follows: str
    database: str
    question: str
    sql: str
    # A later source's question or dislike may take its place.
    gives_way: bool = False
    # No new turn can follow it: it was rejected, or its case deleted or given other SQL.
    is_gone: bool = False
    disliked: bool = False
    # It waits for its question.
    is_unasked: bool = False


def known_to(store: Store, product: Product, databases: Container[str]) -> dict[str, list[Known]]:
    """By id, all that each has stood for: first what its source had, then what it is now."""
    with store.reading():
        cases = {case.id: case for case in store.cases.all(product.name)}
        drafts = store.drafts.all(product.name)
    followed = {each.draft.case.follows for each in drafts.values()}
    known: dict[str, list[Known]] = defaultdict(list)
    # The cases first, so that a new turn follows a case sooner than its phrasing.
    for case_id in cases:
        known[case_id] = []
    for case_id, stored in drafts.items():
        draft, is_waiting = stored.draft, stored.state is DraftState.WAITING
        if stored.state is DraftState.APPROVED and case_id in cases:
            draft = replace(draft, case=cases[case_id])
        case = draft.case
        is_there = is_waiting or case is cases.get(case_id)
        # A disliked one never had its query, so whatever it gets, it stays the turn that it was.
        is_same_turn = draft.disliked or draft.is_as_logged or not case.expected_sql
        gives_way = is_waiting and draft.gives_way and case_id not in followed
        logged = case.follows, case.database, draft.logged_question, draft.logged_sql
        is_gone, is_unasked = not (is_there and is_same_turn), is_waiting and not case.question
        known[case_id].append(
            Known(case_id, *logged, gives_way, is_gone, draft.disliked, is_unasked)
        )
        if is_waiting:
            known[case_id] += _as_it_is(case, gives_way=gives_way)
    for case in cases.values():
        known[case.id] += _as_it_is(case, gives_way=False)
    return {
        case_id: list(dict.fromkeys(forms))
        for case_id, forms in known.items()
        if database_meant(forms[-1].database, product) in databases
    }


def _as_it_is(case: Case, *, gives_way: bool) -> list[Known]:
    asked = case.id, case.follows, case.database, case.question
    queries = case.expected_sql or [""]
    return [Known(*asked, sql, gives_way, is_unasked=not case.question) for sql in queries]
