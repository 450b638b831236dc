"""Read-only access to the user's databases. No driver is imported until one is opened."""

from sqlassay_server.warehouses.engines import (
    dialect_of,
    is_driver_variable,
    open_warehouse,
    place_of,
    resolve_uri,
)
from sqlassay_server.warehouses.leaving import cancel_queries
from sqlassay_server.warehouses.warehouse import Warehouse

__all__ = [
    "Warehouse",
    "cancel_queries",
    "dialect_of",
    "is_driver_variable",
    "open_warehouse",
    "place_of",
    "resolve_uri",
]
