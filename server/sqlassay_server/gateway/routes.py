"""The routes. Each makes gRPC calls as its caller, so the server's access rules hold here too."""

import json
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import grpc
from fastapi import APIRouter, Depends, Query, Request, Response, UploadFile
from fastapi.security import HTTPBearer

from sqlassay.client import Client, SqlassayError
from sqlassay.documents import result_document
from sqlassay.names import product_name, result_name, run_name
from sqlassay.v1.cases_pb2 import ImportCasesRequest
from sqlassay.v1.products_pb2 import GetProductRequest, Product
from sqlassay.v1.results_pb2 import GetResultRequest
from sqlassay.v1.runs_pb2 import (
    CreateRunRequest,
    ExportRunRequest,
    GetRunRequest,
    ListRunsRequest,
    Run,
)
from sqlassay_server.gateway.shapes import (
    Imported,
    ListedRun,
    NewCase,
    Refusal,
    RejectedCase,
    RunList,
    listed_run,
)


def _client(request: Request) -> Client:
    client: Client = request.state.client
    return client


def _lister(request: Request) -> Callable[[Run, Product], ListedRun]:
    return partial(listed_run, alation_shape=request.app.state.alation_shape)


async def _body(request: Request) -> bytes:
    """Unparsed: the reader of case files has the limits, and rejects one row at a time."""
    return await request.body()


_CASES_SCHEMA = {"type": "array", "items": NewCase.model_json_schema()}
_CASES_BODY = {"required": True, "content": {"application/json": {"schema": _CASES_SCHEMA}}}
Caller = Annotated[Client, Depends(_client)]
Lister = Annotated[Callable[[Run, Product], ListedRun], Depends(_lister)]
router = APIRouter(
    prefix="/ai/api/v1", dependencies=[Depends(HTTPBearer())], responses={"4XX": {"model": Refusal}}
)


@router.post("/sql_evaluation_set/{product}", openapi_extra={"requestBody": _CASES_BODY})
def add_cases(product: str, content: Annotated[bytes, Depends(_body)], client: Caller) -> Imported:
    """Adds or updates cases. The valid ones are stored, and the others are listed as rejected."""
    return _import(client, product, "cases.json", content)


@router.post("/sql_evaluation_set/{product}/csv")
def add_cases_from_csv(product: str, csv_file: UploadFile, client: Caller) -> Imported:
    """The same, from a file with the columns `question` and `sql`."""
    return _import(client, product, "cases.csv", csv_file.file.read())


@router.post("/run_sql_evaluation/{product}", responses={409: {"model": Refusal}})
def start_run(
    product: str, client: Caller, listed: Lister, default_agent_ref: str = ""
) -> ListedRun:
    """Starts a run in the background, or answers 409 while one is active."""
    request = CreateRunRequest(parent=product_name(product), agent=default_agent_ref)
    return listed(client.runs.CreateRun(request), _product(client, product))


@router.get("/sql_evaluation_results/{product}")
def list_runs(
    product: str, client: Caller, listed: Lister, limit: Annotated[int, Query(ge=1, le=1000)] = 10
) -> RunList:
    """Newest first."""
    found = _product(client, product)
    page = client.runs.ListRuns(ListRunsRequest(parent=found.name, page_size=limit))
    return RunList(data=[listed(run, found) for run in page.runs], total=page.total_size)


@router.get("/sql_evaluation_results/{product}/{run}")
def get_report(
    product: str, run: str, request: Request, client: Caller, listed: Lister
) -> dict[str, Any]:
    """The detailed report, with the fields of a listed run. Each result has a `transcript_url`."""
    found = _run(client, product, run)
    report = json.loads(_export(client, request, product, found, "json"))
    return {**listed(found, _product(client, product)).model_dump(), **report}


@router.get("/sql_evaluation_results/{product}/{run}/csv", response_class=Response)
def get_csv_report(product: str, run: str, request: Request, client: Caller) -> Response:
    """One row per result."""
    found = _run(client, product, run)
    headers = {"Content-Disposition": f'attachment; filename="run-{found.number}.csv"'}
    return Response(_export(client, request, product, found, "csv"), 200, headers, "text/csv")


@router.get("/sql_evaluation_results/{product}/{run}/transcript")
def get_transcript(
    product: str, run: str, case: str, client: Caller, attempt: Annotated[int, Query(ge=1)] = 1
) -> dict[str, Any]:
    """One result with its transcript."""
    name = result_name(_run(client, product, run).run_id, case, attempt)
    return {"transcript": []} | result_document(
        client.results.GetResult(GetResultRequest(name=name))
    )


def _import(client: Client, product: str, filename: str, content: bytes) -> Imported:
    request = ImportCasesRequest(parent=product_name(product))
    # In place, which spares a copy of a large file.
    request.file.filename, request.file.content = filename, content
    summary = client.import_cases(request)
    return Imported(
        added=summary.added,
        updated=summary.updated,
        unchanged=summary.unchanged,
        rejected=[RejectedCase(row=row.row, error=row.error) for row in summary.rejected],
    )


def _product(client: Client, product: str) -> Product:
    return client.products.GetProduct(GetProductRequest(name=product_name(product)))


def _run(client: Client, product: str, run: str) -> Run:
    found = client.runs.GetRun(GetRunRequest(name=run_name(run)))
    if found.product != product_name(product):
        raise SqlassayError(f"{product} has no such run.", grpc.StatusCode.NOT_FOUND, "NOT_FOUND")
    return found


def _export(client: Client, request: Request, product: str, run: Run, report_format: str) -> bytes:
    link = str(request.url_for("get_transcript", product=product, run=run.run_id))
    export = ExportRunRequest(name=run.name, format=report_format, transcript_url=link)
    return b"".join(response.chunk for response in client.runs.ExportRun(export))
