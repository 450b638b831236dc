"""Auditing the expected SQL of some or all of a product's cases."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlassay_server.catalog.strength import StrengthCheck
from sqlassay_server.jobs.audit_case import CaseAudit
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case, Query
from sqlassay_server.model.finding import Finding
from sqlassay_server.model.product import Product
from sqlassay_server.store import Store

_DRIFTED = Finding(
    "drifted",
    "The result is not what it was when the case was saved. "
    "If today's is right, accept it with `cases audit --accept-drift`.",
)


class Audit:
    def __init__(self, store: Store, product: Product, databases: Databases) -> None:
        self._store = store
        self._product = product
        self._databases = databases
        self._used_tables: dict[str, set[str]] = defaultdict(set)

    def run(
        self, cases: Sequence[Case], *, accept_drift: bool, strength: StrengthCheck | None = None
    ) -> Iterator[tuple[Case, list[Finding]]]:
        """Each case with its findings, which are stored once the last has been given."""
        name = self._product.name
        duplicates = duplicates_among(self._store.cases.all(name), self._databases)
        found: list[tuple[Case, list[Finding]]] = []
        to_save: dict[Query, str] = {}

        def check(case: Case) -> tuple[CaseAudit, Sequence[Finding]]:
            return self._databases.audit(case), strength.of(case).findings if strength else ()

        for case, (audit, weaknesses) in self._databases.map(check, cases):
            redact = self._databases.environment.redact
            findings = [replace(each, detail=redact(each.detail)) for each in audit.findings]
            now = {(case.database, sql): each for sql, each in audit.fingerprints.items()}
            saved = {query: self._store.audits.saved_fingerprint(name, query) for query in now}
            to_save |= {query: now[query] for query in now if accept_drift or not saved[query]}
            # Cases with one query and each their own `as_of` share what was saved of it.
            moves_anyway = case.as_of or any(finding.kind == "clock" for finding in findings)
            if not (accept_drift or moves_anyway) and any(
                saved[q] not in ("", now[q]) for q in now
            ):
                findings.append(_DRIFTED)
            if case.id in duplicates:
                findings.append(duplicates[case.id])
            self._used_tables[self._product.database_named(case.database)] |= audit.tables
            found.append((case, [*findings, *weaknesses]))
            yield found[-1]
        with self._store.writing():
            self._store.audits.save_fingerprints(name, to_save.items())
            self._store.audits.put_findings(name, found)

    def uncovered_tables(self) -> list[str]:
        """Those that none of the cases audited so far reads."""
        return [
            self._title(database, table.name)
            for database in self._product.databases
            for table in self._databases.describe(database).schema.tables
            if table.name not in self._used_tables[database]
        ]

    def models(self) -> tuple[dict[str, bool], set[str]]:
        """Whether a case reads each dbt model, in any database, and the tables that are models."""
        is_read, tables = dict[str, bool](), set[str]()
        for database in self._product.databases:
            if relations := self._databases.relations(database):
                for model in relations.manifest.models:
                    title = relations.manifest.title_of(model)
                    is_read.setdefault(title, False)
                    if table := relations.tables.get(model):
                        is_read[title] |= table.name in self._used_tables[database]
                        tables.add(self._title(database, table.name))
        return is_read, tables

    def _title(self, database: str, table: str) -> str:
        return f"{database}: {table}" if len(self._product.databases) > 1 else table


def duplicates_among(cases: Sequence[Case], databases: Databases) -> dict[str, Finding]:
    """Only the questions with the same letters go to a worker, since there may be very many."""
    # A conversation needs its own turns, though another opens with the same words.
    followed = {case.follows for case in cases}
    cases = [case for case in cases if case.id not in followed]
    letters = ["".join(filter(str.isalnum, case.question.casefold())) for case in cases]
    counts = Counter(letters)
    suspects = [case for case, each in zip(cases, letters, strict=True) if counts[each] > 1]
    return databases.duplicates(suspects) if suspects else {}
