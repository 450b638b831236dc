"""Records to and from what the columns hold."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Generic, TypeVar

from pydantic import TypeAdapter

Record = TypeVar("Record")


class Codec(Generic[Record]):
    def __init__(self, record_type: type[Record]) -> None:
        self._adapter = TypeAdapter(record_type)
        # The adapter's own method adds a call with many options, for each record of a listing.
        self.load: Callable[[str], Record] = self._adapter.validator.validate_json

    def dump(self, record: Record) -> str:
        return self._adapter.dump_json(record).decode()

    def dump_optional(self, record: Record | None) -> str | None:
        return None if record is None else self.dump(record)

    def load_optional(self, text: str | None) -> Record | None:
        return None if text is None else self.load(text)


def instant(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def new_etag() -> str:
    return secrets.token_hex(8)
