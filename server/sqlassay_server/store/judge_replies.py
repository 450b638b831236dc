"""What a judge has said before, so that one question is never paid for twice."""

from sqlassay_server.model.run import Judging
from sqlassay_server.store.database import StorePart
from sqlassay_server.store.result_rows import JUDGING


class JudgeReplyStore(StorePart):
    def find(self, product: str, request_hash: str) -> Judging | None:
        query = "SELECT judging_json FROM judge_replies WHERE product = ? AND request_hash = ?"
        return JUDGING.load_optional(self._database.value(query, product, request_hash))

    def put(self, product: str, request_hash: str, judging: Judging) -> None:
        with self._database.writing(flush=False) as db:
            query = "INSERT OR REPLACE INTO judge_replies VALUES (?, ?, ?)"
            db.execute(query, (product, request_hash, JUDGING.dump(judging)))
