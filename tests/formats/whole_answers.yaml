# Each is read as JSON Lines, YAML, CSV and a workbook. Entries get their ids from the test.
- name: parts beside SQL
  entries: [{sql: SELECT 1, queries: [SHOW TABLES, SELECT 2], reply: One., kind: answer}]
  read: [{sql: SELECT 1, queries: [SHOW TABLES, SELECT 2], reply: One.}]
- name: entries that differ in their keys
  entries:
    - {sql: SELECT 1}
    - {queries: [SELECT 2, SHOW TABLES]}
    - {kind: Refusal, reply: No.}
    - {}
  read: [{sql: SELECT 1}, {queries: [SELECT 2, SHOW TABLES]}, {kind: refusal, reply: No.}, {}]
- name: only a reply
  entries: [{reply: There are 6.}, {reply: 6}]
  read: [{reply: There are 6.}, {reply: "6"}]
- name: a reply that is the SQL
  entries: [{reply: SELECT a FROM t}]
  read: [{sql: SELECT a FROM t, reply: SELECT a FROM t}]
- name: rows keep their types
  entries: [{columns: [a, 2024], rows: [["007", 1.5], [null, 2], ["3", true]]}]
  read: [{table: [[a, "2024"], '[["007", 1.5], [null, 2], ["3", true]]']}]
- name: no rows
  entries: [{columns: [a], rows: []}]
  read: [{table: [[a], "[]"]}]
- name: an answer in words is no query
  entries: [{queries: [SELECT 1, SELECT 2], answer: It is 2.}]
  read: [{queries: [SELECT 1, SELECT 2]}]
- name: one reply that quotes another query
  entries: [{sql: SELECT 1, reply: I tried SELECT a FROM t too.}, {sql: SELECT 2, reply: Two.}]
  read: [{sql: SELECT 1, reply: I tried SELECT a FROM t too.}, {sql: SELECT 2, reply: Two.}]
- name: columns about something else
  entries:
    - {sql: SELECT 1, rows: [[1]], kind: join, queries: 3}
    - {sql: "", rows: 0, columns: 2, kind: join, queries: 0}
  read: [{sql: SELECT 1}, {}]
- name: what may be the expected rows and queries
  entries: [{prediction: "", columns: [a], rows: [[1]], queries: [SELECT 1]}]
  read: [{}]
- name: SQL in a chosen reply
  entries: [{sql: SELECT 1, reply: SELECT a FROM t}]
  columns: {sql: reply}
  read: [{sql: SELECT a FROM t}]
- name: replies with other SQL
  entries: [{sql: SELECT 1, reply: SELECT a FROM t}]
  refused: several columns for `sql`
- name: SQL only in the replies
  entries: [{sql: "", reply: SELECT a FROM t}]
  refused: several columns for `sql`
- name: a reply that quotes one of the queries
  entries: [{sql: "", queries: [SELECT a FROM t], reply: I ran SELECT a FROM t.}]
  read: [{queries: [SELECT a FROM t], reply: I ran SELECT a FROM t.}]
- name: SQL under a name of its own
  entries: [{zero_shot: SELECT a FROM t, reply: Six.}]
  refused: needs the columns `sql`
- name: only counts and kinds
  entries: [{rows: 3, kind: join}]
  refused: needs the columns `sql`
- name: a short row
  entries: [{columns: [a, b], rows: [[1]]}]
  refused: one value for each column
- name: a list as Python prints it
  entries: [{queries: "['SELECT 1']"}]
  refused: "`queries` is not valid JSON"
