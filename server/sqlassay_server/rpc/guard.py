"""What surrounds every call: who makes it, whether they may, its log line and its errors."""

import errno
import logging
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from sqlassay.v1.chunks_pb2 import CallInChunksRequest
from sqlassay_server.model.access import Caller
from sqlassay_server.model.errors import AssayError, InvalidInput, StoreUnavailable, Unauthenticated
from sqlassay_server.rpc import access
from sqlassay_server.rpc.call import CALL, Call, environment_of
from sqlassay_server.rpc.chunk_service import method_inside, request_inside
from sqlassay_server.rpc.statuses import status_of
from sqlassay_server.rpc.traffic import Traffic
from sqlassay_server.store import Store

# They tell only that the server is up, and what the published .proto files say.
_OPEN_TO_ALL = ("/grpc.health.v1.Health/", "/grpc.reflection.")

log = logging.getLogger(__name__)
call_log = logging.getLogger("sqlassay_calls")


class Guard(grpc.ServerInterceptor):
    """With an `owner`, every caller is that one. Without, each needs a token."""

    def __init__(
        self, store: Store, traffic: Traffic, owner: Caller | None, *, shared: bool
    ) -> None:
        self._store = store
        self._traffic = traffic
        self._owner = owner
        self._shared = shared

    def intercept_service(self, continuation: Callable[[Any], Any], details: Any) -> Any:
        """Every call is served as a stream, so that it is checked before any of it is read."""
        handler = continuation(details)
        if handler is None:
            return None
        serve = self._serve_anyone if details.method.startswith(_OPEN_TO_ALL) else self._serve
        return grpc.stream_stream_rpc_method_handler(
            partial(serve, handler, details), response_serializer=handler.response_serializer
        )

    def _serve(
        self, handler: Any, details: Any, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[Any]:
        method = details.method.rpartition("/")[2]
        started, outcome = time.monotonic(), "CANCELLED"
        caller = None
        request: Any = None
        try:
            with ExitStack() as stack:
                caller = self._identify(details)
                CALL.set(Call(caller, self._shared))
                stack.enter_context(self._traffic.serving(caller))
                access.permit_call(caller, method)
                decode = partial(_decoded, handler)
                request = stack.enter_context(self._traffic.receiving(caller, requests, decode))
                # A stream's first message says what the call is about.
                is_stream = handler.request_streaming
                sent = chain([request], map(decode, requests)) if is_stream else request
                if isinstance(request, CallInChunksRequest):
                    access.permit_call(caller, method := method_inside(request))
                    request = request_inside(request)
                access.permit_request(self._store, caller, method, request)
                for response in _responses(handler, sent, context):
                    if handler.response_streaming:
                        # A watch may outlast its token.
                        self._identify(details)
                        yield response
            outcome = "OK"
            # Only now, so that a caller who has its answer no longer counts against its limits.
            if not handler.response_streaming:
                yield response
        # The caller hung up while it was sending.
        except grpc.RpcError:
            pass
        except Exception as error:
            redact = environment_of(getattr(request, "environment", {})).redact if caller else str
            # Under the name that Python clears, or a cycle would keep a refused upload in memory.
            error = _explained(error, method, redact)
            outcome = error.reason
            context.abort_with_status(status_of(error, redact(str(error))))
        finally:
            _log_call(method, caller, outcome, time.monotonic() - started)

    def _serve_anyone(
        self, handler: Any, details: Any, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[Any]:
        decoded = map(partial(_decoded, handler), requests)
        try:
            counted = self._traffic.serving(self._identify(details))
        except (Unauthenticated, StoreUnavailable):
            counted = self._traffic.serving_anyone(details.method)
        try:
            with counted:
                for request in [decoded] if handler.request_streaming else islice(decoded, 1):
                    yield from _responses(handler, request, context)
        except AssayError as error:
            context.abort_with_status(status_of(error, str(error)))
        except grpc.RpcError:
            pass

    def _identify(self, details: Any) -> Caller:
        authorization = dict(details.invocation_metadata).get("authorization", "")
        return self._owner or access.authenticate(self._store, authorization)


def _decoded(handler: Any, request: bytes) -> Any:
    try:
        return handler.request_deserializer(request)
    except DecodeError:
        raise InvalidInput("The request is not this call's message.") from None


def _responses(handler: Any, request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
    if handler.response_streaming:
        yield from (handler.unary_stream or handler.stream_stream)(request, context)
    else:
        yield (handler.unary_unary or handler.stream_unary)(request, context)


def _explained(error: Exception, method: str, redact: Callable[[str], str]) -> AssayError:
    if isinstance(error, AssayError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StoreUnavailable("The backend's data or temporary folder is full. Free some space.")
    log.error("%s met a bug\n%s", method, redact(traceback.format_exc()))
    return AssayError(f"sqlassay failed ({type(error).__name__}). See the backend's log.")


def _log_call(method: str, caller: Caller | None, outcome: str, seconds: float) -> None:
    fields = {"user": caller and caller.name, "outcome": outcome, "ms": round(seconds * 1000, 1)}
    call_log.info("call", extra={"fields": {"method": method, **fields}})
