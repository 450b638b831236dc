"""HTTP as every kind uses it: the client, and what each failure means."""

import json
import logging
import math
import re
import ssl
import urllib.request
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx2

from sqlassay_server.agents.outage import (
    MAX_REPLY_BYTES,
    MAX_STREAM_BYTES,
    RATE_LIMITED,
    Outage,
    Unaskable,
    refuse_if_too_long,
)
from sqlassay_server.agents.streams import STREAM_TYPES, media_type
from sqlassay_server.agents.templates import HEADER_VALUE
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.errors import AgentMisconfigured
from sqlassay_server.model.installing import install_advice
from sqlassay_server.model.spans import seconds_of

# The try's own deadline covers the rest, and unlike a read timeout it also ends a slow drip.
TIMEOUT = httpx2.Timeout(None, connect=10)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_RANDOM = re.compile(r"[A-Za-z0-9]{20}|[0-9a-f]{8}-[0-9a-f]{4}-")
_AMOUNT = r"(\d{1,9}(?:\.\d+)?)(ms|s|m|h)"
_WAIT = re.compile(rf'(?:"retryDelay":\s*"|(?:[Rr]etry|try again) in )((?:{_AMOUNT})+)\b')
_ADVICE = {
    401: "Check the key or token.",
    402: "Check the account's billing.",
    403: "Check the key or token, and what it may use.",
    404: "Check the URL, and the name of the model or space.",
    405: "Check the URL.",
    407: "Check the proxy's credentials.",
}

# At INFO it logs each URL, whose query may hold a key.
logging.getLogger("httpx2").setLevel(logging.WARNING)


class Endpoint:
    """One service's address and credentials, with a pool of connections to it."""

    def __init__(self, url: str, headers: Mapping[str, str], environment: Environment) -> None:
        self.url = _parse_url(url)
        self.headers = _checked_headers(headers)
        self._environment = environment
        self.client = self.new_client()

    def new_client(self) -> httpx2.AsyncClient:
        """It heeds the caller's variables, not those that the backend happened to start with."""
        variables = self._environment.variables
        try:
            return httpx2.AsyncClient(
                headers={"Accept-Encoding": "identity", **self.headers},
                # A session cookie would join the questions into one conversation.
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
                verify=_trust(variables.get("SSL_CERT_FILE"), variables.get("SSL_CERT_DIR")),
                proxy=_proxy_for(self.url, variables),
                trust_env=False,
                timeout=TIMEOUT,
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=32),
                event_hooks={"response": [_bound]},
            )
        except ImportError:
            advice = install_advice("socksio")
            raise AgentMisconfigured(f"A SOCKS proxy needs one more package. {advice}") from None
        except (OSError, ValueError, httpx2.InvalidURL) as error:
            raise AgentMisconfigured(
                f"The proxy or certificate variables cannot be used ({type(error).__name__}). "
                "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None

    async def request(self, method: str, path: str, body: Any = None, **query: str) -> str:
        """The text of a successful response. Raises Outage or AgentMisconfigured."""
        url = self.url.copy_with(path=self.url.path.rstrip("/") + path)
        url = url.copy_merge_params(query) if query else url
        async with self.response(method, url, body) as response:
            await response.aread()
        return response.text

    @asynccontextmanager
    async def response(
        self, method: str, url: httpx2.URL, body: Any, headers: Mapping[str, str] | None = None
    ) -> AsyncIterator[httpx2.Response]:
        """A successful response, whose body is still to be read. Raises as `request` does."""
        content = None if body is None else json.dumps(body)
        declared = content is None or "content-type" in self.client.headers
        sent = {**(headers or {}), **({} if declared else {"Content-Type": "application/json"})}
        try:
            async with self.client.stream(method, url, content=content, headers=sent) as response:
                if not response.is_success:
                    await response.aread()
                    raise status_failure(response)
                if response.status_code == httpx2.codes.ACCEPTED:
                    detail = "HTTP 202: the reply must hold the answer"
                    raise Outage("no answer yet", detail, retry=False)
                yield response
        except httpx2.RequestError as error:
            raise connection_failure(error, url) from None

    def url_like(self, text: str) -> httpx2.URL:
        """Its URL as one question filled it in. The credentials go to no other host."""
        try:
            url = httpx2.URL(text)
        except httpx2.InvalidURL as error:
            raise Unaskable(f"{error}. Shorten the case's values.") from None
        if (url.scheme, url.netloc) != (self.url.scheme, self.url.netloc):
            raise AgentMisconfigured("The URL can have a {{placeholder}} only after its host.")
        return url

    async def close(self) -> None:
        await self.client.aclose()


def status_failure(response: httpx2.Response) -> Outage | AgentMisconfigured:
    status, where = response.status_code, shown(response.request.url)
    said = error_text(response)
    if 300 <= status < 400:
        target = shown(response.request.url.join(response.headers.get("location", "")))
        return AgentMisconfigured(f"{where} redirects to {target}. Use the final URL.")
    if status in _ADVICE:
        return AgentMisconfigured(f"{where} answered HTTP {status}. {_ADVICE[status]} {said}")
    wait = retry_after(response.headers)
    wait = _wait_in_body(response.text) if wait is None else wait
    if status == httpx2.codes.TOO_MANY_REQUESTS:
        return Outage(RATE_LIMITED, f"HTTP 429 {said}", retry_after=wait)
    may_pass = status >= 500 or status in (408, 409, 423, 424, 425, 499)
    return Outage(f"HTTP {status}", said, retry=may_pass, retry_after=wait)


def connection_failure(error: BaseException, url: httpx2.URL) -> Outage | AgentMisconfigured:
    detail = f"{shown(url)}: {str(error) or type(error).__name__}"
    if "certificate" in str(error).lower():
        return AgentMisconfigured(f"{detail}. For a private authority, export SSL_CERT_FILE.")
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return Outage("cannot connect", detail)
    return Outage("connection lost", detail)


def error_text(response: httpx2.Response) -> str:
    """The message in an error's body, or else all of the body."""
    try:
        found = response.json()
    except (ValueError, RecursionError):
        return response.text.strip()
    # Gemini's is alone in a list.
    found = found[0] if isinstance(found, list) and len(found) == 1 else found
    for key in ("error", "message", "detail"):
        if isinstance(found, dict) and isinstance(found.get(key), str | dict):
            found = found[key]
    return found if isinstance(found, str) else response.text.strip()


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "").strip()):
            seconds = float(value) / per_second
            return seconds if math.isfinite(seconds) else None
    try:
        when = parsedate_to_datetime(headers.get("retry-after", ""))
    except (ValueError, OverflowError):
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


def _wait_in_body(body: str) -> float | None:
    """Gemini sends no header. Its `retryDelay` is rounded down, and its message is not."""
    return max((seconds_of(each[1]) for each in _WAIT.finditer(body)), default=None)


def shown(url: httpx2.URL) -> str:
    """Some services put their key in the path."""
    path = "/".join("…" if _RANDOM.search(part) else part for part in url.path.split("/"))
    return f"{url.scheme}://{url.netloc.decode()}{path}"


def with_scheme(host: str) -> str:
    return host if "://" in host else f"https://{host}"


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, longest: int) -> None:
        self._stream = stream
        self._longest = longest

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            refuse_if_too_long(size, self._longest)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _bound(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    longest = MAX_STREAM_BYTES if media_type(response) in STREAM_TYPES else MAX_REPLY_BYTES
    response.stream = _Bounded(response.stream, longest)


def _parse_url(text: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65_535:
        raise AgentMisconfigured(
            "The URL is not a valid http:// or https:// address. Check it and its variables."
        )
    return url


def _checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The library's own complaint would quote the value, escaped beyond redaction."""
    for name, value in headers.items():
        if not re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", name):
            raise AgentMisconfigured("A name under `headers` is not a valid header name.")
        if not HEADER_VALUE.fullmatch(value):
            raise AgentMisconfigured(
                f"The value for the {name} header has a line break, a space at its end or a "
                "character beyond ASCII. Check the variable that it comes from."
            )
    return dict(headers)


@cache
def _trust(file: str | None, directory: str | None) -> ssl.SSLContext:
    if file or directory:
        return ssl.create_default_context(cafile=file or None, capath=directory or None)
    return httpx2.create_ssl_context(trust_env=False)


def is_loopback(url: str) -> bool:
    return _LOOPBACK.fullmatch(_parse_url(url).host) is not None


def _proxy_for(url: httpx2.URL, variables: Mapping[str, str]) -> str | None:
    def setting(name: str) -> str:
        return variables.get(f"{name}_proxy") or variables.get(f"{name.upper()}_PROXY") or ""

    bypass = urllib.request.proxy_bypass_environment  # type: ignore[attr-defined]
    if _LOOPBACK.fullmatch(url.host) or bypass(url.netloc.decode(), {"no": setting("no")}):
        return None
    proxy = setting(url.scheme) or setting("all")
    return (proxy if "://" in proxy else f"http://{proxy}") if proxy else None
