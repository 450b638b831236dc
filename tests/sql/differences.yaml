# Pairs of queries on the schema in test_difference.py. «These» are the words that must be marked,
# and no others may be. A third line names a dialect other than SQLite.

same:
  aliases:
    - SELECT T1.Name FROM customers AS T1 JOIN orders AS T2 ON T1.id = T2.customer_id
    - select name from Customers inner join orders on orders.customer_id = customers.ID;
  quotes:
    - SELECT "name", `region` FROM [customers] WHERE region = "EU"
    - SELECT name, region FROM main.customers WHERE region = 'EU'
  operators:
    - SELECT id FROM orders WHERE amount > 5 AND status != 'x' AND (id == 1 OR 2 * id = 4)
    - SELECT id FROM orders WHERE (4 = id * 2 OR 1 = id) AND (('x' <> status) AND 5 < amount)
  joins in another order, or by commas:
    - SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id AND o.amount > 1
    - SELECT name FROM customers, orders WHERE amount > 1 AND customer_id = customers.id
  optional words:
    - SELECT c.id AS n FROM customers AS c LEFT OUTER JOIN orders ON c.id = customer_id ORDER BY 1 ASC
    - SELECT k.id m FROM customers k LEFT JOIN orders x ON x.customer_id = k.id ORDER BY m
  positions, aliases and expressions:
    - SELECT status, sum(amount) AS s, count(1) FROM orders GROUP BY 1 ORDER BY s DESC, 3
    - SELECT count(*), sum(amount), status FROM orders GROUP BY status ORDER BY 2 DESC, count(*)
  an alias that is a function's name:
    - SELECT status, count(*) AS count FROM orders GROUP BY 1 HAVING count > 1
    - SELECT status, count(*) AS n FROM orders GROUP BY 1 HAVING n > 1
  CTEs renamed and reordered:
    - WITH a AS (SELECT max(id) AS m FROM orders), b(k) AS (SELECT min(id) FROM orders) SELECT m - k FROM a, b
    - WITH a AS (SELECT min(id) AS m FROM orders), b AS (SELECT max(id) k FROM orders) SELECT k - m FROM a, b
  a CTE and a subquery:
    - WITH t AS (SELECT status, count(*) AS n FROM orders GROUP BY 1) SELECT max(n) FROM t
    - SELECT max(x.c) FROM (SELECT count(*) c, status FROM orders GROUP BY status) x
  a CTE that only filters:
    - WITH p AS (SELECT amount / 100 AS usd FROM orders WHERE status = 'paid') SELECT sum(usd) FROM p
    - SELECT sum(amount / 100) FROM orders WHERE status = 'paid'
  a recursive CTE:
    - WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 5) SELECT n FROM c
    - WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 5) SELECT i FROM r
  a self-join from its other end:
    - SELECT e.name FROM staff e JOIN staff m ON e.boss = m.id WHERE m.pay > 5
    - SELECT m.name FROM staff e JOIN staff m ON e.id = m.boss WHERE e.pay > 5
  lists and NOT:
    - SELECT 1 FROM orders WHERE NOT status IN ('a', 'b') GROUP BY id, status
    - SELECT 1 FROM orders WHERE status NOT IN ('b', 'a') GROUP BY status, id
  a set operation:
    - SELECT o.id AS a FROM orders o UNION SELECT c.id FROM customers c ORDER BY a LIMIT 1
    - SELECT id FROM customers UNION SELECT id FROM orders ORDER BY 1 LIMIT 1
  a table that the schema lacks:
    - SELECT x.a FROM other x WHERE x.b = 1
    - SELECT a FROM other WHERE 1 = b
  a function's columns:
    - SELECT g.n, count(id) FROM generate_series(1, 5) g(n) LEFT JOIN orders ON id = n GROUP BY n
    - SELECT k, count(id) FROM generate_series(1, 5) AS s(k) LEFT JOIN orders ON id = s.k GROUP BY 1
    - duckdb
  a series by its alias, and through a star:
    - WITH d AS (SELECT * FROM generate_series(1, 5) g(n)) SELECT n + i FROM d, generate_series(1, 2) i
    - WITH e AS (SELECT * FROM generate_series(1, 5) s(k)) SELECT k + j FROM e, generate_series(1, 2) j
    - postgres
  columns of VALUES:
    - SELECT v.s FROM (VALUES ('a', 1)) v(s, n) JOIN orders ON status = s
    - SELECT st FROM (VALUES ('a', 1)) w(st, s) JOIN orders ON status = w.st
    - duckdb
  VALUES as a CTE:
    - WITH v(s) AS (VALUES ('a'), ('b')) SELECT s FROM v
    - WITH w(st) AS (VALUES ('a'), ('b')) SELECT w.st FROM w
  VALUES in a union:
    - SELECT o.id FROM orders o UNION ALL VALUES (3)
    - SELECT id FROM orders UNION ALL VALUES (3)
  LATERAL:
    - SELECT l.m FROM staff s, LATERAL (SELECT max(amount) m FROM orders WHERE id = s.id) l
    - SELECT top FROM staff t, LATERAL (SELECT max(amount) top FROM orders WHERE id = t.id) z
    - postgres
  UNNEST:
    - SELECT u.x, i FROM staff, unnest(name) WITH ORDINALITY AS u(x, i)
    - SELECT y, w.n FROM staff, unnest(name) WITH ORDINALITY AS w(y, n)
    - postgres
  an element's fields:
    - SELECT x.a, i FROM staff, UNNEST(name) AS x WITH OFFSET AS i
    - SELECT y.a, n FROM staff, UNNEST(name) AS y WITH OFFSET AS n
    - bigquery
  a list that names only the first columns:
    - SELECT a, pay, c FROM (SELECT id, pay FROM staff) t(a), customers k(c)
    - SELECT b, pay, d FROM (SELECT id, pay FROM staff) u(b), customers l(d)
    - postgres
  a recursive CTE with its names exchanged:
    - WITH RECURSIVE f(a, b) AS (VALUES (0, 1) UNION ALL SELECT b, a + b FROM f) SELECT max(a) FROM f
    - WITH RECURSIVE g(b, a) AS (VALUES (0, 1) UNION ALL SELECT a, b + a FROM g) SELECT max(b) FROM g
  a column that no schema lists:
    - SELECT T1.id FROM orders AS T1 WHERE T1.rowid > 2
    - SELECT id FROM orders WHERE rowid > 2
  named windows:
    - SELECT sum(pay) OVER w, rank() OVER (w ORDER BY id) FROM staff WINDOW w AS (PARTITION BY boss)
    - SELECT sum(pay) OVER v, rank() OVER (v ORDER BY id) FROM staff WINDOW v AS (PARTITION BY boss)
  an alias in HAVING with a column's name:
    - SELECT status, sum(amount) AS amount FROM orders GROUP BY 1 HAVING amount > 1
    - SELECT status, sum(amount) AS total FROM orders GROUP BY 1 HAVING total > 1
    - duckdb
  aliases over a table that the schema lacks:
    - SELECT a, count(*) n, rank() OVER (ORDER BY a) r FROM other GROUP BY a HAVING n > 1 QUALIFY r = 1
    - SELECT a, count(*) k, rank() OVER (ORDER BY a) p FROM other GROUP BY a HAVING k > 1 QUALIFY p = 1
    - duckdb
  MIN and MAX beside a grouped column:
    - SELECT boss, min(pay) AS low, max(pay) AS high FROM staff GROUP BY 1
    - SELECT max(pay) AS high, min(pay) AS low, boss FROM staff GROUP BY boss

different:
  one word:
    - SELECT count(«DISTINCT» T1.status) FROM orders AS T1
    - SELECT count(status) FROM orders
  the other side of a self-join:
    - SELECT «e.name» FROM staff e JOIN staff m ON e.boss = m.id WHERE e.pay > 1
    - SELECT «m.name» FROM staff e JOIN staff m ON e.boss = m.id WHERE e.pay > 1
  an alias for another table:
    - SELECT «t.id» FROM «orders» t
    - SELECT «t.id» FROM «customers» t
  a subquery that reads the outer row:
    - SELECT 1 FROM staff a WHERE pay > (SELECT avg(pay) FROM staff b WHERE b.boss = «a.boss»)
    - SELECT 1 FROM staff a WHERE pay > (SELECT avg(pay) FROM staff a WHERE a.boss = «a.boss»)
  sides of a comparison:
    - SELECT 1 FROM orders WHERE amount «<» id
    - SELECT 1 FROM orders WHERE id «<» amount
  sides of a difference:
    - SELECT amount «- id» FROM orders
    - SELECT «id -» amount FROM orders
  sides of a left join:
    - SELECT name FROM customers c «LEFT» JOIN orders ON c.id = customer_id
    - SELECT name FROM orders «LEFT» JOIN customers c ON c.id = customer_id
  a string's case:
    - SELECT 1 FROM orders WHERE status = «'paid'»
    - SELECT 1 FROM orders WHERE «"Paid"» = status
  from ON to WHERE:
    - SELECT 1 FROM customers c LEFT JOIN orders ON c.id = customer_id «AND amount > 1»
    - SELECT 1 FROM customers c LEFT JOIN orders ON c.id = customer_id «WHERE amount > 1»
  a filter before a left join, and after it:
    - WITH p AS («SELECT * FROM» orders «WHERE amount > 1») SELECT 1 FROM staff LEFT JOIN «p» ON 1
    - SELECT 1 FROM staff LEFT JOIN orders ON 1 «WHERE amount > 1»
  a filter in a CTE:
    - WITH p AS (SELECT * FROM orders WHERE amount «>» 3) SELECT count(*) FROM p WHERE id = 1
    - SELECT count(*) FROM orders WHERE id = 1 AND amount «>=» 3
  IN for a join:
    - SELECT name FROM customers WHERE id «IN» («SELECT» customer_id FROM orders WHERE status = «'a'»)
    - SELECT name FROM customers c JOIN orders ON customer_id = c.id WHERE status = «'A'»
  a SELECT that only one has:
    - SELECT id FROM staff WHERE pay = 1
    - SELECT id FROM staff WHERE pay = 1 «UNION SELECT» id «FROM» staff «WHERE boss = 2»
  an extra join:
    - SELECT o.id FROM orders o «JOIN customers» c «ON» c.«id =» o.«customer_id»
    - SELECT id FROM orders
  brackets:
    - SELECT 1 FROM orders WHERE id = 1 AND «(»amount = 2 OR status = 'a'«)»
    - SELECT 1 FROM orders WHERE id = 1 AND amount = 2 OR status = 'a'
  brackets after NOT:
    - SELECT 1 FROM orders WHERE NOT «(»id = 1 AND amount = 2«)»
    - SELECT 1 FROM orders WHERE NOT id = 1 AND amount = 2
  brackets that the parser ranks otherwise than the engine:
    - SELECT status || «(»id * 2«)» FROM orders
    - SELECT status || id * 2 FROM orders
  another position:
    - SELECT id, amount FROM orders ORDER BY «1»
    - SELECT amount, id FROM orders ORDER BY «1»
  an alias that hides a column:
    - SELECT -amount AS amount FROM orders ORDER BY «amount»
    - SELECT -amount AS other FROM orders ORDER BY «amount»
  an alias that not every engine takes:
    - SELECT count(*) AS n FROM orders HAVING «n» > 1
    - SELECT count(*) AS n FROM orders HAVING «count(*)» > 1
    - postgres
  an alias that USING reads:
    - SELECT 1 FROM orders JOIN (SELECT pay AS «id» FROM staff) USING (id)
    - SELECT 1 FROM orders JOIN (SELECT pay AS amount FROM staff) USING (id)
  an alias that NATURAL reads:
    - SELECT 1 FROM orders NATURAL JOIN (SELECT pay AS «id» FROM staff)
    - SELECT 1 FROM orders NATURAL JOIN (SELECT pay AS «amount» FROM staff)
  an ambiguous name:
    - SELECT «id» FROM orders, customers
    - SELECT «orders.id» FROM orders, customers
  an alias that was never given:
    - SELECT «T2.id» FROM orders AS T1
    - SELECT «T1.id» FROM orders AS T1
  columns of a union:
    - SELECT id, pay FROM staff UNION SELECT id, «amount» FROM orders
    - SELECT id, pay FROM staff UNION SELECT «amount», id FROM orders
  types that the parser takes for one:
    - SELECT CAST(id AS «STRING») FROM orders
    - SELECT CAST(id AS «TEXT») FROM orders
  a quoted name's case:
    - SELECT «"Status"» FROM orders
    - SELECT «status» FROM orders
    - postgres
  a table's case, where it counts:
    - SELECT o.id FROM «`p.d.Sales`» o
    - SELECT o.id FROM «`p.d.sales`» o
    - bigquery
  duplicates of a union:
    - SELECT id FROM orders UNION «ALL» SELECT id FROM staff
    - SELECT id FROM staff UNION SELECT id FROM orders
  a clause out of its place:
    - SELECT status FROM orders GROUP BY status «WHERE id > 1»
    - SELECT status FROM orders «WHERE id > 1» GROUP BY status
  text that cannot be parsed:
    - SELECT «a» FROM WHERE ORDER
    - select «b» from where order
  exchanged names:
    - SELECT min(pay) AS «low», max(pay) AS «high» FROM staff
    - SELECT min(pay) AS «high», max(pay) AS «low» FROM staff
  exchanged filters under the same names:
    - SELECT count(*) FILTER (WHERE id = 1) «a», count(*) FILTER (WHERE id = 2) «b» FROM orders
    - SELECT count(*) FILTER (WHERE id = 2) «a», count(*) FILTER (WHERE id = 1) «b» FROM orders
  names exchanged in a CTE:
    - WITH t AS (SELECT min(pay) low, max(pay) high FROM staff) SELECT «low», «high» FROM t
    - WITH t AS (SELECT min(pay) high, max(pay) low FROM staff) SELECT «low», «high» FROM t
  names exchanged behind a star:
    - SELECT * FROM (SELECT min(pay) «low», max(pay) «high» FROM staff)
    - SELECT * FROM (SELECT min(pay) «high», max(pay) «low» FROM staff)
  names exchanged in a union:
    - SELECT id «a», pay «b» FROM staff UNION SELECT id, amount FROM orders
    - SELECT id «b», amount «a» FROM orders UNION SELECT id, pay FROM staff
  brackets in arithmetic:
    - SELECT sum(amount - id * 2), sum(amount) / 100.0 + 5, id + amount + 1 * 2 FROM orders
    - SELECT sum(«(»amount - id«)» * 2), sum(amount) / «(»100.0 + 5«)», id + «(»amount + 1«)» * 2 FROM orders
  brackets and a number:
    - SELECT amount - id / «10», (id * 2) + «1» FROM orders
    - SELECT «(»amount - id«)» / «100», id * 2 + «3» FROM orders
  conditions exchanged between the branches of a union:
    - SELECT id FROM staff WHERE boss = 1 «AND» name = «'a'» «UNION SELECT» id «FROM» staff «WHERE» boss = 2 «AND» name = «'b'»
    - SELECT id FROM staff WHERE boss = 1 «AND» name = «'b'» «OR» boss = 2 «AND» name = «'a'»
  conditions exchanged around OR:
    - SELECT 1 FROM staff WHERE id = 1 «AND pay = 2 OR» boss = 3
    - SELECT 1 FROM staff WHERE id = 1 «AND boss = 3 OR» pay = 2
  the MIN or MAX that picks a bare column's row:
    - SELECT name, «max(pay)», «min(pay)» FROM staff
    - SELECT name, «min(pay)», «max(pay)» FROM staff
  another of the listed columns:
    - SELECT «a» FROM (VALUES (1, 2)) v(a, b)
    - SELECT «a» FROM (VALUES (1, 2)) v(b, a)
    - duckdb
  a CTE's columns, listed where it is read:
    - WITH t AS (SELECT id, pay FROM staff) SELECT «a» FROM t x(a, b)
    - WITH t AS (SELECT id, pay FROM staff) SELECT «a» FROM t x(b, a)
    - duckdb
  other VALUES in a recursive CTE:
    - WITH RECURSIVE f(a) AS (VALUES («1») UNION SELECT a FROM f) SELECT a FROM f
    - WITH RECURSIVE g(b) AS (VALUES («2») UNION SELECT b FROM g) SELECT b FROM g
  another named window:
    - SELECT rank() OVER «w» FROM staff WINDOW w AS (ORDER BY id), v AS (ORDER BY pay)
    - SELECT rank() OVER «w» FROM staff WINDOW v AS (ORDER BY id), w AS (ORDER BY pay)
  a column that HAVING takes before an alias:
    - SELECT sum(amount) AS «amount» FROM orders GROUP BY status HAVING «amount» > 1
    - SELECT sum(amount) AS total FROM orders GROUP BY status HAVING «total» > 1
