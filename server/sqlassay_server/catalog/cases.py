"""Adding, editing and deleting single cases."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from sqlassay_server.catalog.audit import duplicates_among
from sqlassay_server.catalog.case_links import link_of, refuse_broken_links, refuse_if_followed
from sqlassay_server.catalog.case_rules import as_phrasing, identity, lacks_sql, short_id, tidied
from sqlassay_server.jobs.audit_case import CaseAudit
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.errors import AlreadyExists, AssayError, StaleEtag
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store
from sqlassay_server.store.case_store import StoredCase


class CaseCatalog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cases = store.cases

    def create(
        self, product: Product, case: Case, phrasing_of: str, databases: Databases
    ) -> StoredCase:
        if phrasing_of:
            original = self._cases.get(product.name, phrasing_of).case
            group = original.group or original.id
            case = replace(original, id=case.id, question=case.question, group=group)
        case = tidied(case, product)
        if lacks_sql(case):
            case = self._with_sql_of_group(product, case)
        case = replace(case, id=self._free_id(product, case))
        case, audit = self._checked(product, case, databases)
        with self._store.writing():
            # Again, since checking the SQL took a while.
            self._free_id(product, case)
            self._check_links(product, [case] * bool(case.follows))
            self._keep_audit(product, case, audit)
            if (
                phrasing_of
                and not (original := self._cases.get(product.name, phrasing_of).case).group
            ):
                self._cases.put(product.name, [replace(original, group=case.group)])
            return self._put(product, case)

    def update(
        self,
        product: Product,
        case_id: str,
        etag: str,
        change: Callable[[Case], Case],
        databases: Databases,
    ) -> StoredCase:
        stored = self._current(product, case_id, etag)
        before = stored.case
        case = tidied(replace(change(before), id=before.id), product)
        if lacks_sql(case) and case.group != before.group:
            case = self._with_sql_of_group(product, case)
        audit = None
        if (case.expected_sql, case.database) != (before.expected_sql, before.database):
            case, audit = self._checked(product, case, databases)
        elif case_hash(case) != case_hash(before):
            # The SQL is as it was, so neither an outage nor its failing may refuse this edit.
            with suppress(AssayError):
                audit = replace(self._checked(product, case, databases)[1], fingerprints={})
        with self._store.writing():
            # Again, since checking the SQL took a while.
            self._current(product, case_id, stored.etag)
            if audit:
                self._keep_audit(product, case, audit)
            is_in_group = case.group == before.group
            others = self._phrasings_to_follow(product, before, case) if is_in_group else []
            if link_of(case) != link_of(before):
                self._check_links(product, [case, *others])
            if is_in_group:
                self._cases.put(product.name, others)
            return stored if case == before else self._put(product, case)

    def delete(self, product: Product, case_id: str, etag: str) -> StoredCase:
        with self._store.writing():
            stored = self._current(product, case_id, etag)
            if self._cases.has_turns(product.name):
                refuse_if_followed(case_id, self._cases.links(product.name))
            self._cases.mark_deleted(product.name, [case_id])
            return stored

    def undelete(self, product: Product, case_id: str) -> StoredCase:
        with self._store.writing():
            case = self._cases.get(product.name, case_id, deleted=True).case
            self._check_links(product, [case] * bool(case.follows))
            return self._put(product, case)

    def _check_links(self, product: Product, changed: list[Case]) -> None:
        """Only inside the transaction that stores them is the answer still true then."""
        if changed:
            refuse_broken_links(self._cases.links(product.name), changed, product)

    def _put(self, product: Product, case: Case) -> StoredCase:
        self._cases.put(product.name, [case])
        return self._cases.get(product.name, case.id)

    def _current(self, product: Product, case_id: str, etag: str) -> StoredCase:
        stored = self._cases.get(product.name, case_id)
        if etag and etag != stored.etag:
            raise StaleEtag(f"Someone else changed `{case_id}`. Load it again, then edit it.")
        return stored

    def _checked(
        self, product: Product, case: Case, databases: Databases
    ) -> tuple[Case, CaseAudit]:
        """The case with its queries apart, each of which ran."""
        with databases:
            case = replace(case, expected_sql=databases.split(case.database, case.expected_sql))
            audit = databases.audit(case, must_run=True)
            others = [each for each in self._cases.all(product.name) if each.id != case.id]
            duplicate = duplicates_among([*others, case], databases).get(case.id)
        findings = (*audit.findings, *filter(None, [duplicate]))
        redacted = (
            replace(each, detail=databases.environment.redact(each.detail)) for each in findings
        )
        return case, replace(audit, findings=tuple(redacted))

    def _keep_audit(self, product: Product, case: Case, audit: CaseAudit) -> None:
        prints = {(case.database, sql): each for sql, each in audit.fingerprints.items()}
        self._store.audits.save_fingerprints(product.name, prints.items())
        self._store.audits.put_findings(product.name, [(case, audit.findings)])

    def _with_sql_of_group(self, product: Product, case: Case) -> Case:
        for member in self._cases.in_group(product.name, case.group):
            if member.database == case.database and member.expected_sql:
                return as_phrasing(case, member.expected_sql, member.follows)
        return case

    def _phrasings_to_follow(self, product: Product, before: Case, after: Case) -> list[Case]:
        shared = (before.expected_sql, before.database)
        # One phrasing may be vague, or be asked by someone who is not to know.
        if (after.expected_sql, after.database) == shared or before.expects or after.expects:
            return []
        return [
            replace(other, expected_sql=after.expected_sql, database=after.database)
            for other in self._cases.in_group(product.name, before.group)
            if other.id != before.id and (other.expected_sql, other.database) == shared
            if not other.expects
        ]

    def _free_id(self, product: Product, case: Case) -> str:
        if case.id:
            if self._cases.find(product.name, case.id):
                raise AlreadyExists(f"There already is a case `{case.id}`. Edit it instead.")
            return case.id
        for other in self._cases.all(product.name):
            if identity(other, product) == identity(case, product):
                raise AlreadyExists(
                    f"Case `{other.id}` already asks this. Edit it, or give the new one an id."
                )
        return short_id(case, product, lambda taken: bool(self._cases.find(product.name, taken)))
