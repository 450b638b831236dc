"""A product from its YAML file."""

import difflib
from dataclasses import fields, replace
from pathlib import PurePath
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError, model_validator
from pydantic_core import ErrorDetails

from sqlassay_server.formats.input_file import decode
from sqlassay_server.formats.yaml_text import load_yaml
from sqlassay_server.model.clock import tidied_as_of
from sqlassay_server.model.digest import digest
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.product import (
    BY_RESULT,
    DEFAULT_CURRENCY,
    DEFAULT_DATABASE,
    Example,
    Product,
)
from sqlassay_server.model.table import Limits

_LARGEST_FILE = 2 * 1024 * 1024
_LIMITS = Limits()


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        return {k: v for k, v in keys.items() if v is not None or k not in cls.model_fields}


class _Example(_Section):
    question: str
    sql: str


class _ProductFile(_Section):
    name: str
    description: str = ""
    database: str | None = None
    databases: dict[str, str] = {}
    dbt: str = ""
    instructions: str = ""
    examples: list[_Example] = []
    query_timeout: float = _LIMITS.seconds
    max_rows: int = _LIMITS.max_rows
    max_bytes: int = _LIMITS.max_bytes
    keep_tables_days: float = Product("", {}).keep_tables_days
    time_zone: str = ""
    as_of: str = ""
    carry_labels: str = BY_RESULT
    currency: str = DEFAULT_CURRENCY
    grading: dict[str, JsonValue] = {}
    agents: dict[str, dict[str, JsonValue]] = {}
    judge: dict[str, JsonValue] | None = None

    @model_validator(mode="after")
    def _one_way_to_name_databases(self) -> Self:
        if bool(self.database) == bool(self.databases):
            raise ValueError("give either `database` or `databases`")
        return self


def read_product(content: bytes, filename: str, directory: str) -> Product:
    if len(content) > _LARGEST_FILE:
        raise InvalidInput(f"{filename} is larger than {_LARGEST_FILE >> 20} MB. Shorten it.")
    documents = load_yaml(decode(content, filename), filename)
    if len(documents) != 1 or not isinstance(keys := documents[0], dict):
        raise InvalidInput(f"{filename} is no product file: it needs `name:` and `database:`.")
    try:
        file = _ProductFile.model_validate(keys)
    except ValidationError as error:
        # A misspelt key also makes its proper one missing, and is the better thing to say.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InvalidInput(f"{filename}: {_describe(problem)}") from None
    # A key that a product has under the same name needs no more than its line in `_ProductFile`.
    product = Product(**file.model_dump(include={field.name for field in fields(Product)}))
    return replace(
        product,
        databases={DEFAULT_DATABASE: file.database} if file.database else file.databases,
        examples=tuple(Example(each.question, each.sql) for each in file.examples),
        limits=Limits(file.query_timeout, file.max_rows, file.max_bytes),
        directory=directory,
        as_of=tidied_as_of(file.as_of),
        file=str(PurePath(directory, filename)) if directory else "",
        # Without the defaults, so that a release with one more key gives the same.
        file_digest=digest(file.model_dump(exclude_defaults=True)),
    )


def _describe(problem: ErrorDetails) -> str:
    where = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        known = list((_Example if len(problem["loc"]) > 1 else _ProductFile).model_fields)
        near = difflib.get_close_matches(str(problem["loc"][-1]), known, n=1)
        remedy = f"Did you mean `{near[0]}`?" if near else f"The keys are {', '.join(known)}."
        return f"`{where}` is not a known key. {remedy}"
    if problem["type"] == "missing":
        return f"`{where}` is missing."
    message = problem["msg"].removeprefix("Value error, ")
    return f"`{where}`: {message}." if where else f"{message}."
