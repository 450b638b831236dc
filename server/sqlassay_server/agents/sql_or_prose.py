"""Tells SQL from the sentences around it. No parser can, since "I cannot" parses.

Cutting a right query would make it wrong, so whatever is in doubt counts as SQL.
"""

import re
from collections.abc import Iterator

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql.dialects import RECORDS
from sqlassay_server.sql.text.tokens import Token, TokenKind, tokenize

_QUOTED = r"""\b[eE]'(?:\\.|[^'\\])*+'|'[^']*'|"[^"]*"|(?P<tag>\$\w*\$).*?(?:(?P=tag)|\Z)"""
_COMMENT = r"--[^\n]*|/\*.*?(?:\*/|\Z)"
# The end of a fence, or a token of the model's template that its server let through.
_CLOSING = r"```|<\|\w+\|>|</\w+>(?![^\s<])|\[/SQL\]"
_LEXEME = re.compile(rf"{_QUOTED}|(?P<comment>{_COMMENT})|(?P<stop>[;\n]|{_CLOSING})", re.DOTALL)

_NAME = r"""(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w.$]+)"""
_GAP = rf"(?>\s|{_COMMENT})*+"
_STATEMENT = re.compile(
    rf"""(?>[\s(;]|{_COMMENT})*+(?P<opening>
        select\b | values\s*\( | (?:from|pivot|unpivot)\s+[\w"'(]
      | with\b{_GAP}(?:recursive\b{_GAP})?{_NAME}{_GAP}(?:\([^()]*\){_GAP})?(?:as|using\s+key)\b
      | insert\s+(?:or\s+\w+\s+)?into\b | (?:merge|replace)\s+into\b | delete\s+from\b
      | update\s+{_NAME}\s+(?:\w+\s+){{0,2}}set\b
      | (?:create|drop|alter)\s+(?:or\s+replace\s+)?(?:temp\w*\s+|unique\s+|materialized\s+)?
        (?:table|view|index|schema|database|macro|function|trigger|sequence|role|user)\b
      | (?:table|truncate|describe|summarize|pragma|set|call)\s+{_NAME}\s*(?:[;(=]|\Z)
      | attach\s+(?:database\s+)?' | copy\s+(?:\(|{_NAME}\s+(?:to|from)\s+')
      | (?:explain\s+(?:analyze\s+|query\s+plan\s+|\([\w\s,]*\)\s*)?|(?-i:describe|summarize)\s+)
        (?:select|with)\b
      | (?-i:(?:TABLE|TRUNCATE|DESCRIBE|SUMMARIZE|PRAGMA|ATTACH|COPY|SET|SHOW|EXPLAIN|CALL|BEGIN
        |COMMIT|ROLLBACK|VACUUM|CHECKPOINT|GRANT|INSTALL|LOAD|EXPORT|USE)\b(?!:))
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
# Rarer openings. A sentence has a capital, goes on with one of its own words, or ends in a stop.
_KEYWORDS = "with|from|table|declare|set|use|begin|explain|insert|delete|drop"
_KEYWORD_FIRST = re.compile(
    rf"""{_GAP}(?:select\  | from\  | (?:{_KEYWORDS}|{_KEYWORDS.upper()})[\s(;]
        (?!(?i:the|this|that|these|your)\ )(?![^\n]*(?::\s|[a-z][.!?]\s)))""",
    re.DOTALL | re.VERBOSE,
)
# "Select the rows that…", "From your schema, …".
_SENTENCE_THAT_OPENS_LIKE_SQL = re.compile(
    r"""(?:[Ss]elect|[Ff]rom)\s+(?:the|an?|one|which|what|your|this|these|those|my|our)\s+
        (?!(?:from|as|where|join|left|inner|limit|order|group|select|is|in|and|or)\b)[a-z]+[\s,.:]
      | from\ [\w.]+\ import\ (?!where|join|limit)\w
      | (?:Select|[Ff]rom)\ (?:(?!--|/\*|\ ')[^\n])*[a-z][.:!?][\ \t\r]*(?:\n|\Z)""",
    re.VERBOSE,
)
# A line that no query could hold: bold type, a label, a sentence's first words, or its full stop.
_WORDS = re.compile(
    r"""[\ \t]*+(?:
        \*\*[^\W\d][^\n*]*\*\* | [^\n'"\#/-]{0,1000}+(?<=[\u3002\uff1a])
      | (?:Explanation|Notes?|Assumptions?|(?:SQL)?Result|SQLQuery|Output|Observation
          |(?:Final\ )?Answer):(?:\s|\Z)
      | (?:This|That|These|The|It|I|Here|You|We|Let|Please|Sorry|However|Note\ that)(?:'\w+)?,?
        \ (?!(?:as|on|in|like|between|not|and|or|from|where|union|limit|is\ n(?:ull|ot\ null)
          |(?:\w+\ ){0,2}join|\w+\ by)\b)[a-z']+\ [\w`]
      | (?:(?:[-*]|\d\.)\ )?
        [A-Z][a-z']*,?\ (?:(?!--|/\*|\ ')[^\n]){0,2000}\ [`\w]*[a-z`][.:!?][\ \t\r]*(?:\n|\Z)
    )""",
    re.VERBOSE,
)
# Before a clause, a heading is one of MySQL's comments.
_HEADING = r"""\ [A-Z](?![^\n]*\n\s*(?:AND|OR|FROM|WHERE|HAVING|LIMIT|UNION
    |(?i:(?:group|order)\ by|(?:\w+\ ){0,2}join)|and|or|from|where|having|limit|union)\s)"""
_PROSE = re.compile(rf"{_WORDS.pattern} | [\ \t]*+(?:\*\*\w | \#\#+{_HEADING})", re.VERBOSE)
# Within a query these could be a comment, arithmetic or a subquery, but not after a blank line.
_PARAGRAPH = re.compile(
    rf"""[\ \t\r]*+\n(?:
        \#{_HEADING} | (?:[-*]|\d\.)\ (?:\*\*|`[^`\n]+`:?\ [a-z]|[A-Z][a-z]+\ [a-z])
      | \([A-Z][a-z]+:?\ [^\n]*[a-z]\.\)
    )""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(
    r"(?:[,({=]|\b(?:select|distinct|from|join|where|on|and|or|by|when|then|else))\s*\Z", re.I
)
_REST_OF_LINE_IS_BLANK = re.compile(r"[ \t\r]*+(?:--[^\n]*)?\n")
# Only with one of these do engines disagree on what is quoted.
_DIALECTS_DIFFER = re.compile(r"""[\\`#[]|/[/*]|'''|"{3}""")
_LONGEST_TOKENIZED = 50_000


def is_statement(text: str) -> bool:
    """Whether it opens as SQL does, be that a query or a write."""
    return bool(first_keyword(text))


def may_be_statement(text: str) -> bool:
    """For a field that is meant to hold SQL, where a first keyword is enough."""
    return is_statement(text) or bool(_KEYWORD_FIRST.match(text))


def first_keyword(text: str) -> str:
    """In lower case, or "" if the text does not open as SQL."""
    match = _STATEMENT.match(text)
    if match is None or _SENTENCE_THAT_OPENS_LIKE_SQL.match(text, match.start("opening")):
        return ""
    return re.split(r"\W", match["opening"], maxsplit=1)[0].lower()


def is_prose(text: str) -> bool:
    return _PROSE.match(text) is not None


def end_of_sql(text: str, start: int) -> int:
    """Where commentary begins. A second statement is kept, for the gate to refuse."""
    for lexeme in _LEXEME.finditer(text, start):
        stop, after = lexeme["stop"], lexeme.end()
        if stop not in (None, ";", "\n"):
            return lexeme.start()
        is_words = stop and (_PROSE.match(text, after) or _PARAGRAPH.match(text, after))
        if is_words and not _is_unfinished(text, start, after):
            return after
        ends_a_line = stop == ";" and _REST_OF_LINE_IS_BLANK.match(text, after)
        if ends_a_line and not is_statement(text[after : after + 2000]):
            return after
    return len(text)


def has_words(sql: str) -> bool:
    """Whether a text that opens as SQL goes on with what no query could hold."""
    for lexeme in _LEXEME.finditer(sql):
        stop, after = lexeme["stop"], lexeme.end()
        if stop not in (None, ";", "\n"):
            return True
        if stop and _WORDS.match(sql, after) and not _is_unfinished(sql, 0, after):
            return True
    return False


def _is_unfinished(text: str, start: int, end: int) -> bool:
    return bool(_UNFINISHED.search(without_comments(text[max(start, end - 200) : end])))


def as_engines_read(sql: str) -> Iterator[str]:
    """The text with its literals, quoted names and comments emptied, in each way that fits it."""
    if len(sql) > _LONGEST_TOKENIZED or not _DIALECTS_DIFFER.search(sql):
        return
    for dialect in RECORDS:
        try:
            tokens = tokenize(sql, dialect.name, comments=True)
        except InvalidSql:
            continue
        ends = (0, *(token.end for token in tokens))
        yield "".join(
            sql[end : t.start] + _emptied(t) for end, t in zip(ends, tokens, strict=False)
        )


def _emptied(token: Token) -> str:
    if token.kind is TokenKind.COMMENT:
        return " "
    # To some engines, a whole fenced block is a quoted name.
    is_name = token.kind is TokenKind.QUOTED_NAME and not token.text.startswith("```")
    if is_name and token.text.isprintable() and token.text[0] != "[":
        return "`x`"
    return "''" if is_name or token.kind is TokenKind.STRING else token.text


def without_comments(sql: str) -> str:
    return _LEXEME.sub(lambda lexeme: " " if lexeme["comment"] else lexeme[0], sql)


def without_quotations(sql: str) -> str:
    """Without its literals, quoted names and comments."""
    return _LEXEME.sub(lambda lexeme: lexeme["stop"] or " ", sql)
