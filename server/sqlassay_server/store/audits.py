"""What audits found, and what each expected query gave when it was saved."""

from collections.abc import Iterable, Sequence

from sqlassay_server.model.case import Case, Query
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.finding import Finding
from sqlassay_server.store.case_store import FINDINGS
from sqlassay_server.store.database import StorePart


class AuditStore(StorePart):
    def put_findings(self, product: str, found: Iterable[tuple[Case, Sequence[Finding]]]) -> None:
        with self._database.writing(("cases", product), flush=False) as db:
            db.executemany(
                "REPLACE INTO findings VALUES (?, ?, ?, ?)",
                ((product, c.id, case_hash(c), FINDINGS.dump(tuple(each))) for c, each in found),
            )

    def saved_fingerprint(self, product: str, query: Query) -> str:
        select = """SELECT fingerprint FROM saved_results
                    WHERE product = ? AND database = ? AND sql = ?"""
        return self._database.value(select, product, *query) or ""

    def save_fingerprints(self, product: str, fingerprints: Iterable[tuple[Query, str]]) -> None:
        with self._database.writing() as db:
            db.executemany(
                "REPLACE INTO saved_results VALUES (?, ?, ?, ?)",
                ((product, *query, fingerprint) for query, fingerprint in fingerprints),
            )
