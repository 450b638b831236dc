# Expected queries on shop.sql, with the start of each finding.
a sound case:
  question: How many orders were paid in 2024?
  sql: SELECT count(*) FROM orders WHERE status = 'paid' AND placed >= '2024-01-01'
  findings: {}
empty, for a value:
  sql: SELECT id FROM orders WHERE status = 'Paid'
  findings:
    empty: The query returns no rows, and no row of `orders` has `status = 'Paid'` (the nearest value is 'paid').
empty, for no one reason:
  sql: SELECT id FROM orders WHERE status = 'open' AND units = 3
  findings: {empty: The query returns no rows. Correct it}
empty on purpose:
  sql: SELECT id FROM orders WHERE status = 'lost'
  policy: {expects_empty: true}
  findings: {}
the date:
  sql: SELECT id FROM orders WHERE placed < CURRENT_DATE
  findings: {clock: "`CURRENT_DATE` reads the clock"}
now in SQLite:
  engines: [sqlite]
  sql: SELECT id FROM orders WHERE placed < date('now', '-1 day')
  findings: {clock: "`date('now', '-1 day')` reads the clock"}
now elsewhere:
  engines: [duckdb, postgresql]
  sql: SELECT id FROM orders WHERE placed < now()
  findings: {clock: "`now()` reads the clock"}
now as a word:
  sql: SELECT 'now' AS today, date(placed) FROM orders -- now()
  findings: {}
chance:
  sql: SELECT id, random() FROM orders
  findings: {clock: "`random()` is random"}
a tie, by an alias:
  sql: SELECT customer_id, count(*) AS n FROM orders GROUP BY 1 ORDER BY n DESC LIMIT 1
  findings: {tie_at_limit: "`LIMIT 1` in the query keeps 1 of 2 rows that tie at `n` = 2."}
a tie, by an expression of an alias:
  engines: [sqlite, duckdb]
  sql: SELECT customer_id, count(*) AS n FROM orders GROUP BY 1 ORDER BY -n LIMIT 1
  findings: {tie_at_limit: "`LIMIT 1` in the query keeps 1 of 2 rows that tie at `-n` = -2."}
a tie at the offset, in a CTE:
  sql: WITH t AS (SELECT name FROM customers ORDER BY tier DESC LIMIT 4 OFFSET 1) SELECT * FROM t
  findings: {tie_at_limit: "`LIMIT 4 OFFSET 1` in a subquery of the query keeps 1 of 2 rows"}
a tie that a collation makes:
  engines: [sqlite, duckdb]
  sql: SELECT x FROM (SELECT 'a' AS x UNION ALL SELECT 'A') t ORDER BY x COLLATE NOCASE LIMIT 1
  findings: {tie_at_limit: "`LIMIT 1` in the query keeps 1 of 2 rows"}
no order at all:
  sql: SELECT name FROM customers LIMIT 2
  findings: {tie_at_limit: "`LIMIT 2` in the query keeps 2 of 5 rows that no ORDER BY sorts."}
a settled tie:
  sql: SELECT name FROM customers ORDER BY tier, id LIMIT 1
  findings: {}
WITH TIES:
  engines: [postgresql]
  sql: SELECT name FROM customers ORDER BY tier FETCH FIRST 1 ROW WITH TIES
  findings: {}
NULL first, going up:
  engines: [sqlite]
  sql: SELECT id FROM orders ORDER BY units LIMIT 1
  findings: {null_first: "`LIMIT 1` keeps a row whose sort key, `units`, is NULL."}
NULL first, going down:
  engines: [postgresql]
  sql: SELECT id FROM orders ORDER BY units DESC LIMIT 1
  findings: {null_first: "`LIMIT 1` keeps a row whose sort key, `units`, is NULL."}
NULL first on purpose:
  sql: SELECT id FROM orders ORDER BY units NULLS FIRST LIMIT 1
  findings: {}
numbers as text:
  sql: SELECT name FROM customers ORDER BY rating DESC LIMIT 1
  findings: {numbers_as_text: "`rating` holds numbers as text, so `LIMIT 1` keeps '9' and drops '100'."}
numbers as text that sort alike:
  sql: SELECT name FROM customers WHERE length(rating) = 1 ORDER BY rating DESC LIMIT 1
  findings: {}
a list for a count:
  question: How many customers do we have?
  sql: SELECT name FROM customers
  findings: {incoherent: "The question asks how many, but the query returns 5 rows of `name` and no count."}
a stored count:
  question: How many units has each order?
  sql: SELECT id, units FROM orders
  findings: {}
a count for a list:
  question: List the names of our customers.
  sql: SELECT count(*) FROM customers
  findings: {incoherent: The question asks for names}
a sum for an average:
  question: What is the average order?
  sql: SELECT sum(amount) FROM orders
  findings: {incoherent: The question asks for an average}
another top:
  question: Which are the top three orders?
  sql: SELECT id FROM orders ORDER BY amount DESC LIMIT 2
  findings: {incoherent: The question asks for the top 3}
the other direction:
  question: List customers in descending order of name.
  sql: SELECT name FROM customers ORDER BY name
  findings: {incoherent: The question asks for descending order}
another year:
  question: Which orders came in 2021?
  sql: SELECT id FROM orders WHERE placed >= '2024-01-01'
  findings: {incoherent: "The question names 2021, but the query has 2024"}
a relative day as a bound:
  engines: [postgresql]
  sql: SELECT id FROM orders WHERE placed < 'today'
  findings: {clock: "`'today'` reads the clock"}
whole records for a count:
  question: How many orders were paid?
  sql: SELECT id, amount FROM orders WHERE status = 'paid'
  findings: {incoherent: The question asks how many}
the clock, two views down:
  sql: SELECT n FROM past_count
  findings: {clock: "`CURRENT_DATE` reads the clock in the view `past`, so"}
a view without the clock:
  sql: SELECT id FROM paid
  findings: {}
a tie in a window:
  sql: SELECT name FROM (SELECT name, row_number() OVER (ORDER BY tier) AS n FROM customers) c WHERE n = 1
  findings: {tie_at_limit: "`row_number() OVER (ORDER BY tier)` in the query picks among rows that tie"}
chance is no tie in a window:
  sql: SELECT random() FROM (SELECT name, row_number() OVER (ORDER BY id) AS n FROM customers) c WHERE n = 1
  findings: {clock: "`random()` is random"}
a sample:
  engines: [duckdb]
  sql: SELECT count(*) FROM orders TABLESAMPLE bernoulli (100 PERCENT)
  findings: {clock: "`TABLESAMPLE bernoulli (100 PERCENT)` is random"}
a sample with a seed:
  engines: [duckdb]
  sql: SELECT count(*) FROM orders USING SAMPLE 100% (bernoulli, 7)
  findings: {}
a sum for an average, in a CTE:
  question: What is the average order?
  sql: WITH t AS (SELECT sum(amount) AS x FROM orders) SELECT x FROM t
  findings: {incoherent: "The question asks for an average, but the query returns `sum(amount)`"}
chance, with its schema:
  engines: [postgresql]
  sql: SELECT pg_catalog.random()
  findings: {clock: "`random()` is random"}
a tie beside COLUMNS:
  engines: [duckdb]
  sql: SELECT COLUMNS('^id|status'), depot FROM orders ORDER BY orders.depot LIMIT 1
  findings: {tie_at_limit: "`LIMIT 1` in the query keeps 1 of 3 rows"}
chance, among other conditions:
  sql: SELECT id FROM orders WHERE random() IS NOT NULL AND units > 0
  findings: {clock: "`random()` is random"}
