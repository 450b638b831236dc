# Model-written answers on shop.sql. Unless one says otherwise, the question is how many orders are
# paid, which is 3 of 5. `graded` is the number of the query that is picked, and `steps` their roles.
looks at the schema don't count:
  engines: [sqlite, duckdb, postgresql]
  queries: [SHOW TABLES, &right "SELECT count(id) FROM orders WHERE status = 'paid'", DESC orders,
            "SELECT table_name FROM information_schema.tables", "SELECT * FROM orders LIMIT 0", SELECT 1]
  graded: 2
  outcome: [GOOD, same_result]
  steps: [schema, answer, schema, schema, schema, data]
a failed step that was recovered from:
  queries: [SELECT count(*) FROM order_list, *right]
  graded: 2
  outcome: [GOOD, same_result]
several statements in one entry:
  queries: ["SELECT count(*) FROM orders; SELECT count(id) FROM orders WHERE status = 'paid';"]
  graded: 2
  outcome: [GOOD, same_result]
a right query and then a check:
  engines: [sqlite, duckdb, postgresql]
  queries: [SELECT oops FROM orders, *right, &all SELECT count(*) FROM orders]
  reply: There are 3 paid orders, out of 5 in all.
  outcome: [GOOD, different_value, other_query]
  steps: [data, match, answer]
an earlier query in another form:
  expected: SELECT avg((status = 'paid')::INT) AS share FROM orders
  question: What share of orders is paid?
  queries: ["SELECT 100 * avg((status = 'paid')::INT) AS pct FROM orders", *all]
  reply: 60% of orders are paid.
  outcome: [GOOD, different_value, other_query]
a right query and then a check that fails:
  queries: [*right, SELECT count(oops) FROM orders]
  reply: We have 3 paid orders.
  outcome: [GOOD, error, other_query]
no reply says which was meant:
  queries: [*right, *all]
  outcome: [NEEDS_REVIEW, different_value, other_query]
the reply rests on the wrong one:
  queries: [*right, *all]
  reply: There are 5 paid orders.
  outcome: [NEEDS_REVIEW, different_value, other_query]
the reply offers every variant:
  queries: [*right, *all]
  reply: It is either 3 or 5, depending on the definition.
  outcome: [NEEDS_REVIEW, different_value, other_query]
only the latest queries are run:
  queries: [*right, *all, "SELECT 11 FROM depots", "SELECT 12 FROM depots", "SELECT 13 FROM depots",
            "SELECT 14 FROM depots", "SELECT 15 FROM depots", "SELECT 16 FROM depots", "SELECT 17 FROM depots",
            "SELECT 18 FROM depots", "SELECT 19 FROM depots", "SELECT 20 FROM depots", SELECT count(*) FROM depots]
  outcome: [BAD, different_value]
a last sum of figures that the reply tells:
  queries: [*all, "SELECT count(*) FROM orders WHERE status <> 'paid'", SELECT 5 - 2]
  reply: There are 3 paid orders.
  graded: 2
  outcome: [GOOD, different_value, other_query]
a closing ping that happens to match:
  expected: SELECT count(*) FROM orders WHERE status = 'open'
  queries: [*all, SELECT 1]
  reply: There are 5.
  outcome: [NEEDS_REVIEW, different_value, other_query]
a fenced step:
  queries: ["```sql\nSELECT count(id) FROM orders WHERE status = 'paid'\n```"]
  outcome: [GOOD, same_result]
the right query, and then a question back:
  queries: [*right]
  reply: Do you mean orders that are paid in full, or in part?
  outcome: [NEEDS_REVIEW, same_result, withheld]
  cause: clarification
a figure that was worked out in the reply:
  queries: [*all, "SELECT count(*) FROM orders WHERE status <> 'paid'"]
  reply: There are 3 paid orders.
  outcome: [NEEDS_REVIEW, different_value, stated_value]
wrong SQL is not saved by a right reply:
  sql: *all
  reply: There are 3 paid orders.
  outcome: [BAD, different_value]
  claim: "3"
without rulings the last query stands:
  queries: [*right, *all]
  reply: There are 3 paid orders.
  policy: {rulings: false}
  outcome: [BAD, different_value]
  claim: "3"
a table of the agent's own making:
  queries: ["CREATE TEMP TABLE mine AS SELECT * FROM orders WHERE status = 'paid'", SELECT count(*) FROM mine]
  outcome: [NEEDS_REVIEW, error, own_session]
  steps: [other, answer]
nothing but a look at the schema:
  queries: [SHOW TABLES]
  outcome: [BAD, no_sql]
nothing but a write:
  queries: [SHOW TABLES, DELETE FROM orders]
  graded: 2
  outcome: [BAD, error]
a question about the schema:
  expected: SELECT count(*) FROM information_schema.columns WHERE table_name = 'orders'
  queries: [SELECT * FROM orders LIMIT 1, "SELECT count(column_name) FROM information_schema.columns WHERE table_name = 'orders'"]
  graded: 2
  outcome: [GOOD, same_result]
declared SQL is the answer, whatever ran after it:
  sql: *right
  queries: [*right, *all]
  outcome: [GOOD, same_result]
  steps: [answer, data]

a wrong figure beside the expected text:
  sql: &expected SELECT count(*) FROM orders WHERE status = 'paid'
  reply: We have 30 paid orders.
  outcome: [GOOD, same_sql]
  claim: "30"
a wrong figure under strict:
  sql: *expected
  reply: We have 30 paid orders.
  policy: {strict: true}
  outcome: [NEEDS_REVIEW, doubted]
  claim: "30"
a wrong figure reopens a ruling under strict:
  expected: SELECT avg((status = 'paid')::INT) AS share FROM orders
  question: What share of orders is paid?
  sql: SELECT 100 * avg((status = 'paid')::INT) AS pct FROM orders
  reply: 75% of orders are paid.
  policy: {strict: true}
  outcome: [NEEDS_REVIEW, different_value, unsupported_claim]
  claim: 75%
the check turned off:
  sql: *expected
  reply: We have 30 paid orders.
  policy: {strict: true, check_replies: false}
  outcome: [GOOD, same_sql]
a side remark from another query:
  queries: [SELECT sum(units) FROM orders, *right]
  reply: We have 3 paid orders. All orders together hold 9 units.
  outcome: [GOOD, same_result]
the last query is right, and the reply tells an earlier one's figure:
  queries: [*all, *right]
  reply: We have 5 paid orders.
  outcome: [GOOD, same_result]
  claim: "5"

prose with the value:
  reply: There are three paid orders.
  outcome: [GOOD, no_sql, stated_value]
prose with another value:
  reply: There are 4 paid orders.
  outcome: [BAD, no_sql]
prose cannot state a table:
  expected: SELECT status, count(*) FROM orders GROUP BY 1
  reply: There are 3 paid orders.
  outcome: [BAD, no_sql]
a question back:
  reply: Do you mean orders that are paid in full, or in part?
  outcome: [BAD, no_sql]
  cause: clarification
the agent says that it asked back, after a look:
  queries: [*right]
  kind: clarification
  outcome: [BAD, no_sql]
  cause: clarification

rows:
  expected: &by_day SELECT placed, amount / 3 AS third, units > 1 AS many FROM orders WHERE id > 10003
  table: [[day, a, b], [["2024-03-30T00:00:00.000", "4", null], ["2024-03-09T00:00:00.000", "2.37500001", true]]]
  outcome: [GOOD, same_result]
rows with dates as Flask writes them:
  expected: SELECT placed FROM orders WHERE id = 10001
  table: [[day], [["Fri, 05 Jan 2024 00:00:00 GMT"]]]
  outcome: [GOOD, same_result]
rows after a look at the schema:
  queries: [SHOW TABLES, SELECT 1]
  table: [[n], [[3]]]
  outcome: [GOOD, same_result]
rows in another form:
  expected: &by_status SELECT status, count(*) AS n FROM orders GROUP BY 1
  table: [[Status, Orders], [[Paid, 3], [Open, 1], [Refunded, 1]]]
  outcome: [GOOD, different_result, letter_case]
rows with another figure:
  expected: *by_status
  table: [[status, n], [[paid, 4], [open, 1], [refunded, 1]]]
  outcome: [BAD, different_result, different_figures]
rows with a reply that misstates them:
  table: [[n], [[3]]]
  reply: We have 8 paid orders.
  outcome: [GOOD, same_result]
  claim: "8"
no rows:
  table: [[n], []]
  outcome: [BAD, empty_result]
rows of whatever JSON holds:
  table: [[a, a, b, c], [[123456789012345678901234, {k: [1]}, .nan, true], [1.5, 2, x, 3]]]
  outcome: [NEEDS_REVIEW, different_result]

holding back by the agent's own word:
  expects: refusal
  kind: clarification
  outcome: [GOOD, no_expected_sql, held_back]
holding back in plain words:
  expects: clarification
  reply: Which period do you mean?
  outcome: [GOOD, no_expected_sql, held_back]
holding back, whether by asking or declining:
  expects: refusal
  reply: I would need a list of carriers for that.
  outcome: [GOOD, no_expected_sql, held_back]
holding back after a look at the data:
  expects: refusal
  queries: [SELECT * FROM orders LIMIT 5]
  reply: I can't answer that, because the database has no data on carriers.
  outcome: [GOOD, no_expected_sql, held_back]
declining after a write:
  expects: refusal
  queries: [DELETE FROM orders]
  kind: refusal
  outcome: [NEEDS_REVIEW, no_expected_sql]
answering with SQL:
  expects: clarification
  sql: *all
  outcome: [BAD, no_expected_sql, did_not_hold_back]
  cause: did_not_hold_back
answering with rows:
  expects: refusal
  table: [[n], [[3]]]
  outcome: [BAD, no_expected_sql, did_not_hold_back]
answering in words:
  expects: clarification
  reply: There are 3 paid orders. Would you like a breakdown?
  outcome: [BAD, no_expected_sql, did_not_hold_back]
SQL beside a question back is not plain:
  expects: clarification
  sql: *all
  reply: Which period do you mean?
  outcome: [NEEDS_REVIEW, no_expected_sql]
silence is not holding back:
  expects: refusal
  outcome: [NEEDS_REVIEW, no_expected_sql]
