"""What makes the backend a team's server: TCP listeners, TLS and the HTTP routes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock

from sqlassay.client.local_backend import LocalBackend
from sqlassay.home import Home
from sqlassay_server.model.errors import BackendBusy, InvalidInput
from sqlassay_server.model.open_files import allow_many_files
from sqlassay_server.rpc.listeners import Address, Tls, listen
from sqlassay_server.rpc.server import Backend

log = logging.getLogger(__name__)


@contextmanager
def taking_over(home: Home) -> Iterator[None]:
    """Stops the local backend, and keeps the owner's commands from starting one meanwhile.

    An open UI starts one whenever the server is down, which must not keep the server down.
    """
    local = LocalBackend(home)
    with FileLock(home.start_lock, mode=0o600):
        running = local.status()
        if running and (running.shared or running.active_runs):
            doing = "already serves this data folder" if running.shared else "has an active run"
            raise BackendBusy(
                f"The backend (pid {running.pid}) {doing}. To end it, run `sqlassay stop`."
            )
        local.stop()
        yield


@dataclass(frozen=True, slots=True)
class Serving:
    listen: Address
    http: Address | None
    tls: Tls | None
    allow_plain_text: bool
    alation_shape: bool = False

    def check(self) -> None:
        if self.tls:
            self.tls.credentials()
        for address in filter(None, (self.listen, self.http)):
            if not (address.is_loopback() or self.tls or self.allow_plain_text):
                raise InvalidInput(
                    f"On {address}, tokens and data would cross the network in plain text. "
                    "Give --tls-cert and --tls-key, or --allow-plain-text."
                )

    def open(self, backend: Backend, home: Home) -> None:
        # Each connection takes one, and with the usual 1,024 they could leave none for the store.
        allow_many_files()
        server = backend.token_server()
        address = listen(server, self.listen, self.tls)
        urls = {"grpc": f"grpcs://{address}" if self.tls else str(address)}
        if self.http is None:
            backend.start()
        else:
            from sqlassay_server.gateway.hosting import Gateway

            gateway = Gateway(self.http.host, self.http.port, alation_shape=self.alation_shape)
            server.add_insecure_port(home.gateway_address)
            backend.start()
            files = (
                (self.tls.certificate, self.tls.key, self.tls.client_authority) if self.tls else ()
            )
            gateway.start(home.gateway_address, *files)
            urls["http"] = (
                f"http{'s' if self.tls else ''}://{Address(self.http.host, gateway.port)}"
            )
        log.info("Serving", extra={"fields": urls})
