"""Pages that stay under the 4 MiB at which a gRPC client gives up by default."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, TypeVar

from google.protobuf.message import Message

from sqlassay_server.model.errors import InvalidInput

Item = TypeVar("Item")
Sent = TypeVar("Sent", bound=Message | bytes)

MOST_PER_PAGE = 1000
PAGE_BYTES = 3_000_000
CHUNK_BYTES = 1024 * 1024


def page_size(asked: int, default: int = MOST_PER_PAGE) -> int:
    if asked < 0:
        raise InvalidInput("A page size cannot be negative.")
    return min(asked or default, MOST_PER_PAGE)


def number_in(token: str) -> int:
    if not re.fullmatch("[0-9]{0,18}", token):
        raise InvalidInput("This page token did not come from this call.")
    return int(token or 0)


def fitting(messages: Iterable[Sent]) -> list[Sent]:
    """As many of the first messages as fit in a page, and at least one. They may be encoded."""
    page: list[Sent] = []
    size = 0
    for message in messages:
        size += message.ByteSize() if isinstance(message, Message) else len(message)
        if page and size > PAGE_BYTES:
            break
        page.append(message)
    return page


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK_BYTES), b"")


def page_of(
    items: Sequence[Item], size: int, convert: Callable[[Item], Sent], key: Callable[[Item], object]
) -> tuple[list[Sent], str]:
    """A page and the next one's token, from up to `size` + 1 items."""
    page = fitting(map(convert, items[:size]))
    return page, str(key(items[len(page) - 1])) if len(page) < len(items) else ""
