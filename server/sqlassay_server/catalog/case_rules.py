"""What holds for every case, however it arrives."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from sqlassay_server.model.case import PLAIN_FIELDS, Case
from sqlassay_server.model.clock import tidied_as_of
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.policy import check_overrides
from sqlassay_server.model.product import DEFAULT_DATABASE, Product

_LONGEST_ID = 200
# With the limit on SQL, this keeps a result within one gRPC message.
_LONGEST_CASE_BYTES = 1_500_000
_TEXTS = [name for name, kind in PLAIN_FIELDS.items() if kind is str]
_LISTS = [name for name, kind in PLAIN_FIELDS.items() if kind == tuple[str, ...]]


def tidied(case: Case, product: Product) -> Case:
    """The case as it is stored, or InvalidInput. Its SQL is checked apart from this."""
    if not case.question.strip():
        raise InvalidInput("The question is empty.")
    if len(case.id) > _LONGEST_ID or not case.id.isprintable():
        raise InvalidInput(f"An id is one line of at most {_LONGEST_ID} characters.")
    lines = {name: getattr(case, name) for name in _TEXTS}
    lists = {name: getattr(case, name) for name in _LISTS}
    texts = (*lines.values(), *chain(*lists.values()), *case.expected_sql)
    if sum(len(text.encode()) for text in texts) > _LONGEST_CASE_BYTES:
        raise InvalidInput(f"The case is longer than {_LONGEST_CASE_BYTES:,} bytes.")
    if any("\0" in text for text in texts):
        raise InvalidInput("A case cannot hold the character U+0000. Remove it.")
    check_overrides(case.policy)
    database = product.database_named(case.database.strip())
    is_unnamed = database == DEFAULT_DATABASE and len(product.databases) == 1
    tidy: dict[str, Any] = {
        **{name: _trimmed(text) for name, text in lines.items()},
        **{name: _items(items) for name, items in lists.items()},
        "database": "" if is_unnamed else database,
        "as_of": tidied_as_of(case.as_of),
    }
    queries = tuple(map(_trimmed, case.expected_sql))
    return replace(case, id=case.id.strip(), expected_sql=queries, **tidy)


def _items(written: Iterable[str]) -> tuple[str, ...]:
    """A list's distinct items. One cell of a file holds them all, with commas between."""
    return tuple(dict.fromkeys(filter(None, map(_trimmed, re.split("[,;]", ",".join(written))))))


def _trimmed(text: str) -> str:
    """As any file gives it back, so that an exported case imports unchanged."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def question_key(question: str) -> str:
    """macOS may save an accent apart from its letter."""
    return " ".join(unicodedata.normalize("NFC", question).split())


def identity(case: Case, product: Product) -> tuple[str, str]:
    """What tells apart the cases that came without an id."""
    only = next(iter(product.databases)) if len(product.databases) == 1 else DEFAULT_DATABASE
    return case.database or only, question_key(case.question)


def short_id(case: Case, product: Product, is_taken: Callable[[str], bool]) -> str:
    """Made from the question, so that one file gives the same ids on every machine."""
    seed = "\n".join(identity(case, product))
    while True:
        seed = hashlib.sha256(seed.encode()).hexdigest()
        # The letter keeps a spreadsheet from reading an id such as 1234e56 as a number.
        if not is_taken(candidate := f"q{seed[:7]}"):
            return candidate
