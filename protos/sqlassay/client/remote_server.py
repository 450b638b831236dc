"""A server that someone runs with `sqlassay serve`."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from sqlassay.client.errors import SqlassayError, bad_input

_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.use_local_subchannel_pool", 1),
    # So that a watch notices when a tunnel or a network has silently gone.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_LOOPBACK = re.compile(r"(?:localhost|127(?:\.\d+){3}|\[::1\]):\d+")


@dataclass(frozen=True)
class RemoteServer:
    # HOST:PORT for plain text, or grpcs://HOST:PORT for TLS.
    address: str
    token: str = field(default="", repr=False)
    tls_ca: str | Path | None = None
    tls_client_cert: str | Path | None = None
    tls_client_key: str | Path | None = None

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        token = self.token.strip()
        if not (token.isascii() and token.isprintable()):
            problem = "The token holds a character that no token has. Copy it again."
            raise SqlassayError(problem, grpc.StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED")
        return (("authorization", f"Bearer {token}"),) if token else ()

    def connect(self) -> grpc.Channel:
        scheme, _, target = self.address.removesuffix("/").rpartition("://")
        has_port = target.rpartition(":")[2].isdecimal() or target.startswith("unix:")
        if scheme not in ("", "grpc", "grpcs") or not has_port:
            raise bad_input(f"{self.address!r} is neither HOST:PORT nor grpcs://HOST:PORT.")
        # gRPC would send even a tunnel's address, and with it the token, to `https_proxy`.
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(not _LOOPBACK.fullmatch(target)))]
        files = (self.tls_ca, self.tls_client_key, self.tls_client_cert)
        if scheme != "grpcs":
            if any(files):
                raise bad_input(f"{target} would be plain text. For TLS, write grpcs://{target}.")
            return grpc.insecure_channel(target, options)
        if bool(self.tls_client_cert) != bool(self.tls_client_key):
            raise bad_input("A client certificate and its key go together.")
        try:
            contents = [Path(file).read_bytes() if file else None for file in files]
        except OSError as error:
            raise bad_input(f"Cannot read {error.filename}: {error.strerror}.") from None
        for file, content in zip(files, contents, strict=True):
            if content is not None and b"-----BEGIN " not in content:
                raise bad_input(f"{file} holds no certificate or key in PEM form.")
        return grpc.secure_channel(target, grpc.ssl_channel_credentials(*contents), options)

    def unreachable(self, details: str) -> SqlassayError:
        if "CERTIFICATE_VERIFY_FAILED" in details:
            remedy = "Its certificate is not trusted: give its authority with --tls-ca."
        elif "Hostname Verification" in details or "not in peer certificate" in details:
            remedy = "Its certificate is for another name."
        elif "refused" in details:
            remedy = "Nothing listens there."
        else:
            remedy = (
                "Check that it is up, that the address has grpcs:// only if it uses TLS, and "
                "whether it wants a client certificate."
            )
        return SqlassayError(f"Cannot reach the server at {self.address}. {remedy}")
