"""The order of the file that a product last imported, which answers by position follow."""

from dataclasses import dataclass

from sqlassay_server.store.codec import Codec
from sqlassay_server.store.database import StorePart


@dataclass(frozen=True, slots=True)
class ImportOrder:
    filename: str
    # One for each of its rows, and empty where the row was not stored.
    case_ids: tuple[str, ...]
    # The places, from 0, of the rows that follow another turn.
    later_turns: tuple[int, ...] = ()


_ORDER = Codec(ImportOrder)


class ImportOrderStore(StorePart):
    def find(self, product: str) -> ImportOrder | None:
        query = "SELECT order_json FROM import_orders WHERE product = ?"
        return _ORDER.load_optional(self._database.value(query, product))

    def put(self, product: str, order: ImportOrder) -> None:
        with self._database.writing() as db:
            db.execute("REPLACE INTO import_orders VALUES (?, ?)", (product, _ORDER.dump(order)))
