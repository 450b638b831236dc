"""Stored drafts, in every state, and the rows that their queries gave."""

import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlassay_server.model.comparison import Side
from sqlassay_server.model.draft import Draft, DraftState
from sqlassay_server.model.packed import FirstRows
from sqlassay_server.store.codec import Codec, instant, new_etag
from sqlassay_server.store.database import StorePart

_DRAFT, _SIDE = Codec(Draft), Codec(Side)
# The disliked ones come first, and otherwise the order is that of their ranking.
_PLACE = "position + (NOT disliked) * (1 << 40)"
ROWS_EXPIRED = """executed_at < ? - 86400 * (
    SELECT keep_tables_days FROM drafts JOIN products ON name = product WHERE position = draft)"""


@dataclass(frozen=True, slots=True)
class StoredDraft:
    draft: Draft
    state: DraftState
    # In a listing.
    place: int
    etag: str
    updated_at: datetime


class DraftStore(StorePart):
    def find(self, product: str, case_id: str) -> StoredDraft | None:
        return next(iter(self._select("product = ? AND id = ?", product, case_id)), None)

    def waiting(self, product: str, after: int = 0, size: int = -1) -> list[StoredDraft]:
        condition = "product = ? AND state = ? AND place > ? ORDER BY place LIMIT ?"
        return self._select(condition, product, DraftState.WAITING, after, size)

    def all(self, product: str) -> dict[str, StoredDraft]:
        """By id, in the order in which they were drafted."""
        found = self._select("product = ? ORDER BY position", product)
        return {each.draft.case.id: each for each in found}

    def ids(self, product: str, state: DraftState) -> list[str]:
        """In the order of a listing."""
        query = f"SELECT id FROM drafts WHERE product = ? AND state = ? ORDER BY {_PLACE}"
        return [row[0] for row in self._database.rows(query, product, state)]

    def follows(self, product: str) -> dict[str, str]:
        """The turn before each waiting draft that has one."""
        query = """SELECT id, json_extract(draft_json, '$.case.follows') AS before FROM drafts
                   WHERE product = ? AND state = ? AND before != '' ORDER BY position"""
        return {row[0]: row[1] for row in self._database.rows(query, product, DraftState.WAITING)}

    def dislikes(self, product: str) -> list[str]:
        query = "SELECT sql FROM disliked_queries WHERE product = ?"
        return [row[0] for row in self._database.rows(query, product)]

    def add_dislikes(self, product: str, queries: Iterable[str]) -> None:
        with self._database.writing() as db:
            statement = "INSERT OR IGNORE INTO disliked_queries VALUES (?, ?)"
            db.executemany(statement, ((product, sql) for sql in queries))

    def count(self, product: str) -> int:
        query = "SELECT count(*) FROM drafts WHERE product = ? AND state = ?"
        return int(self._database.value(query, product, DraftState.WAITING))

    def put(self, product: str, draft: Draft, state: DraftState = DraftState.WAITING) -> None:
        values = product, draft.case.id, new_etag(), time.time(), state, draft.disliked
        with self._database.writing(("cases", product)) as db:
            db.execute(
                """INSERT INTO drafts (product, id, etag, updated_at, state, disliked, draft_json)
                   VALUES (?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT (product, id) DO UPDATE SET etag = excluded.etag,
                       updated_at = excluded.updated_at, state = excluded.state,
                       disliked = excluded.disliked, draft_json = excluded.draft_json""",
                (*values, _DRAFT.dump(draft)),
            )

    def rows(self, product: str, case_id: str) -> FirstRows | None:
        query = f"""SELECT side_json, arrow_ipc FROM draft_rows JOIN drafts ON position = draft
                    WHERE product = ? AND id = ? AND NOT {ROWS_EXPIRED}"""
        found = self._database.rows(query, product, case_id, time.time())
        return next((FirstRows(_SIDE.load(side), ipc) for side, ipc in found), None)

    def put_rows(self, product: str, case_id: str, rows: FirstRows | None) -> None:
        draft = "(SELECT position FROM drafts WHERE product = ? AND id = ?)"
        with self._database.writing() as db:
            db.execute(f"DELETE FROM draft_rows WHERE draft = {draft}", (product, case_id))
            if rows:
                db.execute(
                    f"INSERT INTO draft_rows VALUES ({draft}, ?, ?, ?)",
                    (product, case_id, time.time(), _SIDE.dump(rows.side), rows.ipc),
                )

    def _select(self, condition: str, *parameters: object) -> list[StoredDraft]:
        query = f"SELECT *, {_PLACE} AS place FROM drafts WHERE {condition}"
        return list(map(_stored, self._database.rows(query, *parameters)))


def _stored(row: sqlite3.Row) -> StoredDraft:
    draft, state = _DRAFT.load(row["draft_json"]), DraftState(row["state"])
    return StoredDraft(draft, state, row["place"], row["etag"], instant(row["updated_at"]))
