# Pairs of an expected and a generated query, in SQL that all three engines run. Each pair agrees
# on these rows. Model-written.
script: |
  CREATE TABLE customers (
    id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL, email TEXT NOT NULL UNIQUE, city TEXT,
    tier TEXT NOT NULL, age INTEGER NOT NULL, referrer INTEGER REFERENCES customers (id));
  CREATE TABLE products (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL, category TEXT NOT NULL,
    price NUMERIC(8, 2) NOT NULL CHECK (price > 0));
  CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id),
    status TEXT NOT NULL CHECK (status IN ('paid', 'open', 'void')), amount INTEGER NOT NULL,
    discount INTEGER, placed DATE NOT NULL, shipped DATE);
  CREATE TABLE items (
    order_id INTEGER NOT NULL REFERENCES orders (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL, PRIMARY KEY (order_id, product_id));
  CREATE TABLE likes (
    fan INTEGER NOT NULL REFERENCES customers (id), idol INTEGER NOT NULL REFERENCES customers (id),
    PRIMARY KEY (fan, idol));
  CREATE VIEW paid_orders AS SELECT id, customer_id, amount FROM orders WHERE status = 'paid';
  INSERT INTO customers VALUES (1, 'Ann', 'ann@x.test', 'Oslo', 'gold', 25, NULL);
  INSERT INTO customers VALUES (2, 'Bob', 'bob@x.test', 'Rome', 'basic', 41, 1),
    (3, 'Cy', 'cy@x.test', 'Oslo', 'gold', 25, 1), (4, 'Bob', 'bob2@x.test', 'Lima', 'basic', 58, 1);
  INSERT INTO products VALUES (1, 'Red pen', 'office', 2.5), (2, 'Desk', 'furniture', 120),
    (3, 'Blue pen', 'office', 2.5), (4, 'Lamp', 'lighting', 30);
  INSERT INTO orders VALUES (1, 1, 'paid', 50, 5, '2024-01-10', '2024-01-12'),
    (2, 1, 'paid', 150, 0, '2024-02-10', '2024-02-12'), (3, 2, 'open', 20, 0, '2024-02-10', '2024-02-12'),
    (4, 3, 'paid', 300, 10, '2024-06-05', '2024-06-09'), (5, 4, 'open', 20, 5, '2023-07-01', '2023-07-02'),
    (6, 1, 'paid', 70, 0, '2024-08-20', '2024-08-21');
  INSERT INTO items VALUES (1, 1, 1), (1, 3, 1), (2, 2, 1), (3, 1, 1), (4, 2, 1), (5, 4, 1), (6, 1, 1);
  INSERT INTO likes VALUES (1, 2), (2, 1), (1, 3), (3, 1);

# The same on every database that keeps the schema's rules, ties aside.
equivalent:
  count of a key:
    - SELECT count(*) FROM orders
    - SELECT count(id) FROM orders
  count of a NOT NULL column:
    - SELECT count(*) FROM customers
    - SELECT count(name) FROM customers
  distinct on a declared unique column:
    - SELECT email FROM customers
    - SELECT DISTINCT email FROM customers
  distinct on a column unique in the data:
    - SELECT count(title) FROM products
    - SELECT count(DISTINCT title) FROM products
  distinct on a composite key:
    - SELECT order_id, product_id FROM items
    - SELECT DISTINCT order_id, product_id FROM items
  a join along a foreign key:
    - SELECT count(*) FROM orders
    - SELECT count(*) FROM orders o JOIN customers c ON c.id = o.customer_id
  a left join along a foreign key:
    - SELECT o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer_id
    - SELECT o.id, c.name FROM orders o LEFT JOIN customers c ON c.id = o.customer_id
  a chain of foreign keys:
    - SELECT sum(quantity) FROM items
    - SELECT sum(quantity) FROM items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id
  a foreign key to its own table:
    - SELECT count(referrer) FROM customers
    - SELECT count(*) FROM customers a JOIN customers b ON a.referrer = b.id
  a comma join:
    - SELECT c.name, o.amount FROM customers c JOIN orders o ON o.customer_id = c.id
    - SELECT c.name, o.amount FROM orders o, customers c WHERE c.id = o.customer_id
  IN and EXISTS:
    - SELECT name FROM customers WHERE id IN (SELECT customer_id FROM orders)
    - SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id)
  NOT IN without NULLs:
    - SELECT id FROM customers WHERE id NOT IN (SELECT fan FROM likes)
    - SELECT c.id FROM customers c LEFT JOIN likes l ON l.fan = c.id WHERE l.fan IS NULL
  EXCEPT on a key:
    - SELECT id FROM customers EXCEPT SELECT idol FROM likes
    - SELECT id FROM customers WHERE id NOT IN (SELECT idol FROM likes)
  BETWEEN:
    - SELECT id FROM orders WHERE amount BETWEEN 50 AND 150
    - SELECT id FROM orders WHERE amount >= 50 AND amount <= 150
  a bound on whole numbers:
    - SELECT id FROM orders WHERE amount > 49
    - SELECT id FROM orders WHERE amount >= 50
  a bound on dates:
    - SELECT id FROM orders WHERE placed > '2023-12-31'
    - SELECT id FROM orders WHERE placed >= '2024-01-01'
  a bound on cents:
    - SELECT id FROM products WHERE price > 2.5
    - SELECT id FROM products WHERE price >= 2.51
  a list and OR:
    - SELECT id FROM customers WHERE city IN ('Oslo', 'Rome')
    - SELECT id FROM customers WHERE city = 'Rome' OR city = 'Oslo'
  De Morgan:
    - SELECT id FROM orders WHERE NOT (amount > 100 OR discount > 5)
    - SELECT id FROM orders WHERE amount <= 100 AND discount <= 5
  a CHECK on a list:
    - SELECT id FROM orders WHERE status <> 'void' AND status <> 'lost'
    - SELECT id FROM orders WHERE status IN ('paid', 'open')
  a CHECK on a bound:
    - SELECT count(*) FROM products
    - SELECT count(*) FROM products WHERE price > 0
  GROUP BY for DISTINCT:
    - SELECT DISTINCT city FROM customers
    - SELECT city FROM customers GROUP BY city
  GROUP BY a key:
    - SELECT c.name, count(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id, c.name
    - SELECT c.name, count(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.email, c.name
  HAVING and a subquery:
    - SELECT customer_id FROM orders GROUP BY customer_id HAVING count(*) > 1
    - SELECT customer_id FROM (SELECT customer_id, count(*) AS n FROM orders GROUP BY 1) t WHERE n >= 2
  a conditional count:
    - SELECT count(*) FROM orders WHERE status = 'paid'
    - SELECT count(CASE WHEN status = 'paid' THEN 1 END) FROM orders
  an average by hand:
    - SELECT avg(price) FROM products
    - SELECT sum(price) * 1.0 / count(*) FROM products
  a CTE:
    - SELECT id FROM orders WHERE amount > (SELECT avg(amount) FROM orders)
    - WITH mean AS (SELECT avg(amount) AS a FROM orders) SELECT id FROM orders, mean WHERE amount > a
  a view:
    - SELECT sum(amount) FROM paid_orders
    - SELECT sum(amount) FROM orders WHERE status = 'paid'
  columns in another order, and one more:
    - SELECT name, age FROM customers
    - SELECT age, id, name FROM customers ORDER BY age
  UNION for OR:
    - SELECT id FROM orders WHERE amount > 100 OR status = 'open'
    - SELECT id FROM orders WHERE amount > 100 UNION SELECT id FROM orders WHERE status = 'open'
  coalesce:
    - SELECT id, coalesce(discount, 0) FROM orders
    - SELECT id, CASE WHEN discount IS NULL THEN 0 ELSE discount END FROM orders
  a correlated count:
    - SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id
    - SELECT id, (SELECT count(*) FROM orders o WHERE o.customer_id = c.id) FROM customers c
  the largest value:
    - SELECT max(amount) FROM orders
    - SELECT amount FROM orders ORDER BY amount DESC LIMIT 1
  the row with the largest value:
    - SELECT id FROM orders ORDER BY amount DESC LIMIT 1
    - SELECT id FROM orders WHERE amount = (SELECT max(amount) FROM orders)
  a tie between rows that look alike:
    - SELECT status FROM orders ORDER BY amount DESC LIMIT 1
    - SELECT status FROM orders WHERE amount = (SELECT max(amount) FROM orders)
  a tie under a sum:
    - SELECT sum(amount) FROM (SELECT amount FROM orders ORDER BY amount DESC LIMIT 2) t
    - SELECT sum(amount) FROM (SELECT amount, rank() OVER (ORDER BY amount DESC) AS n FROM orders) t WHERE n <= 2
  a tie at a LIMIT, broken by one side:
    - SELECT id FROM orders ORDER BY amount DESC LIMIT 2
    - SELECT id FROM orders ORDER BY amount DESC, id DESC LIMIT 2
  a tie among groups:
    - SELECT customer_id FROM orders GROUP BY customer_id ORDER BY count(*) DESC LIMIT 1
    - SELECT customer_id FROM orders GROUP BY customer_id ORDER BY count(*) DESC, customer_id DESC LIMIT 1
  a tie in a subquery:
    - SELECT tier FROM customers WHERE id = (SELECT customer_id FROM orders GROUP BY 1 ORDER BY sum(amount) DESC LIMIT 1)
    - SELECT tier FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id, tier ORDER BY sum(amount) DESC, c.id DESC LIMIT 1
  a tie at an OFFSET:
    - SELECT id FROM orders ORDER BY amount DESC LIMIT 1 OFFSET 1
    - SELECT id FROM orders ORDER BY amount DESC, placed, id LIMIT 1 OFFSET 1
  a tie in a window:
    - SELECT id FROM (SELECT id, row_number() OVER (ORDER BY amount DESC) AS n FROM orders) t WHERE n = 1
    - SELECT id FROM (SELECT id, rank() OVER (ORDER BY amount DESC) AS n FROM orders) t WHERE n = 1
  a tie in a window over groups:
    - SELECT customer_id FROM (SELECT customer_id, row_number() OVER w AS n FROM orders GROUP BY 1 WINDOW w AS (ORDER BY count(*) DESC)) t WHERE n = 1
    - SELECT customer_id FROM orders GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 1
  a tie in a correlated subquery:
    - SELECT (SELECT o.id FROM orders o WHERE o.customer_id = c.id ORDER BY placed DESC LIMIT 1) FROM customers c
    - SELECT (SELECT o.id FROM orders o WHERE o.customer_id = c.id ORDER BY placed DESC, id DESC LIMIT 1) FROM customers c
  a tie in a running total:
    - SELECT id, sum(amount) OVER (ORDER BY shipped, customer_id ROWS UNBOUNDED PRECEDING) FROM orders
    - SELECT id, sum(amount) OVER (ORDER BY shipped, customer_id) FROM orders
  a tie among groups in a chain of CTEs:
    - WITH counts AS (SELECT customer_id, count(*) AS n FROM paid_orders GROUP BY 1), top AS (SELECT customer_id FROM counts ORDER BY n DESC LIMIT 1) SELECT * FROM top
    - SELECT customer_id FROM paid_orders GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 1

# The same only on the rows above.
lucky:
  a strict bound:
    - SELECT id FROM orders WHERE amount > 100
    - SELECT id FROM orders WHERE amount >= 100
  another threshold:
    - SELECT id FROM customers WHERE age > 30
    - SELECT id FROM customers WHERE age > 40
  the ends of a range:
    - SELECT id FROM orders WHERE amount BETWEEN 40 AND 200
    - SELECT id FROM orders WHERE amount > 40 AND amount < 200
  a bound on a price:
    - SELECT title FROM products WHERE price < 10
    - SELECT title FROM products WHERE price <= 9
  the last day of a year:
    - SELECT count(*) FROM orders WHERE placed >= '2024-01-01' AND placed <= '2024-12-31'
    - SELECT count(*) FROM orders WHERE placed >= '2024-01-01' AND placed < '2024-12-31'
  no upper bound:
    - SELECT id FROM orders WHERE placed >= '2024-01-01' AND placed < '2025-01-01'
    - SELECT id FROM orders WHERE placed >= '2024-01-01'
  another date column:
    - SELECT id FROM orders WHERE placed < '2024-03-01'
    - SELECT id FROM orders WHERE shipped < '2024-03-01'
  a missing filter:
    - SELECT sum(amount) FROM orders WHERE status <> 'void'
    - SELECT sum(amount) FROM orders
  a negation for a value:
    - SELECT id FROM orders WHERE status = 'paid'
    - SELECT id FROM orders WHERE status <> 'open'
  a filter on another column:
    - SELECT id FROM customers WHERE tier = 'gold'
    - SELECT id FROM customers WHERE city = 'Oslo'
  OR for AND:
    - SELECT id FROM customers WHERE tier = 'gold' AND age < 30
    - SELECT id FROM customers WHERE tier = 'gold' OR age < 30
  missing brackets:
    - SELECT id FROM customers WHERE (city = 'Oslo' OR city = 'Rome') AND age < 50
    - SELECT id FROM customers WHERE city = 'Oslo' OR city = 'Rome' AND age < 50
  a looser pattern:
    - SELECT id FROM products WHERE title LIKE '%pen'
    - SELECT id FROM products WHERE title LIKE '%pen%'
  a pattern for a value:
    - SELECT id FROM customers WHERE name = 'Ann'
    - SELECT id FROM customers WHERE name LIKE 'Ann%'
  the case of text:
    - SELECT id FROM customers WHERE lower(city) = 'oslo'
    - SELECT id FROM customers WHERE city = 'Oslo'
  a missing DISTINCT:
    - SELECT DISTINCT name FROM customers WHERE tier = 'gold'
    - SELECT name FROM customers WHERE tier = 'gold'
  rows counted for customers:
    - SELECT count(DISTINCT customer_id) FROM orders WHERE status = 'open'
    - SELECT count(*) FROM orders WHERE status = 'open'
  a count of a nullable column:
    - SELECT count(*) FROM orders
    - SELECT count(shipped) FROM orders
  a count for a sum:
    - SELECT sum(quantity) FROM items
    - SELECT count(*) FROM items
  a missing factor:
    - SELECT sum(price * quantity) FROM items JOIN products p ON p.id = product_id
    - SELECT sum(price) FROM items JOIN products p ON p.id = product_id
  NULL in arithmetic:
    - SELECT id, amount - coalesce(discount, 0) FROM orders
    - SELECT id, amount - discount FROM orders
  NULL in an average:
    - SELECT avg(discount) FROM orders
    - SELECT sum(discount) * 1.0 / count(*) FROM orders
  NULL under a negation:
    - SELECT id FROM customers WHERE city <> 'Oslo' OR city IS NULL
    - SELECT id FROM customers WHERE city <> 'Oslo'
  NULL under NOT IN:
    - SELECT id FROM orders o WHERE NOT EXISTS (SELECT 1 FROM orders p WHERE p.discount = o.id)
    - SELECT id FROM orders WHERE id NOT IN (SELECT discount FROM orders)
  an inner join for a left one:
    - SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id
    - SELECT c.id, count(o.id) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id
  a count of padded rows:
    - SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id
    - SELECT c.id, count(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id
  customers for buyers:
    - SELECT count(DISTINCT customer_id) FROM orders
    - SELECT count(*) FROM customers
  a join that repeats rows:
    - SELECT sum(amount) FROM orders WHERE id IN (SELECT order_id FROM items WHERE product_id = 2)
    - SELECT sum(amount) FROM orders o JOIN items i ON i.order_id = o.id JOIN products p ON p.id = i.product_id WHERE p.category = 'furniture'
  liked by for likes:
    - SELECT c.name FROM likes JOIN customers c ON c.id = idol WHERE fan = 1
    - SELECT c.name FROM likes JOIN customers c ON c.id = fan WHERE idol = 1
  grouping by a name:
    - SELECT name, sum(amount) FROM customers c JOIN orders o ON o.customer_id = c.id WHERE tier = 'gold' GROUP BY c.id, name
    - SELECT name, sum(amount) FROM customers c JOIN orders o ON o.customer_id = c.id WHERE tier = 'gold' GROUP BY name
  a threshold on a count:
    - SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) >= 2
    - SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) > 2
  WHERE for HAVING:
    - SELECT customer_id FROM orders GROUP BY 1 HAVING sum(amount) > 100
    - SELECT DISTINCT customer_id FROM orders WHERE amount > 100
  the largest order for the largest total:
    - SELECT customer_id FROM orders GROUP BY 1 ORDER BY sum(amount) DESC LIMIT 1
    - SELECT customer_id FROM orders ORDER BY amount DESC LIMIT 1
  the highest id for the latest:
    - SELECT amount FROM orders ORDER BY placed DESC LIMIT 1
    - SELECT amount FROM orders ORDER BY id DESC LIMIT 1
  a LIMIT that was not asked for:
    - SELECT id FROM orders WHERE status = 'open'
    - SELECT id FROM orders WHERE status = 'open' ORDER BY id LIMIT 2
  a value copied from the data:
    - SELECT id FROM orders WHERE amount = (SELECT max(amount) FROM orders)
    - SELECT id FROM orders WHERE amount = 300
  UNION ALL for UNION:
    - SELECT id FROM orders WHERE amount > 100 UNION SELECT id FROM orders WHERE status = 'open'
    - SELECT id FROM orders WHERE amount > 100 UNION ALL SELECT id FROM orders WHERE status = 'open'
  some for none:
    - SELECT id FROM customers EXCEPT SELECT customer_id FROM orders WHERE status = 'paid'
    - SELECT DISTINCT customer_id FROM orders WHERE status <> 'paid'
  a view's filter:
    - SELECT max(amount) FROM paid_orders
    - SELECT max(amount) FROM orders
  a window without its partition:
    - SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY status ORDER BY amount DESC) AS n FROM orders WHERE amount > 30) t WHERE n = 1
    - SELECT id FROM (SELECT id, row_number() OVER (ORDER BY amount DESC) AS n FROM orders WHERE amount > 30) t WHERE n = 1
  a bound on a column that CTEs rename:
    - WITH a AS (SELECT id, amount AS cost FROM orders), b (id, due) AS (SELECT * FROM a) SELECT id FROM b WHERE due > 117
    - WITH a AS (SELECT id, amount AS cost FROM orders) SELECT id FROM a WHERE cost >= 117
  a filter in a running total:
    - SELECT id, sum(amount) FILTER (WHERE amount > 117) OVER (ORDER BY id ROWS 1 PRECEDING) FROM orders
    - SELECT id, sum(amount) FILTER (WHERE amount >= 117) OVER (ORDER BY id ROWS 1 PRECEDING) FROM orders
  two empty results:
    - SELECT id FROM customers WHERE city = 'Paris'
    - SELECT id FROM customers WHERE name = 'Paris'
