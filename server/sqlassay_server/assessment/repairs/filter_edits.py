"""Edits that add, drop, move or replace a condition."""

from collections.abc import Iterator, Sequence
from functools import partial

from sqlglot import exp

from sqlassay_server.assessment.emptiness import found_nothing
from sqlassay_server.assessment.faults import fault
from sqlassay_server.assessment.hints.causes import Cause
from sqlassay_server.assessment.repairs import row_faults
from sqlassay_server.assessment.repairs.borrowing import Miss
from sqlassay_server.assessment.repairs.changes import (
    Change,
    Odds,
    Rewrite,
    blaming,
    with_,
    without,
)
from sqlassay_server.assessment.repairs.meanings import Clause, conjuncts, is_written
from sqlassay_server.assessment.wording import long_code
from sqlassay_server.sql.query.blocks import Block
from sqlassay_server.sql.query.parsing import span_of
from sqlassay_server.sql.query.tree import Edit, place_of


def other_texts(miss: Miss) -> Iterator[Change]:
    """A text that a column is compared with, for one of the expected query's, everywhere."""
    ours, theirs = (row_faults.compared_texts(each) for each in (miss.answer, miss.expected))
    for (field, old), nodes in ours.items():
        for (other, new), (node, *_) in theirs.items():
            if field == other and (field, old) not in theirs and (field, new) not in ours:
                text = miss.expected.text(node)
                edits = tuple(Edit.replacing(each, text) for each in nodes)
                blame = partial(row_faults.of_text, field, nodes[0])
                said = with_(text, miss.answer.text(nodes[0]))
                yield Change(Odds.HIGH, said, edits, Cause.FILTER, blame)


def replaced_filters(miss: Miss) -> Iterator[Change]:
    lone = _lone_filters(miss)
    for clause in lone:
        kin = [x for x in lone if x.holder is clause.holder and x.subjects & clause.subjects]
        for gone in ([clause], kin)[: 1 + (len(kin) > 1 and clause is kin[0])]:
            kept = {atom for x in miss.answer.clauses if x not in gone for atom in x.atoms}
            lacking = [x for x in miss.expected.clauses if not (x.is_join or x.atoms <= kept)]
            alike = [each for each in lacking if each.subjects & clause.subjects]
            for wanted in [alike, *([each] for each in alike if len(alike) > 1)]:
                yield from _replacement(miss, gone, wanted, Odds.HIGH)
            for each in (each for each in lacking if each not in alike and len(gone) == 1):
                tests = [{test for c in x.conditions for test in c.tests} for x in (each, clause)]
                odds = Odds.HIGH if tests[0] == tests[1] else Odds.LOW
                yield from _replacement(miss, gone, [each], odds)


def _replacement(
    miss: Miss, gone: list[Clause], wanted: list[Clause], odds: Odds
) -> Iterator[Change]:
    block = gone[0].block
    texts = [_direct(miss, each, block) or miss.as_semi_join(each, block) or "" for each in wanted]
    if texts and all(texts) and wanted[0].is_on_groups == gone[0].is_on_groups:
        new, old = " AND ".join(texts), " AND ".join(each.text for each in gone)
        edits = (Edit.replacing(gone[0].node, new), *_dropping(gone[1:]))
        blame = partial(row_faults.of_replaced, gone, wanted, miss.expected)
        # Within two subqueries there may be a smaller edit.
        odds = (
            Odds.LOW if gone[0].node.find(exp.Select) and wanted[0].node.find(exp.Select) else odds
        )
        yield Change(odds, with_(new, old), edits, Cause.FILTER, blame)


def added_filters(miss: Miss) -> Iterator[Change]:
    expected, had = miss.expected, miss.answer.aggregate_filters
    known = miss.answer.atoms.union(*(each.atoms for each in had))
    within = [each for each in expected.aggregate_filters if not each.atoms <= known]
    for clause in (*expected.lone_clauses(miss.answer), *within):
        # One half of an INTERSECT gives the whole of it only by luck.
        is_half = isinstance(clause.block.select.parent, exp.Intersect)
        is_half &= not miss.answer.outline.has(exp.Intersect)
        if is_written(clause.node) and not (clause.is_join or is_half):
            yield from _additions(miss, clause, is_turned=False)
            if expected.takes_out(clause):
                yield from _additions(miss, clause, is_turned=True)


def _additions(miss: Miss, clause: Clause, *, is_turned: bool) -> Iterator[Change]:
    """Turned, it keeps the rows that do not meet the condition."""
    blocks = miss.answer.blocks
    places = [(x, text) for x in blocks if (text := _direct(miss, clause, x))]
    if places and is_turned:
        places = [(block, f"({text}) IS NOT TRUE") for block, text in places]
    elif not places:
        places = [(x, text) for x in blocks if (text := miss.as_semi_join(clause, x))]
        places = [(x, text.replace(" IN (", " NOT IN (", is_turned)) for x, text in places]
    # Innermost first, where the rows come from.
    found = [_adding(clause, block, text) for block, text in reversed(places)]
    blame = partial(row_faults.of_missing, clause, miss.expected)
    odds = Odds.FAIR if is_turned == miss.expected.takes_out(clause) else Odds.LOW
    for place, (said, edits) in enumerate(found[:3]):
        yield Change(Odds.LOW if place else odds, said, edits, Cause.FILTER, blame)
    if len(found) > 1:
        edits = tuple(edit for _, each in found for edit in each)
        yield Change(Odds.LOW, f"{found[0][0]} in {len(found)} places", edits, Cause.FILTER, blame)


def dropped_filters(miss: Miss) -> Iterator[Change]:
    for clause in _lone_filters(miss):
        if rewrite := without_clause(clause):
            blame = partial(row_faults.of_extra, clause, miss.expected)
            yield Change(Odds.FAIR, *rewrite, Cause.FILTER, blame)


def without_clause(clause: Clause) -> Rewrite | None:
    """None for the only condition of an ON or a WHEN, which cannot do without one."""
    holder, said = clause.holder, without(clause.text)
    if len(conjuncts(holder)) == 1 and isinstance(holder, exp.Join | exp.If):
        return None
    if len(conjuncts(holder)) == 1 and isinstance(call := holder.parent, exp.Filter):
        sql = clause.block.lineage.tree.sql
        end = sql.index(")", place_of(clause.node).end) + 1
        return Rewrite(said, (Edit(place_of(call.this).end, end, ""),))
    return Rewrite(said, tuple(_dropping([clause])))


def nulls_out_of_not_in(miss: Miss) -> Iterator[Change]:
    """A single NULL among its values makes NOT IN keep no row."""
    for block in miss.answer.blocks if found_nothing(miss.given) else ():
        test = block.select.find_ancestor(exp.In, exp.Select)
        if isinstance(test, exp.In) and isinstance(test.parent, exp.Not):
            column = block.lineage.spelled(block.select.selects[0].unalias())
            blame = blaming(fault("not_in_null", [], "used NOT IN on values that include NULL"))
            said, edits = with_condition(block, "WHERE", f"{column} IS NOT NULL")
            yield Change(Odds.HIGH, f"{said} inside NOT IN", edits, Cause.NULLS, blame)


def filters_moved_to_on(miss: Miss) -> Iterator[Change]:
    """In WHERE, a test of the far side of a LEFT JOIN drops the rows that the join kept."""
    moved: dict[int, tuple[exp.Join, list[Clause]]] = {}
    for clause in miss.answer.clauses if miss.expected.outline.has_outer_join else ():
        join = _padding(clause.block, {each.table for each in clause.node.find_all(exp.Column)})
        if join and isinstance(clause.holder, exp.Where) and is_written(clause.node):
            moved.setdefault(id(join), (join, []))[1].append(clause)
    for join, clauses in moved.values():
        text = " AND ".join(each.text for each in clauses)
        said = f"with {long_code(text)} moved from WHERE to the ON of the LEFT JOIN"
        blame = blaming(row_faults.lost_rows(clauses[0].block.sources[0].title))
        yield Change(
            Odds.HIGH, said, (*and_also(join, text), *_dropping(clauses)), Cause.JOIN, blame
        )


def and_also(holder: exp.Expr, text: str) -> tuple[Edit, ...]:
    """Adds a condition to a WHERE, HAVING or ON."""
    test = holder.args["on"] if isinstance(holder, exp.Join) else holder.this
    if isinstance(test, exp.Or) and (span := span_of(test)):
        return Edit(span.start, span.start, "("), Edit.after(test, f") AND {text}")
    return (Edit.after(holder, f" AND {text}"),)


def with_condition(block: Block, word: str, text: str) -> Rewrite:
    """What is said of adding it to the SELECT's WHERE or HAVING, and the edits."""
    args = block.select.args
    if holder := args.get(word.lower()):
        return Rewrite(with_(f"AND {text}"), and_also(holder, text))
    before = [args.get("from_"), *block.joins]
    before += [args.get("where"), args.get("group")] if word == "HAVING" else []
    ends = span_of(*(each for each in before if each and each.meta_get("to")))
    return Rewrite(with_(f"{word} {text}"), (Edit.after(ends, f" {word} {text}"),))


def _adding(clause: Clause, block: Block, text: str) -> Rewrite:
    tables = {field.table for field in clause.fields}
    join = _padding(block, {each.name for each in block.sources if each.title in tables})
    if join and isinstance(clause.holder, exp.Join):
        return Rewrite(with_(f"AND {text}"), and_also(join, text))
    return with_condition(
        block, "HAVING" if clause.is_on_groups and block.is_grouped else "WHERE", text
    )


def _direct(miss: Miss, clause: Clause, block: Block) -> str | None:
    text = miss.borrowed(clause.node, miss.names(block)) if block.sources else None
    return f"({text})" if text and isinstance(clause.node.unnest(), exp.Or) else text


def _padding(block: Block, names: set[str]) -> exp.Join | None:
    """The LEFT JOIN of one of these sources."""
    joins = (
        x for x in block.joins if x.side == "LEFT" and x.args.get("on") and not x.args.get("using")
    )
    return next((each for each in joins if each.alias_or_name in names), None)


def _lone_filters(miss: Miss) -> Sequence[Clause]:
    lone = miss.answer.lone_clauses(miss.expected)
    return [each for each in lone if not each.is_join and is_written(each.node)]


def _dropping(clauses: Sequence[Clause]) -> Iterator[Edit]:
    """Takes conditions out of one WHERE or its like, each with an AND, or else with the WHERE."""
    parts = conjuncts(clauses[0].holder) if clauses else []
    is_gone = [any(part is each.node for each in clauses) for part in parts]
    if parts and all(is_gone):
        yield Edit.replacing(clauses[0].holder, "")
        return
    yield from leaving_out(parts, is_gone)


def leaving_out(parts: Sequence[exp.Expr], is_gone: Sequence[bool]) -> Iterator[Edit]:
    """Takes some parts of a list out, each with the AND, OR or comma beside it."""
    spans = [place_of(each) for each in parts]
    for place in (place for place, each in enumerate(is_gone) if each):
        if all(is_gone[:place]):
            yield Edit(spans[place].start, spans[place + 1].start, "")
        else:
            yield Edit(spans[place - 1].end, spans[place].end, "")
