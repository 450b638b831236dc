"""Products and schemas."""

from dataclasses import replace

from google.protobuf.struct_pb2 import Struct

from sqlassay.documents import settings_document
from sqlassay.names import product_name
from sqlassay.v1 import products_pb2 as pb
from sqlassay.v1.common_pb2 import Policy
from sqlassay_server.model.clock import tidied_as_of
from sqlassay_server.model.product import BY_RESULT, Example, Product, Settings
from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.model.table import Limits
from sqlassay_server.rpc.messages.common import policy_overrides

_LIMIT_FIELDS = {"query_timeout": "seconds", "max_rows": "max_rows", "max_bytes": "max_bytes"}


def product_message(product: Product) -> pb.Product:
    return pb.Product(
        name=product_name(product.name),
        description=product.description,
        databases=product.databases,
        instructions=product.instructions,
        examples=[pb.Example(question=each.question, sql=each.sql) for each in product.examples],
        query_timeout=product.limits.seconds,
        max_rows=product.limits.max_rows,
        max_bytes=product.limits.max_bytes,
        keep_tables_days=product.keep_tables_days,
        time_zone=product.time_zone,
        as_of=product.as_of,
        carry_labels=product.carry_labels,
        grading=Policy(**product.grading),
        agents={name: _struct(settings) for name, settings in product.agents.items()},
        judge=None if product.judge is None else _struct(product.judge),
        directory=product.directory,
        file=product.file,
        default_agent=product.default_agent or "",
    )


def product_record(name: str, message: pb.Product) -> Product:
    sent = {field.name: value for field, value in message.ListFields()}
    product = Product(
        name=name,
        databases=dict(sorted(message.databases.items())),
        description=message.description,
        instructions=message.instructions,
        examples=tuple(Example(each.question, each.sql) for each in message.examples),
        limits=Limits(**{ours: sent[key] for key, ours in _LIMIT_FIELDS.items() if key in sent}),
        grading=policy_overrides(message.grading),
        agents={name: settings_document(message.agents[name]) for name in sorted(message.agents)},
        judge=settings_document(message.judge) if "judge" in sent else None,
        directory=message.directory,
        time_zone=message.time_zone,
        carry_labels=message.carry_labels or BY_RESULT,
        as_of=tidied_as_of(message.as_of),
    )
    return replace(product, keep_tables_days=sent.get("keep_tables_days", product.keep_tables_days))


def schema_message(schema: Schema) -> pb.Schema:
    tables = (
        pb.SchemaTable(name=table.name, comment=table.comment, columns=map(_column, table.columns))
        for table in schema.tables
    )
    return pb.Schema(dialect=schema.dialect, tables=tables)


def _column(column: SchemaColumn) -> pb.SchemaColumn:
    return pb.SchemaColumn(
        name=column.name,
        type=column.type,
        nullable=column.nullable,
        primary_key=column.primary_key,
        references=".".join(column.references or ()),
        comment=column.comment,
    )


def _struct(settings: Settings) -> Struct:
    struct = Struct()
    struct.update(settings)
    return struct
