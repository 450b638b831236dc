"""Puts names in place of the ids in an expected result, as the database has them."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from sqlassay_server.assessment.forms.links import Form
from sqlassay_server.assessment.forms.missing_columns import is_a_name
from sqlassay_server.assessment.forms.series import Series, Sheet, Side
from sqlassay_server.assessment.wording import code, words_of
from sqlassay_server.model.schema import SchemaTable
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.query.lineage import Field

_MOST_IDS = 2000
_MOST_LOOKUPS = 2
_ID_WORDS = frozenset({"id", "code", "key"})
# Others would need each engine's own escapes.
_PLAIN_ID = re.compile(r"[\w .:/@+-]+")


def with_names(ids: Sheet, unpaired: list[Series], names: Sheet) -> tuple[Sheet, list[Form]] | None:
    """`ids` with a name for each of its unpaired ids that `names` may name. One query for each."""
    sheet, forms = list(ids), []
    lookups = ((key, *way) for key in unpaired for way in islice(_ways(key, names), 1))
    for key, column, fields in islice(lookups, _MOST_LOOKUPS):
        if found := _looked_up(key, column, fields):
            place = sheet.index(key)
            sheet[place : place + 1] = found
            row = key.values.index(key.distinct[0])
            example = f"{', '.join(each.shown(row) for each in found)} for {key.shown(row)}"
            detail = f"{code(key.name)} is given by its name in {code(column.table)}: {example}"
            forms.append(Form("name_for_id", detail))
    return (tuple(sheet), forms) if forms else None


def _ways(key: Series, names: Sheet) -> Iterator[tuple[Field, list[Field]]]:
    """The column that the id is or refers to, and the names that come from that column's table."""
    # Both trees cost more than all the rest, so the text must first give a reason.
    has_ids = key.kind is Kind.NUMBER or not _ID_WORDS.isdisjoint(key.side.words)
    has_names = any(x.kind is Kind.TEXT and is_a_name(x.side.sql + x.name) for x in names)
    if not (has_ids and has_names and key.term and key.term.as_field):
        return
    fields = (f for x in names if x.kind is Kind.TEXT and x.term for f in sorted(x.term.fields))
    named = [field for field in dict.fromkeys(fields) if is_a_name(field.column)]
    for table in key.side.probe.schema_index.tables if named else ():
        own = [field for field in named if field.table == table.name]
        column = own and _key_in(table, key.term.as_field, (key.side, names[0].side))
        if column and column not in own:
            yield column, own


def _key_in(table: SchemaTable, field: Field, sides: tuple[Side, Side]) -> Field | None:
    if field.table == table.name:
        declared = next(each for each in table.columns if each.name == field.column)
        words, subject = words_of(field.column), "".join(words_of(table.name))
        is_own = words[-1:] in (("id",), ("code",)) and "".join(words[:-1])[:-1] in subject
        return field if declared.primary_key or (is_own and not declared.references) else None
    joins = (join for side in sides if side.outline for join in side.outline.joins)
    for one, other in (way for join in joins for way in (join[:2], join[1::-1])):
        if one == field and other.table == table.name and _key_in(table, other, sides):
            return other
    own = next(each for each in sides[0].probe.schema_index.tables if each.name == field.table)
    target = next(each.references for each in own.columns if each.name == field.column)
    return Field(table.name, target[1], "") if target and target[0] == table.name else None


def _looked_up(key: Series, column: Field, fields: list[Field]) -> list[Series] | None:
    """None unless each id has one name, and names mostly tell the table's rows apart."""
    probe = key.side.probe
    texts = [f"{each:f}" if isinstance(each, Decimal) else str(each) for each in key.distinct]
    if not 0 < len(texts) <= _MOST_IDS or not all(map(_PLAIN_ID.fullmatch, texts)):
        return None
    listed = ", ".join(text if key.kind is Kind.NUMBER else f"'{text}'" for text in texts)
    names = ", ".join(field.quoted(probe.dialect) for field in fields)
    own, table = column.quoted(probe.dialect), column.table
    sql = f"""SELECT DISTINCT {own}, {names},
        (SELECT count(*) FROM (SELECT DISTINCT {names} FROM {table}) AS named) AS name_count,
        (SELECT count(DISTINCT {own}) FROM {table}) AS id_count
        FROM {table} WHERE {own} IN ({listed})"""
    found = probe.attempt(sql, _MOST_IDS + 1)
    if not found or found.row_count != len(texts):
        return None
    ids, *parts, name_count, id_count = Side(key.side.owner, sql, found, probe).sheet
    if 2 * Decimal(str(name_count.values[0])) < Decimal(str(id_count.values[0])):
        return None
    rows: dict[Hashable, int] = {each: row for row, each in enumerate(ids.values)}
    if rows.keys() != set(key.distinct):
        return None
    columns = (
        tuple(x if x is None else part.values[rows[x]] for x in key.values) for part in parts
    )
    return [replace(key, values=values, kind=Kind.TEXT) for values in columns]
