"""The export of a Databricks Genie space."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from sqlassay_server.formats.tools.contents import Contents
from sqlassay_server.model.product import Example


def _joined(fragments: object) -> object:
    """Each is a line, and real files leave out some or all of their line ends."""
    if isinstance(fragments, list) and all(isinstance(each, str) for each in fragments):
        return "\n".join(each.removesuffix("\n").removesuffix("\r") for each in fragments).strip()
    return fragments


_Text = Annotated[str, BeforeValidator(_joined)]


class _Content(BaseModel):
    format: str = "SQL"
    content: _Text = ""


class _Example(BaseModel):
    question: _Text
    sql: _Text


class _Instructions(BaseModel):
    text_instructions: list[_Content] = []
    example_question_sqls: list[_Example] = []


class _Question(BaseModel):
    id: str = ""
    question: _Text = ""
    answer: list[_Content] = []


class _Benchmarks(BaseModel):
    questions: list[_Question] = []


class _Space(BaseModel):
    instructions: _Instructions = _Instructions()
    benchmarks: _Benchmarks = _Benchmarks()


def is_genie_space(document: dict[object, object]) -> bool:
    sections = map(document.get, ("benchmarks", "data_sources"))
    return "serialized_space" in document or any(isinstance(each, dict) for each in sections)


def read_genie_space(document: dict[object, object]) -> Contents:
    inner = document.get("serialized_space", document)
    if isinstance(inner, str):
        space = _Space.model_validate_json(inner)
    else:
        space = _Space.model_validate(inner)
    cases: list[dict[str, object]] = [
        {
            "id": each.id,
            "question": each.question,
            "sql": [answer.content for answer in each.answer if answer.format.upper() == "SQL"],
        }
        for each in space.benchmarks.questions
    ]
    given = space.instructions
    return Contents(
        cases,
        instructions="\n\n".join(each.content for each in given.text_instructions),
        examples=tuple(Example(each.question, each.sql) for each in given.example_question_sqls),
        notes=() if cases else ("The space has no benchmark questions.",),
    )
