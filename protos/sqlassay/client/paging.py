"""Reading a list that comes in pages."""

from collections.abc import Callable, Iterator
from typing import Any


def pages(method: Callable[[Any], Any], request: Any, field: str) -> Iterator[Any]:
    while True:
        page = method(request)
        yield from getattr(page, field)
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
