"""Rewrites a verified query of a Cortex semantic model, so that it runs without the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlassay_server.formats.tools.cortex_model import Model, Table, Term
from sqlassay_server.formats.tools.cortex_tables import (
    Inexpressible,
    Select,
    name_in,
    stored,
    tokens_of,
)
from sqlassay_server.sql.text.tokens import Token

_CLAUSES = ("SELECT", "FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "ORDER", "LIMIT")


@dataclass
class _Block:
    clause: str = ""
    has_star: bool = False


@dataclass
class _Read:
    written: str
    table: Table
    # A `*` may bring each of its columns into the result.
    is_whole: bool


def over_base_tables(sql: str, model: Model) -> str:
    """Defines in a WITH each logical table that the query reads, as `__name` or as `name`.

    Raises Inexpressible if the query uses a part of the model that cannot be written so.
    """
    try:
        tokens = tokens_of(sql)
    except Inexpressible:
        return sql
    if not (reads := _reads(tokens, model)):
        return sql
    used, mentioned = set(_used_names(tokens)), set(map(name_in, tokens))
    # Where two tables have a name, the query is taken to mean the one that can give it.
    given = {
        stored(term.name)
        for read in reads
        for term in read.table.columns
        if not _obstacle(model, read.table, term)
    }
    wanted = used - given
    for metric in model.metrics:
        if stored(metric.name) in wanted:
            raise Inexpressible(f"`{metric.name}` is a metric, whose value depends on the grouping")
    definitions = ",\n".join(
        f"{read.written} AS ({_definition(model, read, mentioned, wanted)})" for read in reads
    )
    if tokens[0].key != "WITH":
        return f"WITH {definitions}\n{sql}"
    opening = tokens[1 if tokens[1].key == "RECURSIVE" else 0].end
    return f"{sql[:opening]} {definitions},\n{sql[opening:].lstrip()}"


def _definition(model: Model, read: _Read, mentioned: set[str], wanted: set[str]) -> str:
    """`wanted` are the names that the query uses, and that no plain column has."""
    table, terms = read.table, []
    for term in (
        *table.columns,
        *(each for each in (*table.metrics, *table.filters) if stored(each.name) in wanted),
    ):
        name = stored(term.name)
        if why := _obstacle(model, table, term):
            if read.is_whole or name in wanted:
                raise Inexpressible(f"`{table.name}.{term.name}` {why}")
        elif read.is_whole or name in mentioned or not _needs_a_join(model, table, term):
            terms.append(term)
    try:
        return Select(model, table).query(terms)
    except Inexpressible as why:
        raise Inexpressible(f"`{table.name}` {why}") from None


def _obstacle(model: Model, table: Table, term: Term) -> str:
    try:
        Select(model, table).term(term)
    except Inexpressible as why:
        return str(why)
    return ""


def _needs_a_join(model: Model, table: Table, term: Term) -> bool:
    select = Select(model, table)
    select.term(term)
    return bool(select.joins)


def _reads(tokens: Sequence[Token], model: Model) -> list[_Read]:
    tables = {stored(table.name): table for table in model.tables}
    keys = ["", *(token.key for token in tokens), "", ""]
    blocks, reads, defined, shows_star = [_Block()], dict[str, _Read](), set(), False
    for at, token in enumerate(tokens):
        before, key, after, later = keys[at : at + 4]
        name, block = name_in(token), blocks[-1]
        if key == "(":
            blocks.append(_Block())
        elif key == ")" and blocks[1:]:
            blocks.pop()
        elif key in _CLAUSES:
            block.clause, block.has_star = key, block.has_star and key != "SELECT"
        elif key == "*" and before in ("SELECT", "DISTINCT", "ALL", ",", "."):
            block.has_star = True
            shows_star |= len(blocks) == 1 or before == "DISTINCT"
        elif (after, later) == ("AS", "("):
            defined.add(name)
        elif after != "." and before != "." and (table := tables.get(name.removeprefix("__"))):
            is_listed = before in ("FROM", "JOIN") or (before, block.clause) == (",", "FROM")
            if is_listed or name.startswith("__"):
                read = reads.setdefault(name, _Read(token.text, table, False))
                read.written, read.is_whole = token.text, read.is_whole or block.has_star
    for read in reads.values():
        read.is_whole &= shows_star
    return [read for name, read in reads.items() if name not in defined]


def _used_names(tokens: Sequence[Token]) -> Iterator[str]:
    """Those that may be of a table's columns, and so not one that the query has just given."""
    keys, aliases = ["", *(token.key for token in tokens), ""], set()
    for token, before, after in zip(tokens, keys, keys[2:], strict=False):
        name = name_in(token)
        if before == "AS" or (before in (")", "END") and after in (",", "FROM")):
            aliases.add(name)
        elif after not in ("(", ".") and before not in ("FROM", "JOIN") and name not in aliases:
            yield name
