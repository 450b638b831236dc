"""Finds where a query reads the clock, and pins it by putting a constant in each such place."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.sql.dialects import RECORDS, dialect_named
from sqlassay_server.sql.text.brackets import text_of
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

_TIME_TYPES = ("DATE", "TIME", "TIMETZ", "TIMESTAMP", "TIMESTAMPTZ", "ZONE")
_ENDS_AN_ITEM = (",", ")", ";", "FROM", "WHERE", "ORDER", "LIMIT", "UNION", "EXCEPT", "INTERSECT")
_BEFORE_A_BOUND = ("<", "<=", ">", ">=", "BETWEEN", "AND")
_CLOCKS = [record.clock for record in RECORDS]
# A number between the brackets of these is a time to convert, and no precision.
_READS_A_NUMBER = {"UNIX_TIMESTAMP", *(name for each in _CLOCKS for name in each.time_functions)}
# A database's owner may add a function of another engine's, and it will do the same.
_CALLED_ANYWHERE = {n for each in _CLOCKS for n in (*each.words, *each.calls)} - _READS_A_NUMBER


class _Edit(NamedTuple):
    start: int
    end: int
    # With the fields of `_spellings`.
    template: str


class _Call(NamedTuple):
    """The brackets after a name."""

    closing: int
    arguments: int


def pin_clock(sql: str, dialect: str, now: datetime) -> str:
    """The SQL with `now`, in the session's zone, for the present. Raises InvalidSql."""
    refuse_unless_pinnable(dialect)
    spellings, parts, done = _spellings(now), [], 0
    for edit in sorted(_Query(tokenize(sql, dialect), dialect).edits()):
        parts += [sql[done : edit.start], edit.template.format_map(spellings)]
        done = edit.end
    return "".join([*parts, sql[done:]])


def refuse_unless_pinnable(dialect: str) -> None:
    # A generic record knows some words for the clock, and no constant for them.
    if not all(dialect_named(dialect).clock.words.values()):
        raise InvalidInput(
            f"`as_of` cannot be used with the dialect {dialect}, since not all its ways to read "
            "the clock are known. Remove `as_of`, and write the dates in the questions and the SQL."
        )


def clock_readings(sql: str, dialect: str, *, even_unsure: bool = False) -> list[str]:
    """Each piece of `sql` that reads the present, as written, such as `date('now', '-1 day')`.

    With `even_unsure`, a string such as 'now' is a piece by itself, wherever it stands, if the
    engine can take it for a time. So is the quoted name of `"now"()`. Raises InvalidSql.
    """
    tokens = tokenize(sql, dialect)
    spans = dict.fromkeys(_Query(tokens, dialect).readings(even_unsure))
    return [text_of(tokens[first : last + 1]) for first, last in spans]


class _Query:
    def __init__(self, tokens: Sequence[Token], dialect: str) -> None:
        self._tokens, self._clock = tokens, dialect_named(dialect).clock
        self._calls = _calls_in(tokens)
        self._select_items = _select_items(tokens) if self._clock.names_columns else {}

    def edits(self) -> Iterator[_Edit]:
        clock = self._clock
        time_function_ends = -1
        for at, token in enumerate(self._tokens):
            if token.kind is TokenKind.WORD and not self._is_a_name(at):
                if edits := list(self._of_word(at)):
                    yield from (*edits, *self._name_for(at))
                if self._key(at) in clock.time_functions and (call := self._calls.get(at + 1)):
                    time_function_ends = max(time_function_ends, call.closing)
            elif at < time_function_ends:
                yield from self._of_time_argument(at)
            elif (constant := self._typed_string(at)) and self._is_typed_as_time(at):
                yield _Edit(token.start, token.end, constant)

    def readings(self, even_unsure: bool) -> Iterator[tuple[int, int]]:
        """The places of the first and the last token of each."""
        clock = self._clock
        time_functions: list[tuple[int, int]] = []
        for at, token in enumerate(self._tokens):
            name, call = self._key(at), self._calls.get(at + 1)
            while time_functions and time_functions[-1][1] < at:
                time_functions.pop()
            is_quoted_call = call and name[0] == '"' and name[1:-1] in _CALLED_ANYWHERE
            if even_unsure and (token.text.lower() in clock.strings or is_quoted_call):
                yield at, at
            elif token.kind is not TokenKind.WORD:
                if clock.time_functions and any(self._of_time_argument(at)):
                    yield from time_functions[-1:]
                elif not self._typed_string(at):
                    continue
                elif self._is_typed_as_time(at) or self._key(at - 1) in _BEFORE_A_BOUND:
                    is_argument = self._key(at - 1) == "(" and self._key(at + 1) == ")"
                    yield (at - 2, at + 1) if is_argument else (at, at)
            elif self._is_a_name(at) and not (call and self._key(at - 1) == "."):
                continue
            elif name in clock.words and (call or self._key(at - 1) != "."):
                yield at, at
            elif call and (name in _CALLED_ANYWHERE or any(self._of_word(at))):
                yield at, call.closing
            elif call and name in clock.time_functions:
                time_functions.append((at, call.closing))

    def _of_word(self, at: int) -> Iterator[_Edit]:
        clock = self._clock
        tokens, name, call = self._tokens, self._key(at), self._calls.get(at + 1)
        is_qualified = self._key(at - 1) == "."
        start = tokens[at - 2 if is_qualified else at].start
        if call is None:
            if name in clock.words and not is_qualified:
                yield _Edit(start, tokens[at].end, clock.words[name])
            return
        closing = tokens[call.closing]
        has_precision = call.closing == at + 3 and tokens[at + 2].kind is TokenKind.NUMBER
        whole = clock.words.get(name) or clock.calls.get(name)
        around = (call.arguments == 1 and clock.with_one_argument.get(name)) or (
            call.arguments and clock.with_arguments.get(name)
        )
        if around:
            before, _, after = around.partition("…")
            yield _Edit(start, tokens[at + 1].end, before)
            yield _Edit(closing.start, closing.end, after)
        elif whole and (not call.arguments or (has_precision and name not in _READS_A_NUMBER)):
            yield _Edit(start, closing.end, whole)

    def _name_for(self, at: int) -> Iterator[_Edit]:
        """PostgreSQL names a column after its function, and the query may use that name."""
        first = at - 2 if self._key(at - 1) == "." else at
        last = self._calls[at + 1].closing if at + 1 in self._calls else at
        while self._key(last + 1) == "::":
            last += 2
        if self._select_items.get(first) == last:
            end = self._tokens[last].end
            yield _Edit(end, end, f' AS "{self._key(at).lower()}"')

    def _of_time_argument(self, at: int) -> Iterator[_Edit]:
        """To SQLite's time functions, and only to them, 'now' is the clock and not a text."""
        token, before = self._tokens[at], self._key(at - 1)
        word = token.text.lower()
        if word in self._clock.strings and before in ("(", ",", "THEN", "ELSE"):
            yield _Edit(token.start, token.end, self._clock.strings[word])
        elif word in ("'subsec'", "'subsecond'") and before == "(":
            yield _Edit(token.start, token.start, "'{utc}', ")

    def _typed_string(self, at: int) -> str | None:
        """The constant for a string such as 'today', where its type makes it a time."""
        strings = {} if self._clock.time_functions else self._clock.strings
        return strings.get(self._tokens[at].text.lower())

    def _is_a_name(self, at: int) -> bool:
        """Whether the word is one that the query gives to something, or another schema's."""
        if self._key(at - 1) == ".":
            return self._key(at - 2) not in ("PG_CATALOG", "SAFE")
        after = self._calls[at + 1].closing + 1 if at + 1 in self._calls else at + 1
        names_a_cte = (self._key(after), self._key(after + 1)) == ("AS", "(")
        return names_a_cte or self._key(at - 1) == "AS" or self._key(at + 1) == "."

    def _is_typed_as_time(self, at: int) -> bool:
        """As in `DATE 'today'`, `date('today')`, `'today'::date` and `CAST('today' AS date)`."""
        before, after = self._key(at - 1), self._key(at + 1)
        is_cast = after == "::" or (after == "AS" and self._key(at - 2) == "CAST")
        named_at = at + 2 if is_cast else at - 2 if (before, after) == ("(", ")") else at - 1
        if is_cast and (self._key(named_at), self._key(named_at + 1)) == ("TEXT", "::"):
            named_at += 2
        return self._key(named_at) in _TIME_TYPES

    def _key(self, at: int) -> str:
        return self._tokens[at].text.upper() if 0 <= at < len(self._tokens) else ""


def _calls_in(tokens: Sequence[Token]) -> dict[int, _Call]:
    """By the place of the opening bracket."""
    calls: dict[int, _Call] = {}
    unclosed: list[int] = []
    commas: list[int] = []
    for at, token in enumerate(tokens):
        if token.key in ("(", "[", "{"):
            unclosed.append(at)
            commas.append(0)
        elif unclosed and token.key == ",":
            commas[-1] += 1
        elif unclosed and token.key in (")", "]", "}"):
            opening, count = unclosed.pop(), commas.pop()
            if token.key == ")":
                calls[opening] = _Call(at, count + (at > opening + 1))
    return calls


def _select_items(tokens: Sequence[Token]) -> dict[int, int]:
    """The place of the last token of each item of a select list, by that of its first."""
    items: dict[int, int] = {}
    # For each open bracket: where its current item began, if it is in a select list.
    starts: list[int | None] = [None]
    for at, key in enumerate([*(token.key for token in tokens), ";"]):
        if (first := starts[-1]) is not None and key in _ENDS_AN_ITEM:
            items[first] = at - 1
            starts[-1] = at + 1 if key == "," else None
        if key == "SELECT" or (key in ("DISTINCT", "ALL") and starts[-1] == at):
            starts[-1] = at + 1
        elif key in ("(", "["):
            starts.append(None)
        elif key in (")", "]") and starts[1:]:
            starts.pop()
    return items


def _spellings(now: datetime) -> dict[str, object]:
    local, utc = now.replace(tzinfo=None), now.astimezone(UTC).replace(tzinfo=None)
    return {
        "local": local.isoformat(" "),
        "offset": now.isoformat().removeprefix(local.isoformat()),
        "zone": getattr(now.tzinfo, "key", None) or now.isoformat()[-6:],
        "date": local.date(),
        "time": local.time(),
        "yesterday": local.date() - timedelta(1),
        "tomorrow": local.date() + timedelta(1),
        "utc": utc.isoformat(" "),
        "utc_date": utc.date(),
        "utc_time": utc.time(),
        "epoch": int(now.timestamp()),
        "in_words": now.strftime("%a %b %d %H:%M:%S.%f %Y %Z"),
    }
