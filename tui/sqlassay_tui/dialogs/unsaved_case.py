"""A case's unsaved text, with the query that is open in the user's own editor."""

from contextlib import suppress
from typing import Any

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.dialogs.unsaved_edit import UnsavedEdit
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.unsaved_text import Key

_SETTINGS = ("context", "rubric", "group", "must_pass", "as_of", "policy")
_ASKING = ("follows", "expects", "variables")
EDITED = ("question", "expected_sql", "tags", "database", *_SETTINGS, *_ASKING)
# Which query is in the user's editor, counted from 1. Otherwise 0.
_OUTSIDE = "query_in_your_editor"


class UnsavedCase(UnsavedEdit):
    def __init__(self, shell: Shell, product: str, stored: Case) -> None:
        new = f"a new turn after {stored.follows}" if stored.follows else "a new case"
        subject = f"case {stored.case_id}" if stored.name else new
        # What a new case opens with, such as its database, may differ the next time.
        base = _fields(stored if stored.name or stored.follows else Case())
        super().__init__(shell, Key(product, subject), base)
        self._case = stored

    def case(self) -> Case:
        """The stored case with what was typed."""
        case = Case()
        case.CopyFrom(self._case)
        for name, value in self.restored.items():
            if name != _OUTSIDE:
                with suppress(ParseError):
                    typed = ParseDict({name: value}, Case(), ignore_unknown_fields=True)
                    case.ClearField(name)  # type: ignore[arg-type]
                    case.MergeFrom(typed)
        written = self._shell.unsaved.get_lent(self.key)
        if (number := self.restored.get(_OUTSIDE)) and written is not None:
            case.expected_sql[number - 1 : number] = [written]
        return case

    def keep_case(self, case: Case) -> None:
        self.keep(self._stored if case == self._case else _fields(case))

    def keep_while_outside(self, case: Case, queries: list[str], place: int) -> None:
        """`queries` has the empty ones too, since one of those may be the one at `place`."""
        self.keep(_fields(case) | {"expected_sql": list(queries), _OUTSIDE: place + 1})


def _fields(case: Case) -> dict[str, Any]:
    every = MessageToDict(
        case, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    # Only the policy can be absent.
    return {name: every.get(name, {}) for name in ("case_id", *EDITED)} | {_OUTSIDE: 0}
