"""The services' stubs, with paging and resumable streams on top."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import grpc

from sqlassay.client.channel import OnDemandChannel, Stream
from sqlassay.client.errors import SqlassayError
from sqlassay.client.local_backend import LocalBackend
from sqlassay.client.remote_server import RemoteServer
from sqlassay.client.watch import Update, Watch
from sqlassay.home import Home
from sqlassay.names import product_name, run_name
from sqlassay.v1 import cases_pb2, products_pb2, results_pb2, runs_pb2
from sqlassay.v1.admin_pb2_grpc import AdminServiceStub
from sqlassay.v1.audit_pb2_grpc import AuditServiceStub
from sqlassay.v1.backend_pb2 import Backend, GetBackendRequest
from sqlassay.v1.backend_pb2_grpc import BackendServiceStub
from sqlassay.v1.cases_pb2_grpc import CaseServiceStub
from sqlassay.v1.conformance_pb2_grpc import ConformanceServiceStub
from sqlassay.v1.products_pb2_grpc import ProductServiceStub
from sqlassay.v1.results_pb2_grpc import ResultServiceStub
from sqlassay.v1.runs_pb2_grpc import RunServiceStub

if TYPE_CHECKING:
    import polars

OnLost = Callable[[SqlassayError], None]


class Client:
    """Connects at the first call. Every call raises SqlassayError, and threads may share one.

    It talks to `server`, else to SQLASSAY_SERVER unless `home` is given, else to the local backend
    of the data folder. The token and the TLS files default to SQLASSAY_TOKEN, SQLASSAY_TLS_CA,
    SQLASSAY_TLS_CLIENT_CERT and SQLASSAY_TLS_CLIENT_KEY.

    Only to the local backend, a request's `environment` carries this process's variables.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        server: str | None = None,
        token: str | None = None,
        tls_ca: str | Path | None = None,
        tls_client_cert: str | Path | None = None,
        tls_client_key: str | Path | None = None,
    ) -> None:
        self.backend = LocalBackend(Home.locate(home))
        self.remote: RemoteServer | None = None
        if server := server or (None if home else os.environ.get("SQLASSAY_SERVER")):
            variables = os.environ if not server.startswith("unix:") else dict[str, str]()
            self.remote = RemoteServer(
                server,
                token or variables.get("SQLASSAY_TOKEN", ""),
                tls_ca or variables.get("SQLASSAY_TLS_CA"),
                tls_client_cert or variables.get("SQLASSAY_TLS_CLIENT_CERT"),
                tls_client_key or variables.get("SQLASSAY_TLS_CLIENT_KEY"),
            )
        self._channel = OnDemandChannel(self.remote or self.backend)
        channel = cast(grpc.Channel, self._channel)
        self.admin = AdminServiceStub(channel)
        self.audit = AuditServiceStub(channel)
        self.conformance = ConformanceServiceStub(channel)
        self.products = ProductServiceStub(channel)
        self.cases = CaseServiceStub(channel)
        self.runs = RunServiceStub(channel)
        self.results = ResultServiceStub(channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends this client's calls and watches. The backend and its runs go on."""
        self._channel.close()

    def server_status(self) -> Backend | None:
        """None if the local backend is not running. This does not start it."""
        if self.remote is None:
            return self.backend.status()
        return BackendServiceStub(cast(grpc.Channel, self._channel)).GetBackend(GetBackendRequest())

    def start_run(
        self, product: str, *, answers: str | Path | None = None, **options: Any
    ) -> runs_pb2.Run:
        """`answers` is a file to grade. `options` are fields of CreateRunRequest."""
        request = runs_pb2.CreateRunRequest(parent=product_name(product), **options)
        if answers is not None:
            request.answers.filename = Path(answers).name
            request.answers.content = Path(answers).read_bytes()
        return self.runs.CreateRun(request)

    def get_run(self, run: str | int) -> runs_pb2.Run:
        """By its id or its number."""
        return self.runs.GetRun(runs_pb2.GetRunRequest(name=run_name(run)))

    def follow(self, run: runs_pb2.Run, *, cancel_on_exit: bool = False) -> Iterator[runs_pb2.Run]:
        """The run each time that it moves, until it is no longer RUNNING.

        With `cancel_on_exit`, the run is cancelled soon after the caller stops following, or dies.
        """
        request = runs_pb2.WatchRunRequest(
            name=run.name, without_events=True, cancel_on_exit=cancel_on_exit
        )
        updates: Watch[runs_pb2.WatchRunResponse] = self._watch(
            lambda _: self.runs.WatchRun(request), None
        )
        for update in updates:
            yield update.run

    def wait(self, run: runs_pb2.Run) -> runs_pb2.Run:
        """The run as it ended. Check its `status`: it may have been paused or cancelled."""
        return deque(self.follow(run), maxlen=1).pop()

    def explain_run(
        self,
        run: runs_pb2.Run,
        on_progress: Callable[[runs_pb2.ExplainRunResponse], None] = lambda counts: None,
    ) -> runs_pb2.ExplainRunResponse:
        """Searches for a repair of each miss that has had no search, and returns the counts.

        The repairs are stored in the results. If it is interrupted, those found so far stay.
        """
        counts = runs_pb2.ExplainRunResponse()
        stream = self.runs.ExplainRun(runs_pb2.ExplainRunRequest(name=run.name))
        try:
            for counts in stream:
                on_progress(counts)
        finally:
            # Or the server would go on searching for a caller that has left.
            cast(Stream, stream).cancel()
        return counts

    def explain_result(
        self, result: results_pb2.Result, *, only_if_free: bool = False
    ) -> results_pb2.Result:
        """Searches for one miss's repair, and returns the result with what came of it.

        With `only_if_free`, no search is made on an engine that may bill for each query.
        """
        request = results_pb2.ExplainResultRequest(result=result.name, only_if_free=only_if_free)
        return self.results.ExplainResult(request)

    def check(
        self,
        database: str,
        expected_sql: str | Sequence[str],
        generated_sql: str,
        *,
        question: str = "",
        explain: bool = False,
        **options: Any,
    ) -> results_pb2.Result:
        """Grades one answer on the database with this URI, and stores nothing.

        Rulings read `question`, and `explain` also searches for a repair. `options` are fields of
        CheckSqlRequest.
        """
        options.setdefault("directory", str(Path.cwd()))
        request = results_pb2.CheckSqlRequest(
            database_uri=database,
            expected_sql=[expected_sql] if isinstance(expected_sql, str) else expected_sql,
            generated_sql=generated_sql,
            question=question,
            explain=explain,
            **options,
        )
        return self.results.CheckSql(request)

    def get_breakdown(self, run: runs_pb2.Run) -> runs_pb2.RunBreakdown:
        """The run's shared causes and cases to fix, and its scores by tag, reason and cause."""
        return self.runs.GetRunBreakdown(runs_pb2.GetRunBreakdownRequest(name=run.name))

    def results_frame(self, run: runs_pb2.Run) -> "polars.DataFrame":
        """One row per graded result, with the fields of the commands' JSON."""
        from sqlassay.client.frames import results_frame

        return results_frame(self.list_results(run))

    def list_products(self) -> Iterator[products_pb2.Product]:
        return _pages(self.products.ListProducts, products_pb2.ListProductsRequest(), "products")

    def list_cases(
        self, product: str, *, with_recent_verdicts: bool = False
    ) -> Iterator[cases_pb2.Case]:
        request = cases_pb2.ListCasesRequest(
            parent=product_name(product), with_recent_verdicts=with_recent_verdicts
        )
        return _pages(self.cases.ListCases, request, "cases")

    def import_cases(
        self,
        request: cases_pb2.ImportCasesRequest,
        on_progress: Callable[[int, int], None] = lambda checked, total: None,
    ) -> cases_pb2.ImportSummary:
        """The summary, with every rejected row."""
        summary = cases_pb2.ImportSummary()
        for update in self.cases.ImportCases(request):
            on_progress(update.checked_rows, update.total_rows)
            summary.rejected.extend(update.rejected)
            summary.MergeFrom(update.summary)
        return summary

    def export_cases(
        self, product: str, file_format: str = "csv", *, without_labels: bool = False
    ) -> Iterator[bytes]:
        request = cases_pb2.ExportCasesRequest(
            parent=product_name(product), format=file_format, without_labels=without_labels
        )
        return (response.chunk for response in self.cases.ExportCases(request))

    def list_runs(self, product: str, *, page_size: int = 0) -> Iterator[runs_pb2.Run]:
        """Newest first."""
        request = runs_pb2.ListRunsRequest(parent=product_name(product), page_size=page_size)
        return _pages(self.runs.ListRuns, request, "runs")

    def list_follow_ups(self, run: runs_pb2.Run) -> Iterator[runs_pb2.Run]:
        """The runs that graded or asked some of its cases again, newest first."""
        request = runs_pb2.ListRunsRequest(parent=run.product, follow_ups_of=run.name)
        return _pages(self.runs.ListRuns, request, "runs")

    def list_results(
        self, run: runs_pb2.Run, *, confirmations: bool = False, only_misses: bool = False
    ) -> Iterator[results_pb2.Result]:
        request = results_pb2.ListResultsRequest(
            parent=run.name, confirmations=confirmations, only_misses=only_misses
        )
        return _pages(self.results.ListResults, request, "results")

    def compare_runs(
        self, base: str | int, new: str | int, **options: Any
    ) -> runs_pb2.RunComparison:
        """By ids or numbers, with all its `changes`. `options` are fields of CompareRunsRequest."""
        request = runs_pb2.CompareRunsRequest(base=run_name(base), new=run_name(new), **options)
        changes: list[runs_pb2.CaseChange] = []
        while (page := self.runs.CompareRuns(request)).next_page_token:
            changes += page.changes
            request.page_token = page.next_page_token
        changes += page.changes
        page.ClearField("changes")
        page.changes.extend(changes)
        return page

    def export_run(
        self, run: runs_pb2.Run, report_format: str, *, with_rows: bool = False
    ) -> Iterator[bytes]:
        request = runs_pb2.ExportRunRequest(
            name=run.name, format=report_format, with_rows=with_rows
        )
        return (response.chunk for response in self.runs.ExportRun(request))

    def watch_run(
        self,
        run: runs_pb2.Run,
        *,
        after_sequence: int = 0,
        follow: bool = False,
        reviewer: str = "",
        on_lost: OnLost | None = None,
    ) -> Watch[runs_pb2.WatchRunResponse]:
        """Each event once and in order. It ends with the run, unless `follow` is set."""
        request = runs_pb2.WatchRunRequest(name=run.name, follow=follow, reviewer=reviewer)

        def open_after(last: runs_pb2.WatchRunResponse | None) -> object:
            request.after_sequence = last.resume_sequence if last else after_sequence
            return self.runs.WatchRun(request)

        return self._watch(open_after, on_lost)

    def watch_product(
        self, product: str, *, on_lost: OnLost | None = None
    ) -> Watch[products_pb2.WatchProductResponse]:
        request = products_pb2.WatchProductRequest(name=product_name(product))
        return self._watch(lambda _: self.products.WatchProduct(request), on_lost)

    def _watch(
        self, open_after: Callable[[Update | None], object], on_lost: OnLost | None
    ) -> Watch[Update]:
        return Watch(
            open_after,
            # A backend that crashed leaves its socket behind.
            backend_was_stopped=lambda: not (self.remote or self.backend.home.socket.exists()),
            client_closed=self._channel.closed,
            on_lost=on_lost,
        )


def _pages(method: Callable[[Any], Any], request: Any, field: str) -> Iterator[Any]:
    while True:
        page = method(request)
        yield from getattr(page, field)
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
