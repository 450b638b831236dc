"""Pages of a response that holds several lists. Merged in order, they are the whole response."""

import hashlib
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from google.protobuf.message import Message

from sqlassay_server.model.errors import InvalidInput, StaleEtag
from sqlassay_server.rpc import paging

Whole = TypeVar("Whole", bound=Message)
# An entry's tag and length.
_BYTES_AROUND_ENTRY = 6


class PagedRequest(Protocol):
    page_size: int
    page_token: str


def page_of_lists(whole: Whole, request: PagedRequest, lists: Sequence[str] = ()) -> Whole:
    """Up to `page_size` entries of each of the `lists`, which default to all that it has.

    The first page also has the other fields. Without a `page_size` or a token, nothing is paged.
    """
    if not (request.page_size or request.page_token):
        return whole
    size = paging.page_size(request.page_size)
    lists = lists or [field.name for field in whole.DESCRIPTOR.fields if field.is_repeated]
    entries = [getattr(whole, name) for name in lists]
    listed = type(whole)(**dict(zip(lists, entries, strict=True)))
    version = hashlib.sha256(listed.SerializeToString(deterministic=True)).hexdigest()[:12]
    starts = _starts_in(request.page_token, version, len(lists))
    page: Any = type(whole)()
    if not request.page_token:
        page.CopyFrom(whole)
        for name in lists:
            page.ClearField(name)
    used, ends = page.ByteSize(), []
    for name, every, start in zip(lists, entries, starts, strict=True):
        for entry in every[start : start + size]:
            length = entry.ByteSize() if isinstance(entry, Message) else len(entry.encode())
            if used and used + length > paging.PAGE_BYTES:
                break
            used += length + _BYTES_AROUND_ENTRY
            getattr(page, name).append(entry)
        ends.append(start + len(getattr(page, name)))
    if any(end < len(every) for end, every in zip(ends, entries, strict=True)):
        page.next_page_token = ".".join(map(str, [version, *ends]))
    filled: Whole = page
    return filled


def _starts_in(token: str, version: str, count: int) -> list[int]:
    if not token:
        return [0] * count
    its_version, *starts = token.split(".")
    if len(starts) != count:
        raise InvalidInput("This page token did not come from this call.")
    if its_version != version:
        raise StaleEtag("It has changed since the first page. Start again, or use CallInChunks.")
    return list(map(paging.number_in, starts))
