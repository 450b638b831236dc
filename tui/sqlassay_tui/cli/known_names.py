"""The names that a Tab offers: from the data folder's store, or from a team's server."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Literal

from sqlassay.client import Client
from sqlassay.names import product_id, product_name
from sqlassay.v1.products_pb2 import GetProductRequest

Setting = Literal["agents", "databases"]
_RUNS_PER_PRODUCT = 20


class StoredNames:
    """Reads the file itself, since the backend has usually left and is too slow to start."""

    def __init__(self, store: Path) -> None:
        self._uri = f"{store.as_uri()}?mode=ro"

    def products(self) -> Iterator[str]:
        return self._column("SELECT name FROM products ORDER BY name")

    def keys_of(self, product: str, setting: Setting) -> Iterator[str]:
        query = "SELECT key FROM products, json_each(product_json, ?) WHERE name = ?"
        return self._column(query, f"$.{setting}", product)

    def cases(self, product: str) -> Iterator[str]:
        query = "SELECT id FROM cases WHERE product = ? AND NOT deleted ORDER BY position"
        return self._column(query, product)

    def drafts(self, product: str) -> Iterator[str]:
        query = "SELECT id FROM drafts WHERE product = ? AND state = 'waiting' ORDER BY position"
        return self._column(query, product)

    def runs(self, product: str) -> Iterator[str]:
        query = """SELECT number FROM runs WHERE product = ?
                   AND coalesce(json_extract(facts_json, '$.follow_up_of'), '') = ''
                   ORDER BY number DESC LIMIT ?"""
        return self._column(query, product, _RUNS_PER_PRODUCT)

    def product_of(self, run: str) -> str:
        query = "SELECT product FROM runs WHERE ? IN (id, CAST(number AS TEXT))"
        return next(self._column(query, run.removeprefix("#")), "")

    def _column(self, query: str, *values: object) -> Iterator[str]:
        with closing(sqlite3.connect(self._uri, uri=True)) as store:
            return (str(value) for (value,) in store.execute(query, values).fetchall())


class ServedNames:
    def __init__(self, client: Client) -> None:
        self._client = client

    def products(self) -> Iterator[str]:
        return (product_id(product.name) for product in self._client.list_products())

    def keys_of(self, product: str, setting: Setting) -> Iterator[str]:
        found = self._client.products.GetProduct(GetProductRequest(name=product_name(product)))
        return iter(sorted(getattr(found, setting)))

    def cases(self, product: str) -> Iterator[str]:
        return (case.case_id for case in self._client.list_cases(product))

    def drafts(self, product: str) -> Iterator[str]:
        return (case.case_id for case in self._client.list_cases(product, drafts=True))

    def runs(self, product: str) -> Iterator[str]:
        newest = self._client.list_runs(product, page_size=_RUNS_PER_PRODUCT)
        return (str(run.number) for run in islice(newest, _RUNS_PER_PRODUCT))

    def product_of(self, run: str) -> str:
        return product_id(self._client.get_run(run).product)


Names = StoredNames | ServedNames


def names_known_to(client: Client) -> Names:
    return ServedNames(client) if client.remote else StoredNames(client.backend.home.store)
