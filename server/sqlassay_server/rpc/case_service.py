"""A product's cases, with their import and export."""

import time
from collections.abc import Iterator
from functools import partial
from typing import IO

from grpc import ServicerContext as Context

from sqlassay.v1 import cases_pb2 as pb
from sqlassay.v1.cases_pb2_grpc import CaseServiceServicer
from sqlassay.v1.common_pb2 import RejectedRow
from sqlassay_server.catalog.case_import import CaseImport
from sqlassay_server.catalog.cases import CaseCatalog
from sqlassay_server.drafts.inbox import Inbox
from sqlassay_server.formats.case_export import Entry, entry_of, write_cases
from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.model.case import Case
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.phrases import naming
from sqlassay_server.rpc import masks, names, paging
from sqlassay_server.rpc.downloads import chunks_written_by
from sqlassay_server.rpc.messages.case_messages import (
    case_record,
    draft_message,
    input_file_of,
    stored_case_message,
)
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.parts import Parts, Service
from sqlassay_server.runs.labels import lapsed

_PROGRESS_EVERY_SECONDS = 0.1
# Together, they keep a message under gRPC's limit.
_LONGEST_ERROR = 1000
_REJECTED_PER_MESSAGE = 1000


class CaseService(Service, CaseServiceServicer):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._catalog = CaseCatalog(parts.store)

    def GetCase(self, request: pb.GetCaseRequest, context: Context) -> pb.Case:
        name, case_id = names.case_ids(request.name)
        if stored := Inbox(self._store, self._store.products.get(name).product).waiting(case_id):
            return draft_message(name, stored, self._store.drafts.rows(name, case_id))
        return stored_case_message(name, self._store.cases.get(name, case_id))

    def ListCases(self, request: pb.ListCasesRequest, context: Context) -> pb.ListCasesResponse:
        product = self._parts.product(request.parent).name
        size = paging.page_size(request.page_size)
        after = paging.number_in(request.page_token)
        if request.drafts:
            drafts = self._store.drafts.waiting(product, after, size + 1)
            convert = partial(draft_message, product)
            page, token = paging.page_of(drafts, size, convert, lambda each: each.place)
            return pb.ListCasesResponse(cases=page, next_page_token=token)
        found = self._store.cases.page(product, after, size + 1)
        recent = {}
        if request.with_recent_verdicts:
            recent = self._store.standings.recent(product, [each.case.id for each in found])
        page, token = paging.page_of(
            found,
            size,
            lambda each: stored_case_message(product, each, recent.get(each.case.id, ())),
            lambda each: each.position,
        )
        return pb.ListCasesResponse(cases=page, next_page_token=token)

    def CreateCase(self, request: pb.CreateCaseRequest, context: Context) -> pb.Case:
        product = self._parts.product(request.parent)
        case = case_record(request.case_id, request.case)
        databases = self._parts.databases(product, request.environment, context)
        stored = self._catalog.create(product, case, request.phrasing_of, databases)
        return stored_case_message(product.name, stored)

    def UpdateCase(self, request: pb.UpdateCaseRequest, context: Context) -> pb.Case:
        def change(current: Case) -> Case:
            message = masks.updated(message_of(pb.Case, current), request.case, request.update_mask)
            return case_record(current.id, message)

        name, case_id = names.case_ids(request.case.name)
        product = self._store.products.get(name).product
        databases = self._parts.databases(product, request.environment, context)
        if (inbox := Inbox(self._store, product)).waiting(case_id):
            draft = inbox.update(case_id, request.case.etag, change, databases)
            return draft_message(name, draft, self._store.drafts.rows(name, case_id))
        before = self._store.cases.get(name, case_id).case
        # Its phrasings may get its new SQL.
        affected = self._store.cases.in_group(name, before.group) or [before]
        stored = self._catalog.update(product, case_id, request.case.etag, change, databases)
        message = stored_case_message(name, stored)
        ids = lapsed(self._store, name, affected)
        for detail in naming("Cases whose labels lapse with this change", ids):
            message.findings.add(kind="labels_lapsed", detail=detail)
        return message

    def DeleteCase(self, request: pb.DeleteCaseRequest, context: Context) -> pb.Case:
        name, case_id = names.case_ids(request.name)
        product = self._store.products.get(name).product
        return stored_case_message(name, self._catalog.delete(product, case_id, request.etag))

    def UndeleteCase(self, request: pb.UndeleteCaseRequest, context: Context) -> pb.Case:
        name, case_id = names.case_ids(request.name)
        product = self._store.products.get(name).product
        return stored_case_message(name, self._catalog.undelete(product, case_id))

    def ImportCases(
        self, request: pb.ImportCasesRequest, context: Context
    ) -> Iterator[pb.ImportCasesResponse]:
        product, file = self._parts.product(request.parent), CaseFile(input_file_of(request.file))
        with self._parts.databases(product, request.environment, context) as databases:
            importing = CaseImport(
                self._store, product, databases, file, request.databases, sync=request.sync
            )
            total, last_report = importing.row_count, time.monotonic()
            for checked in importing.check():
                if time.monotonic() - last_report > _PROGRESS_EVERY_SECONDS:
                    last_report = time.monotonic()
                    yield pb.ImportCasesResponse(checked_rows=checked, total_rows=total)
        done = importing.finish(
            dry_run=request.validate_only, replace_guidance=request.replace_guidance
        )
        rejected = [
            RejectedRow(row=row, error=databases.environment.redact(error)[:_LONGEST_ERROR])
            for row, error in sorted(done.rejected.items())
        ]
        while len(rejected) > _REJECTED_PER_MESSAGE:
            first, rejected = rejected[:_REJECTED_PER_MESSAGE], rejected[_REJECTED_PER_MESSAGE:]
            yield pb.ImportCasesResponse(checked_rows=total, total_rows=total, rejected=first)
        count = len(done.rejected)
        summary = message_of(pb.ImportSummary, done, rejected=rejected, rejected_count=count)
        yield pb.ImportCasesResponse(checked_rows=total, total_rows=total, summary=summary)

    def ExportCases(
        self, request: pb.ExportCasesRequest, context: Context
    ) -> Iterator[pb.ExportCasesResponse]:
        product, store = self._parts.product(request.parent).name, self._store

        def entries() -> Iterator[Entry]:
            for case in store.cases.each(product):
                labels = store.lasting_labels.of_case(product, case_hash(case))
                yield entry_of(case, () if request.without_labels else labels)

        def write(out: IO[bytes]) -> None:
            with store.reading():
                write_cases(request.format or "csv", entries, out)

        return (pb.ExportCasesResponse(chunk=chunk) for chunk in chunks_written_by(write))
