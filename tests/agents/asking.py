"""Opens agents as a run does, on a small product."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.registry import check_agent, open_agent
from sqlassay_server.model.answer import Question
from sqlassay_server.model.environment import Environment
from sqlassay_server.model.product import Product
from sqlassay_server.model.schema import Schema, SchemaColumn, SchemaTable
from sqlassay_server.model.table import Limits
from sqlassay_server.warehouses import open_warehouse
from tests.fakes import cortex, genie, openai

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
QUESTION = "How many orders are there?"
VARIABLES = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
    "OPENAI_API_KEY": openai.KEY,
    "DATABRICKS_TOKEN": genie.TOKEN,
    "SNOWFLAKE_TOKEN": cortex.TOKEN,
}
ORDERS = SchemaTable(
    "orders",
    (SchemaColumn("id", "INTEGER", primary_key=True), SchemaColumn("status", "TEXT")),
    "One row per order",
)


def context_with(variables=None, uri="sqlite:////nowhere/shop.db", schema=None, **fields):
    product = Product("shop", **{"databases": {"default": uri}, **fields})

    async def query(database, sql, max_rows):
        with open_warehouse(product.databases[database]) as warehouse:
            return warehouse.query(sql, Limits(seconds=1, max_rows=max_rows))

    schemas = dict.fromkeys(product.databases, schema or Schema("sqlite", (ORDERS,)))
    return AgentContext(product, schemas, Environment(VARIABLES | (variables or {})), query)


async def ask(settings, question=QUESTION, context=None, progress=None):
    (answer,) = await ask_all(settings, [question], context, progress)
    return answer


async def ask_all(settings, questions, context=None, progress=None, concurrency=1):
    check_agent("mine", settings)
    slots = asyncio.Semaphore(concurrency)
    report = ([] if progress is None else progress).append

    async def ask_one(question):
        asked = question if isinstance(question, Question) else Question(question, "default")
        async with slots:
            return await respondent.ask(asked, report)

    async with open_agent(settings, context or context_with()) as respondent:
        return await asyncio.gather(*map(ask_one, questions))


def http(service, **more):
    return {"kind": "http", "url": service.url, **more}


def rows_of(name):
    table = YAML(typ="safe").load(Path(__file__).with_name(name))
    return [pytest.param(row, id=title) for title, row in table.items()]


def assert_outcome(answer, row):
    """That the answer is what a row of a YAML table `gives`, or has its `failure`."""
    table = answer.table and [list(answer.table.columns), json.loads(answer.table.rows)]
    parts = {"sql": answer.sql, "reply": answer.reply, "kind": answer.kind}
    parts |= {"queries": list(answer.queries), "table": table}
    if "failure" in row:
        assert row["failure"] in answer.failure
    else:
        assert answer.failure is None
    assert {name: part for name, part in parts.items() if part} == row.get("gives", {})
    assert answer.tries == row.get("tries", 1)


def said(answer, role):
    return "\n".join(turn.content for turn in answer.transcript if turn.role == role)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
