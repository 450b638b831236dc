"""What a judge has said before, so that one question is never paid for twice."""

from sqlassay_server.model.run import Judging
from sqlassay_server.store.database import Database
from sqlassay_server.store.result_store import JUDGING


class JudgeReplyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, product: str, request_hash: str) -> Judging | None:
        with self._database.reading() as db:
            query = "SELECT judging_json FROM judge_replies WHERE product = ? AND request_hash = ?"
            row = db.execute(query, (product, request_hash)).fetchone()
        return JUDGING.load(row[0]) if row else None

    def put(self, product: str, request_hash: str, judging: Judging) -> None:
        with self._database.writing(flush=False) as db:
            query = "INSERT OR REPLACE INTO judge_replies VALUES (?, ?, ?)"
            db.execute(query, (product, request_hash, JUDGING.dump(judging)))
