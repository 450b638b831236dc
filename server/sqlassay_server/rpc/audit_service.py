"""The audit of a product's cases."""

import time
from collections.abc import Iterator
from dataclasses import asdict

from grpc import ServicerContext as Context

from sqlassay.v1 import audit_pb2 as pb
from sqlassay.v1.audit_pb2_grpc import AuditServiceServicer
from sqlassay_server.catalog.audit import Audit
from sqlassay_server.catalog.strength import StrengthCheck
from sqlassay_server.model.case import Case
from sqlassay_server.rpc import paging
from sqlassay_server.rpc.parts import Service

_PROGRESS_EVERY_SECONDS = 0.1


class AuditService(Service, AuditServiceServicer):
    def AuditCases(
        self, request: pb.AuditCasesRequest, context: Context
    ) -> Iterator[pb.AuditCasesResponse]:
        product = self._parts.product(request.parent)
        cases = [self._store.cases.get(product.name, id).case for id in request.case_ids]
        cases = cases or self._store.cases.all(product.name)
        update, sent_at = pb.AuditCasesResponse(total_cases=len(cases)), time.monotonic()
        with self._parts.databases(product, request.environment, context) as databases:
            audit = Audit(self._store, product, databases)
            check = StrengthCheck(cases, databases) if request.strength else None
            for case, findings in audit.run(
                cases, accept_drift=request.accept_drift, strength=check
            ):
                update.checked_cases += 1
                if findings:
                    update.cases.add(case_id=case.id, findings=map(asdict, findings))
                if check:
                    _add_strength(update, case, check)
                is_due = time.monotonic() - sent_at > _PROGRESS_EVERY_SECONDS
                # A finding of weakness holds a whole query.
                is_due |= request.strength and update.ByteSize() > paging.CHUNK_BYTES
                if is_due or len(update.cases) == paging.MOST_PER_PAGE:
                    yield update
                    update.ClearField("cases")
                    update.ClearField("case_strengths")
                    sent_at = time.monotonic()
            if not request.case_ids:
                update.uncovered_tables.extend(audit.uncovered_tables())
                if product.dbt:
                    _tell_by_model(update, audit)
        yield update


def _tell_by_model(update: pb.AuditCasesResponse, audit: Audit) -> None:
    is_read, tables = audit.models()
    update.total_models = len(is_read)
    update.uncovered_models.extend(sorted(model for model in is_read if not is_read[model]))
    update.uncovered_other_tables.extend(x for x in update.uncovered_tables if x not in tables)


def _add_strength(update: pb.AuditCasesResponse, case: Case, check: StrengthCheck) -> None:
    found = check.of(case)
    strength = pb.Strength(tried=found.tried, caught=found.caught)
    update.case_strengths.add(case_id=case.id, strength=strength, note=found.note)
    if check.counts(case):
        update.strength.tried += found.tried
        update.strength.caught += found.caught
