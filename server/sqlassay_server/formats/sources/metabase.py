"""Metabase's saved questions, as its API, its own database or its serialization gives them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlassay_server.formats.sources.json_records import json_object
from sqlassay_server.formats.sources.placeholders import has_placeholders
from sqlassay_server.formats.sources.reader import Reader
from sqlassay_server.formats.sources.record import LONGEST_SQL, TOO_LONG_SQL, BrokenFile, Record
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.formats.yaml_text import load_yaml
from sqlassay_server.model.errors import InvalidInput
from sqlassay_server.model.sighting import Found, LeftOut, Sighting, Why
from sqlassay_server.sql.text.tokens import backslash_escapes

ARCHIVED = "archived in Metabase"
QUERY_BUILDER = "made in Metabase's query builder, so it has no SQL"

_LONGEST_YAML = 1_000_000
_IS_YAML = re.compile(r"^dataset_query:", re.MULTILINE)
# A comment may end an optional clause, as in `[[ {{day}} --]] current_date`.
_PART = re.compile(
    r"""\[\[ | \]\] | \{\{(?P<tag>[^{}]*+)\}\}
      | '[^']*' | --(?:(?!\]\])[^\n])* | /\*.*?(?:\*/|\Z) | [^\[\]{'/-]+ | .""",
    re.DOTALL | re.VERBOSE,
)
# What a default must look like, by its variable's type, and whether it is written in quotes.
_VALUES = {
    "text": (re.compile(r".*", re.DOTALL), True),
    "date": (re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.]+)?"), True),
    "number": (re.compile(r"-?\d+(?:\.\d+)?"), False),
    "boolean": (re.compile(r"true|false", re.I), False),
}


@dataclass
class _Clause:
    """The whole query, or a part of it in double brackets."""

    parts: list[str] = field(default_factory=list)
    has_variable: bool = False
    lacks_value: bool = False


class MetabaseCards(Reader):
    title = "Metabase's cards"

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect

    def knows(self, file: SourceFile) -> bool:
        cards = (card for entry in file.first_records for card in _cards(entry))
        return bool(_IS_YAML.search(file.opening)) or any("dataset_query" in x for x in cards)

    def read(self, file: SourceFile) -> Iterator[Found]:
        for record in _yaml_records(file) if _IS_YAML.search(file.opening) else file.records():
            if record.fields is None:
                yield LeftOut(file.name, record.place, record.why)
                continue
            for card in _cards(record.fields):
                place = f"card {card['id']}"[:40] if card.get("id") else record.place
                sql, why = self._sql_of(card)
                if why:
                    yield LeftOut(file.name, place, why)
                else:
                    yield Sighting(file.name, place, sql, str(card.get("name") or "").strip())

    def _sql_of(self, card: dict[str, Any]) -> tuple[str, str]:
        """Its SQL, or else why there is none."""
        if str(card.get("archived")).lower() in ("true", "t", "1"):
            return "", ARCHIVED
        query = _mapping(card.get("dataset_query"))
        stages = query.get("stages")
        if isinstance(stages, list) and len(stages) == 1:
            native = _mapping(stages[0])
            template = native.get("native")
        else:
            native = _mapping(query.get("native"))
            template = native.get("query")
        if not isinstance(template, str) or not template.strip():
            is_built = template is None and (stages or query.get("query"))
            return "", QUERY_BUILDER if is_built else Why.NO_SQL
        if len(template) >= LONGEST_SQL:
            return "", TOO_LONG_SQL
        tags = native.get("template-tags") or native.get("template_tags")
        if isinstance(tags, list):
            tags = {str(tag.get("name")): tag for tag in map(_mapping, tags)}
        sql = self._filled(template, _mapping(tags))
        if sql is None or has_placeholders(sql, self._dialect):
            return "", Why.PLACEHOLDERS
        return sql.strip(), ""

    def _filled(self, template: str, tags: dict[str, Any]) -> str | None:
        """As Metabase runs it when nobody has set a filter. None if it would not."""
        clauses, size = [_Clause()], 0
        for part in _PART.finditer(template):
            clause = clauses[-1]
            if part[0] == "[[":
                clauses.append(_Clause())
            elif part[0] == "]]" and len(clauses) > 1:
                clauses.pop()
                text = "" if clause.lacks_value else "".join(clause.parts)
                # Without a variable it is an array of arrays.
                clauses[-1].parts.append(text if clause.has_variable else f"[[{text}]]")
            elif part["tag"] is None:
                clause.parts.append(part[0])
            else:
                value = self._value(_mapping(tags.get(part["tag"].strip())), len(clauses) > 1)
                if value is None or (size := size + len(value)) > LONGEST_SQL:
                    return None
                clause.has_variable = True
                clause.lacks_value |= not value
                clause.parts.append(value)
        if any(each.lacks_value for each in clauses):
            return None
        return "[[".join("".join(each.parts) for each in clauses)

    def _value(self, tag: dict[str, Any], is_optional: bool) -> str | None:
        """Empty if it has none, and None if it has one that only Metabase can write."""
        kind, default = str(tag.get("type", "text")), tag.get("default")
        if kind not in (*_VALUES, "dimension"):
            return None
        if default in (None, "", []):
            if tag.get("required"):
                return None
            return "1 = 1" if kind == "dimension" and not is_optional else ""
        if kind == "dimension":
            return None
        form, is_quoted = _VALUES[kind]
        values = list(map(str, default if isinstance(default, list) else [default]))
        if not all(map(form.fullmatch, values)):
            return None
        # Brackets keep `a -{{n}}` from becoming a comment.
        return ", ".join(
            self._quoted(x) if is_quoted else f"({x})" if x.startswith("-") else x for x in values
        )

    def _quoted(self, text: str) -> str:
        if backslash_escapes(self._dialect):
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return "'" + text.replace("'", "''") + "'"


def _mapping(value: object) -> dict[str, Any]:
    """Metabase's own database keeps it as text."""
    value = json_object(value) if isinstance(value, str) else value
    return value if isinstance(value, dict) else {}


def _cards(entry: dict[str, Any]) -> list[dict[str, Any]]:
    """A dashboard's cards, or the entry itself."""
    placed = entry.get("dashcards") or entry.get("ordered_cards")
    if not isinstance(placed, list):
        return [entry]
    cards = (_mapping(_mapping(each).get("card")) for each in placed)
    return [card for card in cards if card.get("dataset_query")]


def _yaml_records(file: SourceFile) -> Iterator[Record]:
    with file.text() as stream:
        text = stream.read(_LONGEST_YAML)
    if len(text) == _LONGEST_YAML:
        raise BrokenFile("too long for one of Metabase's cards")
    try:
        documents = load_yaml(text, file.name)
    except InvalidInput:
        raise BrokenFile("not valid YAML") from None
    for number, document in enumerate(documents, 1):
        yield Record(f"entry {number}", document if isinstance(document, dict) else None)
