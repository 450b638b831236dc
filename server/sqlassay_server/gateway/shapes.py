"""The JSON of the routes, in the names that Alation's SQL evaluation API uses."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import SkipJsonSchema

from sqlassay.documents import run_document
from sqlassay.v1.products_pb2 import Product
from sqlassay.v1.runs_pb2 import Run


class NewCase(BaseModel):
    """A case file's other columns, such as `id`, `follows` and `variables`, may be given too."""

    model_config = ConfigDict(extra="allow")
    question: str
    sql: str | list[str] | None = None
    expects: Literal["clarification", "refusal"] | None = None


class RejectedCase(BaseModel):
    row: int
    error: str


class Imported(BaseModel):
    added: int
    updated: int
    unchanged: int
    rejected: list[RejectedCase]


class Refusal(BaseModel):
    """It may hold more, such as the `run_id` of the active run."""

    model_config = ConfigDict(extra="allow")
    detail: str
    reason: str


class DataProduct(BaseModel):
    title: str
    description: str


class EvalScore(BaseModel):
    """It also holds every other score of the run."""

    model_config = ConfigDict(extra="allow")
    execution_accuracy: float | None
    case_count: int


class ListedRun(BaseModel):
    id: str
    data_product_id: str
    # A string with --alation-shape, for which the OpenAPI document is corrected.
    data_product: DataProduct | SkipJsonSchema[str]
    data_product_hash: str
    eval_set_hash: str
    agent_config_id: str
    agent_config_hash: str
    grading_hash: str
    created_at: str
    created_by: str
    num_cases: int
    run_status: str
    llm_name: str | None
    eval_score: EvalScore


class RunList(BaseModel):
    data: list[ListedRun]
    total: int


def listed_run(run: Run, product: Product, *, alation_shape: bool) -> ListedRun:
    document: dict[str, Any] = run_document(run)
    named = DataProduct(title=document["product"], description=product.description)
    return ListedRun(
        **document,
        data_product_id=document["product"],
        data_product=f"{named.title}\n{named.description}" if alation_shape else named,
        agent_config_id=run.agent,
        num_cases=run.scores.case_count,
        run_status=document["status"],
        llm_name=document["model"],
        eval_score=document["scores"],
    )
