"""Stored products."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import datetime

from sqlassay_server.model.errors import NotFound
from sqlassay_server.model.product import Product
from sqlassay_server.store.codec import Codec, instant, new_etag
from sqlassay_server.store.database import Database

_PRODUCT = Codec(Product)


@dataclass(frozen=True, slots=True)
class StoredProduct:
    product: Product
    etag: str
    updated_at: datetime


class ProductStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, name: str) -> StoredProduct | None:
        with self._database.reading() as db:
            row = db.execute("SELECT * FROM products WHERE name = ?", (name,)).fetchone()
        return _stored(row) if row else None

    def get(self, name: str) -> StoredProduct:
        if stored := self.find(name):
            return stored
        known = ", ".join(stored.product.name for stored in self.page("", 20))
        remedy = f"There are: {known}." if known else "Add one with `sqlassay init NAME --db URI`."
        raise NotFound(f"There is no product `{name}`. {remedy}")

    def page(self, after: str, size: int) -> list[StoredProduct]:
        with self._database.reading() as db:
            query = "SELECT * FROM products WHERE name > ? ORDER BY name LIMIT ?"
            return [_stored(row) for row in db.execute(query, (after, size))]

    def put(self, product: Product) -> StoredProduct:
        with self._database.writing(("product", product.name)) as db:
            db.execute(
                """INSERT INTO products VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (name) DO UPDATE SET etag = excluded.etag,
                       updated_at = excluded.updated_at, product_json = excluded.product_json,
                       keep_tables_days = excluded.keep_tables_days
                   WHERE product_json != excluded.product_json""",
                (
                    product.name,
                    new_etag(),
                    time.time(),
                    product.keep_tables_days,
                    _PRODUCT.dump(product),
                ),
            )
            return self.get(product.name)

    def delete(self, name: str) -> None:
        with self._database.writing(("product", name)) as db:
            db.execute("DELETE FROM products WHERE name = ?", (name,))


def _stored(row: sqlite3.Row) -> StoredProduct:
    product = _PRODUCT.load(row["product_json"])
    return StoredProduct(product, row["etag"], instant(row["updated_at"]))
