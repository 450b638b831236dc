"""Reads what people pass to the client for a product, a run, a case, a result or a file."""

import os
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

from google.protobuf.message import Message

from sqlassay import names
from sqlassay.client.errors import bad_input
from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.products_pb2 import Product
from sqlassay.v1.results_pb2 import Result
from sqlassay.v1.runs_pb2 import Run

AnyProduct = Product | str
AnyRun = Run | str | int
AnyCase = Case | Result | str | int
AnyPath = str | os.PathLike[str]
Request = TypeVar("Request", bound=Message)


def product_name(product: AnyProduct) -> str:
    if isinstance(product, Product):
        return product.name
    if isinstance(product, str):
        return names.product_name(names.product_id(product))
    raise _wrong("A product is its name or a Product", product)


def run_name(run: AnyRun) -> str:
    if isinstance(run, Run):
        return run.name
    if _is_id(run):
        return names.run_name(str(run).removeprefix("runs/"))
    raise _wrong("A run is its number, its id, its name or a Run", run)


def case_id(case: AnyCase) -> str:
    if isinstance(case, Case | Result):
        return case.case_id
    if not _is_id(case):
        raise _wrong("A case is its id, its name or a Case", case)
    match str(case).split("/"):
        case ["products", _, "cases", quoted]:
            return unquote(quoted)
    return str(case)


def result_name(result: Result | AnyRun, case: AnyCase | None, attempt: int) -> str:
    if case is not None and not isinstance(result, Result):
        return names.result_name(run_name(result).removeprefix("runs/"), case_id(case), attempt)
    if isinstance(result, Result):
        return result.name
    if isinstance(result, str) and "/cases/" in result:
        return result
    raise _wrong("A result is a run and a case, its name or a Result", result)


def path_of(file: AnyPath) -> Path:
    if not isinstance(file, str | os.PathLike):
        raise _wrong("A path is a str or a Path", file)
    return Path(os.path.expanduser(file))  # noqa: PTH111 (pathlib's raises for "~$cases.xlsx")


def file_of(file: File | AnyPath) -> File:
    if isinstance(file, File):
        return file
    path = path_of(file)
    try:
        # A name may hold bytes that are no UTF-8.
        return File(filename=path.name.encode(errors="replace").decode(), content=path.read_bytes())
    except (OSError, ValueError) as error:
        raise bad_input(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def request_of(kind: type[Request], **fields: Any) -> Request:
    """A request from a caller's keywords. One value stands for a list of it."""
    request, known = kind(), kind.DESCRIPTOR.fields_by_name
    for name, value in fields.items():
        if name not in known:
            raise bad_input(f"{kind.__name__} has no field `{name}`. It has {', '.join(known)}.")
        if value is None:
            continue
        # Protobuf would take a text for the list of its letters.
        if known[name].is_repeated and isinstance(value, str | int | Case | Result):
            value = [value]
        try:
            request.MergeFrom(kind(**{name: _READERS.get(name, lambda same: same)(value)}))
        except (TypeError, ValueError, AttributeError) as error:
            raise bad_input(f"`{name}` cannot be this {type(value).__name__}: {error}") from None
    return request


def _run_or_none(run: AnyRun) -> str:
    return "" if run == "" else run_name(run)


def _text_of_path(path: AnyPath) -> str:
    return path if isinstance(path, str) else str(path_of(path))


# By a request's field.
_READERS: dict[str, Any] = {
    "answers": file_of,
    "file": file_of,
    "case_ids": lambda cases: list(map(case_id, cases)),
    "follow_up_of": _run_or_none,
    "database_uri": _text_of_path,
    "directory": _text_of_path,
}


def _is_id(value: object) -> bool:
    # Also a number out of a frame, which may be NumPy's.
    return isinstance(value, str | Integral) and not isinstance(value, bool)


def _wrong(wanted: str, value: object) -> Exception:
    return bad_input(f"{wanted}, and not this {type(value).__name__}.")
