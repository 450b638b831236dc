"""Runs the routes in a thread of the server's process."""

import asyncio
import socket
import ssl
import threading
import time
from pathlib import Path

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from sqlassay_server.gateway.app import create_app
from sqlassay_server.model.errors import InvalidInput

MOST_WAITING_CONNECTIONS = 512


class _Connection(H11Protocol):
    """A connection that sends nothing, or no token, gives way to newer ones."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._opened = time.monotonic()
        waiting = [
            each for each in self.connections if isinstance(each, _Connection) and each._waits
        ]
        if len(waiting) > MOST_WAITING_CONNECTIONS:
            oldest = min(waiting, key=lambda each: each._opened)
            self.connections.discard(oldest)
            oldest.transport.abort()

    @property
    def _waits(self) -> bool:
        request = self.cycle
        return request is None or request.response_complete or "user" not in request.scope["state"]


class Gateway:
    def __init__(self, host: str, port: int, *, alation_shape: bool = False) -> None:
        self._alation_shape = alation_shape
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise InvalidInput(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        self.port: int = self._socket.getsockname()[1]

    def start(
        self,
        backend_address: str,
        certificate: Path | None = None,
        key: Path | None = None,
        client_authority: Path | None = None,
    ) -> None:
        config = uvicorn.Config(
            create_app(backend_address, alation_shape=self._alation_shape),
            ssl_certfile=certificate,
            ssl_keyfile=key,
            ssl_ca_certs=str(client_authority) if client_authority else None,
            ssl_cert_reqs=ssl.CERT_REQUIRED if client_authority else ssl.CERT_NONE,
            http=_Connection,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
        )
        run = uvicorn.Server(config).run
        threading.Thread(target=run, args=([self._socket],), name="gateway", daemon=True).start()
