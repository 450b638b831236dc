"""Files of SQL, in which the comment above a statement is its question."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sqlassay_server.agents.sql_or_prose import is_statement
from sqlassay_server.formats.sources.leading_comment import question_in
from sqlassay_server.formats.sources.placeholders import has_placeholders
from sqlassay_server.formats.sources.reader import Reader
from sqlassay_server.formats.sources.record import LONGEST_SQL, BrokenFile, unreadable
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.sighting import Found, LeftOut, Sighting, Why
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

UNCLOSED = unreadable("a quote or a comment is never closed")

_LONGEST_PIECE = 3 * LONGEST_SQL
_NAME = re.compile(r"\.sql(\.gz)?$", re.I)
_OF_ANOTHER_KIND = re.compile(r"\.(csv|tsv|md|py)(\.gz)?$|dockerfile$", re.I)
_CONFIG = re.compile(
    r"""\{\{-?\s*config\s*\((?:"[^"]*"|'[^']*'|[^'"{}]|\{(?!\{)|\}(?!\}\s*$))*?\)\s*-?\}\}""", re.M
)
_JINJA_COMMENT = re.compile(r"^([ \t]*)\{#((?:(?!\{#).)*?)#\}", re.DOTALL | re.MULTILINE)
_MAY_END = re.compile(r";\s*(?:--.*)?$")
_GO = re.compile(r"^[ \t]*GO[ \t]*$", re.MULTILINE)
_JOINS_QUERIES = ("UNION", "ALL", "DISTINCT", "EXCEPT", "INTERSECT", "MINUS", "NAME")


class SqlFiles(Reader):
    title = "saved SQL"

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect

    def knows(self, file: SourceFile) -> bool:
        if _NAME.search(file.name):
            return bool(file.opening.strip())
        return not _OF_ANOTHER_KIND.search(file.name) and is_statement(
            _plain(file.opening[:20_000])
        )

    def read(self, file: SourceFile) -> Iterator[Found]:
        is_empty = True
        for number, text, tokens in self._pieces(file.lines()):
            if tokens is None:
                is_empty = False
                yield LeftOut(file.name, f"line {number}", UNCLOSED)
                continue
            counted = 0
            for comments, code in _statements(text, tokens):
                is_empty = False
                number, counted = number + text.count("\n", counted, code[0].start), code[0].start
                sql = text[code[0].start : code[-1].end]
                if has_placeholders(sql, self._dialect):
                    yield LeftOut(file.name, f"line {number}", Why.PLACEHOLDERS)
                else:
                    yield Sighting(file.name, f"line {number}", sql, question_in(comments))
        if is_empty:
            yield LeftOut(file.name, "", Why.NO_SQL)

    def _pieces(self, lines: Iterable[str]) -> Iterator[tuple[int, str, Sequence[Token] | None]]:
        """Runs of whole statements, each with the number of its first line and its tokens."""
        held: list[str] = []
        first, size, tried = 1, 0, 0
        for line in lines:
            held.append(line)
            size += len(line)
            if not line or size > _LONGEST_PIECE:
                raise BrokenFile("a statement is too long or never ends, so the rest is lost")
            # A function's body has many such lines, and trying each would take quadratic time.
            if size > 1.1 * tried and _MAY_END.search(line[-500:]):
                text, tokens = self._tokenized(held)
                code = [each for each in tokens or () if each.kind is not TokenKind.COMMENT]
                tried = size
                if code and code[-1].key == ";":
                    yield first, text, tokens
                    first, size, tried, held = first + len(held), 0, 0, []
        yield first, *self._tokenized(held)

    def _tokenized(self, lines: list[str]) -> tuple[str, Sequence[Token] | None]:
        text = _plain("".join(lines))
        try:
            return text, tokenize(text, self._dialect, comments=True)
        except InvalidSql:
            return text, None


def _plain(text: str) -> str:
    """Without what is meant for dbt or an editor alone. Every line keeps its number."""
    text = _JINJA_COMMENT.sub(r"\1/*\2*/", _GO.sub(";", text.replace("\ufeff", "")))
    return _CONFIG.sub(lambda found: "\n" * found[0].count("\n"), text)


def _statements(text: str, tokens: Sequence[Token]) -> Iterator[tuple[str, list[Token]]]:
    """The comments above each, and its tokens. Between two queries a blank line may do for `;`."""
    code: list[Token] = []
    above, depth, has_select, end = "", 0, False, 0
    for token in tokens:
        if token.kind is TokenKind.COMMENT:
            continue
        gap = text[end : token.start]
        if end:
            # A comment on the line where a statement ends is about that one.
            gap = gap.partition("\n")[2]
        starts_query = token.key in ("SELECT", "WITH") and has_select and not depth and "\n" in gap
        if code and (token.key == ";" or (starts_query and code[-1].key not in _JOINS_QUERIES)):
            yield above, code
            code, depth, has_select = [], 0, False
        end = token.end
        if token.key != ";":
            above = above if code else gap
            code.append(token)
            depth += (token.key == "(") - (token.key == ")")
            has_select |= token.key == "SELECT" and not depth
    if code:
        yield above, code
