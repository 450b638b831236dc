"""The latest label of each answer to each case, kept by content so that it outlasts its run."""

from collections.abc import Iterable

from sqlassay_server.model.grade import LastingLabel
from sqlassay_server.store.codec import Codec
from sqlassay_server.store.database import StorePart

_LASTING = Codec(LastingLabel)


class LastingLabelStore(StorePart):
    def exist(self, product: str) -> bool:
        query = "SELECT 1 FROM lasting_labels WHERE product = ? LIMIT 1"
        return bool(self._database.value(query, product))

    def any_without_manner(self, product: str) -> bool:
        """Of those that were given to an answer with rows."""
        query = """SELECT 1 FROM lasting_labels WHERE product = ?
                       AND json_extract(lasting_json, '$.result_fingerprint') != ''
                       AND json_extract(lasting_json, '$.label.verdict') IS NOT NULL
                       AND json_extract(lasting_json, '$.manners[0]') IS NULL LIMIT 1"""
        return bool(self._database.value(query, product))

    def of_case(self, product: str, case_hash: str) -> list[LastingLabel]:
        query = """SELECT lasting_json FROM lasting_labels WHERE product = ? AND case_hash = ?
                   ORDER BY sql_fingerprint"""
        return [_LASTING.load(row[0]) for row in self._database.rows(query, product, case_hash)]

    def put(self, product: str, labels: Iterable[LastingLabel]) -> None:
        with self._database.writing() as db:
            db.executemany(
                "INSERT OR REPLACE INTO lasting_labels VALUES (?, ?, ?, ?)",
                ((product, x.case_hash, x.sql_fingerprint, _LASTING.dump(x)) for x in labels),
            )

    def remove(self, product: str, label: LastingLabel) -> None:
        with self._database.writing() as db:
            db.execute(
                """DELETE FROM lasting_labels
                   WHERE product = ? AND case_hash = ? AND sql_fingerprint = ?""",
                (product, label.case_hash, label.sql_fingerprint),
            )
