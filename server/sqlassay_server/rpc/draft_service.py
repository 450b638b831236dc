"""Making drafts, and deciding on them."""

import errno
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import chain
from pathlib import Path
from shutil import disk_usage
from tempfile import TemporaryDirectory
from typing import Any

from grpc import ServicerContext as Context

from sqlassay.v1 import drafts_pb2 as pb
from sqlassay.v1.drafts_pb2_grpc import DraftServiceServicer
from sqlassay_server.drafts.decisions import Decisions
from sqlassay_server.drafts.drafting import DEFAULT_LIMIT, HIGHEST_LIMIT, Drafted, Drafting, Report
from sqlassay_server.drafts.gathering import Progress, Upload
from sqlassay_server.drafts.phrasings import draft_phrasings
from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.rpc.messages.conversion import message_of
from sqlassay_server.rpc.parts import Service
from sqlassay_server.store.backups import SCRATCH_PREFIX
from sqlassay_server.workers.process import Cancelled

_MOST_BYTES = 8 * 1024**3
_MOST_FILES = 100_000
# What an upload leaves free on the store's disk, for labels and results.
_SPARED_BYTES = 64 * 1024**2
_PROGRESS_EVERY_SECONDS = 0.1
_DECISIONS = {
    pb.DECISION_APPROVE: Decisions.approve,
    pb.DECISION_REJECT: Decisions.reject,
    pb.DECISION_REOPEN: Decisions.reopen,
}


class DraftService(Service, DraftServiceServicer):
    def DraftCases(
        self, request_iterator: Iterator[pb.DraftCasesRequest], context: Context
    ) -> Iterator[pb.DraftCasesResponse]:
        first = next(request_iterator)
        product, limit = self._parts.product(first.parent), first.limit or DEFAULT_LIMIT
        if not 0 < limit <= HIGHEST_LIMIT:
            raise InvalidInput(f"The limit is from 1 to {HIGHEST_LIMIT:,} drafts.")
        if first.database:
            product.database_named(first.database)
        with (
            TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=self._parts.home.path) as folder,
            self._parts.databases(product, first.environment, context) as databases,
        ):
            uploads = _received(chain([first], request_iterator), Path(folder))
            # To gRPC, a stream that was cancelled may look as if it had ended.
            if not context.is_active():
                raise Cancelled

            def draft(report: Report) -> Drafted:
                drafting = Drafting(self._store, product, databases, report)
                return drafting.run(
                    uploads, limit, first.database, with_model=not first.without_model
                )

            for fields in _followed(draft, databases):
                yield pb.DraftCasesResponse(**fields)

    def DraftPhrasings(
        self, request: pb.DraftPhrasingsRequest, context: Context
    ) -> Iterator[pb.DraftPhrasingsResponse]:
        product = self._parts.product(request.parent)
        with self._parts.databases(product, request.environment, context) as databases:
            draft = partial(draft_phrasings, self._store, product, request.case_ids, databases)
            for fields in _followed(draft, databases):
                yield pb.DraftPhrasingsResponse(**fields)

    def DecideDrafts(
        self, request: pb.DecideDraftsRequest, context: Context
    ) -> pb.DecideDraftsResponse:
        product = self._parts.product(request.parent)
        if request.decision not in _DECISIONS:
            raise InvalidInput("The decision is to approve, to reject or to reopen.")
        if request.all == bool(request.case_ids):
            raise InvalidInput("Name the drafts, or ask for all of them, but not both.")
        with self._store.writing():
            decisions = Decisions(self._store, product, request.etags)
            decided = _DECISIONS[request.decision](decisions, request.case_ids)
        left = (pb.LeftDraft(case_id=case_id, why=why) for case_id, why in decided.left.items())
        return pb.DecideDraftsResponse(case_ids=decided.case_ids, left=left)


def _received(requests: Iterable[pb.DraftCasesRequest], folder: Path) -> list[Upload]:
    """On disk, since a history can be larger than memory, and Parquet is read from its end."""
    uploads: list[Upload] = []
    size = 0
    for request in requests:
        if request.filename:
            uploads.append(Upload(request.filename, folder / str(len(uploads)), request.encoding))
        elif request.chunk and not uploads:
            raise InvalidInput("The first chunk needs a `filename`.")
        if (size := size + len(request.chunk)) > _MOST_BYTES or len(uploads) > _MOST_FILES:
            raise InvalidInput(
                f"The sources hold over {_MOST_BYTES >> 30} GB or {_MOST_FILES:,} files. "
                "Draft from a shorter period."
            )
        if disk_usage(folder).free < len(request.chunk) + _SPARED_BYTES:
            raise OSError(errno.ENOSPC, "No room for the sources")
        if uploads:
            with uploads[-1].path.open("ab") as file:
                file.write(request.chunk)
    if not uploads:
        raise InvalidInput("There is nothing to draft from. Send at least one file.")
    return uploads


def _followed(work: Callable[[Report], Drafted], databases: Databases) -> Iterator[dict[str, Any]]:
    """The fields of each response: the latest progress while `work` goes on, then its summary."""
    latest = deque([Progress("Starting")], maxlen=1)
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work, latest.append)
        try:
            while not wait([working], _PROGRESS_EVERY_SECONDS).done:
                # Also while it stands still, since the client stops only when it hears something.
                yield {"progress": message_of(pb.DraftProgress, latest[0])}
        except BaseException:
            databases.cancel()
            raise
    yield {"summary": message_of(pb.DraftSummary, working.result())}
