"""Results as a run hands them to the judge: really executed, graded and compared."""

import tempfile
from pathlib import Path

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.judge import JudgeCase, check_judge, open_judge
from sqlassay_server.matching import compare
from sqlassay_server.model.answer import Answer
from sqlassay_server.model.case import Case
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.policy import Policy
from sqlassay_server.model.table import Failure, Limits
from sqlassay_server.warehouses import open_warehouse
from tests.agents.asking import QUESTION, context_with


def outcome(sql):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "empty.db")).touch()
        with open_warehouse(f"sqlite:///{file}") as warehouse:
            try:
                return warehouse.query(sql, Limits())
            except InvalidSql as error:
                return Failure(str(error))


def result(generated="VALUES (1)", expected=("VALUES (2)",), reply="", seconds=1.0, **fields):
    """The two queries make the rows. The judge is shown others, which hold no values."""
    outcomes = tuple(map(outcome, expected))
    table = outcome(generated) if generated else None
    shown = tuple(f"SELECT wanted_{number} FROM orders" for number in range(len(expected)))
    return JudgeCase(
        Case(**{"id": "c1", "question": QUESTION, "expected_sql": shown, **fields}),
        "default",
        Answer("SELECT given FROM orders" if generated else "", reply, seconds=seconds),
        grade(Evidence(outcomes, table)),
        tuple(compare(each, table, Policy()) for each in outcomes or [None]),
    )


async def prepare(settings, judge_case, context=None):
    check_judge(settings)
    async with open_judge(settings, context or context_with()) as judge:
        return await judge.prepare(judge_case)


async def consult(settings, judge_case=None, context=None):
    async with open_judge(settings, context or context_with()) as judge:
        return await judge.ask(await judge.prepare(judge_case or result()), lambda text: None)
