"""Adding and editing single drafts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlassay_server.catalog.case_rules import tidied
from sqlassay_server.drafts.checking import checked
from sqlassay_server.drafts.unstated import UNSTATED
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case
from sqlassay_server.model.digest import digest
from sqlassay_server.model.draft import MODEL_WRITTEN, Draft, DraftState
from sqlassay_server.model.errors import AssayError, NotFound, StaleEtag
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.packed import FirstRows
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store
from sqlassay_server.store.draft_store import StoredDraft

_OF_A_SOURCE = ("question", "expected_sql", "follows")


def tidied_draft(draft: Draft, product: Product) -> Draft:
    """As a case is stored, but that it may still lack its question. Raises InvalidInput."""
    question = draft.case.question.strip()
    case = tidied(replace(draft.case, question=question or "?"), product)
    logged_sql = draft.logged_sql.replace("\r\n", "\n").replace("\r", "\n").strip()
    case = case if question else replace(case, question="")
    return replace(draft, case=case, logged_sql=logged_sql)


class Inbox:
    def __init__(self, store: Store, product: Product) -> None:
        self._store = store
        self._product = product

    def waiting(self, case_id: str) -> StoredDraft | None:
        """Unless a case has this id, which then is the one meant."""
        if self._store.cases.find(self._product.name, case_id):
            return None
        stored = self._store.drafts.find(self._product.name, case_id)
        return stored if stored and stored.state is DraftState.WAITING else None

    def add(self, draft: Draft, rows: FirstRows | None) -> tuple[str, bool]:
        """Its id, and whether it was stored: another drafting may have been quicker.

        One that has an id replaces that draft, unless a person has since written what it brings.
        """
        name, case = self._product.name, draft.case
        if case.id:
            old = stored.draft if (stored := self.waiting(case.id)) else None
            if not old or not old.gives_way or (old.case.question and not draft.disliked):
                return case.id, False
            tags = tuple(tag for tag in old.case.tags if tag != MODEL_WRITTEN)
            asked: dict[str, Any] = {name: getattr(case, name) for name in _OF_A_SOURCE}
            case = replace(old.case, tags=tags, **asked)
            # Not their sum, since the same history may have been given again.
            draft = replace(draft, seen=max(old.seen, draft.seen))
        seed = digest(_origin(draft))
        while not case.id:
            case_id = f"d{(seed := digest(seed))[:7]}"
            if (stored := self._store.drafts.find(name, case_id)) is not None:
                if _origin(stored.draft) == _origin(draft):
                    return case_id, False
            elif not any(self._store.cases.find(name, case_id, deleted=x) for x in (False, True)):
                case = replace(case, id=case_id)
        self._store.drafts.put(name, replace(draft, case=case))
        self._store.drafts.put_rows(name, case.id, rows)
        return case.id, True

    def give_question(self, written: Case, doubts: tuple[Finding, ...]) -> bool:
        """A model's, unless the draft has changed since that was asked."""
        old = stored.draft if (stored := self.waiting(written.id)) else None
        if not old or old.case.question or old.case.expected_sql != written.expected_sql:
            return False
        self._store.drafts.put(self._product.name, old.worded_by_model(written.question, doubts))
        return True

    def warn(self, case_id: str, sql: str, warning: Finding) -> None:
        """If a draft expects this query. A decided one too, since it may be reopened."""
        stored = self._store.drafts.find(self._product.name, case_id)
        if stored and sql in stored.draft.case.expected_sql:
            warnings = stored.draft.warnings
            if warning not in warnings:
                draft = replace(stored.draft, warnings=(warning, *warnings))
                self._store.drafts.put(self._product.name, draft, stored.state)

    def update(
        self, case_id: str, etag: str, change: Callable[[Case], Case], databases: Databases
    ) -> StoredDraft:
        stored, name = self._current(case_id, etag), self._product.name
        before = stored.draft.case
        edited = replace(stored.draft, case=replace(change(before), id=case_id), is_edited=True)
        draft, rows = tidied_draft(edited, self._product), self._store.drafts.rows(name, case_id)
        case = draft.case
        with databases:
            if (case.expected_sql, case.database) != (before.expected_sql, before.database):
                case = replace(case, expected_sql=databases.split(case.database, case.expected_sql))
                draft, rows = checked(replace(draft, case=case, warnings=()), databases)
            elif (case.as_of, case.policy) != (before.as_of, before.policy):
                # The SQL is as it was, so neither an outage nor its failing may refuse this edit.
                with suppress(AssayError):
                    draft, rows = checked(draft, databases)
            elif case.question != before.question:
                # The one finding that is about the question is not worth a query.
                findings = tuple(each for each in draft.findings if each.kind != "incoherent")
                draft = replace(draft, findings=findings)
        if case.question != before.question:
            warnings = tuple(each for each in draft.warnings if each.kind != UNSTATED)
            draft = replace(draft, warnings=warnings)
        with self._store.writing():
            # Again, since checking the SQL took a while.
            self._current(case_id, stored.etag)
            self._store.drafts.put(name, draft)
            if draft.fingerprints is not stored.draft.fingerprints:
                self._store.drafts.put_rows(name, case_id, rows)
            return self._current(case_id, "")

    def _current(self, case_id: str, etag: str) -> StoredDraft:
        if not (stored := self.waiting(case_id)):
            raise NotFound(f"The draft `{case_id}` was approved or rejected in the meantime.")
        if etag and etag != stored.etag:
            raise StaleEtag(f"Someone else changed `{case_id}`. Load it again, then edit it.")
        return stored


def _origin(draft: Draft) -> list[str]:
    return [draft.logged_sql, draft.logged_question, draft.case.follows, draft.case.database]
