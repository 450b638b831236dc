# Each entry is a case on strength.sql. `passes` has its findings, less "the result is the same on
# this data", and `caught` counts the other mistakes. They run on SQLite unless they name engines.

a filter that every row meets:
  sql: SELECT count(*) FROM orders WHERE status = 'paid'
  engines: [sqlite, duckdb, postgres]
  passes:
    - without `status = 'paid'`
a flag that no row has, in a CTE:
  sql: WITH real AS (SELECT id FROM customers WHERE NOT is_test) SELECT count(*) FROM real
  engines: [sqlite, duckdb]
  passes:
    - without `NOT is_test`
the same filter in two places:
  sql: SELECT id FROM orders WHERE status = 'paid' AND units = (SELECT max(units) FROM orders WHERE status = 'paid')
  passes:
    - without `status = 'paid'` (place 1 of 2)
    - without `status = 'paid'` (place 2 of 2)
  caught: 2
a year that all rows have:
  sql: SELECT count(*) FROM orders WHERE year(placed) = 2024 AND quarter(placed) = 1 AND units = 3
  engines: [duckdb]
  passes:
    - without `year(placed) = 2024`
    - without `quarter(placed) = 1`
    - with `shipped` for `placed`
  caught: 1
a recursive CTE:
  sql: WITH RECURSIVE n AS (SELECT min(units) AS i FROM orders UNION ALL SELECT i + 1 FROM n WHERE i < 3 LIMIT 9) SELECT i FROM n
  caught: 3
a correlation:
  sql: SELECT id FROM orders o WHERE units = (SELECT max(units) FROM orders WHERE customer_id = o.customer_id)
  caught: 3
an aggregate's own filters:
  sql: SELECT count(*) FILTER (WHERE status = 'paid'), sum(CASE WHEN units > 2 AND rebate > 0 THEN 1 END) FROM orders
  passes:
    - without `status = 'paid'`
    - without `units > 2`
    - without `rebate > 0`
    - with `units >= 2` for `units > 2`
    - with `rebate >= 0` for `rebate > 0`
  caught: 2
a filter within brackets, and on one side of an OR:
  sql: SELECT count(*) FROM orders WHERE (status = 'paid' AND rebate = 0) AND (units = 2 OR units = 1 AND shipped IS NOT NULL)
  passes:
    - without `(status = 'paid' AND rebate = 0)`
    - without `(units = 2 OR units = 1 AND shipped IS NOT NULL)`
    - without `status = 'paid'`
    - without `rebate = 0`
    - without `units = 1`
    - without `shipped IS NOT NULL`
  caught: 2
a CASE whose one branch every row takes:
  sql: SELECT sum(CASE WHEN status = 'paid' THEN units ELSE 0 END) FROM orders
  passes:
    - with `units` for `CASE WHEN status = 'paid' THEN units ELSE 0 END`
  caught: 1
a CASE whose one branch no row takes:
  sql: SELECT id, 2 * CASE status WHEN 'void' THEN 0 ELSE units + 1 END FROM orders
  passes:
    - with `(units + 1)` for `CASE status WHEN 'void' THEN 0 ELSE units + 1 END`
a count on a condition:
  sql: SELECT count_if(status = 'paid'), count(if(rebate = 0, 1, NULL)) FROM orders
  engines: [duckdb]
  passes:
    - with `count(*)` for `count_if(status = 'paid')`
  caught: 1
an EXCEPT that takes out only repeats:
  sql: SELECT city FROM customers EXCEPT SELECT kind FROM transfers
  passes:
    - without `EXCEPT SELECT kind FROM transfers`
DISTINCT in the first SELECT of a union:
  sql: SELECT DISTINCT city FROM customers UNION ALL SELECT kind FROM transfers
  passes:
    - with `UNION` for `UNION ALL`
  caught: 1
alternatives:
  sql: SELECT id FROM customers WHERE city IN ('Oslo', 'Rome') OR name LIKE '%An%'
  passes:
    - without `'Rome'` in `city IN ('Oslo', 'Rome')`
    - with `name LIKE 'An%'` for `name LIKE '%An%'`
  caught: 4
bounds, also of an alias:
  sql: SELECT customer_id, count(*) AS n FROM orders WHERE placed BETWEEN '2024-01-01' AND '2024-03-31' GROUP BY 1 HAVING n >= 2
  passes:
    - without `placed BETWEEN '2024-01-01' AND '2024-03-31'`
    - with `shipped` for `placed`
    - with `placed >= '2024-01-01' AND placed < '2024-03-31'` for `placed BETWEEN '2024-01-01' AND '2024-03-31'`
  caught: 2
a bound on a long value:
  sql: SELECT id FROM orders WHERE net_cents + gross_cents + net_cents + gross_cents + net_cents + gross_cents + net_cents > 2000000
  passes:
    - with `net_cents + gross_cents + net_cents + gr… >= 2000000` for `net_cents + gross_cents + net_cents + gr… > 2000000`
  caught: 1
a count beyond any made-up table:
  sql: SELECT city FROM customers GROUP BY city HAVING count(*) < 500
  passes:
    - without `count(*) < 500`
    - with `count(*) <= 500` for `count(*) < 500`
NULL taken for a value:
  sql: SELECT count(*) FROM orders WHERE rebate IS DISTINCT FROM 50 AND status IS DISTINCT FROM 'void'
  engines: [duckdb]
  passes:
    - without `status IS DISTINCT FROM 'void'`
    - with `rebate <> 50` for `rebate IS DISTINCT FROM 50`
  caught: 1
a COALESCE:
  sql: SELECT sum(units - coalesce(rebate, 0)), min(coalesce(units, 0)) FROM orders
  passes:
    - with `rebate` for `coalesce(rebate, 0)`
  caught: 2
a like column, and what rounding forgives:
  sql: SELECT sum(net_cents) FROM orders
  passes:
    - with `gross_cents` for `net_cents` the result differs by no more than the grading allows
  caught: 1
more digits catch it:
  sql: SELECT sum(net_cents) FROM orders
  policy: {significant_digits: 9}
  caught: 2
another date, wherever the SELECT has it:
  sql: WITH m AS (SELECT placed FROM orders WHERE placed >= '2024-02-01' ORDER BY placed LIMIT 2) SELECT count(placed) FROM m
  passes:
    - without `placed >= '2024-02-01'`
    - with `shipped` for `placed`
    - with `ORDER BY placed DESC` for `ORDER BY placed`
    - with `placed > '2024-02-01'` for `placed >= '2024-02-01'`
  caught: 1
counts:
  sql: SELECT count(DISTINCT sender_id), count(kind), count(id), count(DISTINCT id) FROM transfers
  passes:
    - with `count(sender_id)` for `count(DISTINCT sender_id)`
    - with `count(DISTINCT kind)` for `count(kind)`
a division of whole numbers:
  sql: SELECT sum(units) * 1.0 / count(*) FROM orders WHERE customer_id = 1
  passes:
    - with `sum(units) * 1 / count(*)` for `sum(units) * 1.0 / count(*)`
  caught: 2
the other foreign key:
  sql: SELECT c.name FROM transfers t JOIN customers c ON c.id = t.sender_id
  passes:
    - with `c.id = t.receiver_id` for `c.id = t.sender_id`
a join that only keeps rows:
  sql: SELECT DISTINCT c.city FROM customers c JOIN orders o ON o.customer_id = c.id WHERE c.city IS NOT NULL
  passes:
    - without `c.city IS NOT NULL`
    - without `JOIN orders o ON o.customer_id = c.id`
    - with `LEFT JOIN orders` for `JOIN orders`
  caught: 2
a ruling lets lost rows of zeros pass:
  sql: SELECT c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.status = 'paid' GROUP BY c.id, 1
  passes:
    - without `o.status = 'paid'`
    - without `c.id` in `GROUP BY c.id, 1`
    - with `o.status = 'paid'` moved from the ON to WHERE the result differs, and the ruling `zero_rows` lets it pass
    - with `JOIN orders` for `LEFT JOIN orders` the result differs, and the ruling `zero_rows` lets it pass
  caught: 2
unless the question asks for them:
  sql: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1
  question: Orders per customer, including those with none?
  caught: 3
windows:
  sql: >-
    SELECT id FROM (SELECT id, rank() OVER (PARTITION BY customer_id ORDER BY units DESC) AS place FROM orders) r WHERE place = 1
  passes:
    - with `row_number()` for `rank()`
  caught: 3
the direction that picks a row of DISTINCT ON:
  sql: SELECT DISTINCT ON (sender_id) sender_id, kind FROM transfers ORDER BY sender_id, id DESC
  engines: [postgres, duckdb]
  passes:
    - with `ORDER BY sender_id, id` for `ORDER BY sender_id, id DESC`
a frame:
  sql: SELECT id, sum(units) OVER (ORDER BY id ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) FROM orders
  passes:
    - without `ROWS BETWEEN 6 PRECEDING AND CURRENT ROW`
  caught: 2
a limit that cuts nothing:
  sql: SELECT name FROM customers ORDER BY id DESC LIMIT 10
  passes:
    - with `ORDER BY id` for `ORDER BY id DESC`
    - without `LIMIT 10`
an order that is graded:
  sql: SELECT name FROM customers ORDER BY id DESC
  policy: {row_order: require}
  caught: 1
a union:
  sql: SELECT name FROM customers UNION SELECT kind FROM transfers
  passes:
    - with `UNION ALL` for `UNION`
another acceptable query:
  sql: [SELECT count(*) FROM customers WHERE city = 'Lisbon', SELECT count(id) FROM customers WHERE NOT is_test]
  passes:
    - "Query 1: without `city = 'Lisbon'` the result is that of query 2 on this data"
    - "Query 2: without `NOT is_test`"
a mistake that is an acceptable query:
  sql: [SELECT max(units) FROM orders, SELECT min(o.units) FROM orders o]
  note: it has no plausible mistake that runs and could matter
the pinned present:
  sql: SELECT count(*) FROM orders WHERE placed < CURRENT_DATE
  as_of: "2024-02-05"
  passes:
    - with `shipped` for `placed`
    - with `placed <= CURRENT_DATE` for `placed < CURRENT_DATE`
  caught: 1
no rows, as expected:
  sql: SELECT id FROM orders WHERE status = 'void' AND units = 99
  policy: {expects_empty: true}
  passes:
    - without `status = 'void'`
    - without `units = 99`
a counter-example under strict catches it:
  sql: SELECT count(*) FROM orders WHERE rebate = 0 AND units <> 9
  policy: {strict: true, counter_examples: true}
  caught: 2
a mistake that fails to run:
  sql: SELECT (SELECT name FROM customers WHERE id = 1)
  engines: [duckdb]
  note: it has no plausible mistake that runs and could matter
a mistake that passes only by a tie:
  sql: SELECT name FROM customers WHERE name <> 'Bo' AND city IS NOT NULL ORDER BY city LIMIT 1
  caught: 3
a CHECK and a UNIQUE, which only made-up rows know of:
  sql: SELECT DISTINCT c.email FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id AND units > 0)
  engines: [sqlite, postgres]
  caught: 3

# Cases that are not tried.
no rows:
  sql: SELECT id FROM orders WHERE status = 'void'
  note: it returns no rows
a tie at the limit:
  sql: SELECT name FROM customers WHERE city IS NOT NULL ORDER BY city LIMIT 1
  note: a tie decides its result
chance:
  sql: SELECT max(random()) FROM orders WHERE status = 'paid'
  note: its result changes from one execution to the next
a query that fails:
  sql: SELECT nothing FROM orders WHERE status = 'paid'
  note: its SQL fails

# Edits that can never change a result. `makes` has all the mistakes that are left before any query
# runs, and so also on an engine that has no search for counter-examples.
a foreign key's join:
  sql: SELECT count(o.id) FROM orders o JOIN customers c ON c.id = o.customer_id
  makes:
    - with `c.id = o.id` for `c.id = o.customer_id`
  caught: 1
a LEFT JOIN that WHERE makes inner:
  sql: SELECT c.name FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.units = 5 OR o.rebate = 50
  makes:
    - without `o.units = 5 OR o.rebate = 50`
    - with `o.id = c.id` for `o.customer_id = c.id`
    - without `o.units = 5` in `o.units = 5 OR o.rebate = 50`
    - without `o.rebate = 50` in `o.units = 5 OR o.rebate = 50`
  caught: 4
a LEFT JOIN whose padding no aggregate counts:
  sql: SELECT count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id
  makes:
    - with `count(*)` for `count(o.id)`
    - with `o.id = c.id` for `o.customer_id = c.id`
  caught: 2
a join under a HAVING that drops lone rows:
  sql: SELECT c.id FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id HAVING count(*) = 2
  makes:
    - without `count(*) = 2`
    - without `JOIN orders o ON o.customer_id = c.id`
    - with `o.id = c.id` for `o.customer_id = c.id`
  caught: 3
DISTINCT on a key, over a grouping, in IN and after an anti-join:
  sql: >-
    SELECT DISTINCT c.id FROM customers c LEFT JOIN transfers t ON t.sender_id = c.id
    WHERE t.id IS NULL AND c.id IN (SELECT DISTINCT customer_id FROM (SELECT DISTINCT customer_id FROM orders GROUP BY 1) g)
  makes:
    - without `t.id IS NULL`
    - without `c.id IN (SELECT DISTINCT customer_id FROM (SELECT DISTINCT customer_id FROM orders GROUP BY 1) g)`
    - with `t.receiver_id = c.id` for `t.sender_id = c.id`
    - with `JOIN transfers` for `LEFT JOIN transfers`
  passes:
    - with `t.receiver_id = c.id` for `t.sender_id = c.id`
  caught: 3
repeats that are not graded:
  sql: SELECT DISTINCT city FROM customers UNION SELECT kind FROM transfers
  policy: {duplicates: ignore}
  makes: []
  note: it has no plausible mistake that runs and could matter
needless filters:
  sql: >-
    SELECT count(rebate) FROM orders WHERE 1 = 1 AND rebate IS NOT NULL AND status IS NOT NULL AND units = 3 AND units <> 4 AND units > -1
  makes:
    - without `units = 3`
    - with `count(DISTINCT rebate)` for `count(rebate)`
  passes:
    - with `count(DISTINCT rebate)` for `count(rebate)`
  caught: 1
a bound that no count meets:
  sql: SELECT city FROM customers GROUP BY city HAVING count(*) > 0
  makes: []
  note: it has no plausible mistake that runs and could matter
an order that is not graded, and a column and a CTE that nothing reads:
  sql: >-
    WITH unread AS (SELECT id FROM orders WHERE units > 1), o AS (SELECT customer_id, sum(units) AS n FROM orders GROUP BY 1)
    SELECT customer_id FROM o ORDER BY n DESC
  makes: []
  note: it has no plausible mistake that runs and could matter
an aggregate that is only a filler:
  sql: SELECT c.id, max(c.name) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.id, c.city
  makes:
    - with `c.id = o.id` for `c.id = o.customer_id`
  caught: 1
the key of a table that dbt built:
  sql: SELECT count(DISTINCT visit_id), count(DISTINCT customer_id) FROM stg_web__visits
  makes:
    - with `count(customer_id)` for `count(DISTINCT customer_id)`
  caught: 1
a CASE that asks for a NULL that cannot be:
  sql: SELECT CASE WHEN units IS NULL THEN 0 ELSE units END FROM orders
  makes: []
  note: it has no plausible mistake that runs and could matter
a row of totals:
  sql: SELECT kind, count(*) FROM transfers GROUP BY 1 UNION ALL SELECT 'Total', count(*) FROM transfers
  makes: []
  note: it has no plausible mistake that runs and could matter
a rank without ties:
  sql: SELECT id, row_number() OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) FROM orders
  makes:
    - with `ORDER BY id DESC` for `ORDER BY id`
  caught: 1
