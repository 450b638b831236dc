"""Products and schemas."""

from google.protobuf.struct_pb2 import Struct

from sqlassay.names import product_name
from sqlassay.v1 import products_pb2 as pb
from sqlassay.v1.results_pb2 import CheckSqlRequest
from sqlassay_server.model.clock import tidied_as_of
from sqlassay_server.model.product import Product, Settings
from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.model.table import Limits
from sqlassay_server.rpc.messages.conversion import message_of, record_of


def product_message(product: Product, **more: object) -> pb.Product:
    return message_of(
        pb.Product,
        product,
        product.limits,
        name=product_name(product.name),
        query_timeout=product.limits.seconds,
        agents={name: _struct(settings) for name, settings in product.agents.items()},
        judge=None if product.judge is None else _struct(product.judge),
        **more,
    )


def product_record(name: str, message: pb.Product | CheckSqlRequest, **more: object) -> Product:
    """Without `file`, which only applying one may set."""
    timeout = {"seconds": message.query_timeout} if message.HasField("query_timeout") else {}
    limits, as_of = record_of(Limits, message, **timeout), tidied_as_of(message.as_of)
    return record_of(Product, message, name=name, limits=limits, as_of=as_of, file="", **more)


def schema_message(schema: Schema) -> pb.Schema:
    # It loads sqlglot, without which the backend starts sooner.
    from sqlassay_server.agents.schema_text import identifier

    def column(each: SchemaColumn) -> pb.SchemaColumn:
        references = ".".join(each.references or ())
        sql_name = identifier(each.name, schema.dialect)
        return message_of(pb.SchemaColumn, each, references=references, sql_name=sql_name)

    tables = (message_of(pb.SchemaTable, t, columns=map(column, t.columns)) for t in schema.tables)
    return message_of(pb.Schema, schema, tables=tables)


def _struct(settings: Settings) -> Struct:
    struct = Struct()
    struct.update(settings)
    return struct
