"""The web application: its OpenAPI document, its errors, and who gets in."""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import grpc
from anyio import to_thread
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect

from sqlassay import __version__
from sqlassay.client import Client, SqlassayError
from sqlassay_server.gateway.routes import router
from sqlassay_server.gateway.shapes import ListedRun
from sqlassay_server.model.uploads import (
    LARGE_REQUEST_BYTES,
    MOST_CALLS,
    MOST_LARGE_REQUESTS,
    MOST_OPEN_CALLS,
)

Serve = Callable[[Request], Awaitable[Response]]
_STATUSES = {
    grpc.StatusCode.INVALID_ARGUMENT: 400,
    grpc.StatusCode.FAILED_PRECONDITION: 400,
    grpc.StatusCode.UNAUTHENTICATED: 401,
    grpc.StatusCode.PERMISSION_DENIED: 403,
    grpc.StatusCode.NOT_FOUND: 404,
    grpc.StatusCode.ABORTED: 409,
    grpc.StatusCode.ALREADY_EXISTS: 409,
    grpc.StatusCode.RESOURCE_EXHAUSTED: 429,
    grpc.StatusCode.UNAVAILABLE: 503,
}
_OPENAPI = "/openapi.json"
# Less than a file may have: passed on by gRPC within one process, a body is in memory nine times.
LARGEST_BODY = 32 * 1024 * 1024


@asynccontextmanager
async def _with_threads(_: FastAPI) -> AsyncIterator[None]:
    """With the default of 40, one user's slow calls would hold up everyone's."""
    to_thread.current_default_thread_limiter().total_tokens = MOST_CALLS
    yield


def create_app(backend_address: str, *, alation_shape: bool = False) -> FastAPI:
    # The interactive pages would load scripts from the internet.
    app = FastAPI(
        title="sqlassay",
        version=__version__,
        openapi_url=_OPENAPI,
        docs_url=None,
        redoc_url=None,
        lifespan=_with_threads,
    )
    app.include_router(router)
    app.state.alation_shape = alation_shape
    if alation_shape:
        listed_run = app.openapi()["components"]["schemas"][ListedRun.__name__]
        listed_run["properties"]["data_product"] = {"type": "string"}
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)
    requests: Counter[str] = Counter()
    uploads: Counter[str] = Counter()

    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _refusal(422, f"`{first['loc'][-1]}`: {first['msg']}.", "INVALID_INPUT")

    @app.exception_handler(HTTPException)
    async def refuse_unserved(_: Request, error: HTTPException) -> Response:
        if error.status_code == 413:
            return _too_large()
        reason = "NOT_FOUND" if error.status_code == 404 else "INVALID_INPUT"
        response = _refusal(
            error.status_code, f"{error.detail.rstrip('.')}. See {_OPENAPI}.", reason
        )
        response.headers.update(error.headers or {})
        return response

    async def serve_within_limits(request: Request, user: str, serve: Serve) -> Response:
        size = int(request.headers.get("content-length", 0))
        if size > LARGEST_BODY:
            return _too_large()
        # A body that comes in chunks may be of any size.
        is_large = size > LARGE_REQUEST_BYTES or "transfer-encoding" in request.headers
        if is_large and uploads[user] >= MOST_LARGE_REQUESTS:
            problem = f"{user} has {MOST_LARGE_REQUESTS} large uploads under way. Let one finish."
            return _refusal(429, problem, "OVER_LIMIT")
        if requests[user] >= MOST_OPEN_CALLS or requests.total() >= MOST_CALLS:
            return _refusal(429, "Too many requests are open. Let some finish.", "OVER_LIMIT")
        requests[user] += 1
        uploads[user] += is_large
        try:
            return await serve(request)
        finally:
            requests[user] -= 1
            uploads[user] -= is_large

    @app.middleware("http")
    async def admit(request: Request, serve: Serve) -> Response:
        """Checks the token and the size before any of the body is read."""
        if request.scope["path"] == _OPENAPI:
            return await serve(request)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            return _refusal(
                401, "Send a token, as `Authorization: Bearer TOKEN`.", "UNAUTHENTICATED"
            )
        try:
            with Client(server=backend_address, token=token) as request.state.client:
                backend = await run_in_threadpool(request.state.client.server_status)
                request.state.user = backend.caller
                return await serve_within_limits(request, backend.caller, serve)
        except ClientDisconnect:
            return _refusal(400, "The body was cut short.", "INVALID_INPUT")
        except SqlassayError as error:
            status = _STATUSES.get(error.code, 500)
            return _refusal(status, str(error), error.reason, **error.metadata)

    return app


def _too_large() -> Response:
    problem = (
        f"The body is larger than {LARGEST_BODY >> 20} MB. "
        "Split it, or use `sqlassay cases import`."
    )
    return _refusal(413, problem, "OVER_LIMIT")


def _refusal(status: int, message: str, reason: str, **metadata: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": message, "reason": reason, **metadata}, status, headers)
