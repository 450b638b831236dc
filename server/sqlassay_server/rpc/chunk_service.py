"""Any call's responses in chunks, for those that no page can bring under a client's limit."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import DecodeError, Message
from grpc import ServicerContext as Context

from sqlassay.v1 import chunks_pb2 as pb
from sqlassay.v1.chunks_pb2_grpc import ChunkServiceServicer
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.rpc.access import RULES
from sqlassay_server.rpc.paging import CHUNK_BYTES

# One would hold itself, and the others take a stream of requests.
_NOT_IN_CHUNKS = ("CallInChunks", "RestoreStore", "DraftCases")


def method_inside(request: pb.CallInChunksRequest) -> str:
    """The guard checks it, and then its request, as if they had come alone."""
    name = request.request.TypeName()
    method = name.removeprefix("sqlassay.v1.").removesuffix("Request")
    if method not in RULES or method in _NOT_IN_CHUNKS or name != f"sqlassay.v1.{method}Request":
        raise InvalidInput("`request` must hold another call's request, such as GetResultRequest.")
    return method


def request_inside(request: pb.CallInChunksRequest) -> Message:
    name = request.request.TypeName()
    kind = message_factory.GetMessageClass(descriptor_pool.Default().FindMessageTypeByName(name))
    try:
        return kind.FromString(request.request.value)
    except DecodeError:
        raise InvalidInput(f"`request` is no {name}.") from None


class ChunkService(ChunkServiceServicer):
    def __init__(self, services: Sequence[object]) -> None:
        self._services = services

    def CallInChunks(
        self, request: pb.CallInChunksRequest, context: Context
    ) -> Iterator[pb.CallInChunksResponse]:
        method = method_inside(request)
        service = next(each for each in self._services if hasattr(each, method))
        outcome = getattr(service, method)(request_inside(request), context)
        if isinstance(outcome, Message):
            yield from _chunks(outcome)
            return
        with closing(outcome):
            for response in outcome:
                yield from _chunks(response)


def _chunks(response: Message) -> Iterator[pb.CallInChunksResponse]:
    whole = response.SerializeToString()
    for start in range(0, len(whole) or 1, CHUNK_BYTES):
        end = start + CHUNK_BYTES
        yield pb.CallInChunksResponse(chunk=whole[start:end], last=end >= len(whole))
