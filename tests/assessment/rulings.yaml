# Each entry is a miss on shop.sql, and its ruling as [verdict, rule], or null for none. `detail` is
# a pattern for the evidence. They run on DuckDB unless they name their engines.

# Numbers
rounded:
  engines: [sqlite, duckdb, postgresql]
  expected: SELECT depot, avg(amount) AS mean FROM orders GROUP BY 1
  answer: SELECT depot, round(CAST(avg(amount) AS DECIMAL(10, 4)), 1) FROM orders GROUP BY 1
  ruling: [GOOD, rounded]
  detail: "`mean` is rounded to 1 decimal: *"
the expected value is the rounded one:
  expected: SELECT round(avg(amount), 1) FROM orders
  answer: SELECT avg(amount) FROM orders
  ruling: [GOOD, rounded]
two digits are enough once the query agrees without its rounding:
  expected: SELECT avg(amount) / 10 FROM orders
  answer: SELECT round(avg(amount) / 10, 1) FROM orders
  ruling: [GOOD, rounded]
rounding that hides another number:
  expected: SELECT avg(amount) FROM orders
  answer: SELECT round(avg(amount + 0.02), 1) FROM orders
  ruling: null
two digits that nothing confirms reopen a Bad:
  expected: SELECT 3.16
  answer: SELECT 3.2
  ruling: [NEEDS_REVIEW, rounded]
a count near an average is no rounding:
  expected: SELECT avg(units) FROM orders
  answer: SELECT count(DISTINCT depot) FROM orders
  ruling: null
the question says how to round:
  question: Mean amount per depot, to two decimals?
  expected: SELECT depot, round(avg(amount), 2) FROM orders GROUP BY 1
  answer: SELECT depot, round(avg(amount), 1) FROM orders GROUP BY 1
  ruling: null
a whole division:
  expected: SELECT depot, sum(units) / 4 FROM orders GROUP BY 1
  answer: SELECT depot, sum(units) // 4 FROM orders GROUP BY 1
  ruling: [BAD, cut]
a percentage for a fraction:
  engines: [sqlite, duckdb, postgresql]
  question: What share of orders is paid?
  expected: SELECT avg(CASE WHEN status = 'paid' THEN 1.0 ELSE 0 END) AS share FROM orders
  answer: SELECT 100 * avg(CASE WHEN status = 'paid' THEN 1.0 ELSE 0 END) FROM orders
  ruling: [GOOD, percent]
  detail: "`share` is 100 times the expected value: 60* for 0.6*"
a fraction where the question asks for a percentage:
  question: What percentage of each depot's orders is paid?
  expected: SELECT depot, 100 * avg((status = 'paid')::INT) FROM orders GROUP BY 1
  answer: SELECT depot, avg((status = 'paid')::INT) FROM orders GROUP BY 1
  ruling: [BAD, percent]
dollars for cents:
  question: Refunds in the last 30 days?
  expected: SELECT 465860 AS refunded_cents
  answer: SELECT 4658.6 AS refunded
  ruling: [GOOD, unit]
cents where the question asks for dollars:
  question: Revenue in dollars per depot?
  expected: SELECT depot, sum(amount) FROM orders GROUP BY 1
  answer: SELECT depot, sum(amount) * 100 AS cents FROM orders GROUP BY 1
  ruling: [BAD, unit]
  detail: "*, but the question asks for dollars"
hours for minutes:
  question: How long did it take per day?
  expected: SELECT 93 AS minutes
  answer: SELECT 1.55 AS hours
  ruling: [GOOD, unit]
a column named for another unit than it has:
  expected: SELECT 5580 AS seconds
  answer: SELECT 5580 / 60 AS hours
  ruling: null
a factor that nothing names reopens a Bad:
  expected: SELECT sum(amount) FROM orders
  answer: SELECT sum(amount) / 100 FROM orders
  ruling: [NEEDS_REVIEW, unit]
a word of the question that is a unit of something else:
  question: How much have our meters recorded?
  expected: SELECT 504230190 AS total_wh
  answer: SELECT 504.23 AS total_mwh
  ruling: [GOOD, unit]
an interval for minutes:
  expected: SELECT 90 AS minutes
  answer: SELECT INTERVAL 90 MINUTE
  ruling: [GOOD, unit]
twice the figure may be another currency:
  expected: SELECT depot, sum(amount) FROM orders GROUP BY 1
  answer: SELECT depot, 2 * sum(amount) FROM orders GROUP BY 1
  ruling: null
formatted:
  expected: VALUES ('a', 1234.5), ('b', -40)
  answer: VALUES ('a', '$1,234.50'), ('b', '-$40.00')
  ruling: [GOOD, formatted]
another currency's sign:
  expected: VALUES ('a', '$12'), ('b', '$40')
  answer: VALUES ('a', '€12'), ('b', '€40')
  ruling: null
a postcode without its zero:
  expected: SELECT '01234'
  answer: SELECT 1234
  ruling: null
what is left of a sum that cancels out:
  engines: [sqlite, duckdb, postgresql]
  expected: SELECT 0
  answer: SELECT CAST(0.1 AS DOUBLE PRECISION) + CAST(0.2 AS DOUBLE PRECISION) - CAST(0.3 AS DOUBLE PRECISION)
  ruling: [GOOD, float_noise]
a small number is not zero:
  expected: SELECT 0
  answer: SELECT 1e-12
  ruling: null
zero for NULL:
  expected: SELECT id, units FROM orders
  answer: SELECT id, coalesce(units, 0) FROM orders
  ruling: [GOOD, null_label]
NULL where the question asks for zero:
  question: Units per order, 0 if unknown?
  expected: SELECT id, coalesce(units, 0) FROM orders
  answer: SELECT id, units FROM orders
  ruling: [BAD, null_label]

# Dates and texts
a month as text:
  engines: [duckdb, postgresql]
  expected: SELECT date_trunc('month', placed), count(*) FROM orders GROUP BY 1
  answer: SELECT substr(CAST(placed AS TEXT), 1, 7), count(*) FROM orders GROUP BY 1
  ruling: [GOOD, period]
a month by name:
  expected: SELECT month(placed), count(*) FROM orders GROUP BY 1
  answer: SELECT monthname(placed), count(*) FROM orders GROUP BY 1
  ruling: [GOOD, period]
a month over two columns:
  engines: [sqlite]
  expected: SELECT strftime('%Y-%m', placed), count(*) FROM orders GROUP BY 1
  answer: SELECT strftime('%Y', placed), strftime('%m', placed) + 0, count(*) FROM orders GROUP BY 1, 2
  ruling: [GOOD, period]
the expected period is the split one:
  expected: SELECT year(placed), quarter(placed), count(*) FROM orders GROUP BY ALL
  answer: SELECT 'Q' || quarter(placed) || ' ' || year(placed), count(*) FROM orders GROUP BY 1
  ruling: [GOOD, period]
a day written out:
  expected: SELECT min(placed) FROM orders
  answer: SELECT strftime(min(placed), '%B %-d, %Y') FROM orders
  ruling: [GOOD, period]
a weekday by name:
  expected: SELECT isodow(placed), count(*) FROM orders GROUP BY 1
  answer: SELECT dayname(placed), count(*) FROM orders GROUP BY 1
  ruling: [GOOD, period]
a weekday counted from 1:
  expected: SELECT dayofweek(placed) + 1, count(*) FROM orders GROUP BY 1
  answer: SELECT dayname(placed), count(*) FROM orders GROUP BY 1
  ruling: [GOOD, period]
a month is not the day that was asked for:
  question: On which day was the first order placed?
  expected: SELECT min(placed) FROM orders
  answer: SELECT strftime(min(placed), '%Y-%m') FROM orders
  ruling: null
each month a month late:
  expected: SELECT date_trunc('month', placed), count(*) FROM orders GROUP BY 1
  answer: SELECT strftime(placed + INTERVAL 1 MONTH, '%Y-%m'), count(*) FROM orders GROUP BY 1
  ruling: null
yes and no:
  engines: [sqlite, duckdb, postgresql]
  expected: SELECT id, status = 'paid' FROM orders
  answer: SELECT id, CASE WHEN status = 'paid' THEN 'Yes' ELSE 'No' END FROM orders
  ruling: [GOOD, yes_no]
yes for no:
  expected: SELECT id, status = 'paid' FROM orders
  answer: SELECT id, CASE WHEN status = 'paid' THEN 'No' ELSE 'Yes' END FROM orders
  ruling: null
letter case:
  expected: SELECT tier, count(*) FROM customers GROUP BY 1
  answer: SELECT upper(tier), count(*) FROM customers GROUP BY 1
  ruling: [GOOD, letter_case]
a label for NULL:
  expected: SELECT city, count(*) FROM customers GROUP BY 1
  answer: SELECT coalesce(city, 'Unknown'), count(*) FROM customers GROUP BY 1
  ruling: [GOOD, null_label]
a real value for NULL:
  expected: SELECT city, count(*) FROM customers GROUP BY 1
  answer: SELECT coalesce(city, 'Porto'), count(*) FROM customers GROUP BY 1
  ruling: null
joined texts:
  expected: SELECT name, tier FROM customers
  answer: SELECT name || ' (' || tier || ')' FROM customers
  ruling: [GOOD, joined]
other labels:
  expected: SELECT CASE WHEN amount > 25 THEN 'large' ELSE 'small' END, count(*) FROM orders GROUP BY 1
  answer: SELECT CASE WHEN amount > 25 THEN 'low' ELSE 'high' END, count(*) FROM orders GROUP BY 1
  ruling: null
an unordered list:
  engines: [sqlite, duckdb]
  expected: SELECT tier, group_concat(name) FROM customers GROUP BY 1
  answer: SELECT tier, group_concat(name, '; ') FROM (SELECT * FROM customers ORDER BY id DESC LIMIT 9) GROUP BY 1
  ruling: [GOOD, list_order]
an unordered array:
  expected: SELECT list(id) FROM customers
  answer: SELECT list(id ORDER BY id DESC) FROM customers
  ruling: [GOOD, list_order]
an ordered list:
  expected: SELECT list(id ORDER BY id) FROM customers
  answer: SELECT list(id ORDER BY id DESC) FROM customers
  ruling: null

# Names for ids
a name for an id:
  engines: [sqlite, duckdb, postgresql]
  expected: SELECT customer_id, count(*) FROM orders GROUP BY 1
  answer: SELECT name, count(*) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1
  ruling: [GOOD, name_for_id]
  detail: "`customer_id` is given by its name in `customers`: *"
the name of another id:
  expected: SELECT id FROM customers WHERE id = 1
  answer: SELECT name FROM customers WHERE id = 2
  ruling: null
a city is no name:
  expected: SELECT id FROM customers WHERE id = 1
  answer: SELECT city FROM customers WHERE id = 1
  ruling: null

# Rows
a total row:
  expected: SELECT depot, sum(units) FROM orders GROUP BY 1
  answer: SELECT depot, sum(units) FROM orders GROUP BY 1 UNION ALL SELECT 'Total', sum(units) FROM orders
  ruling: [GOOD, total_row]
a total of averages by the engine:
  expected: SELECT depot, avg(amount) FROM orders GROUP BY 1
  answer: SELECT depot, avg(amount) FROM orders GROUP BY ROLLUP (depot)
  ruling: [GOOD, total_row]
a wrong total:
  expected: SELECT depot, sum(units) FROM orders GROUP BY 1
  answer: SELECT depot, sum(units) FROM orders GROUP BY 1 UNION ALL SELECT 'Total', 99
  ruling: null
a total that the question asks for:
  question: Units per depot, with a grand total.
  expected: SELECT depot, sum(units) FROM orders GROUP BY ROLLUP (depot)
  answer: SELECT depot, sum(units) FROM orders GROUP BY 1
  ruling: [BAD, total_row]
rows of zeros:
  engines: [sqlite, duckdb, postgresql]
  question: Orders per customer?
  expected: SELECT customer_id, count(*) FROM orders GROUP BY 1
  answer: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id GROUP BY 1
  ruling: [GOOD, zero_rows]
zeros that the question asks for:
  question: Orders per customer, including those without any?
  expected: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id GROUP BY 1
  answer: SELECT customer_id, count(*) FROM orders GROUP BY 1
  ruling: [BAD, zero_rows]
zeros that the question leaves out:
  question: Which customers have ordered, and how often?
  expected: SELECT customer_id, count(*) FROM orders GROUP BY 1
  answer: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id GROUP BY 1
  ruling: null
some of the rows:
  expected: SELECT customer_id, count(*) FROM orders GROUP BY 1
  answer: SELECT customer_id, count(*) FROM orders WHERE customer_id < 3 GROUP BY 1
  ruling: null

# Columns
a pivot:
  expected: SELECT depot, status, count(*) FROM orders GROUP BY ALL
  answer: >-
    SELECT depot, count_if(status = 'paid') AS paid_orders, count_if(status = 'open') AS open_orders,
    count_if(status = 'refunded') AS refunded_orders FROM orders GROUP BY 1
  ruling: [GOOD, pivot]
a pivot with swapped labels:
  expected: SELECT tier, count(*) FROM customers GROUP BY 1
  answer: SELECT count_if(tier = 'gold') AS basic, count_if(tier = 'basic') AS gold FROM customers
  ruling: [BAD, different_figures]
a transpose:
  expected: SELECT count_if(tier = 'gold') AS gold, count_if(tier = 'basic') AS basic FROM customers
  answer: SELECT upper(tier), count(*) FROM customers GROUP BY 1
  ruling: [GOOD, pivot]
swapped names beside a form:
  expected: SELECT depot, min(amount) AS lowest, max(amount) AS highest FROM orders GROUP BY 1
  answer: SELECT lower(depot), max(amount) AS lowest, min(amount) AS highest FROM orders GROUP BY 1
  ruling: null
a top row without its measure:
  question: Which depot has the most orders?
  expected: SELECT depot, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  answer: SELECT depot FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  ruling: [GOOD, top_row]
a top row whose measure is asked for:
  question: Which depot has the most orders, and how many?
  expected: SELECT depot, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  answer: SELECT depot FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  ruling: null
the same winner under another filter:
  question: Which depot has the most paid orders?
  expected: SELECT depot, count(*) FROM orders WHERE status = 'paid' GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  answer: SELECT depot FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  ruling: null
the counts behind a rate:
  question: Average units per order, by depot?
  expected: SELECT depot, sum(units), count(*), sum(units) / count(*) FROM orders GROUP BY 1
  answer: SELECT depot, avg(coalesce(units, 0)) FROM orders GROUP BY 1
  ruling: [GOOD, helper_column]
a column that the question names:
  question: Orders and units per depot?
  expected: SELECT depot, count(*) AS orders, sum(units) AS units FROM orders GROUP BY 1
  answer: SELECT depot, count(*) FROM orders GROUP BY 1
  ruling: [BAD, missing_column]
a column that is expected twice:
  question: List the id, the name and the id.
  expected: SELECT id, name, id FROM customers
  answer: SELECT id, name FROM customers
  ruling: [GOOD, helper_column]
forms combine:
  expected: SELECT date_trunc('month', placed), sum(amount) / 129.6259 FROM orders GROUP BY 1
  answer: >-
    SELECT coalesce(month, 'All'), round(100 * sum(amount) / 129.6259, 1) || '%'
    FROM (SELECT strftime(placed, '%b %Y') AS month, amount FROM orders) GROUP BY ROLLUP (month)
  ruling: [GOOD, period]

# Figures
the same keys and other figures:
  engines: [sqlite, duckdb, postgresql]
  expected: SELECT depot, count(*) AS n FROM orders GROUP BY 1
  answer: SELECT depot, count(*) FROM orders WHERE id <> 10001 GROUP BY 1
  ruling: [BAD, different_figures]
  detail: "`n` differs in 1 of 2 rows: for ' LIS' it is 2, expected 3"
keys in another form and other figures:
  expected: SELECT date_trunc('month', placed), sum(units) FROM orders GROUP BY 1
  answer: SELECT strftime(placed, '%Y-%m'), count(*) FROM orders GROUP BY 1
  ruling: [BAD, different_figures]
a figure in a text that cannot be read:
  expected: SELECT depot, sum(units) FROM orders GROUP BY 1
  answer: SELECT depot, count(*), 'about ' || sum(units) || ' in all' FROM orders GROUP BY 1
  ruling: null
another choice among rows that tie:
  expected: SELECT depot, amount FROM (SELECT 'x' AS depot, amount, units FROM orders) ORDER BY units DESC NULLS LAST LIMIT 1
  answer: SELECT 'x', amount FROM orders ORDER BY units DESC NULLS LAST, id DESC LIMIT 1
  ruling: null
an expected query that finds nothing:
  expected: SELECT sum(units), max(amount) FROM orders WHERE depot = 'LIS'
  answer: SELECT sum(units), max(amount) FROM orders WHERE depot = ' LIS'
  ruling: null
an aggregate of no rows reopens a Bad:
  expected: SELECT sum(units) FROM orders WHERE depot = 'LIS'
  answer: SELECT sum(units) FROM orders WHERE depot = ' LIS'
  ruling: [NEEDS_REVIEW, expected_finds_nothing]
two counts that happen to be equal are not one column:
  expected: SELECT count(*), count(id) FROM orders
  answer: SELECT count(*), 0 FROM orders
  ruling: null
an empty text against a lone NULL:
  expected: SELECT ''
  answer: SELECT city FROM customers WHERE id = 5
  ruling: [NEEDS_REVIEW, null_label]
one of several expected queries is enough:
  expected: ["SELECT depot, sum(units) FROM orders GROUP BY 1", "SELECT depot, count(*) FROM orders GROUP BY 1"]
  answer: SELECT lower(depot), count(*) FROM orders GROUP BY 1
  ruling: [GOOD, letter_case]
a Bad needs them all:
  expected: ["SELECT depot, sum(units) FROM orders GROUP BY 1", "SELECT depot || '!', count(*) FROM orders GROUP BY 1"]
  answer: SELECT depot, count(*) FROM orders GROUP BY 1
  ruling: null

another measure beside the winner:
  question: Which depot sells best?
  expected: SELECT depot, sum(units) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  answer: SELECT depot, count(*) FROM orders GROUP BY 1 ORDER BY sum(units) DESC LIMIT 1
  ruling: null
a rank in place of a count:
  expected: SELECT status, count(*) + 10 FROM orders GROUP BY 1
  answer: SELECT status, rank() OVER (ORDER BY count(*) DESC) FROM orders GROUP BY 1
  ruling: null
the two counts of a rate:
  expected: SELECT avg((status = 'paid')::INT) FROM orders
  answer: SELECT count_if(status = 'paid'), count(*) FROM orders
  ruling: null
a sentence with a number reopens a Bad:
  expected: SELECT count(*) FROM orders
  answer: SELECT 'There are ' || count(*) || ' orders' FROM orders
  ruling: [NEEDS_REVIEW, formatted]

# What the question says
a column that it only filters by:
  question: Which customers are in Lisbon and in the gold tier?
  expected: SELECT name, tier FROM customers WHERE city = 'Lisbon' AND tier = 'gold'
  answer: SELECT name FROM customers WHERE city = 'Lisbon' AND tier = 'gold'
  ruling: null
the figure of a top row:
  question: What is the highest amount of an order?
  expected: SELECT id, amount FROM orders ORDER BY amount DESC LIMIT 1
  answer: SELECT id FROM orders ORDER BY amount DESC LIMIT 1
  ruling: null
a figure that only ranks:
  question: Top 2 orders by amount
  expected: SELECT id, amount FROM orders ORDER BY amount DESC LIMIT 2
  answer: SELECT id FROM orders ORDER BY amount DESC LIMIT 2
  ruling: [GOOD, top_row]
the total behind an average:
  question: Total units by depot
  expected: SELECT depot, sum(units), sum(units) / count(*) FROM orders GROUP BY 1
  answer: SELECT depot, sum(units) / count(*) FROM orders GROUP BY 1
  ruling: null
ids:
  question: List the IDs of the gold customers.
  expected: SELECT id FROM customers WHERE tier = 'gold'
  answer: SELECT name FROM customers WHERE tier = 'gold'
  ruling: null
an id for a name reopens a Bad:
  expected: SELECT name FROM customers WHERE id = 2
  answer: SELECT id FROM customers WHERE id = 2
  ruling: [NEEDS_REVIEW, name_for_id]
a format:
  question: List the names in upper case.
  expected: SELECT upper(name) FROM customers
  answer: SELECT name FROM customers
  ruling: null
a unit after an article:
  question: What is the dollar value of the refunds?
  expected: SELECT 4658.6 AS dollars
  answer: SELECT 465860 AS cents
  ruling: null
a day that is the first of its quarter:
  question: On what day did it start?
  expected: SELECT DATE '2024-04-01'
  answer: SELECT 'Q2'
  ruling: null
a month's end is not its start:
  expected: VALUES (DATE '2024-01-31'), (DATE '2024-06-30')
  answer: VALUES (DATE '2024-01-01'), (DATE '2024-06-01')
  ruling: null
zeros among the fewest:
  question: Customers with under 2 orders
  expected: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id GROUP BY 1 HAVING count(o.id) < 2
  answer: SELECT customer_id, count(*) FROM orders GROUP BY 1 HAVING count(*) < 2
  ruling: null
zeros for groups that a filter should drop:
  expected: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id WHERE tier = 'gold' GROUP BY 1
  answer: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id AND tier = 'gold' GROUP BY 1
  ruling: null
leaving something out is no call for zeros:
  question: Orders per customer; do not include those with no orders.
  expected: SELECT c.id, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id GROUP BY 1
  answer: SELECT customer_id, count(*) FROM orders GROUP BY 1
  ruling: [GOOD, zero_rows]
a percent sign on a fraction:
  expected: SELECT avg((status = 'paid')::INT) FROM orders
  answer: SELECT avg((status = 'paid')::INT) || '%' FROM orders
  ruling: null
a percentage of a percentage:
  expected: SELECT depot, 100 * avg((status = 'paid')::INT) AS pct FROM orders GROUP BY 1
  answer: SELECT depot, 10000 * avg((status = 'paid')::INT) AS pct FROM orders GROUP BY 1
  ruling: null
zero for an average of nothing:
  expected: SELECT id, avg(units) FROM orders GROUP BY 1
  answer: SELECT id, coalesce(avg(units), 0) FROM orders GROUP BY 1
  ruling: null
a minus sign in a joined text:
  expected: VALUES ('Ana', -120), ('Bo', 33)
  answer: VALUES ('Ana (120)'), ('Bo (-33)')
  ruling: null

# The policy
the usual digits outrank rounding too, once they are set:
  policy: {significant_digits: 4}
  expected: SELECT avg(amount) FROM orders
  answer: SELECT round(avg(amount), 1) FROM orders
  ruling: null
decimals of a fraction do not excuse a percentage:
  policy: {decimals: 2}
  expected: SELECT 0.0851
  answer: SELECT 9.4 AS pct
  ruling: null
rulings are off:
  policy: {rulings: false}
  expected: SELECT 0.25
  answer: SELECT '25%'
  ruling: null
decimals outrank rounding:
  policy: {decimals: 2}
  expected: SELECT avg(amount) FROM orders
  answer: SELECT round(avg(amount), 1) FROM orders
  ruling: null
decimals hold in the expected unit:
  policy: {decimals: 2}
  expected: SELECT 1234.561 AS dollars
  answer: SELECT 123456 AS cents
  ruling: [GOOD, unit]
more digits outrank rounding:
  policy: {significant_digits: 8}
  expected: SELECT avg(amount) FROM orders
  answer: SELECT round(avg(amount), 2) FROM orders
  ruling: null
extra columns are forbidden:
  policy: {extra_columns: forbid}
  expected: SELECT name FROM customers
  answer: SELECT upper(name), id FROM customers
  ruling: null
an order is required:
  policy: {row_order: require}
  expected: SELECT name FROM customers ORDER BY id
  answer: SELECT upper(name) FROM customers ORDER BY id DESC
  ruling: null
duplicates count:
  expected: SELECT DISTINCT tier FROM customers
  answer: SELECT upper(tier) FROM customers
  ruling: null
duplicates are ignored:
  policy: {duplicates: ignore}
  expected: SELECT DISTINCT tier FROM customers
  answer: SELECT upper(tier) FROM customers
  ruling: [GOOD, letter_case]
strict doubts another order:
  policy: {strict: true}
  expected: SELECT name FROM customers ORDER BY id
  answer: SELECT upper(name) FROM customers ORDER BY id DESC
  ruling: null
