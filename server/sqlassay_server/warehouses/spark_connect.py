"""One Spark Connect session, through the channel and the messages of Spark's own client.

The client's session is not used: it retries for ten minutes, and takes no deadline for a query.
"""

import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import grpc
import pyarrow as pa

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.warehouse import Deadline

with warnings.catch_warnings():
    # About the version of pandas, which is not used here.
    warnings.simplefilter("ignore", FutureWarning)
    from pyspark.errors import PySparkException
    from pyspark.sql.connect import proto
    from pyspark.sql.connect.client import DefaultChannelBuilder

_FORM = "sc://host:15002, or sc://host:443/;use_ssl=true;token=${SPARK_TOKEN}"
# Longer than a worker is given after a deadline. If it is killed first, its watchdog takes over.
_PARTING_SECONDS = 5.0
_RELEASE_SECONDS = 20


class SparkSession:
    def __init__(self, uri: str, session_id: str) -> None:
        try:
            builder = DefaultChannelBuilder(uri)
            self._metadata = builder.metadata()
            self._caller = {
                "session_id": session_id,
                "user_context": proto.UserContext(user_id=builder.userId or "sqlassay"),
                "client_type": builder.userAgent,
            }
            self._channel = builder.toChannel()
        except (PySparkException, ValueError):
            # Its message would quote the token.
            raise InvalidInput(f"The Spark URI is malformed. Write {_FORM}.") from None
        self._stub = proto.SparkConnectServiceStub(self._channel)

    def configure(self, settings: Mapping[str, str], deadline: Deadline) -> None:
        pairs = [{"key": key, "value": value} for key, value in settings.items()]
        request = proto.ConfigRequest(operation={"set": {"pairs": pairs}}, **self._caller)
        self._stub.Config(request, **self._until(deadline))

    def fields(self, relation: Any, deadline: Deadline) -> Any:
        """The names and Spark types of its columns. Nothing is run."""
        request = proto.AnalyzePlanRequest(schema={"plan": {"root": relation}}, **self._caller)
        return self._stub.AnalyzePlan(request, **self._until(deadline)).schema.schema.struct.fields

    @contextmanager
    def batches(self, relation: Any, deadline: Deadline) -> Iterator[Iterator[pa.RecordBatch]]:
        """Its job is killed on leaving the block, if it has not ended."""
        operation = str(uuid.uuid4())
        request = proto.ExecutePlanRequest(
            operation_id=operation, plan={"root": relation}, tags=["sqlassay"], **self._caller
        )
        responses = self._stub.ExecutePlan(request, **self._until(deadline))
        try:
            with cancelled_on_leaving(lambda: self._interrupt(operation)):
                yield (batch for response in responses for batch in _batches_in(response))
        finally:
            if not responses.done() or responses.code() is not grpc.StatusCode.OK:
                self._interrupt(operation)
                responses.cancel()

    def close(self, seconds: float = _PARTING_SECONDS) -> None:
        """Also kills the session's jobs."""
        with suppress(grpc.RpcError):
            request = proto.ReleaseSessionRequest(**self._caller)
            self._stub.ReleaseSession(request, **self._until(Deadline(seconds)))
        self._channel.close()

    def _interrupt(self, operation: str) -> None:
        request = proto.InterruptRequest(
            interrupt_type="INTERRUPT_TYPE_OPERATION_ID", operation_id=operation, **self._caller
        )
        with suppress(grpc.RpcError):
            self._stub.Interrupt(request, **self._until(Deadline(_PARTING_SECONDS)))

    def _until(self, deadline: Deadline) -> dict[str, Any]:
        return {"metadata": self._metadata, "timeout": deadline.milliseconds_left() / 1000}


def release(uri: str, session_id: str) -> None:
    """Ends the session of another process, and so its jobs."""
    SparkSession(uri, session_id).close(_RELEASE_SECONDS)


def _batches_in(response: Any) -> list[pa.RecordBatch]:
    if not response.HasField("arrow_batch"):
        return []
    return list(pa.ipc.open_stream(response.arrow_batch.data))
