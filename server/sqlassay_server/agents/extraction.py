"""Finds the SQL in a reply that was written for a person.

It only ever cuts: the query is the agent's own text, wrong or dangerous as it may be.
"""

import json
import re
from itertools import islice
from typing import Any

from sqlassay_server.agents.sql_or_prose import (
    as_engines_read,
    end_of_sql,
    first_keyword,
    has_words,
    is_prose,
    is_statement,
    may_be_statement,
    without_comments,
    without_quotations,
)

_TAGS = "think|thinking|thought|reasoning|scratchpad"
# Beside a quote or a wildcard, a tag is in a literal of the query.
_START, _END = rf"(?<!['%])<(?:{_TAGS})>|\[THINK\]", rf"</(?:{_TAGS})>(?!['%])|\[/THINK\]"
# A literal or a comment, as far as one can be told among sentences. A tag or fence in it is text.
_QUOTATION = r"""(?<=\W)(?:'[^'\n]*'|"[^"\n]*")(?!\w)|/\*(?:(?!/\*).)*?\*/
    |(?<=\s)--\ [^\n]{0,300}+(?<!`)(?<!`\r)(?=\n)"""
_TAG = re.compile(r"<[/|\w]+>|THINK\]", re.IGNORECASE)
_REASONING = re.compile(
    rf"""(?P<whole>(?:{_START}).*?(?:{_END}|\Z))
      | (?P<end>{_END}|<\|channel\|>final<\|message\|>) | {_QUOTATION}""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_OPENS, _CLOSES = rf"(?:<(?:{_TAGS})>|(?-i:\[THINK\]))", rf"(?:</(?:{_TAGS})>|(?-i:\[/THINK\]))"
# A tag within a sentence, a table's row or a span of code is something that the reply tells of.
_MENTION = rf"""(?:(?<=[\w,|]\ )|(?<=[('%`])(?<!```)){_OPENS}(?:[^\n<]{{0,300}}{_CLOSES})?
    | {_OPENS}(?=[,:;)]|\.(?!\.)) | {_CLOSES}(?=[,.:;)%])
    | (?<=[\w,|]\ ){_CLOSES}(?=\ (?-i:[a-z|(])|\Z) | (?<=`){_CLOSES}(?=`(?![\w`]))"""
_REASONING_AMONG_WORDS = re.compile(
    rf"""{_MENTION} | (?P<whole>{_OPENS}.*?(?:{_CLOSES}|\Z))
      | (?P<end>{_CLOSES}|<\|channel\|>final<\|message\|>) | {_QUOTATION}""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_FENCE = re.compile(
    _QUOTATION
    + r"""|(?P<mark>`{3,}+|~{3,}+)[\ \t]*+
        (?: (?P<sql>\w{0,12}sql\w*|duckdb|postgres|snowflake|bigquery|spark|databricks)
            (?:\ \w+="[^"\n]*")*(?=\s)
          | (?!select\b|with\b|from\b)[\w+-]++(?=[\ \t\r]*\n) )?
        (?P<body>(?:'[^'\n]*'(?!\w)|"""
    + _QUOTATION
    + r"|.)*?)(?:(?P=mark)|\Z)",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_TAGGED = re.compile(r"<(sql|query|answer)>(.*?)(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_INLINE = re.compile(r"`([^`]+)`")
_MISSPELT = re.compile(r"[A-Z]{4,}\b[^\n.]*\bFROM\b|(?i:sel[a-z]{1,4}\s[^\n.]*\bfrom\b)")
_WRAPPED = re.compile(r'(?:\w+: *)?(\*\*|")(.*?)\1(?:\s*SQLResult:.*)?', re.DOTALL)
# Headings to Markdown, and comments to some engines.
REMARKS = re.compile(r"(?:(?:#|//)[^\n]*\n\s*)+")
OBJECT_AT_MARGIN = re.compile(r'^\{\s*"', re.MULTILINE)
_SQL_KEY = re.compile(r"(?:final|generated)?_?sql_?(?:query|statement)?", re.IGNORECASE)
# Where a query outside a fence may start: a line, after a label, or in mid-sentence.
_OPENING = re.compile(
    r"^(?=[ \t]*+\S)|(?:(?<=:)|(?<=\*\*))(?= )|(?<=\w:)(?=SELECT\s|WITH\s)"
    r"|(?<= )(?=WITH\s[^\n.(]{0,100}\(|SELECT\s[^\n]{0,500}\sFROM\s)",
    re.MULTILINE,
)
_QUERY_AT_MARGIN = re.compile(r"^(?:SELECT|WITH)\s", re.MULTILINE)
_LEADS_INTO_A_QUERY = re.compile(
    r"(?:\A|[);]|\b(?:union|all|distinct|except|minus|intersect|(?:union|all) by name))\Z", re.I
)
# What leaves a statement open, so that a SELECT after it is only its tail.
_LEFT_OPEN = re.compile(
    r"(?:\(|\b(?:AS|(?i:union(?: all)?|intersect)|EXCEPT)|(?:\A(?:WITH|with)\s|\bAS \().*\))\s*\Z",
    re.DOTALL,
)
_LEADS_INTO_FROM = re.compile(r"(?:\A|[:.!?>]|\*\*|\[SQL\])\s*\Z")
_FULL_STOP = re.compile(r"(?<=[^\d\s])\.\Z")
_ANNOUNCEMENT = re.compile(
    r"\b(?:final|correct\w*|fixed|instead|actually(?=,)|(?:it|all) together)\b.*:[\s*]*\Z"
    r"|\b(?:final|full|complete|corrected) (?:query|sql|answer)\b.*\s*\Z|\bSQLQuery:\s*\Z",
    re.IGNORECASE,
)
_OFFER = re.compile(r"\bif you\b.{0,12}\b(?:want|mean|need|prefer|like|us[ei])", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:if you|you can|you could|alternative\w*|optional\w*|to (?:see|check|verify))\b.*\Z"
    r"|^[#*]+ *(?:alternative|optional)"
    r"|(?:^|\. )[*(]*(?:if(?! we)|in case|or)\b[^.\n]*\W*\Z"
    r"|^\W*for (?:\w*sql\w*|sql server|oracle|postgres|snowflake|bigquery)\W*\Z",
    re.IGNORECASE | re.MULTILINE,
)
# These bound the work on a model that repeats itself until its tokens run out.
_MOST_OPENINGS = 20_000
_MOST_PASSAGES = 10
_LONGEST_QUOTED = 5000
_GLANCE = 500


def extract_sql(reply: str) -> str:
    """The reply's final query, or "" if it has none."""
    reply = reply.lstrip("\ufeff").strip()
    if (remarks := REMARKS.match(reply)) and _is_only_sql(reply[remarks.end() :]):
        reply = reply[remarks.end() :]
    if is_statement(reply) and _has_more_than_sql(reply) and _is_only_sql(reply):
        # What looks like a fence, a tag or a sentence is quoted, as some engine reads it.
        return reply
    if (sql := _in_json(reply)) is not None:
        return sql
    passages = reversed(_outside_reasoning(reply)[-_MOST_PASSAGES:])
    return next(filter(None, map(_in_passage, passages)), "")


def declared_sql(text: str) -> str:
    """The SQL in a field that is meant to hold some, or "" if it has only words.

    It is read as a reply is, but text that could be SQL as it stands is left whole.
    """
    text = text.strip()
    if _is_only_sql(text):
        return text
    if sql := extract_sql(text):
        return sql
    is_words = is_prose(text) or without_reasoning(text) != text or "```" in text
    is_empty = _in_json(text) == "" or not without_comments(text).strip()
    return "" if is_words or is_empty else text


def shows_query(text: str) -> bool:
    """Whether a query has a fence or a line to itself, unlike one that a message quotes."""
    return bool(_QUERY_AT_MARGIN.search(text.upper()) or "```" in text) and bool(extract_sql(text))


def without_reasoning(reply: str) -> str:
    return "\n".join(_outside_reasoning(reply))


def as_told(reply: str) -> str:
    """What a model told the user. A figure that it only considered is no claim, and no answer."""
    if not _TAG.search(reply):
        return reply
    said = "\n".join(_outside_reasoning(reply, _REASONING_AMONG_WORDS))
    return reply if said == reply else said.strip()


def _is_only_sql(text: str) -> bool:
    if not may_be_statement(text):
        return False
    return not _has_more_than_sql(text) or not all(map(_has_more_than_sql, as_engines_read(text)))


def _has_more_than_sql(text: str) -> bool:
    return has_words(text) or _has_reasoning(text)


def _has_reasoning(sql: str) -> bool:
    code = without_quotations(sql) if _TAG.search(sql) else ""
    return any(found.lastgroup for found in _REASONING.finditer(code))


def _outside_reasoning(reply: str, reasoning: re.Pattern[str] = _REASONING) -> list[str]:
    if is_statement(reply) and not _has_reasoning(reply):
        return [reply]
    passages, start = list[str](), 0
    for found in reasoning.finditer(reply):
        if found["whole"]:
            passages.append(reply[start : found.start()])
        # Some servers put the opening tag in the prompt, so that only the closing one comes back.
        elif found["end"]:
            passages.clear()
        start = found.end() if found.lastgroup else start
    return [*passages, reply[start:]]


def _in_passage(text: str) -> str:
    text = text.strip()
    if (wrapped := _WRAPPED.fullmatch(text)) and is_statement(wrapped[2]):
        text = wrapped[2]
    if (sql := _in_json(text)) is not None:
        return sql
    if is_statement(text) and "```" not in without_quotations(text):
        return _bare(text)
    readers = (_fenced, _tagged, _in_closing_json, _bare, _inline, _misspelt)
    return next(filter(None, (read(text) for read in readers)), "")


def _in_json(text: str) -> str | None:
    try:
        document: Any = json.loads(text, strict=False) if text.startswith("{") else {}
    except (ValueError, RecursionError):
        return None
    if keys := list(filter(_SQL_KEY.fullmatch, document)):
        key = "sql" if "sql" in keys else keys[-1]
        return declared_sql(document[key]) if isinstance(document[key], str) else ""
    # These may as well hold the question, or prose.
    for key in ("query", "answer"):
        if isinstance(document.get(key), str) and (sql := extract_sql(document[key])):
            return sql
    return None


def _in_closing_json(text: str) -> str:
    opening = OBJECT_AT_MARGIN.search(text)
    return (opening and _in_json(text[opening.start() :])) or ""


def _fenced(text: str) -> str:
    """The last block that is surest to be a query: models draft first and conclude last."""
    best, best_rank, end = "", (False, False, False), 0
    for fence in (found for found in _FENCE.finditer(text) if found["mark"]):
        before, end = text[max(end, fence.start() - _GLANCE) : fence.start()], fence.end()
        body = fence["body"].strip()
        body = _in_json(body) or body
        is_last = text.find(fence["mark"], end) < 0
        if best_rank[0] and _is_commentary(body, before.strip(), best, is_last=is_last):
            continue
        keyword = first_keyword(body)
        is_marked = bool(fence["sql"] and without_comments(body).strip())
        rank = (keyword in ("select", "with"), bool(keyword), is_marked)
        if any(rank) and rank >= best_rank:
            best, best_rank = body, rank
    return best


def _is_commentary(block: str, before: str, answer: str, *, is_last: bool) -> bool:
    """Whether a later block is a variant, a sketch or a quoted part of the answer."""
    if _OFFER.search(before.rpartition("\n")[2]) or "..." in without_quotations(block):
        return True
    if _ANNOUNCEMENT.search(before):
        return False
    part, whole = ("".join(sql.split()).rstrip(";") for sql in (block, answer[:_LONGEST_QUOTED]))
    # As when a model thinks again, and drops its filter or its limit.
    is_shortened = is_last and whole.startswith(part) and "from" in part.lower()
    return bool(_ASIDE.search(before)) or (part != whole and part in whole and not is_shortened)


def _tagged(text: str) -> str:
    bodies = [match[2].strip() for match in _TAGGED.finditer(text)]
    return next((body for body in reversed(bodies) if is_statement(body)), "")


def _bare(text: str) -> str:
    """The first query outside a fence, unless the reply goes on to announce another."""
    sql, end = "", 0
    for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
        start = opening.start()
        if start < end or not is_statement(text[start : start + _GLANCE] if start else text):
            continue
        before = text[max(end, start - _GLANCE) : start]
        if _is_tail(text[start : start + _GLANCE], before):
            continue
        on_its_line = before.rpartition("\n")[2]
        if not on_its_line.count("`") % 2 and (not sql or _ANNOUNCEMENT.search(before)):
            end = end_of_sql(text, start)
            sql = text[start:end].strip()
            if on_its_line or sql.startswith(("Select ", "From ")):
                sql = _FULL_STOP.sub("", _past_false_start(sql))
    return sql


def _is_tail(sql: str, before: str) -> bool:
    """Whether it is only the end of a broken statement, though it may run by itself."""
    if first_keyword(sql) == "from":
        return not _LEADS_INTO_FROM.search(before)
    return bool(_LEFT_OPEN.search(before))


def _past_false_start(sql: str) -> str:
    """A sentence may open like a query, or mention one, ahead of the query itself."""
    # After any other opening, such as INSERT or FROM, a SELECT is part of the statement.
    if first_keyword(sql) == "select" and (query := _QUERY_AT_MARGIN.search(sql, 1)):
        before = without_quotations(sql[: query.start()]).rstrip()
        if before.count("(") == before.count(")") and not _LEADS_INTO_A_QUERY.search(before):
            return sql[query.start() :]
    return sql


def _inline(text: str) -> str:
    spans = [span.strip() for span in _INLINE.findall(text)]
    return next((span for span in reversed(spans) if is_statement(span) and " " in span), "")


def _misspelt(text: str) -> str:
    return text if _MISSPELT.match(text) and not is_prose(text) else ""
