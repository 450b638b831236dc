"""What a query means, read from sqlglot's tree. Where sqlglot cannot follow, there is no tree.

`tree` is the query as written, and needs no schema. `lineage` traces its columns through CTEs and
subqueries to the schema's tables. `outline` lists what it filters, joins, groups and sorts.
"""
