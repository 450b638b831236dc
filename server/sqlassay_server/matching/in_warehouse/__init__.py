"""Compares results that are too large to fetch, with SQL that the warehouse runs itself."""

from sqlassay_server.matching.in_warehouse.inputs import RunQuery, Unsettled

__all__ = ["RunQuery", "Unsettled"]
