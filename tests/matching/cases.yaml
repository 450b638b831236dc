# Model-written worked examples of the rules in docs/grading.md, run against setup.sql.
# expected: the acceptable queries. want: grade and reason. engines: all three unless given.
# policy: the case's own grading settings.

# Good
- {name: same SQL, expected: ["SELECT id FROM orders"], generated: "SELECT id FROM orders", want: GOOD same_sql}
- {name: same SQL but for layout, expected: ["SELECT id FROM orders"], generated: "select  id -- all\nfrom ORDERS;", want: GOOD same_sql}
- {name: same SQL with no rows, expected: ["SELECT id FROM orders WHERE id < 0"], generated: "SELECT id FROM orders WHERE id < 0", want: GOOD same_sql}
- {name: same SQL with a changing result, expected: ["SELECT random()"], generated: "SELECT random()", want: GOOD same_sql}
- {name: other column names, expected: ["SELECT COUNT(*) AS n FROM orders"], generated: "SELECT COUNT(id) AS total FROM orders", want: GOOD same_result}
- {name: other column order, expected: ["SELECT id, customer FROM orders"], generated: "SELECT customer, id FROM orders", want: GOOD same_result}
- {name: names swapped between columns, expected: ["SELECT id AS a, customer AS b FROM orders"], generated: "SELECT id AS b, customer AS a FROM orders", want: GOOD same_result}
- {name: extra columns, expected: ["SELECT customer FROM orders"], generated: "SELECT * FROM orders", want: GOOD same_result}
- {name: a single cell among extra columns, expected: ["SELECT COUNT(*) FROM orders"], generated: "SELECT 'orders', COUNT(*) FROM orders", want: GOOD same_result}
- {name: other sort, expected: ["SELECT id, region FROM orders ORDER BY id"], generated: "SELECT id, region FROM orders ORDER BY id DESC", want: GOOD same_result}
- {name: duplicate column names, expected: ["SELECT id, customer FROM orders"], generated: "SELECT a.id, b.id, b.customer FROM orders a JOIN orders b ON a.id = b.id", want: GOOD same_result}
- {name: four significant digits, expected: ["SELECT 3.14159"], generated: "SELECT 3.142", want: GOOD same_result}
- {name: four significant digits of a small number, expected: ["SELECT 0.000123449"], generated: "SELECT 0.0001234", want: GOOD same_result}
- {name: four significant digits of a whole number, expected: ["SELECT 123401"], generated: "SELECT 123449", want: GOOD same_result}
- {name: a sum that lands on a rounding boundary, expected: ["SELECT 123.45"], generated: "SELECT SUM(amount) FROM orders WHERE id < 3", want: GOOD same_result}
- {name: a float32 on a boundary, engines: [duckdb, postgresql], expected: ["SELECT 100.35"], generated: "SELECT CAST(100.35 AS REAL)", want: GOOD same_result}
- {name: rounding up to the next power of ten, expected: ["SELECT 9999.6"], generated: "SELECT 10000", want: GOOD same_result}
- {name: whole number and decimal, expected: ["SELECT 40"], generated: "SELECT amount FROM orders WHERE id = 3", want: GOOD same_result}
- {name: NUMERIC and float, expected: ["SELECT CAST(AVG(id) AS NUMERIC(10, 3)) FROM orders WHERE id < 3"], generated: "SELECT CAST(1.5 AS DOUBLE PRECISION)", want: GOOD same_result}
- {name: NUMERIC is rounded as a number, engines: [postgresql], expected: ["SELECT 2 / 3.0"], generated: "SELECT ROUND(2 / 3.0, 5)", want: GOOD same_result}
- {name: a year as text and as a number, expected: ["SELECT '2024'"], generated: "SELECT 2024", want: GOOD same_result}
- {name: true and one, expected: ["SELECT 1"], generated: "SELECT 2 > 1", want: GOOD same_result}
- {name: date and midnight, engines: [duckdb, postgresql], expected: ["SELECT placed FROM orders"], generated: "SELECT CAST(placed AS TIMESTAMP) FROM orders", want: GOOD same_result}
- {name: date and ISO text, expected: ["SELECT placed FROM orders"], generated: "SELECT CAST(placed AS TEXT) FROM orders", want: GOOD same_result}
- {name: one instant in two zones, engines: [duckdb, postgresql], expected: ["SELECT TIMESTAMPTZ '2024-01-01 12:00:00+00'"], generated: "SELECT TIMESTAMPTZ '2024-01-01 14:00:00+02'", want: GOOD same_result}
- {name: NULLs of different types, expected: ["SELECT amount FROM orders WHERE id = 4"], generated: "SELECT region FROM orders WHERE id = 4", want: GOOD same_result}
- {name: NaN, engines: [duckdb, postgresql], expected: ["SELECT CAST('NaN' AS DOUBLE PRECISION)"], generated: "SELECT CAST('NaN' AS DOUBLE PRECISION) + 1", want: GOOD same_result}
- {name: arrays, engines: [duckdb, postgresql], expected: ["SELECT ARRAY_AGG(id ORDER BY id) FROM orders"], generated: "SELECT ARRAY[1, 2, 3, 4, 5]", want: GOOD same_result}
- {name: JSON and its text, engines: [duckdb, postgresql], expected: ["SELECT to_json(orders)->>'customer' FROM orders"], generated: "SELECT to_json(orders)->'customer' FROM orders", want: GOOD same_result}
- {name: JSON and its long number, engines: [duckdb, postgresql], expected: ["SELECT ('[51.50735092163086]'::json->>0)::float8"], generated: "SELECT '[51.50735092163086]'::json->0", want: GOOD same_result}
- {name: a list of long JSON numbers, engines: [duckdb], expected: ["SELECT [51.50735092163086::float8]"], generated: "SELECT '[51.50735092163086]'::json->'$[*]'", want: GOOD same_result}
- {name: a list of long decimals and its text, engines: [duckdb], expected: ["SELECT [0.1234567890123] FROM range(300)"], generated: "SELECT [0.1234567890123::decimal(18, 13)]::text FROM range(300)", want: GOOD same_result}
- {name: JSON and its number, engines: [duckdb, postgresql], expected: ["SELECT amount FROM orders WHERE id = 1"], generated: "SELECT to_json(orders)->'amount' FROM orders WHERE id = 1", want: GOOD same_result}
- {name: the second acceptable query, expected: ["SELECT COUNT(*) FROM orders", "SELECT COUNT(DISTINCT customer) FROM orders"], generated: "SELECT 4", want: GOOD same_result}
- {name: a semicolon inside a string, expected: ["SELECT 'a;b'"], generated: "SELECT 'a;' || 'b'", want: GOOD same_result}
- {name: a keyword inside a string, expected: ["SELECT 'DROP TABLE orders'"], generated: "SELECT 'DROP TABLE ' || 'orders'", want: GOOD same_result}
- {name: the first candidate column is the wrong one, expected: ["SELECT 1, 'x' UNION ALL SELECT 2, 'y'"], generated: "SELECT 2, 1, 'x' UNION ALL SELECT 1, 2, 'y'", want: GOOD same_result}
- {name: a column whose type changes by row, engines: [sqlite], expected: ["SELECT 1 UNION ALL SELECT 2.5 UNION ALL SELECT 'n/a'"], generated: "SELECT 'n/a' UNION ALL SELECT 2.5 UNION ALL SELECT 1", want: GOOD same_result}
- {name: float noise beside a huge integer, engines: [sqlite], expected: ["SELECT 9007199254740993 UNION ALL SELECT 123.45"], generated: "SELECT 9007199254740993 UNION ALL SELECT 100.10 + 23.35", want: GOOD same_result}
- {name: a double-quoted string, engines: [sqlite], expected: ["SELECT id FROM orders WHERE customer = \"Ana\""], generated: "SELECT id FROM orders WHERE customer = 'Ana'", want: GOOD same_result}

# Bad
- {name: no SQL, expected: ["SELECT 1"], generated: "", want: BAD no_sql}
- {name: syntax error, expected: ["SELECT 1"], generated: "SELECT FROM WHERE", want: BAD error}
- {name: unknown column, expected: ["SELECT 1"], generated: "SELECT price FROM orders", want: BAD error}
- {name: a write, expected: ["SELECT id FROM orders"], generated: "DELETE FROM orders RETURNING id", want: BAD error}
- {name: a write after a query, expected: ["SELECT 1"], generated: "SELECT 1; DROP TABLE orders", want: BAD error}
- {name: a write inside a CTE, engines: [postgresql], expected: ["SELECT id FROM orders"], generated: "WITH gone AS (DELETE FROM orders RETURNING id) SELECT id FROM gone", want: BAD error}
- {name: no rows, expected: ["SELECT id FROM orders WHERE customer = 'Ana'"], generated: "SELECT id FROM orders WHERE customer = 'ana'", want: BAD empty_result}
- {name: another count, expected: ["SELECT COUNT(*) FROM orders"], generated: "SELECT COUNT(amount) FROM orders", want: BAD different_value}
- {name: the fourth digit differs, expected: ["SELECT 3.14159"], generated: "SELECT 3.14", want: BAD different_value}
- {name: close but rounding apart, expected: ["SELECT 1.23449"], generated: "SELECT 1.23451", want: BAD different_value}
- {name: small numbers that differ, expected: ["SELECT 0.00001"], generated: "SELECT 0.00002", want: BAD different_value}
- {name: NULL and zero, expected: ["SELECT 0"], generated: "SELECT SUM(amount) FROM orders WHERE id = 4", want: BAD different_value}
- {name: NULL and empty text, expected: ["SELECT ''"], generated: "SELECT region FROM orders WHERE id = 4", want: BAD different_value}
- {name: a leading zero, expected: ["SELECT zip FROM orders WHERE id = 1"], generated: "SELECT 1234", want: BAD different_value}
- {name: text is never rounded, expected: ["SELECT zip FROM orders WHERE id = 2"], generated: "SELECT zip FROM orders WHERE id = 4", want: BAD different_value}
- {name: letter case, expected: ["SELECT 'Ana'"], generated: "SELECT 'ana'", want: BAD different_value}
- {name: the next day, expected: ["SELECT placed FROM orders WHERE id = 4"], generated: "SELECT placed FROM orders WHERE id = 5", want: BAD different_value}

# Needs review
- {name: no expected SQL, expected: [], generated: "SELECT 1", want: NEEDS_REVIEW no_expected_sql}
- {name: both empty, expected: ["SELECT id FROM orders WHERE id < 0"], generated: "SELECT customer FROM orders WHERE amount > 1000", want: NEEDS_REVIEW both_empty}
- {name: a missing column, expected: ["SELECT id, customer FROM orders"], generated: "SELECT id FROM orders", want: NEEDS_REVIEW different_result}
- {name: one column cannot serve twice, expected: ["SELECT COUNT(*), COUNT(id) FROM orders"], generated: "SELECT COUNT(*), 0 FROM orders", want: NEEDS_REVIEW different_result}
- {name: duplicates dropped, expected: ["SELECT customer FROM orders"], generated: "SELECT DISTINCT customer FROM orders", want: NEEDS_REVIEW different_result}
- {name: the same set in other numbers, expected: ["SELECT 1 UNION ALL SELECT 1 UNION ALL SELECT 2"], generated: "SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 2", want: NEEDS_REVIEW different_result}
- {name: pairs of other rows, expected: ["SELECT 1 UNION ALL SELECT 1"], generated: "SELECT 2 UNION ALL SELECT 2", want: NEEDS_REVIEW different_result}
- {name: right columns in wrong rows, expected: ["SELECT 'a', 1 UNION ALL SELECT 'b', 2"], generated: "SELECT 'a', 2 UNION ALL SELECT 'b', 1", want: NEEDS_REVIEW different_result}
- {name: values swapped within one row, expected: ["SELECT 1, 2 UNION ALL SELECT 3, 4"], generated: "SELECT 2, 1 UNION ALL SELECT 3, 4", want: NEEDS_REVIEW different_result}
- {name: text cut at another place, expected: ["SELECT 'ab', 'c'"], generated: "SELECT 'a', 'bc'", want: NEEDS_REVIEW different_result}
- {name: rows instead of their count, expected: ["SELECT COUNT(*) FROM orders"], generated: "SELECT id FROM orders", want: NEEDS_REVIEW different_result}
- {name: a row with NULL is missing, expected: ["SELECT region, COUNT(*) FROM orders GROUP BY region"], generated: "SELECT region, COUNT(*) FROM orders WHERE region IS NOT NULL GROUP BY region", want: NEEDS_REVIEW different_result}

# DuckDB's own ways
- {name: the case of a JSON key, engines: [duckdb], expected: ["SELECT j.name FROM (SELECT json_object('name', 'Ana') AS j)"], generated: "SELECT j.Name FROM (SELECT json_object('name', 'Ana') AS j)", want: BAD different_value}
- {name: the case of a JSON key in a required order, engines: [duckdb], policy: {row_order: require}, expected: ["SELECT id FROM (SELECT id, json_object('n', -id) AS j FROM orders) ORDER BY j.n::int, id"], generated: "SELECT id FROM (SELECT id, json_object('n', -id) AS j FROM orders) ORDER BY j.N::int, id", want: NEEDS_REVIEW different_result}
- {name: the case of a JSON key in a filter, engines: [duckdb], expected: ["SELECT 1 FROM (SELECT json_object('a', 1) AS j) t WHERE t.j.a = 1"], generated: "SELECT 1 FROM (SELECT json_object('a', 1) AS j) t WHERE t.j.A = 1", want: BAD empty_result}
- {name: the case of a pivoted value, engines: [duckdb], expected: ["SELECT * FROM (PIVOT orders ON region IN (north) USING count(*) GROUP BY zip)"], generated: "SELECT * FROM (PIVOT orders ON region IN (North) USING count(*) GROUP BY zip)", want: NEEDS_REVIEW different_result}
- {name: the case of a field of a struct, engines: [duckdb], expected: ["SELECT s.a FROM (SELECT {'a': 1} AS s)"], generated: "select s.A from (select {'a': 1} as s)", want: GOOD same_sql}
- {name: the case of a column in a changing result, engines: [duckdb], expected: ["SELECT o.id, random() FROM orders o"], generated: "SELECT O.ID, random() FROM orders O", want: GOOD same_sql}
- {name: SHOW, engines: [duckdb], expected: ["SELECT table_name FROM information_schema.tables"], generated: "SHOW TABLES", want: GOOD same_result}
- {name: DESCRIBE, engines: [duckdb], expected: ["SELECT column_name FROM information_schema.columns WHERE table_name = 'orders'"], generated: "DESCRIBE orders", want: GOOD same_result}
- {name: SUMMARIZE, engines: [duckdb], expected: ["SELECT min(id), max(id) FROM orders"], generated: "SUMMARIZE SELECT id FROM orders", want: GOOD same_result}

# Policies
- {name: two digits, policy: {significant_digits: 2}, expected: ["SELECT 3.14159"], generated: "SELECT 3.1", want: GOOD same_result}
- {name: two decimals, policy: {decimals: 2}, expected: ["SELECT 0.014, 999.995, -0.004, -2.675, NULL"], generated: "SELECT 0.006, 1000, 0, -2.68, NULL", want: GOOD same_result}
- {name: one decimal of a noisy sum, policy: {decimals: 1}, expected: ["SELECT 123.5"], generated: "SELECT SUM(amount) FROM orders WHERE id < 3", want: GOOD same_result}
- {name: no decimals, policy: {decimals: 0}, expected: ["SELECT 0.5, 10001.4"], generated: "SELECT 1, 10001", want: GOOD same_result}
- {name: decimals keep the cents of a large amount, policy: {decimals: 2}, expected: ["SELECT CAST(123456789012.34 AS DOUBLE PRECISION)"], generated: "SELECT CAST(123456789012.35 AS DOUBLE PRECISION)", want: BAD different_value}
- {name: close numbers, policy: {strict: true}, expected: ["SELECT 5987294.71"], generated: "SELECT 5986512.29", want: NEEDS_REVIEW doubted}
- {name: close numbers in a set, policy: {strict: true, duplicates: ignore}, expected: ["SELECT -1.00011 UNION ALL SELECT -1.00032"], generated: "SELECT -1.0001", want: NEEDS_REVIEW doubted}
- {name: rounded numbers are not close, policy: {strict: true}, expected: ["SELECT 1.00011, 0.12345678 UNION ALL SELECT 1.00032, 0.12345678"], generated: "SELECT 1.0003, 0.123456 UNION ALL SELECT 1.0001, 0.123456", want: GOOD same_result}
- {name: rounded numbers in a set are not close, policy: {strict: true, duplicates: ignore}, expected: ["SELECT 1.00011 UNION ALL SELECT 1.00012 UNION ALL SELECT 1.00029"], generated: "SELECT 1.0003 UNION ALL SELECT 1.0001", want: GOOD same_result}
- {name: half a swap, policy: {strict: true}, expected: ["SELECT 10 AS opened"], generated: "SELECT 3 AS opened, 10 AS closed", want: NEEDS_REVIEW doubted}
- {name: equal columns renamed and reordered, policy: {strict: true}, expected: ["SELECT 0 AS a, 0 AS b, 0 AS c, 0 AS d, 0 AS e"], generated: "SELECT 0 AS e_n, 0 AS d_n, 0 AS c_n, 0 AS b_n, 0 AS a_n", want: GOOD same_result}
- {name: swapped names, policy: {strict: true}, expected: ["SELECT 3 AS opened, 5 AS closed"], generated: "SELECT 5 AS opened, 3 AS closed", want: NEEDS_REVIEW doubted}
- {name: extra columns forbidden, policy: {extra_columns: forbid}, expected: ["SELECT id FROM orders"], generated: "SELECT id, zip FROM orders", want: NEEDS_REVIEW different_result}
- {name: order required, policy: {row_order: require}, expected: ["SELECT id FROM orders ORDER BY id"], generated: "SELECT id FROM orders ORDER BY id DESC", want: NEEDS_REVIEW different_result}
- {name: duplicates ignored, policy: {duplicates: ignore}, expected: ["SELECT DISTINCT customer FROM orders"], generated: "SELECT id, customer FROM orders", want: GOOD same_result}
- {name: no rows expected, policy: {expects_empty: true}, expected: ["SELECT id FROM orders WHERE id < 0"], generated: "SELECT id FROM orders WHERE id <= -1", want: GOOD same_result}
- {name: strict about ids that round alike, policy: {strict: true}, expected: ["SELECT 10001"], generated: "SELECT 10004", want: NEEDS_REVIEW doubted}

# Edges of equality
- {name: a half rounds away from zero, expected: ["SELECT -1.2345"], generated: "SELECT -1.235", want: GOOD same_result}
- {name: a half does not round to even, expected: ["SELECT 12345"], generated: "SELECT 12340", want: BAD different_value}
- {name: rounding happens once, expected: ["SELECT CAST(1.2344996 AS DOUBLE PRECISION)"], generated: "SELECT 1.235", want: BAD different_value}
- {name: a long integer is not taken at 12 digits, expected: ["SELECT 1234499999999999999"], generated: "SELECT 1235000000000000000", want: BAD different_value}
- {name: only zero equals zero, expected: ["SELECT 0"], generated: "SELECT CAST(1e-300 AS DOUBLE PRECISION)", want: BAD different_value}
- {name: minus one and minus two, expected: ["SELECT -1"], generated: "SELECT -2", want: BAD different_value}
- {name: text with a trailing zero, expected: ["SELECT '2.50'"], generated: "SELECT 2.5", want: GOOD same_result}
- {name: text with an exponent, expected: ["SELECT '1e3'"], generated: "SELECT 1000", want: BAD different_value}
- {name: text with a space, expected: ["SELECT ' 1'"], generated: "SELECT 1", want: BAD different_value}
- {name: a number beside text is not rounded, expected: ["SELECT '3.142'"], generated: "SELECT 3.14159", want: BAD different_value}
- {name: two spellings of a number as text, expected: ["SELECT '2.5'"], generated: "SELECT '2.50'", want: BAD different_value}
- {name: ISO text with a zone, engines: [duckdb, postgresql], expected: ["SELECT TIMESTAMP '2024-01-01 12:00:00.5'"], generated: "SELECT '2024-01-01T14:00:00.500+02:00'", want: GOOD same_result}
- {name: a time and its text, engines: [duckdb, postgresql], expected: ["SELECT TIME '12:30:00'"], generated: "SELECT '12:30:00'", want: GOOD same_result}
- {name: a year past 9999, engines: [duckdb, postgresql], expected: ["SELECT DATE '12000-01-01'"], generated: "SELECT TIMESTAMP '12000-01-01 00:00:00'", want: GOOD same_result}
- {name: dates beside infinity, engines: [duckdb, postgresql], expected: ["SELECT placed FROM orders UNION ALL SELECT DATE 'infinity'"], generated: "SELECT TIMESTAMP 'infinity' UNION ALL SELECT CAST(placed AS TIMESTAMP) FROM orders", want: GOOD same_result}

# Edges of policy
- {name: order required and kept, policy: {row_order: require}, expected: ["SELECT id FROM orders ORDER BY id"], generated: "SELECT 6 - id, id FROM orders ORDER BY placed", want: GOOD same_result}
- {name: duplicates ignored and a row missing, policy: {duplicates: ignore}, expected: ["SELECT customer FROM orders"], generated: "SELECT customer FROM orders WHERE id < 5", want: NEEDS_REVIEW different_result}
- {name: rows where none are expected, policy: {expects_empty: true}, expected: ["SELECT id FROM orders WHERE id < 0"], generated: "SELECT 1", want: NEEDS_REVIEW different_result}
- {name: strict about whole doubles, policy: {strict: true}, expected: ["SELECT 10001"], generated: "SELECT CAST(10004 AS DOUBLE PRECISION)", want: NEEDS_REVIEW doubted}
- {name: strict allows a rounded fraction, policy: {strict: true}, expected: ["SELECT 12345.6"], generated: "SELECT 12346", want: GOOD same_result}
- {name: strict finds the undoubted column, policy: {strict: true}, expected: ["SELECT 10001, 0.33333"], generated: "SELECT 10004, 0.3333, 10001", want: GOOD same_result}
- {name: strict finds the undoubted query, policy: {strict: true}, expected: ["SELECT 10001", "SELECT 10004"], generated: "SELECT 10000 + 4", want: GOOD same_result}
