"""The checks of whether a database behaves as grading expects."""

import threading
from collections.abc import Iterator

from grpc import ServicerContext as Context

from sqlassay.v1 import conformance_pb2 as pb
from sqlassay.v1.conformance_pb2_grpc import ConformanceServiceServicer
from sqlassay_server.jobs import conformance
from sqlassay_server.model.product import DEFAULT_DATABASE, Product
from sqlassay_server.rpc.parts import Service

_OUTCOMES = {
    True: pb.ConformanceCheck.OUTCOME_PASSED,
    False: pb.ConformanceCheck.OUTCOME_FAILED,
    None: pb.ConformanceCheck.OUTCOME_SKIPPED,
}


class ConformanceService(Service, ConformanceServiceServicer):
    def CheckDatabase(
        self, request: pb.CheckDatabaseRequest, context: Context
    ) -> Iterator[pb.CheckDatabaseResponse]:
        uris = {DEFAULT_DATABASE: request.database_uri}
        product = Product("conformance", uris, directory=request.directory)
        pool, hung_up = self._parts.pool, threading.Event()
        context.add_callback(hung_up.set)
        with self._parts.databases(product, request.environment, context) as databases:
            target = databases.target("")
            warnings = pool.run(conformance.warnings, target, cancelled=hung_up)
            yield pb.CheckDatabaseResponse(dialect=target.dialect, warnings=warnings)
            for name in conformance.CHECKS:
                passed, detail = pool.run(conformance.check, target, name, cancelled=hung_up)
                detail = databases.environment.redact(detail)
                check = pb.ConformanceCheck(name=name, outcome=_OUTCOMES[passed], detail=detail)
                yield pb.CheckDatabaseResponse(check=check)
