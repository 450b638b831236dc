"""Results, with their labels and comparisons."""

from datetime import UTC, datetime

from grpc import ServicerContext as Context

from sqlassay.v1 import common_pb2
from sqlassay.v1 import results_pb2 as pb
from sqlassay.v1.results_pb2_grpc import ResultServiceServicer
from sqlassay_server.catalog.products import check_limits
from sqlassay_server.model.clock import check_time_zone
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.grade import Label, Verdict
from sqlassay_server.model.policy import check_overrides
from sqlassay_server.model.product import DEFAULT_DATABASE
from sqlassay_server.model.run import Result, Run
from sqlassay_server.rpc import names, paging
from sqlassay_server.rpc.call import current_caller
from sqlassay_server.rpc.list_pages import page_of_lists
from sqlassay_server.rpc.messages.conversion import message_of, overrides_in, record_of
from sqlassay_server.rpc.messages.product_messages import product_record
from sqlassay_server.rpc.messages.result_messages import label_message, result_message
from sqlassay_server.rpc.messages.table_pages import comparison_page
from sqlassay_server.rpc.parts import Parts, Service
from sqlassay_server.runs.agreement import agreement
from sqlassay_server.runs.label_undo import LabelUndo
from sqlassay_server.runs.labelling import Choice, Terms, label_many, label_one, new_label
from sqlassay_server.runs.review import Review, graded
from sqlassay_server.runs.trial import check_pair

_LABELS = {common_pb2.VERDICT_GOOD: Verdict.GOOD, common_pb2.VERDICT_BAD: Verdict.BAD}
_ROWS_PER_PAGE = 100
_MOST_LABELS = 100
_LONG_LISTS = ("expected_sql", "steps", "queries", "transcript")
_MOST_DISAGREEMENTS = 200


def _label_in(request: pb.LabelResultRequest | pb.LabelResultsRequest) -> Label:
    verdict = _LABELS.get(request.verdict)
    if request.verdict if request.clear else verdict is None:
        raise InvalidInput("A label is GOOD or BAD. To remove one, set `clear` alone.")
    return new_label(verdict, current_caller().name, request.note)


def _time_in(request: pb.LabelResultRequest) -> datetime:
    try:
        return request.known_label_time.ToDatetime(UTC)
    except ValueError:
        raise InvalidInput("`known_label_time` is not a valid time.") from None


class ResultService(Service, ResultServiceServicer):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._review = Review(parts.store, parts.pool, parts.views)
        self._presenter = parts.presenter
        self._undo = LabelUndo(parts.store)

    def GetResult(self, request: pb.GetResultRequest, context: Context) -> pb.Result:
        run, result = self._graded(request.name)
        return page_of_lists(self._presenter.full_results_of(run)(result), request, _LONG_LISTS)

    def ListResults(
        self, request: pb.ListResultsRequest, context: Context
    ) -> pb.ListResultsResponse:
        run, size = self._parts.run(request.parent), paging.page_size(request.page_size)
        after, confirmations = paging.number_in(request.page_token), request.confirmations
        found = self._store.results.graded_page(
            run, after, size + 1, confirmations=confirmations, only_misses=request.only_misses
        )
        convert = self._presenter.results_of(run)
        page, token = paging.page_of(found, size, convert, lambda result: result.key)
        return pb.ListResultsResponse(results=page, next_page_token=token)

    def LabelResult(self, request: pb.LabelResultRequest, context: Context) -> pb.Result:
        run, result = self._label(request)
        return self._presenter.results_of(run)(result)

    def BatchLabelResults(
        self, request: pb.BatchLabelResultsRequest, context: Context
    ) -> pb.BatchLabelResultsResponse:
        if len(request.requests) > _MOST_LABELS:
            raise InvalidInput(f"A batch holds at most {_MOST_LABELS} labels.")
        run = self._parts.run(request.parent)
        for each in request.requests:
            if names.result_ids(each.name)[0].lower() not in (run.id, str(run.number)):
                raise InvalidInput(f"`{each.name}` is no result of run #{run.number}.")
        with self._store.writing():
            for each in request.requests:
                self._label(each)
            # Only now, since a label may have reached another attempt.
            labelled = [self._graded(each.name) for each in request.requests]
        present = self._presenter.results_of(self._parts.run(request.parent))
        return pb.BatchLabelResultsResponse(results=[present(result) for _, result in labelled])

    def LabelResults(
        self, request: pb.LabelResultsRequest, context: Context
    ) -> pb.LabelResultsResponse:
        label, run = _label_in(request), self._parts.run(request.parent)
        choice, keep = record_of(Choice, request), request.keep_labels
        labelled, kept = label_many(self._store, run, choice, label, keep_labels=keep)
        return pb.LabelResultsResponse(labelled=labelled, kept=kept)

    def HoldResults(
        self, request: pb.HoldResultsRequest, context: Context
    ) -> pb.HoldResultsResponse:
        run, person = self._parts.run(request.parent), current_caller().name
        held, others = self._parts.holds.take(
            run.id, person, request.reviewer, request.results, request.count
        )
        return pb.HoldResultsResponse(held=held, others=others)

    def ListLabels(self, request: pb.ListLabelsRequest, context: Context) -> pb.ListLabelsResponse:
        run_id, case_id, attempt = names.result_ids(request.parent)
        result = self._store.results.get(self._store.runs.get(run_id), case_id, attempt)
        return pb.ListLabelsResponse(labels=map(label_message, self._store.results.labels(result)))

    def GetComparison(self, request: pb.GetComparisonRequest, context: Context) -> pb.Comparison:
        run, result = self._graded(request.result)
        asked = request.expected_index if request.HasField("expected_index") else None
        index = self._review.expected_index(result, asked)
        start = paging.number_in(request.page_token)
        size = paging.page_size(request.page_size, _ROWS_PER_PAGE)
        return self._comparison(run, result, index, start, size)

    def RefreshComparison(
        self, request: pb.RefreshComparisonRequest, context: Context
    ) -> pb.Comparison:
        run, result = self._graded(request.result)
        asked = request.expected_index if request.HasField("expected_index") else None
        index = self._review.expected_index(result, asked)
        # Today's connections, since the database may have moved since the run.
        product = self._store.products.get(run.product).product
        with self._parts.databases(product, request.environment, context) as databases:
            self._review.execute_again(run, result, databases)
        return self._comparison(run, result, index, 0, _ROWS_PER_PAGE)

    def CompareSql(self, request: pb.CompareSqlRequest, context: Context) -> pb.CompareSqlResponse:
        lines = self._sql_lines(*self._graded(request.result), request.other_sql)
        return pb.CompareSqlResponse(sql_lines=lines)

    def FindCounterExample(
        self, request: pb.FindCounterExampleRequest, context: Context
    ) -> pb.Result:
        run, result = self._graded(request.result)
        product = self._store.products.get(run.product).product
        with self._parts.databases(product, request.environment, context) as databases:
            result = self._review.search(run, result, databases)
        return self._presenter.results_of(run)(result)

    def ExplainResult(self, request: pb.ExplainResultRequest, context: Context) -> pb.Result:
        run, result = self._graded(request.result)
        if result.explainable:
            with self._parts.explainer(run, request.environment, context) as explainer:
                if not request.only_if_free or explainer.is_free(result):
                    explainer.explain(result)
            run, result = self._graded(request.result)
        return self._presenter.results_of(run)(result)

    def CheckSql(self, request: pb.CheckSqlRequest, context: Context) -> pb.Result:
        uris, policy = {DEFAULT_DATABASE: request.database_uri}, overrides_in(request.policy)
        product = product_record("check", request, databases=uris, grading=policy)
        check_limits(product)
        check_overrides(product.grading)
        check_time_zone(product.time_zone)
        with self._parts.databases(product, request.environment, context) as databases:
            result = check_pair(
                product,
                [*request.expected_sql],
                request.generated_sql,
                databases,
                question=request.question,
                reply=request.reply,
                explain=request.explain,
            )
        return result_message(result, has_judge=False)

    def GetJudgeAgreement(
        self, request: pb.GetJudgeAgreementRequest, context: Context
    ) -> pb.JudgeAgreement:
        product = self._parts.product(request.product)
        found = agreement(self._store.results.judged_and_labelled(product.name))
        listed = found.disagreements[:_MOST_DISAGREEMENTS]
        page = paging.fitting(result_message(result, has_judge=True) for result in listed)
        return message_of(pb.JudgeAgreement, found, disagreements=page)

    def _label(self, request: pb.LabelResultRequest) -> tuple[Run, Result]:
        label = _label_in(request)
        run, result = self._graded(request.name)
        seen = request.generated_sql if request.HasField("generated_sql") else None
        known = _time_in(request) if request.HasField("known_label_time") else None
        terms = Terms(seen, known, request.request_id, request.undo_of)
        return run, label_one(self._store, self._undo, run, result, label, terms)

    def _graded(self, name: str) -> tuple[Run, Result]:
        run_id, case_id, attempt = names.result_ids(name)
        run = self._store.runs.get(run_id)
        return run, graded(self._store, run, case_id, attempt)

    def _comparison(
        self, run: Run, result: Result, index: int, start: int, size: int
    ) -> pb.Comparison:
        if stored := self._store.comparisons.find(result, index):
            message = comparison_page(stored.packed.unpack(), start, size)
            message.execute_time.FromDatetime(stored.executed_at)
            message.refreshed = stored.refreshed
        else:
            message = pb.Comparison(expired=True)
        message.expected_index = index
        if not start:
            expected = result.case.expected_sql[index] if result.case.expected_sql else ""
            message.sql_lines.extend(self._sql_lines(run, result, expected))
        return message

    def _sql_lines(self, run: Run, result: Result, other_sql: str) -> list[pb.SqlLine]:
        lines = self._review.sql_lines(run, result, other_sql)
        return [message_of(pb.SqlLine, line) for line in lines]
