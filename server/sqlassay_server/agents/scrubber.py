"""Makes text from outside fit to store: valid UTF-8, free of secrets, and bounded."""

import json
import re
from collections.abc import Sequence

from sqlassay_server.model.answer import ShownTable, Turn
from sqlassay_server.model.environment import Environment

LONGEST_LINE = 600
LONGEST_TEXT = 100_000
# A transcript travels in one gRPC message, which holds 4 MiB.
LONGEST_TRANSCRIPT = 600_000
_JSON_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_SURROGATE = re.compile("[\ud800-\udfff]")


class Scrubber:
    """It redacts before it shortens, since a small part of a secret would not be recognised.

    `public` is text that is stored as it is, so that what it holds need not leave a query.
    """

    def __init__(self, environment: Environment, public: str = "") -> None:
        self._environment = environment
        self._public = public

    def sql(self, sql: str) -> str:
        return valid_utf8(self._environment.redact_sql(sql, self._public))

    def table(self, table: ShownTable) -> ShownTable:
        """As sparing as with SQL, since a blanked word would change the verdict here too."""

        def cell(quoted: re.Match[str]) -> str:
            if "\\" not in quoted[0]:
                return f'"{self.sql(quoted[0][1:-1])}"'
            return json.dumps(self.sql(json.loads(quoted[0])), ensure_ascii=False)

        return ShownTable(tuple(map(self.sql, table.columns)), _JSON_TEXT.sub(cell, table.rows))

    def text(self, text: str, longest: int = LONGEST_TEXT) -> str:
        return shortened(valid_utf8(self._environment.redact(text)), longest)

    def reply(self, text: str, sql: str) -> str:
        """Its query stays as `sql` leaves it, or the query would be read as a claim in words."""
        around = text.split(sql) if sql else [text]
        blanked = self.sql(sql).join(map(self._environment.redact, around))
        return shortened(valid_utf8(blanked), LONGEST_TEXT)

    def line(self, text: str) -> str:
        line = " ".join(self.text(text).split())
        return line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"

    def transcript(self, turns: Sequence[Turn]) -> tuple[Turn, ...]:
        longest = LONGEST_TEXT
        while sum(min(len(turn.content), longest) for turn in turns) > LONGEST_TRANSCRIPT:
            longest //= 2
        return tuple(Turn(turn.role, self.text(turn.content, longest)) for turn in turns)


def valid_utf8(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[:half]}[… {len(text) - 2 * half:,} characters left out …]{text[-half:]}"
