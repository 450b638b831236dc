"""Rewrites a query through CTEs and subqueries, as an agent might, without changing its result."""

import sqlglot
from sqlglot import exp


def rewritten(sql, schema, random):
    """Through a random choice of the rewrites, at least one of which applies to any query."""
    query = sqlglot.parse_one(sql, schema.dialect)
    tables = {t.name.lower(): [c.name.lower() for c in t.columns] for t in schema.tables}
    inner = random.sample([_filters_first, _groups_first], random.randint(0, 2))
    for rewrite in [*inner, random.choice([_tables_in_ctes, _tables_inline, _columns_renamed])]:
        query = rewrite(query, tables)
    for _ in range(random.randint(0, 2)):
        query = random.choice([_result_in_cte, _result_inline])(query)
    return query.sql(schema.dialect)


def _tables_in_ctes(query, tables, columns=lambda name: ["*"]):
    names = {}
    for table in _real_tables(query, tables):
        name = table.name.lower()
        names[name] = exp.select(*columns(name)).from_(exp.table_(table.this))
        table.replace(exp.table_(f"{name}_rows", alias=table.alias_or_name))
    return _with({f"{name}_rows": body for name, body in names.items()}, query)


def _tables_inline(query, tables):
    for table in _real_tables(query, tables):
        table.replace(exp.select("*").from_(exp.table_(table.this)).subquery(table.alias_or_name))
    return query


def _columns_renamed(query, tables):
    """Each table goes into a CTE that gives its columns other names."""
    names = {name for table in _real_tables(query, tables) for name in tables[table.name.lower()]}
    kept = [(item, item.output_name) for item in query.selects if not item.is_star]
    for node in query.find_all(exp.Identifier):
        is_table = isinstance(node.parent, exp.Table) or node.arg_key == "table"
        is_table |= isinstance(node.parent, exp.TableAlias) and node.arg_key == "this"
        if not is_table and node.name.lower() in names:
            node.set("this", f"{node.name.lower()}_2")
    if isinstance(query, exp.Select):
        for item, name in kept:
            if isinstance(item, exp.Column) and name != item.name:
                item.replace(item.as_(name, quoted=True))

    def columns(table):
        return [exp.column(c, quoted=True).as_(f"{c}_2", quoted=True) for c in tables[table]]

    return _tables_in_ctes(query, tables, columns)


def _filters_first(query, tables):
    """Moves each condition on one table, from WHERE into a CTE of that table."""
    joins = query.args.get("joins") or ()
    if not isinstance(query, exp.Select) or not query.args.get("where"):
        return query
    if any(join.side for join in joins):
        return query
    ctes, test = {}, query.args.pop("where").this
    tests = list(test.flatten()) if isinstance(test, exp.And) else [test]
    for place, table in enumerate(_real_tables(query, tables)):
        alias, columns = table.alias_or_name, tables[table.name.lower()]
        own = [
            each
            for each in tests
            if table.parent_select is query
            and not each.find(exp.Query)
            and each.find(exp.Column)
            and all(
                c.table.lower() in ("", alias.lower()) and c.name.lower() in columns
                for c in each.find_all(exp.Column)
            )
        ]
        if own:
            tests = [each for each in tests if each not in own]
            ctes[f"kept_{place}"] = exp.select("*").from_(table.copy()).where(*own)
            table.replace(exp.table_(f"kept_{place}", alias=alias))
    return _with(ctes, query.where(*tests))


def _groups_first(query, _):
    """Groups in a CTE, and leaves HAVING, ORDER BY and LIMIT to a query of that."""
    if not isinstance(query, exp.Select) or not query.args.get("group") or query.is_star:
        return query
    later = {k: query.args.get(k) for k in ("having", "order", "limit", "offset", "distinct")}
    if any(clause and clause.find(exp.Query) for clause in later.values()):
        return query
    items = [item.copy() for item in query.selects]
    aliases = {item.alias.lower(): item.this for item in items if item.alias}
    values = [item.unalias() for item in items]

    def lifted(node):
        if not isinstance(node, exp.AggFunc | exp.Column):
            return node
        is_alias = isinstance(node, exp.Column) and not node.table
        values.append((aliases.get(node.name.lower(), node) if is_alias else node).copy())
        return exp.column(f"v{len(values) - 1}")

    outer = exp.select(
        *(
            exp.column(f"v{place}").as_(item.output_name or item.sql(), quoted=True)
            for place, item in enumerate(items)
        )
    ).from_("grouped")
    for name, clause in later.items():
        query.set(name, None)
        if clause and name == "having":
            outer = outer.where(clause.this.transform(lifted))
        elif clause:
            outer.set(name, clause.transform(lifted))
    for key in query.args["group"].expressions:
        if isinstance(key, exp.Column) and not key.table and key.name.lower() in aliases:
            key.replace(aliases[key.name.lower()].copy())
    query.set("expressions", [value.as_(f"v{place}") for place, value in enumerate(values)])
    outer.set("with_", query.args.pop("with_", None))
    return outer.with_("grouped", query)


def _result_in_cte(query):
    name = f"result_{len(list(query.find_all(exp.CTE)))}"
    outer = exp.select("*").from_(name)
    outer.set("with_", query.args.pop("with_", None))
    return outer.with_(name, query)


def _result_inline(query):
    return exp.select("*").from_(query.subquery("answer"))


def _real_tables(query, tables):
    ctes = {cte.alias.lower() for cte in query.find_all(exp.CTE)}
    return [t for t in query.find_all(exp.Table) if t.name.lower() in tables.keys() - ctes]


def _with(ctes, query):
    """Puts these before the query's own."""
    own, earlier = query.args.get("with_"), exp.select("1")
    for name, body in ctes.items():
        earlier = earlier.with_(name, body)
    if ctes:
        query.set("with_", exp.With(expressions=[*earlier.ctes, *(own.expressions if own else ())]))
    return query
