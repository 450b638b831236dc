"""Stored cases. A deleted one is only marked, so that it can be brought back."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlassay_server.model.case import Case
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.draft import DraftState
from sqlassay_server.model.errors import NotFound
from sqlassay_server.model.finding import Finding
from sqlassay_server.store.codec import Codec, instant, new_etag
from sqlassay_server.store.database import StorePart

CASE = Codec(Case)
FINDINGS = Codec(tuple[Finding, ...])


@dataclass(frozen=True, slots=True)
class StoredCase:
    case: Case
    position: int
    etag: str
    updated_at: datetime
    findings: tuple[Finding, ...]


class Link(NamedTuple):
    """What ties a case into a conversation."""

    follows: str
    database: str


class CaseStore(StorePart):
    def find(self, product: str, case_id: str, *, deleted: bool = False) -> StoredCase | None:
        found = self._select("product = ? AND id = ? AND deleted = ?", product, case_id, deleted)
        return found[0] if found else None

    def get(self, product: str, case_id: str, *, deleted: bool = False) -> StoredCase:
        if stored := self.find(product, case_id, deleted=deleted):
            return stored
        raise self.not_found(product, case_id, deleted=deleted)

    def not_found(self, product: str, case_id: str, *, deleted: bool = False) -> NotFound:
        query = "SELECT state FROM drafts WHERE product = ? AND id = ?"
        state = next((row[0] for row in self._database.rows(query, product, case_id)), "")
        if state == DraftState.WAITING:
            return NotFound(
                f"`{case_id}` is a draft, and no case yet. Make it one with `sqlassay cases "
                f"approve {product} {case_id}`, or drop it with `sqlassay cases reject`."
            )
        if state == DraftState.REJECTED:
            return NotFound(
                f"`{case_id}` is a rejected draft. "
                f"Bring it back with `sqlassay cases reopen {product} {case_id}`."
            )
        return NotFound(
            f"{product} has no {'deleted ' if deleted else ''}case `{case_id}`. "
            f"See `sqlassay cases list {product}`."
        )

    def page(self, product: str, after: int = 0, size: int = -1) -> list[StoredCase]:
        condition = "product = ? AND deleted = 0 AND position > ? ORDER BY position LIMIT ?"
        return self._select(condition, product, after, size)

    def all(self, product: str) -> list[Case]:
        with self._database.reading():
            return list(self.each(product))

    def each(self, product: str) -> Iterator[Case]:
        """A page at a time. Only inside a transaction is it one moment's view."""
        query = """SELECT position, case_json FROM cases
                   WHERE product = ? AND deleted = 0 AND position > ?
                   ORDER BY position LIMIT 1000"""
        after = 0
        while rows := self._database.rows(query, product, after):
            yield from (CASE.load(row[1]) for row in rows)
            after = rows[-1][0]

    def version(self, product: str) -> object:
        """Equal for as long as none of the product's cases changes."""
        with self._database.reading() as db:
            query = "SELECT etag FROM cases WHERE product = ? AND deleted = 0 ORDER BY position"
            return hash(tuple(hash(row[0]) for row in db.execute(query, (product,))))

    def in_group(self, product: str, group: str) -> list[Case]:
        condition = "product = ? AND deleted = 0 AND phrasing_group = ? ORDER BY position"
        return [stored.case for stored in self._select(condition, product, group)] if group else []

    def links(self, product: str) -> dict[str, Link]:
        """Of every case, by its id."""
        query = """SELECT id, json_extract(case_json, '$.follows'),
                       json_extract(case_json, '$.database')
                   FROM cases WHERE product = ? AND deleted = 0 ORDER BY position"""
        with self._database.reading() as db:
            return {row[0]: Link(row[1] or "", row[2]) for row in db.execute(query, (product,))}

    def questions(self, product: str) -> dict[str, str]:
        """Of every case, by its id."""
        query = """SELECT id, json_extract(case_json, '$.question')
                   FROM cases WHERE product = ? AND deleted = 0 ORDER BY position"""
        return {row[0]: row[1] for row in self._database.rows(query, product)}

    def has_turns(self, product: str) -> bool:
        """Whether any of its cases follows another."""
        query = """SELECT EXISTS (SELECT 1 FROM cases WHERE product = ? AND deleted = 0
                   AND json_extract(case_json, '$.follows') != '')"""
        return bool(self._database.value(query, product))

    def count(self, product: str) -> int:
        query = "SELECT count(*) FROM cases WHERE product = ? AND deleted = 0"
        return int(self._database.value(query, product))

    def put(self, product: str, cases: Iterable[Case]) -> None:
        now = time.time()
        with self._database.writing(("cases", product)) as db:
            db.executemany(
                """INSERT INTO cases (product, id, etag, updated_at, phrasing_group, case_json)
                   VALUES (?, ?, ?, ?, ?, ?)
                   ON CONFLICT (product, id) DO UPDATE SET etag = excluded.etag, deleted = 0,
                       updated_at = excluded.updated_at, phrasing_group = excluded.phrasing_group,
                       case_json = excluded.case_json""",
                ((product, c.id, new_etag(), now, c.group, CASE.dump(c)) for c in cases),
            )

    def mark_deleted(self, product: str, case_ids: Iterable[str]) -> None:
        with self._database.writing(("cases", product)) as db:
            query = "UPDATE cases SET deleted = 1 WHERE product = ? AND id = ?"
            db.executemany(query, ((product, case_id) for case_id in case_ids))

    def take_out(self, product: str, case_id: str) -> StoredCase | None:
        """Removes a case, deleted or not, for good. The caller keeps it elsewhere."""
        with self._database.writing(("cases", product)) as db:
            found = self._select("product = ? AND id = ?", product, case_id)
            for table in ("cases", "findings"):
                db.execute(f"DELETE FROM {table} WHERE product = ? AND id = ?", (product, case_id))
        return next(iter(found), None)

    def _select(self, condition: str, *parameters: object) -> list[StoredCase]:
        query = f"SELECT * FROM cases LEFT JOIN findings USING (product, id) WHERE {condition}"
        return list(map(_stored, self._database.rows(query, *parameters)))


def _stored(row: sqlite3.Row) -> StoredCase:
    case = CASE.load(row["case_json"])
    is_current = row["case_hash"] and row["case_hash"] == case_hash(case)
    findings = FINDINGS.load(row["findings_json"]) if is_current else ()
    return StoredCase(case, row["position"], row["etag"], instant(row["updated_at"]), findings)
