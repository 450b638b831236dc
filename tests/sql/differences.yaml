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
    - SELECT 1 FROM orders WHERE id = 1 «AND (»amount = 2 «OR» status = 'a'«)»
    - SELECT 1 FROM orders WHERE id = 1 «AND» amount = 2 «OR» status = 'a'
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
