"""The question that the comments above a saved query ask."""

import re
from collections.abc import Iterator

from sqlassay_server.agents.sql_or_prose import first_keyword

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_DECORATION = " \t-=*#/_~+|─━═"
_QUESTION_LABEL = re.compile(r"(?:(?:business )?question|q|prompt) ?\d* ?[:.)]\s*", re.I)
_LESSER_LABEL = re.compile(
    r"@?(?:title|description|desc|purpose|summary|goal|report|(?:query|task) ?\d*) ?:\s*"
    r"|\d{1,3}[.)] +",
    re.I,
)
_HEADER_LINE = re.compile(
    r"""@?(?:(?:last\ )?(?:created?|modified|updated|changed|edited|reviewed|written|requested)
            (?:\ (?:by|on|at|date))?
        |authors?|owner|maintainer|team|contact|e-?mail|date|version|revision|history|change\ ?log
        |file(?:\ ?name)?|name|id|ticket|jira|tags?|database|schema|dialect|source|usage|schedule
        |param(?:eter)?s?|returns?|depends[\ _]on|notes?|see|noqa|sqlfluff|liquibase|changeset)\ ?:
      | (?:created|written|generated|exported)\ (?:by|on)\b(?!.*\?) | (?-i:TODO|FIXME)\b | @\w
      | https?://\S+$ | \S+\.sql$ | databricks\ notebook\ source | command$""",
    re.I | re.VERBOSE,
)
_LICENCE = re.compile(
    r"copyright\b|\(c\) \d|©|spdx-|licen[cs]e ?:|licensed (?:under|to)\b|all rights reserved"
    r"|\w+ licen[cs]e$|(?:unless required by|permission is hereby|the software is provided)\b"
    r"|this (?:program|file|software|source code) is\b",
    re.I,
)
_CLAUSE = re.compile(
    r"(?:FROM|WHERE|(?:\w+ )?JOIN|(?:GROUP|ORDER) BY|HAVING|LIMIT)\b"
    r"|(?i:where|and|or) [\w.]+ ?(?:[=<>]|!=)|limit \d+;?$"
)
_ONLY_IN_SQL = re.compile(r"[*;=_]|\w\(")


def question_in(comments: str) -> str:
    """Of several paragraphs, the one labelled so, else the last that asks, else the last."""
    found = [each for block in _BLANK_LINE.split(comments) for each in _paragraphs(block)]
    ranked = [(rank, text.endswith(("?", "？")), at, text) for at, (rank, text) in enumerate(found)]
    return max(ranked)[-1] if ranked else ""


def _paragraphs(block: str) -> Iterator[tuple[int, str]]:
    """Each with the rank of its label."""
    paragraphs: list[tuple[int, list[str]]] = []
    # None within a licence or commented-out SQL, both of which run on to a gap or a label.
    words: list[str] | None = []
    rank, header_indent = 0, None
    for written in block.splitlines():
        line = _bare(written)
        label = _QUESTION_LABEL.match(line) or _LESSER_LABEL.match(line)
        indent = written.find(line)
        if label:
            rank, words = 2 if label.re is _QUESTION_LABEL else 1, []
            line = line[label.end() :]
        elif not line:
            # A label may stand above its text.
            rank, words = (rank, words) if words == [] else (0, [])
        elif _HEADER_LINE.match(line):
            rank, words, header_indent = 0, [], indent
            continue
        elif header_indent is not None and indent > header_indent:
            continue
        elif words is None and line.endswith("?") and line[0].isupper() and line[1:2].islower():
            words = []
        header_indent = None
        if _LICENCE.match(line) or _is_sql(line):
            rank, words = 0, None
        if line and words is not None:
            if not words:
                paragraphs.append((rank, words))
            words.append(line)
    for rank, lines in paragraphs:
        text = " ".join(" ".join(lines).split())
        # As in "Old version:", above the SQL that it introduces.
        if any(map(str.isalpha, text)) and not (text.endswith(":") and words is None):
            yield rank, text


def _bare(line: str) -> str:
    """Without the comment's marks and rulers. A sign that ends a word, as in C#, stays."""
    line = line.strip().removesuffix("*/").lstrip(_DECORATION).rstrip()
    kept = line.rstrip(_DECORATION)
    return kept if len(line) - len(kept) > 1 and line[len(kept) :] != "++" else line


def _is_sql(line: str) -> bool:
    if line.endswith("?") and not line.endswith(" ?"):
        return False
    keyword = first_keyword(line)
    if keyword in ("", "from", "values"):
        return bool(_CLAUSE.match(line))
    # "Select customers with two orders" is a request.
    is_capitalised = line.startswith(keyword.capitalize())
    return not is_capitalised or bool(_ONLY_IN_SQL.search(line))
