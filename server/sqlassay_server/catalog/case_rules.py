"""What holds for every case, however it arrives."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from sqlassay_server.model.answer import HOLDING_BACK
from sqlassay_server.model.case import PLAIN_FIELDS, Case
from sqlassay_server.model.clock import tidied_as_of
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.policy import check_overrides
from sqlassay_server.model.product import DEFAULT_DATABASE, Product

_LONGEST_ID = 200
# With the limit on SQL, this keeps a result within one gRPC message.
_LONGEST_CASE_BYTES = 1_500_000
# A template has these of its own.
_RESERVED = (
    "question",
    "context",
    "database",
    "now",
    "conversation",
    "history",
    "messages",
    "instructions",
)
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
    texts = (
        *lines.values(),
        *chain(*lists.values()),
        *case.expected_sql,
        *chain(*case.variables.items()),
    )
    if sum(len(text.encode()) for text in texts) > _LONGEST_CASE_BYTES:
        raise InvalidInput(f"The case is longer than {_LONGEST_CASE_BYTES:,} bytes.")
    if any("\0" in text for text in texts):
        raise InvalidInput("A case cannot hold the character U+0000. Remove it.")
    check_overrides(case.policy)
    _check_names(case.variables)
    database = product.database_named(case.database.strip())
    is_unnamed = database == DEFAULT_DATABASE and len(product.databases) == 1
    tidy: dict[str, Any] = {
        **{name: _trimmed(text) for name, text in lines.items()},
        **{name: _items(items) for name, items in lists.items()},
        "database": "" if is_unnamed else database,
        "as_of": tidied_as_of(case.as_of),
        "expects": case.expects.strip().lower(),
        "variables": dict(sorted(case.variables.items())),
    }
    queries = tuple(map(_trimmed, case.expected_sql))
    check_holding_back(case := replace(case, id=case.id.strip(), expected_sql=queries, **tidy))
    return case


def check_holding_back(case: Case) -> None:
    if (expects := case.expects) and expects not in HOLDING_BACK:
        raise InvalidInput(
            f"`expects` must be {' or '.join(HOLDING_BACK)}, or empty; not {case.expects[:40]!r}."
        )
    if expects and case.expected_sql:
        raise InvalidInput(
            f"A case that expects a {expects} has no SQL. Make either `sql` or `expects` empty."
        )


def lacks_sql(case: Case) -> bool:
    return not (case.expected_sql or case.expects)


def as_phrasing(case: Case, queries: tuple[str, ...], follows: str) -> Case:
    """The case with its group's SQL, which answers it only after the same turn."""
    inherited = "" if follows == case.id else follows
    return replace(case, expected_sql=queries, follows=case.follows or inherited)


def _check_names(variables: Iterable[str]) -> None:
    for name in variables:
        if not re.fullmatch(r"\w+", name):
            raise InvalidInput(
                f"A variable's name has only letters, digits and `_`, unlike {name[:40]!r}."
            )
        if name in _RESERVED:
            raise InvalidInput(f"sqlassay fills in {{{{{name}}}}} itself. Rename that variable.")


def _items(written: Iterable[str]) -> tuple[str, ...]:
    """A list's distinct items. One cell of a file holds them all, with commas between."""
    return tuple(dict.fromkeys(filter(None, map(_trimmed, re.split("[,;]", ",".join(written))))))


def _trimmed(text: str) -> str:
    """As any file gives it back, so that an exported case imports unchanged."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def question_key(question: str) -> str:
    """macOS may save an accent apart from its letter."""
    return " ".join(unicodedata.normalize("NFC", question).split())


def database_meant(named: str, product: Product) -> str:
    """The database of a stored case, which may name none, or one that the product has lost."""
    only = next(iter(product.databases)) if len(product.databases) == 1 else DEFAULT_DATABASE
    return named or only


def identity(case: Case, product: Product) -> tuple[str, ...]:
    """What tells apart the cases that came without an id. It starts with database and question."""
    asked = database_meant(case.database, product), question_key(case.question)
    if not (case.follows or case.variables):
        return asked
    return *asked, case.follows, json.dumps(sorted(case.variables.items()))


def short_id(case: Case, product: Product, is_taken: Callable[[str], bool]) -> str:
    """Made from the question, so that one file gives the same ids on every machine."""
    seed = "\n".join(identity(case, product))
    while True:
        seed = hashlib.sha256(seed.encode()).hexdigest()
        # The letter keeps a spreadsheet from reading an id such as 1234e56 as a number.
        if not is_taken(candidate := f"q{seed[:7]}"):
            return candidate
