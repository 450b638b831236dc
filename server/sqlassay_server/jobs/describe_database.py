"""The jobs that reach a database, and tell what it holds."""

from dataclasses import dataclass

from sqlassay_server.model.schema import Schema
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session

_SCHEMA_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Description:
    schema: Schema
    warnings: tuple[str, ...]
    time_zone: str


def connect(session: Session, target: Target) -> None:
    session.warehouse(target)


def describe(session: Session, target: Target) -> Description:
    warehouse = session.warehouse(target)
    session.step("schema", _SCHEMA_SECONDS)
    return Description(warehouse.schema(), tuple(warehouse.warnings()), warehouse.time_zone)
