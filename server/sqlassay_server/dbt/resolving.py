"""Turns SQL with ref() and source() into SQL that a database can run."""

import re
from itertools import pairwise

from sqlassay_server.dbt.jinja_tags import Edit, Tag, edited, may_hold_jinja, tags_in
from sqlassay_server.dbt.manifest import Node
from sqlassay_server.dbt.relations import Relations
from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.sql import single_query
from sqlassay_server.sql.text.names import as_name, unquoted, written_name
from sqlassay_server.sql.text.tokens import TokenKind, tokenize


def resolve(relations: Relations, sql: str) -> str:
    """All but the tags stays as it was written. Raises InvalidSql."""
    if not (may_hold_jinja(sql) and (tags := tags_in(sql, relations.dialect))):
        return sql
    nodes = [tag.reference and relations.manifest.find(tag.reference) for tag in tags]
    blanked = edited(sql, ((tag.start, tag.end, " ? ") for tag in tags))
    taken = _possible_ctes(blanked, relations.dialect)
    ephemeral: dict[Node, str] = {}

    def name_of(node: Node) -> str:
        if not node.relation:
            own = f"__dbt__cte__{node.title}".replace(".", "_")
            own += f"_{len(ephemeral)}" * (own in ephemeral.values())
            return written_name(ephemeral.setdefault(node, own), relations.dialect, ())
        # In `WITH orders AS (... {{ ref('orders') }})`, the bare name would mean the CTE.
        table = relations.tables.get(node)
        is_hidden = table is not None and table.path[-1].casefold() in taken
        return relations.name_of(node, with_schema=is_hidden)

    names = [name_of(node) if node else "" for node in nodes]
    plain = edited(sql, (_spaced(sql, tag, name) for tag, name in zip(tags, names, strict=True)))
    ctes = [f"{name_of(node)} AS (\n{_query_of(node, relations)}\n)" for node in ephemeral]
    return _with_ctes(plain, ", ".join(ctes), relations.dialect) if ctes else plain.strip()


def _spaced(sql: str, tag: Tag, name: str) -> Edit:
    """dbt's names are in quotes, and so may touch a word, as in `FROM{{ ref('a') }}o`."""
    sides = sql[tag.start - 1 : tag.start], sql[tag.end : tag.end + 1]
    before, after = (" " * bool(re.match(r"\w", side)) for side in sides)
    return tag.start, tag.end, f"{before}{name}{after}" if name else " "


def _possible_ctes(sql: str, dialect: str) -> set[str]:
    """One name too many costs only a qualifier."""
    return {
        (unquoted(name.text) if name.kind is not TokenKind.WORD else name.text).casefold()
        for name, after in pairwise(tokenize(sql, dialect))
        if (as_name(name) or name.kind is TokenKind.STRING) and after.key in ("AS", "(")
    }


def _query_of(model: Node, relations: Relations) -> str:
    """An ephemeral model's SQL, in this database's names."""
    if not model.sql:
        raise InvalidSql(
            f"`{model.title}` is ephemeral, and the dbt manifest lacks its compiled SQL. "
            "Run `dbt compile`, or use a model that is a table or a view."
        )
    sql = single_query(model.sql, relations.dialect)
    named = {x.relation: x for x in relations.manifest.nodes if x.parts and x.relation in sql}
    tokens = tokenize(sql, relations.dialect)
    ends = {token.end for token in tokens}
    edits: list[Edit] = []
    for token in tokens:
        for relation, node in named.items():
            end = token.start + len(relation)
            is_free = not edits or edits[-1][1] <= token.start
            if is_free and sql.startswith(relation, token.start) and end in ends:
                edits.append((token.start, end, relations.name_of(node, with_schema=True)))
    return edited(sql, edits)


def _with_ctes(sql: str, ctes: str, dialect: str) -> str:
    """Ahead of the query's own, as dbt puts them."""
    sql = single_query(sql, dialect)
    first, second, *_ = *tokenize(sql, dialect), None
    if first is None or first.key != "WITH":
        return f"WITH {ctes}\n{sql}"
    end = second.end if second and second.key == "RECURSIVE" else first.end
    return f"{sql[:end]} {ctes},{sql[end:]}"
