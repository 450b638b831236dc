# Matches on shop.sql. `probes` is the most queries that they may take.
no sorting and no cut:
  expected: SELECT name FROM customers
  answer: SELECT name FROM customers ORDER BY name DESC
  doubts: {}
  probes: 0
the reverse order:
  expected: SELECT name FROM customers ORDER BY id
  answer: SELECT id, name FROM customers ORDER BY id DESC
  doubts: {order_differs: "the expected query sorts by `id`, and row 1 of the answer is out of that order"}
  probes: 1
another order among ties, by a key that is not selected:
  expected: SELECT name FROM customers ORDER BY length(tier) DESC
  answer: SELECT name FROM customers ORDER BY tier, id DESC
  doubts: {}
  probes: 1
ids that round alike, out of order:
  expected: SELECT id FROM orders ORDER BY 1
  answer: SELECT id FROM orders ORDER BY 1 DESC
  doubts: {order_differs: "the expected query sorts by `1`, and row 1 of the answer is out of that order"}
  probes: 1
duplicates aside, in order:
  expected: SELECT DISTINCT tier FROM customers ORDER BY tier
  answer: SELECT tier FROM customers ORDER BY tier
  policy: {duplicates: ignore}
  doubts: {}
  probes: 0
a sort within a window is no order:
  expected: SELECT rank() OVER (ORDER BY id) FROM customers
  answer: SELECT id FROM customers ORDER BY id DESC
  doubts: {}
  probes: 0
a tie at the limit:
  expected: SELECT tier, name FROM customers ORDER BY 1 DESC LIMIT 1
  answer: SELECT tier, name FROM customers c ORDER BY 1 DESC LIMIT 1
  doubts: {tie_at_limit: "`LIMIT 1` in the expected query keeps 1 of 2 rows that tie at `tier` = 'gold'"}
  probes: 1
a tie in a subquery:
  expected: SELECT count(*) FROM orders WHERE id = (SELECT id FROM orders ORDER BY depot DESC LIMIT 1)
  answer: SELECT 1
  doubts: {tie_at_limit: "`LIMIT 1` in a subquery of the expected query keeps 1 of 2 rows that tie at `depot` = ' NYC'"}
  probes: 2
a tie of equal rows:
  expected: SELECT tier FROM customers ORDER BY tier LIMIT 1
  answer: SELECT min(tier) FROM customers
  doubts: {}
  probes: 1
a tie in a column that was not asked for:
  expected: SELECT min(tier) FROM customers
  answer: SELECT name, tier FROM customers ORDER BY tier LIMIT 1
  doubts: {}
  probes: 1
a tie that is kept whole:
  expected: SELECT name FROM customers WHERE tier = 'gold'
  answer: SELECT name FROM customers ORDER BY tier DESC LIMIT 2
  doubts: {}
  probes: 1
a limit that is not reached:
  expected: SELECT name FROM customers
  answer: SELECT name FROM customers LIMIT 100
  doubts: {}
  probes: 0
ids out of order beside a column that needs rounding:
  expected: SELECT id, 1.0 / 3 FROM orders WHERE id < 10005 ORDER BY 1
  answer: SELECT id, 0.3333 FROM orders WHERE id < 10005 ORDER BY 1 DESC
  doubts: {order_differs: "the expected query sorts by `1`, and row 1 of the answer is out of that order"}
  probes: 1
QUALIFY through a tie:
  engines: [duckdb]
  expected: SELECT name FROM customers QUALIFY row_number() OVER (PARTITION BY tier ORDER BY city IS NULL) = 1
  answer: SELECT c.name FROM customers c QUALIFY row_number() OVER (PARTITION BY tier ORDER BY city IS NULL) = 1
  doubts: {tie_at_limit: "`row_number() OVER (PARTITION BY tier ORDER BY city IS NULL)` in the expected query picks among rows that tie, and they differ"}
  probes: 3
QUALIFY by an alias, with no tie:
  engines: [duckdb]
  expected: SELECT max(id) FROM customers GROUP BY tier
  answer: SELECT id, row_number() OVER (PARTITION BY tier ORDER BY id DESC) AS n FROM customers QUALIFY n = 1
  doubts: {}
  probes: 2
a row number in a CTE, through a tie of groups:
  expected: >-
    WITH n AS (SELECT customer_id, row_number() OVER w AS rn FROM orders GROUP BY 1 WINDOW w AS (ORDER BY count(*) DESC))
    SELECT customer_id FROM n WHERE rn = 1
  answer: >-
    WITH n AS (SELECT customer_id, row_number() OVER w AS rn FROM orders GROUP BY 1 WINDOW w AS (ORDER BY count(*) DESC))
    SELECT n.customer_id FROM n WHERE rn < 2
  doubts: {tie_at_limit: "`row_number() OVER w` in the expected query picks among rows that tie, and they differ"}
  probes: 3
a tie among all columns of a join:
  expected: SELECT 1
  answer: >-
    SELECT count(*), min(amount) FROM (
      SELECT o.*, c.name, row_number() OVER (ORDER BY c.name) AS n FROM orders o JOIN customers c ON c.id = customer_id
    ) x WHERE n = 1
  doubts: {}
  probes: 2
a tie that decides a total:
  expected: SELECT sum(amount) FROM (SELECT *, row_number() OVER (PARTITION BY depot) AS n FROM orders) o WHERE n = 1
  answer: SELECT sum(o.amount) FROM (SELECT *, row_number() OVER (PARTITION BY depot) AS n FROM orders) o WHERE n = 1
  doubts: {tie_at_limit: "`row_number() OVER (PARTITION BY depot)` in the expected query picks among rows that tie, and they differ"}
  probes: 3
a tie of rows that are alike in all that is used:
  expected: SELECT DISTINCT tier FROM customers
  answer: SELECT tier FROM (SELECT *, row_number() OVER (PARTITION BY tier) AS n FROM customers) c WHERE n = 1
  doubts: {}
  probes: 2
a row number that picks no rows:
  expected: SELECT id FROM customers
  answer: SELECT row_number() OVER (ORDER BY tier) FROM customers
  doubts: {}
  probes: 0
DISTINCT ON through a tie:
  engines: [duckdb, postgresql]
  expected: SELECT DISTINCT ON (tier) name FROM customers
  answer: SELECT DISTINCT ON (tier) c.name FROM customers c
  doubts: {tie_at_limit: "`DISTINCT ON` in the expected query picks among rows that tie, and they differ"}
  probes: 3
DISTINCT ON with a settled order:
  engines: [duckdb, postgresql]
  expected: SELECT min(name) FROM customers GROUP BY tier
  answer: SELECT DISTINCT ON (tier) name FROM customers ORDER BY tier, id
  doubts: {}
  probes: 2
a partition by a column of USING:
  expected: SELECT min(amount) FROM orders GROUP BY customer_id
  answer: >-
    WITH c AS (SELECT id AS customer_id FROM customers)
    SELECT amount FROM (
      SELECT amount, row_number() OVER (PARTITION BY customer_id ORDER BY amount) AS n FROM orders JOIN c USING (customer_id)
    ) o WHERE n = 1
  doubts: {}
  probes: 2
a limit that ends a recursion:
  engines: [sqlite]
  expected: WITH c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c LIMIT 5) SELECT x FROM c
  answer: SELECT id FROM customers
  doubts: {}
  probes: 0
a function of several rows beside a row number:
  engines: [duckdb, postgresql]
  expected: VALUES (3), (13)
  answer: >-
    SELECT x FROM (SELECT unnest(ARRAY[units, units + 10]) AS x, row_number() OVER (ORDER BY id) AS n FROM orders) o
    WHERE n = 1
  doubts: {}
  probes: 2
an order inside the call:
  engines: [duckdb]
  expected: SELECT max(amount) FROM orders GROUP BY customer_id
  answer: SELECT amount FROM orders QUALIFY row_number(ORDER BY amount DESC) OVER (PARTITION BY customer_id) = 1
  doubts: {}
  probes: 0
