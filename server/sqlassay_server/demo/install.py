"""Puts the demo in a store, by the same way in as a user's own files."""

from pathlib import Path

from sqlassay_server.catalog.case_import import CaseImport
from sqlassay_server.demo.folder import CASES_FILE, PRODUCT_FILE, write_demo
from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.formats.input_file import InputFile
from sqlassay_server.formats.product_file import read_product
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import AlreadyExists
from sqlassay_server.store import Store
from sqlassay_server.store.product_store import StoredProduct
from sqlassay_server.workers.pool import WorkerPool


def install_demo(store: Store, pool: WorkerPool, folder: Path) -> StoredProduct:
    """A demo that is already there keeps its edits, runs and labels."""
    write_demo(folder)
    product = read_product((folder / PRODUCT_FILE).read_bytes(), PRODUCT_FILE, str(folder))
    stored = store.products.find(product.name) or store.products.put(product)
    if "sample_answers" not in stored.product.agents:
        raise AlreadyExists(
            f"A product of your own is called `{product.name}`. "
            "Set SQLASSAY_HOME to an empty folder to try the demo there."
        )
    if not store.cases.count(product.name):
        cases = CaseFile(InputFile((folder / CASES_FILE).read_bytes(), CASES_FILE))
        with Databases(pool, product, Environment({})) as databases:
            importing = CaseImport(store, product, databases, cases)
            for _ in importing.check():
                pass
            importing.finish()
    return stored
