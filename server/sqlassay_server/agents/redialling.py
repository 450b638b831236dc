"""Connects promptly to a server on this machine whose queue of new connections is short."""

import httpx2

CONNECT_SECONDS = 10.0
# They add up to about CONNECT_SECONDS.
_PATIENCE = [0.02 * 2**doublings for doublings in range(9)]


class Redialling(httpx2.AsyncHTTPTransport):
    """For plain HTTP over loopback, where a connection is made at once or was dropped.

    Python's `http.server` queues five. The kernel drops the next, and would wait a whole second
    before it tried again.
    """

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        for seconds in _PATIENCE:
            request.extensions["timeout"] = {**request.extensions["timeout"], "connect": seconds}
            try:
                return await super().handle_async_request(request)
            except httpx2.ConnectTimeout:
                # Nothing has been sent, so no question is asked twice.
                continue
        raise httpx2.ConnectTimeout(f"no connection within {CONNECT_SECONDS:g} s")
