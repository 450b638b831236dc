"""Products, with their schemas, previews and trials of an agent."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from google.protobuf.empty_pb2 import Empty
from grpc import ServicerContext as Context

from sqlassay.v1 import products_pb2 as pb
from sqlassay.v1.common_pb2 import File, TablePage
from sqlassay.v1.products_pb2_grpc import ProductServiceServicer
from sqlassay_server.catalog.product_changes import changes, repointings, unapplied
from sqlassay_server.catalog.products import ProductCatalog, check_settings
from sqlassay_server.demo.install import install_demo
from sqlassay_server.drafts.author import model_name
from sqlassay_server.formats.product_file import read_product
from sqlassay_server.model.access import Role
from sqlassay_server.model.answer import Question
from sqlassay_server.model.clock import tidied_as_of
from sqlassay_server.model.errors import BackendStopping, InvalidInput
from sqlassay_server.model.product import Product
from sqlassay_server.rpc import masks, names, paging
from sqlassay_server.rpc.access import permit_change
from sqlassay_server.rpc.call import current_caller, environment_of
from sqlassay_server.rpc.list_pages import page_of_lists
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.messages.product_messages import (
    product_message,
    product_record,
    schema_message,
)
from sqlassay_server.rpc.messages.table_pages import preview_page
from sqlassay_server.rpc.parts import Parts, Service
from sqlassay_server.runs.trial import try_agent
from sqlassay_server.store.product_store import StoredProduct

_PREVIEW_ROWS = 100
_MOST_PREVIEW_ROWS = 10_000


class ProductService(Service, ProductServiceServicer):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._catalog = ProductCatalog(parts.store, parts.pool)
        self._demo_lock = threading.Lock()

    def GetProduct(self, request: pb.GetProductRequest, context: Context) -> pb.Product:
        return self._message(self._store.products.get(names.product_id(request.name)))

    def ListProducts(
        self, request: pb.ListProductsRequest, context: Context
    ) -> pb.ListProductsResponse:
        size = paging.page_size(request.page_size)
        later = self._store.products.page(request.page_token, -1)
        found = [each for each in later if current_caller().may_use(each.product.name)]
        page, token = paging.page_of(found, size, self._message, lambda each: each.product.name)
        return pb.ListProductsResponse(products=page, next_page_token=token)

    def CreateProduct(self, request: pb.CreateProductRequest, context: Context) -> pb.Product:
        product = product_record(request.product_id, request.product)
        self._catalog.refuse_if_taken(product.name)
        warnings = self._catalog.check(product, environment_of(request.environment))
        if request.validate_only:
            return product_message(product, warnings=warnings)
        return self._message(self._catalog.create(product), warnings)

    def UpdateProduct(self, request: pb.UpdateProductRequest, context: Context) -> pb.Product:
        def change(current: Product) -> Product:
            message = masks.updated(product_message(current), request.product, request.update_mask)
            changed = product_record(current.name, message)
            changed = replace(changed, file=current.file, file_digest=current.file_digest)
            permit_change(current_caller(), current, changed)
            return changed

        name = names.product_id(request.product.name)
        environment = environment_of(request.environment)
        return self._message(*self._catalog.update(name, request.product.etag, change, environment))

    def DeleteProduct(self, request: pb.DeleteProductRequest, context: Context) -> Empty:
        self._catalog.delete(names.product_id(request.name), force=request.force)
        return Empty()

    def ApplyProductFile(self, request: pb.ApplyProductFileRequest, context: Context) -> pb.Product:
        product, stored = self._read(request.file, request.directory)
        caller, environment = current_caller(), environment_of(request.environment)
        permit_change(caller, stored.product if stored else None, product)
        warnings = self._catalog.check(product, environment)
        warnings += self._catalog.losses(stored.product, product) if stored else []
        if request.validate_only:
            message = product_message(product, warnings=warnings)
        else:
            with self._store.writing():
                # An admin may have changed it while its databases were being reached.
                stored = self._store.products.find(product.name)
                permit_change(caller, stored.product if stored else None, product)
                message = self._message(self._store.products.put(product), warnings)
        if stored:
            message.warnings.extend(repointings(stored.product, product, environment))
            for change in changes(stored.product, product, environment):
                message.changes.add(**asdict(change))
        return message

    def CompareProductFile(
        self, request: pb.CompareProductFileRequest, context: Context
    ) -> pb.CompareProductFileResponse:
        stored = self._parts.product(request.product)
        product, _ = self._read(request.file, request.directory)
        if product.name != stored.name:
            raise InvalidInput(f"That is the file of `{product.name}`, not of `{stored.name}`.")
        settings = unapplied(stored, product, environment_of(request.environment))
        return pb.CompareProductFileResponse(settings=settings)

    def CreateDemo(self, request: pb.CreateDemoRequest, context: Context) -> pb.Product:
        with self._demo_lock:
            folder = self._parts.home.path / "demo"
            return self._message(install_demo(self._store, self._parts.pool, folder))

    def GetSchema(self, request: pb.GetSchemaRequest, context: Context) -> pb.Schema:
        product = self._parts.product(request.product)
        with self._parts.databases(product, request.environment, context) as databases:
            schema = schema_message(databases.describe(request.database).schema)
        return page_of_lists(schema, request)

    def PreviewSql(self, request: pb.PreviewSqlRequest, context: Context) -> TablePage:
        if request.max_rows < 0:
            raise InvalidInput("`max_rows` cannot be negative.")
        rows = min(request.max_rows or _PREVIEW_ROWS, _MOST_PREVIEW_ROWS)
        product = self._parts.product(request.product)
        product = replace(product, as_of=tidied_as_of(request.as_of) or product.as_of)
        with self._parts.databases(product, request.environment, context) as databases:
            sql = databases.runnable(request.sql, request.database)
            return preview_page(databases.preview(request.database, sql, rows))

    def TryAgent(self, request: pb.TryAgentRequest, context: Context) -> pb.TryAgentResponse:
        if request.HasField("draft"):
            check_settings(product := product_record("draft", request.draft))
        else:
            product = self._parts.product(request.product)
        question = Question(request.question, request.database, variables=dict(request.variables))
        with self._parts.databases(product, request.environment, context) as databases:
            answer = try_agent(product, request.agent, question, databases)
        return message_of(pb.TryAgentResponse, answer, currency=product.currency)

    def WatchProduct(
        self, request: pb.WatchProductRequest, context: Context
    ) -> Iterator[pb.WatchProductResponse]:
        name = names.product_id(request.name)
        changed = {("product", name), ("cases", name), ("runs", name)}
        with self._parts.subscribe(context, *changed) as subscription:
            while not subscription.closed:
                self._store.products.get(name)
                yield pb.WatchProductResponse(
                    product_changed=("product", name) in changed,
                    cases_changed=("cases", name) in changed,
                    runs_changed=("runs", name) in changed,
                )
                changed = subscription.wait()
        raise BackendStopping

    def _read(self, file: File, directory: str) -> tuple[Product, StoredProduct | None]:
        """The product as this caller's file would make it, and the one that it would replace."""
        product = read_product(file.content, file.filename or "the product file", directory)
        stored = self._store.products.find(product.name)
        # A remote client's folder need not be on this host, and is not an editor's to choose.
        if current_caller().role < Role.ADMIN or not Path(directory).is_dir():
            product = replace(product, directory=stored.product.directory if stored else "")
        return product if file.filename else replace(product, file=""), stored

    def _message(self, stored: StoredProduct, warnings: Sequence[str] = ()) -> pb.Product:
        count = self._store.cases.count(stored.product.name)
        stamps = {"etag": stored.etag, "update_time": stored.updated_at}
        counts = {"case_count": count, "draft_count": self._store.drafts.count(stored.product.name)}
        derived = {"warnings": warnings, "drafting_model": model_name(stored.product)}
        return product_message(stored.product, **derived, **counts, **stamps)
