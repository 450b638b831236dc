"""Stored products."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import datetime

from sqlassay_server.model.errors import NotFound
from sqlassay_server.model.product import Product
from sqlassay_server.store.codec import Codec, instant, new_etag
from sqlassay_server.store.database import StorePart

_PRODUCT = Codec(Product)


@dataclass(frozen=True, slots=True)
class StoredProduct:
    product: Product
    etag: str
    updated_at: datetime


class ProductStore(StorePart):
    def find(self, name: str) -> StoredProduct | None:
        rows = self._database.rows("SELECT * FROM products WHERE name = ?", name)
        return _stored(rows[0]) if rows else None

    def get(self, name: str) -> StoredProduct:
        if stored := self.find(name):
            return stored
        known = ", ".join(stored.product.name for stored in self.page("", 20))
        remedy = f"There are: {known}." if known else "Add one with `sqlassay init NAME --db URI`."
        raise NotFound(f"There is no product `{name}`. {remedy}")

    def page(self, after: str, size: int) -> list[StoredProduct]:
        query = "SELECT * FROM products WHERE name > ? ORDER BY name LIMIT ?"
        return list(map(_stored, self._database.rows(query, after, size)))

    def put(self, product: Product) -> StoredProduct:
        row = product.name, new_etag(), time.time(), product.keep_tables_days
        with self._database.writing(("product", product.name)) as db:
            db.execute(
                """INSERT INTO products VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (name) DO UPDATE SET etag = excluded.etag,
                       updated_at = excluded.updated_at, product_json = excluded.product_json,
                       keep_tables_days = excluded.keep_tables_days
                   WHERE product_json != excluded.product_json""",
                (*row, _PRODUCT.dump(product)),
            )
            return self.get(product.name)

    def delete(self, name: str) -> None:
        with self._database.writing(("product", name)) as db:
            db.execute("DELETE FROM products WHERE name = ?", (name,))


def _stored(row: sqlite3.Row) -> StoredProduct:
    product = _PRODUCT.load(row["product_json"])
    return StoredProduct(product, row["etag"], instant(row["updated_at"]))
