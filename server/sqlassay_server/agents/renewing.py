"""Sends a token that lapses with each request, and gets the next one in time."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable

import httpx2

from sqlassay_server.logins.token import Token
from sqlassay_server.model.environment import Environment

# Databricks answers a token that it no longer knows with either.
_REFUSED = (401, 403)


class RenewedBearer(httpx2.Auth):
    """Requests share one token. One that is refused is sent once more, with a new token."""

    def __init__(self, obtain: Callable[[], Awaitable[Token]], environment: Environment) -> None:
        self._obtain = obtain
        self._environment = environment
        self._token: Token | None = None
        self._lock = asyncio.Lock()

    async def async_auth_flow(
        self, request: httpx2.Request
    ) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        token = None
        for _ in range(2):
            token = await self._other_than(token)
            request.headers["Authorization"] = f"Bearer {token.value}"
            if (yield request).status_code not in _REFUSED:
                return

    async def _other_than(self, refused: Token | None) -> Token:
        async with self._lock:
            if self._token is None or self._token is refused or self._token.is_due:
                self._token = await self._obtain()
                self._environment.hide(self._token.value)
            return self._token
