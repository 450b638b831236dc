# Misses on shop.sql. `probes` is the most queries that the hint may send, by default none.
no SQL:
  expected: SELECT 1
  answer: ""
  hint: [no_sql, the agent answered without SQL]
a misspelt column:
  expected: SELECT amount FROM orders
  answer: SELECT amout FROM orders
  hint: [unknown_column, "the column `amout` was not found; the nearest is `orders.amount`"]
a column of another table:
  expected: SELECT city FROM customers
  answer: SELECT o.city FROM orders o
  hint: [unknown_column, "the column `*city` was not found; the schema has `customers.city`"]
a misspelt table:
  expected: SELECT 1
  answer: SELECT id FROM customer
  hint: [unknown_table, "there is no table `customer`; the nearest is `customers`"]
an ambiguous column:
  expected: SELECT 1
  answer: SELECT id FROM orders JOIN customers ON customer_id = customers.id
  hint: [ambiguous_column, "`id` is ambiguous: it is in `customers` and `orders`"]
an unknown function:
  expected: SELECT 1
  answer: SELECT dateadd2(1)
  hint: [unknown_function, "SQL failed: *"]
bad syntax:
  expected: SELECT 1
  answer: SELECT id FROM orders WHERE
  hint: [syntax, "SQL failed: *"]
a write:
  expected: SELECT 1
  answer: DELETE FROM orders
  hint: [not_one_query, "SQL failed: Only a read-only*"]
an ungrouped column:
  engines: [duckdb, postgresql]
  expected: SELECT 1
  answer: SELECT status, count(*) FROM orders
  hint: [grouping, "SQL failed: *"]
text for a number:
  engines: [duckdb, postgresql]
  expected: SELECT 1
  answer: SELECT id FROM orders WHERE units = 'many'
  hint: [types, "SQL failed: *"]

a value in the wrong case:
  expected: SELECT name FROM customers WHERE city = 'New York'
  answer: SELECT c.name FROM customers c WHERE c.tier = 'gold' AND c.city = 'new york'
  hint: [no_such_value, "no row of `customers` has `c.city = 'new york'` (the nearest value is 'New York')"]
  probes: 2
a value with a quote, under a count:
  expected: SELECT count(*) FROM customers WHERE city LIKE 'St%'
  answer: SELECT count(*) FROM customers WHERE city IN ('St John''s')
  hint: [no_such_value, "* (the nearest value is 'St. John's')"]
  probes: 2
a string in double quotes:
  engines: [sqlite]
  expected: SELECT name FROM customers WHERE city = "Lisbon"
  answer: SELECT name FROM customers WHERE city = "Lisboa"
  hint: [no_such_value, "no row of `customers` has `city = \"Lisboa\"` (the nearest value is 'Lisbon')"]
  probes: 2
a value like none:
  expected: SELECT name FROM customers WHERE tier = 'gold'
  answer: SELECT name FROM customers WHERE tier = 'premium'
  hint: [no_such_value, "* (its only values are 'basic' and 'gold')"]
  probes: 2
a number that is not there:
  expected: SELECT id FROM orders WHERE units = 3
  answer: SELECT id FROM orders WHERE 4 = units
  hint: [no_such_value, "no row of `orders` has `4 = units` (the nearest value is 3)"]
  probes: 2
a date past the data:
  expected: SELECT id FROM orders
  answer: WITH late AS (SELECT id FROM orders WHERE placed >= '2025-01-01') SELECT id FROM late
  hint: [no_such_value, "* (its values run from *2024-01-05* to *2024-03-30*)"]
  probes: 2
a join of columns without a common value:
  expected: SELECT d.name FROM orders o JOIN depots d ON d.code = trim(o.depot)
  answer: SELECT d.name FROM orders o JOIN depots d ON d.code = o.depot
  hint: [empty_join, "no `depots.code` equals any `orders.depot`"]
  probes: 1
both empty:
  expected: SELECT id FROM orders WHERE depot = 'LIS'
  answer: SELECT o.id FROM orders o WHERE o.depot = 'LIS'
  hint: [expected_finds_nothing, "in the expected query, no row of `orders` has `depot = 'LIS'` (the nearest value is ' LIS')"]
  probes: 2
both empty, though each value exists:
  expected: SELECT id FROM orders WHERE status = 'open' AND units = 3
  answer: SELECT id FROM orders WHERE units = 3 AND status = 'open'
  hint: [both_empty, "neither query returns rows*"]
  probes: 1
a value that is excluded cannot empty a result:
  expected: SELECT id FROM orders
  answer: SELECT id FROM orders WHERE id <> id AND id NOT IN (SELECT id FROM orders WHERE status = 'x')
  hint: [filter, "only the answer leaves out the rows with `status = 'x'`"]
a CTE that hides a table is not that table:
  expected: SELECT 1
  answer: WITH orders AS (SELECT 'x' AS status) SELECT 1 FROM orders WHERE status = 'x' AND 1 = 0
  hint: [other_result, "no rows, expected 1"]

duplicates:
  expected: SELECT DISTINCT status FROM orders
  answer: SELECT status FROM orders
  hint: [duplicates, "the same rows but for duplicates, 5 rows for 3; only the expected query has DISTINCT"]
ids that round alike are no duplicates:
  expected: SELECT id FROM orders
  answer: SELECT id FROM orders WHERE status = 'paid'
  hint: [filter, "only the answer filters by `status = 'paid'`; the answer has 3 of the 5 expected rows and no others"]
a required order:
  expected: SELECT name FROM customers ORDER BY name
  answer: SELECT name FROM customers ORDER BY name DESC
  policy: {row_order: require}
  hint: [row_order, "the same rows, in another order"]
a forbidden column:
  expected: SELECT name FROM customers
  answer: SELECT id, name FROM customers
  policy: {extra_columns: forbid}
  hint: [extra_column, "the same rows, but the answer also has `id`"]
a missing column:
  expected: SELECT name, city FROM customers
  answer: SELECT name AS who FROM customers
  hint: [missing_column, "column `city` is missing, and the rest matches"]
two columns in one:
  expected: SELECT name, tier FROM customers
  answer: SELECT name || tier AS joined FROM customers
  hint: [missing_column, "the answer has 1 column where the expected query has 2"]
another column:
  expected: SELECT id, name FROM customers
  answer: SELECT id, tier FROM customers
  hint: [other_column, "the answer selects `customers.tier` where the expected query selects `customers.name`"]
a percentage:
  expected: SELECT id, amount AS x FROM orders
  answer: SELECT amount * 100, id FROM orders
  hint: [factor, "`x` is 100 times the expected value: 5874.* for 58.7449"]
a fraction:
  expected: SELECT sum(amount) AS x FROM orders
  answer: SELECT sum(amount) / 1000 FROM orders
  hint: [factor, "`x` is the expected value divided by 1,000: *"]
the other sign:
  expected: SELECT units AS x FROM orders
  answer: SELECT -units FROM orders
  hint: [factor, "`x` is -1 times the expected value: -3 for 3"]
one count that happens to be ten times another:
  expected: SELECT 1
  answer: SELECT 10
  hint: [other_column, "the answer selects `10` where the expected query selects `1`"]
coarser rounding:
  expected: SELECT id, amount AS x FROM orders WHERE id < 10004
  answer: SELECT id, round(CAST(amount AS DECIMAL(10, 4)), 1) FROM orders WHERE id < 10004
  hint: [rounding, "`x` is rounded to 1 decimal: *"]
  probes: 1
rounding to a place that ends in a zero:
  expected: SELECT 2.4987 AS x
  answer: SELECT 2.50
  hint: [rounding, "`x` is rounded to 2 decimals: 2.5* for 2.4987"]
a missing filter behind coarse rounding:
  expected: SELECT avg(amount) FROM orders WHERE units IS NOT NULL OR depot = ' LIS'
  answer: SELECT round(CAST(avg(amount) AS DECIMAL(10, 4)), -1) FROM orders
  hint: [filter, "only the expected query tests *"]
  probes: 1
fan-out:
  expected: SELECT count(*) FROM customers WHERE id IN (SELECT customer_id FROM orders)
  answer: SELECT count(c.id) FROM customers c JOIN orders o ON o.customer_id = c.id
  hint: [fan_out, "fan-out: the join with `orders` makes 5 rows of 3 in `customers`, so `count(c.id)` counts some more than once"]
  probes: 1
a join that repeats no row is no fan-out:
  expected: SELECT sum(id) FROM customers
  answer: SELECT sum(c.id) FROM customers c JOIN orders o ON o.customer_id = c.id AND o.id = 10003
  hint: [filter, "only the answer filters by `o.id = 10003`"]
  probes: 1
WHERE undoes a left join:
  expected: SELECT name, count(o.id) FROM customers c LEFT JOIN orders o ON customer_id = c.id AND status = 'paid' GROUP BY c.id, name
  answer: SELECT name, count(o.id) FROM customers c LEFT JOIN orders o ON customer_id = c.id WHERE o.status = 'paid' GROUP BY name
  hint: [join, "`o.status = 'paid'` in WHERE undoes the LEFT JOIN; *"]
count(*) over a left join:
  expected: SELECT name, count(o.id) FROM customers c LEFT JOIN orders o ON customer_id = c.id GROUP BY c.id, name
  answer: SELECT name, count(*) FROM customers c LEFT JOIN orders o ON customer_id = c.id GROUP BY name
  hint: [aggregate, "`count([*])` over a LEFT JOIN counts a row without a match as 1, and the expected query takes `count(o.id)`"]
an average of averages:
  expected: SELECT avg(amount) FROM orders
  answer: WITH per AS (SELECT avg(amount) AS mean FROM orders GROUP BY customer_id) SELECT avg(mean) FROM per
  hint: [aggregate, "`avg(avg(amount))` is an average of averages, *"]
a value in other capitals under NOT IN:
  expected: SELECT tier FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE status = 'open')
  answer: SELECT tier FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE status = 'Open')
  hint: [no_such_value, "no row of `orders` has `status = 'Open'` (the nearest value is 'open')"]
  probes: 2
finer rounding:
  expected: SELECT 58.7 AS x
  answer: SELECT amount FROM orders WHERE id = 10001
  hint: [rounding, "`x` has more digits than the expected value, which is rounded to 1 decimal: 58.7449 for 58.7"]
integer division:
  engines: [sqlite, postgresql]
  expected: SELECT 1.0 * sum(units) / count(*) AS x FROM orders
  answer: SELECT sum(units) / count(*) FROM orders
  hint: [rounding, "`x` is cut to a whole number: 1 for 1.8*"]
upper case:
  expected: SELECT id, name FROM customers
  answer: SELECT id, upper(name) FROM customers
  hint: [text_form, "`name` differs only in upper and lower case: '*' for '*'"]
padding:
  expected: SELECT depot FROM orders
  answer: SELECT trim(depot) FROM orders
  hint: [text_form, "`depot` differs only in spaces around it: 'LIS' for ' LIS'"]
zero for NULL:
  expected: SELECT id, units FROM orders
  answer: SELECT id, coalesce(units, 0) FROM orders
  hint: [nulls, "`units` has 0 for NULL in 1 row"]
the whole tie:
  expected: SELECT id FROM orders WHERE units > 0 ORDER BY units DESC LIMIT 1
  answer: SELECT id FROM orders WHERE units = (SELECT max(units) FROM orders)
  hint: [tie_at_limit, "`LIMIT 1` in the expected query keeps 1 of 2 rows that tie at `units` = 3, and the answer has them all"]
  probes: 1
a part of the tie:
  expected: SELECT name FROM customers WHERE tier = 'gold'
  answer: SELECT name FROM customers ORDER BY tier DESC LIMIT 1
  hint: [tie_at_limit, "`LIMIT 1` in the answer keeps 1 of 2 rows that tie at `tier` = 'gold', and the expected query has them all"]
  probes: 1
a row from outside the tie:
  expected: SELECT amount FROM orders WHERE units > 0 ORDER BY units DESC LIMIT 1
  answer: SELECT amount FROM orders WHERE units > 0 ORDER BY units LIMIT 1
  hint: [sorting, "the answer sorts by `units` where the expected query sorts by `units DESC`"]
  probes: 2

another bound:
  expected: SELECT id FROM orders WHERE status IN ('paid', 'open') AND units >= 2
  answer: SELECT o.id FROM orders o WHERE (o.status = 'open' OR o.status = 'paid') AND 2 < o.units
  hint: [filter, "the answer has `2 < o.units` where the expected query has `units >= 2`; *"]
the same test of another column:
  expected: SELECT id FROM orders WHERE units = 1
  answer: SELECT id FROM orders WHERE customer_id = 1
  hint: [filter, "the answer has `customer_id = 1` where the expected query has `units = 1`"]
OR for AND:
  expected: SELECT id FROM orders WHERE status = 'paid' AND units BETWEEN 1 AND 2
  answer: SELECT id FROM orders WHERE status = 'paid' OR units BETWEEN 1 AND 2
  hint: [filter, "both have `status = 'paid'` and `units BETWEEN 1 AND 2`, but only the answer has an OR; *"]
a filter under another name:
  expected: SELECT id FROM orders WHERE units > 2
  answer: SELECT id FROM (SELECT id, units AS u FROM orders) t WHERE u > 1
  hint: [filter, "the answer has `u > 1` where the expected query has `units > 2`; *"]
another join:
  expected: SELECT c.name, amount FROM customers c JOIN orders o ON o.customer_id = c.id
  answer: SELECT name, amount FROM customers JOIN orders ON customers.id = units
  hint: [join, "the answer joins on `customers.id = orders.units` where the expected query joins on `orders.customer_id = customers.id`*"]
no join:
  expected: SELECT name, amount FROM customers c JOIN orders o ON o.customer_id = c.id
  answer: SELECT name, amount FROM customers, orders
  hint: [join, "only the expected query joins on `orders.customer_id = customers.id`; the answer has every expected row and 20 more"]
an outer join:
  expected: SELECT name, count(o.id) FROM customers c LEFT JOIN orders o ON customer_id = c.id GROUP BY 1
  answer: SELECT name, count(*) FROM customers c JOIN orders ON c.id = customer_id GROUP BY name
  hint: [join, "only the expected query has an outer join; *"]
another table:
  expected: SELECT count(*) FROM depots
  answer: SELECT count(*) FROM orders
  hint: [join, "the answer uses `orders` where the expected query uses `depots`"]
EXCEPT:
  expected: SELECT customer_id FROM orders EXCEPT SELECT customer_id FROM orders WHERE status = 'paid'
  answer: SELECT customer_id FROM orders WHERE status <> 'paid'
  hint: [set_operation, "only the expected query has EXCEPT; *"]
another aggregate:
  expected: SELECT count(*) FROM orders
  answer: SELECT count(DISTINCT customer_id) FROM orders
  hint: [aggregate, "the answer takes `count(DISTINCT customer_id)` where the expected query takes `count([*])`"]
another grouping:
  expected: SELECT sum(amount) FROM orders GROUP BY status
  answer: SELECT sum(amount) FROM orders GROUP BY depot
  hint: [grouping, "the answer groups by `depot` where the expected query groups by `status`"]
a limit:
  expected: SELECT name FROM customers ORDER BY name
  answer: SELECT name FROM customers ORDER BY name LIMIT 2
  hint: [limit, "only the answer has `LIMIT 2`; the answer has 2 of the 5 expected rows and no others"]
  probes: 1
one alias for two groupings:
  expected: SELECT length(status) AS k, count(*) FROM orders GROUP BY k
  answer: SELECT length(depot) AS K, count(*) FROM orders GROUP BY K
  hint: [grouping, "the answer groups by `length(depot)` where the expected query groups by `length(status)`"]
one side of an OR is no filter:
  expected: SELECT count(*) FROM orders
  answer: SELECT count(*) FROM orders WHERE status = 'paid' OR units = 1
  hint: [filter, "only the answer tests `status = 'paid'`*"]
an OR is not told as an AND:
  expected: SELECT count(*) FROM orders WHERE status = 'paid'
  answer: SELECT count(*) FROM orders WHERE status = 'refunded' OR status = 'open'
  hint: [filter, "the answer tests `status = 'refunded'`, `status = 'open'` where*"]
a date with its type is the same date:
  engines: [duckdb, postgresql]
  expected: SELECT id FROM orders WHERE placed BETWEEN '2024-02-01' AND '2024-03-31' AND status = 'paid'
  answer: SELECT id FROM orders WHERE placed >= DATE '2024-02-01' AND placed < '2024-04-01'::date
  hint: [filter, "only the expected query filters by `status = 'paid'`; *"]
but SQLite casts it to its year:
  engines: [sqlite]
  expected: SELECT id FROM orders WHERE placed >= '2024-02-01'
  answer: SELECT id FROM orders WHERE placed >= CAST('2024-02-01' AS DATE)
  hint: [filter, "the answer has `placed >= CAST(*"]
the same bounds in other numbers:
  expected: SELECT max(amount) FROM orders WHERE units > 1 AND amount > 10
  answer: SELECT min(amount) FROM orders WHERE units >= 2 AND amount > 10.00
  hint: [aggregate, "the answer takes `min(amount)` where the expected query takes `max(amount)`"]
a bound on fractions is another bound:
  expected: SELECT id FROM orders WHERE amount > 20
  answer: SELECT id FROM orders WHERE amount >= 21
  hint: [filter, "the answer has `amount >= 21` where the expected query has `amount > 20`; *"]
a filter inside an aggregate:
  engines: [sqlite]
  expected: SELECT sum(units) FROM orders WHERE status = 'paid'
  answer: SELECT sum(status = 'paid') FROM orders
  hint: [aggregate, "the answer takes `sum(status = 'paid')` where *"]
a filter that a view may have:
  expected: SELECT max(amount) FROM paid
  answer: SELECT min(amount) FROM orders WHERE status = 'paid'
  hint: [aggregate, "the answer takes `min(amount)` where *"]
a spelling that finds nothing beside one that does:
  expected: SELECT name FROM customers WHERE city = 'Lisbon'
  answer: SELECT name FROM customers WHERE (city = 'Lisboa' OR city = 'Lisbon') AND tier = 'Gold'
  hint: [no_such_value, "no row of `customers` has `tier = 'Gold'` *"]
  probes: 2
spellings that all find nothing:
  expected: SELECT name FROM customers WHERE city = 'Lisbon'
  answer: SELECT name FROM customers WHERE city = 'Lisboa' OR city = 'lisbon'
  hint: [no_such_value, "no row of `customers` has `city = 'Lisboa'` *"]
  probes: 2

what a CTE computes is spelled out:
  expected: SELECT status, sum(amount * units) FROM orders GROUP BY 1
  answer: WITH l AS (SELECT status, amount + units AS x FROM orders) SELECT status, sum(x * 2) FROM l GROUP BY 1
  hint: [aggregate, "the answer takes `sum((amount + units) [*] 2)` where the expected query takes `sum(amount [*] units)`"]
a value that is not there, under another name:
  expected: SELECT name FROM customers WHERE city = 'Lisbon'
  answer: WITH c(who, town) AS (SELECT name, city FROM customers) SELECT who FROM c WHERE town = 'lisbon'
  hint: [no_such_value, "no row of `customers` has `city = 'lisbon'` (the nearest value is 'Lisbon')"]
  probes: 2
a value that a CTE computes is not looked for in the table:
  expected: SELECT name FROM customers WHERE city = 'Lisbon'
  answer: WITH c AS (SELECT name, upper(city) AS city FROM customers) SELECT name FROM c WHERE city = 'LISBOA'
  hint: [other_result, "no rows, expected 2"]
a value in one arm of a union is not looked for in its table:
  expected: SELECT 'Lisbon'
  answer: SELECT name FROM (SELECT name FROM customers UNION SELECT name FROM depots) n WHERE name = 'Porto'
  hint: [filter, "only the answer filters by `name = 'Porto'`"]
  probes: 0
a CTE that is never used changes nothing:
  expected: SELECT max(amount) FROM orders
  answer: WITH gold AS (SELECT id FROM customers WHERE tier = 'gold') SELECT min(amount) FROM orders
  hint: [aggregate, "the answer takes `min(amount)` where *"]
a constant from a CTE:
  expected: SELECT id FROM orders WHERE units >= 2
  answer: WITH p AS (SELECT 3 AS least) SELECT id FROM orders, p WHERE units >= p.least
  hint: [filter, "the answer has `units >= p.least` where the expected query has `units >= 2`; *"]
NOT in front of a test is no other test:
  expected: SELECT max(amount) FROM orders WHERE status <> 'paid'
  answer: SELECT min(amount) FROM orders WHERE NOT (status = 'paid')
  hint: [aggregate, "the answer takes `min(amount)` where *"]
a total row:
  engines: [duckdb, postgresql]
  expected: SELECT status, count(*) FROM orders GROUP BY status
  answer: SELECT coalesce(status, 'All') AS status, count(*) FROM orders GROUP BY ROLLUP (status)
  hint: [other_form, "the answer also has 1 row of totals"]
a comment in what is quoted:
  expected: SELECT id FROM orders
  answer: "SELECT id FROM orders WHERE status -- {# ' \n  = 'paid';"
  hint: [filter, "only the answer filters by `status = 'paid'`; *"]

a window's direction:
  expected: &latest >-
    SELECT id FROM (
      SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY placed DESC) AS n FROM orders
    ) o WHERE n = 1
  answer: >-
    WITH r AS (SELECT o.*, row_number() OVER (PARTITION BY o.customer_id ORDER BY o.placed) AS rn FROM orders o)
    SELECT id FROM r WHERE rn = 1
  hint: [window, "in the window of `row_number()`, the answer has `ORDER BY o.placed` where the expected query has `ORDER BY placed DESC`"]
  probes: 2
a window's partition, in QUALIFY:
  engines: [duckdb]
  expected: *latest
  answer: SELECT id FROM orders QUALIFY row_number() OVER (PARTITION BY depot ORDER BY placed DESC) = 1
  hint: [window, "*, the answer has `PARTITION BY depot` where the expected query has `PARTITION BY customer_id`*"]
  probes: 2
more rows of the same window:
  expected: *latest
  answer: >-
    SELECT id FROM (
      SELECT id, row_number() OVER w AS n FROM orders WINDOW w AS (PARTITION BY customer_id ORDER BY placed DESC)
    ) o WHERE n <= 2
  hint: [filter, "the answer has `n <= 2` where the expected query has `n = 1`; *"]
  probes: 2
no partition:
  expected: SELECT id, sum(amount) OVER (PARTITION BY depot ORDER BY id) FROM orders
  answer: SELECT id, sum(amount) OVER w FROM orders WINDOW w AS (ORDER BY id)
  hint: [window, "in the window of `sum(amount)`, only the expected query has `PARTITION BY depot`"]
a running total for a total:
  expected: SELECT id, sum(amount) OVER () FROM orders
  answer: SELECT id, sum(amount) OVER (ORDER BY id) FROM orders
  hint: [window, "in the window of `sum(amount)`, only the answer has `ORDER BY id`"]
another frame:
  expected: SELECT id, avg(amount) OVER (ORDER BY id ROWS 1 PRECEDING) FROM orders
  answer: SELECT id, avg(amount) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) FROM orders
  hint: [window, "*, the answer has `ROWS BETWEEN 2 PRECEDING AND CURRENT ROW` where the expected query has `ROWS BETWEEN 1 PRECEDING AND CURRENT ROW`"]
the default frame, where rows tie:
  expected: SELECT count(*) OVER (ORDER BY depot ROWS UNBOUNDED PRECEDING) * 1.5 FROM orders
  answer: SELECT count(*) OVER (ORDER BY depot) * 1.5 FROM orders
  hint: [window, "*, only the expected query has `ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW`"]
another function:
  expected: SELECT id, lag(amount) OVER (ORDER BY id) FROM orders
  answer: SELECT id, lead(amount) OVER (ORDER BY id) FROM orders
  hint: [window, "the answer takes `lead(amount)` where the expected query takes `lag(amount)`"]
two spellings of one window are no difference:
  expected: >-
    SELECT sum(amount) OVER (PARTITION BY c.id ORDER BY o.id) + 1
    FROM orders o JOIN customers c ON c.id = customer_id
  answer: >-
    SELECT sum(amount) OVER (PARTITION BY customer_id ORDER BY id ASC RANGE UNBOUNDED PRECEDING) + 2
    FROM orders
  hint: [other_column, "the answer selects *"]
a rank that is the wrong way round for a limit:
  expected: SELECT placed FROM orders ORDER BY amount DESC LIMIT 1
  answer: SELECT placed FROM (SELECT placed, rank() OVER (ORDER BY amount) AS n FROM orders) o WHERE n = 1
  hint: [sorting, "the answer sorts by `amount` where the expected query sorts by `amount DESC`"]
  probes: 1
one row of a tie, by row_number:
  expected: SELECT name FROM customers WHERE tier = 'gold'
  answer: SELECT name FROM (SELECT name, row_number() OVER (ORDER BY tier DESC) AS n FROM customers) c WHERE n = 1
  hint: [tie_at_limit, "`row_number() OVER (ORDER BY tier DESC)` in the answer picks among rows that tie, and the expected query has them all"]
  probes: 1
another row of a tie, by row_number:
  expected: SELECT name FROM (SELECT name, row_number() OVER (ORDER BY tier DESC) AS n FROM customers) c WHERE n = 1
  answer: >-
    SELECT name FROM customers WHERE tier = 'gold' AND name NOT IN (
      SELECT name FROM (SELECT name, row_number() OVER (ORDER BY tier DESC) AS n FROM customers) c WHERE n = 1
    )
  hint: [tie_at_limit, "* in the expected query picks among rows that tie, and the answer has others of them"]
  probes: 3
a value that is not there, in a call on an aliased table:
  expected: SELECT id FROM orders
  answer: SELECT id FROM orders o WHERE lower(status) = 'payd'
  hint: [no_such_value, "no row of `orders` has `lower(status) = 'payd'` (the nearest value is 'paid')"]
  probes: 2
a value that is not there, in a column of USING:
  expected: SELECT id FROM orders
  answer: WITH c AS (SELECT id AS customer_id FROM customers) SELECT id FROM orders JOIN c USING (customer_id) WHERE customer_id = 77
  hint: [no_such_value, "no row of `orders` has `customer_id = 77` (the nearest value is 3)"]
  probes: 2
what a subquery computes keeps its brackets:
  expected: SELECT sum(amount) FROM orders
  answer: SELECT sum(-x) FROM (SELECT amount - id AS x FROM orders) t
  hint: [aggregate, "the answer takes `sum(-(amount - id))` where *"]
DISTINCT ON drops no duplicates:
  engines: [duckdb, postgresql]
  expected: SELECT amount FROM orders
  answer: SELECT DISTINCT ON (customer_id) amount FROM orders ORDER BY customer_id, id
  hint: [missing_rows, "the answer has 3 of the 5 *"]
  probes: 2
a PIVOT reads its table:
  engines: [duckdb]
  expected: SELECT customer_id, paid FROM (PIVOT orders ON status USING sum(amount) GROUP BY customer_id)
  answer: SELECT customer_id, max(amount) FROM orders GROUP BY 1
  hint: [other_result, "*"]
two spellings of one frame:
  engines: [duckdb, postgresql]
  expected: SELECT 1.5 + count(*) OVER (ORDER BY placed RANGE INTERVAL '1 day' PRECEDING) FROM orders
  answer: SELECT 7.5 + count(*) OVER (ORDER BY placed RANGE INTERVAL '1 days' PRECEDING) FROM orders
  hint: [other_column, "the answer selects *"]
