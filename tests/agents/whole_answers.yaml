# Model-written replies of a team's own agent. Each gives the fields that its Answer has, or a part
# of its `failure`. It is asked for once, unless `tries` says otherwise.
queries stand in place of sql:
  sends: {queries: [SELECT 1, " SELECT 2 ", ""], reply: Two.}
  gives: {queries: [SELECT 1, SELECT 2], reply: Two.}
sql beside queries stays:
  sends: {sql: SELECT 1, queries: [SELECT 1, SELECT 2]}
  gives: {sql: SELECT 1, reply: SELECT 1, queries: [SELECT 1, SELECT 2]}
a list at sql_path has chosen:
  settings: {sql_path: queries}
  sends: {queries: [SELECT 1, SELECT 2]}
  gives: {sql: SELECT 2, reply: SELECT 2}
rows alone:
  sends: {columns: [n], rows: [[1], [null]]}
  gives: {table: [[n], [[1], [null]]]}
rows as objects:
  sends: {sql: null, rows: [{a: 1}, {a: 2, b: x}]}
  gives: {table: [[a, b], [[1, null], [2, x]]]}
a table without rows:
  sends: {columns: [n], rows: []}
  gives: {table: [[n], []]}
kind alone:
  sends: {kind: Refusal}
  gives: {kind: refusal}
no queries at all:
  sends: {queries: []}
  gives: {}
a kind of its own:
  sends: {kind: chat, reply: Hello.}
  gives: {reply: Hello.}
other paths:
  settings: {queries_path: "steps[].q", columns_path: "t.cols[].name", rows_path: t.data, kind_path: as}
  sends: {steps: [{q: SELECT 1}], t: {cols: [{name: n}], data: [[1]]}, as: clarification}
  gives: {queries: [SELECT 1], table: [[n], [[1]]], kind: clarification}

quoted SQL does not override queries:
  sends: {queries: [SELECT 1], reply: "Try `SELECT 2 FROM t`."}
  gives: {queries: [SELECT 1], reply: "Try `SELECT 2 FROM t`."}
quoted SQL does not override rows:
  sends: {columns: [n], rows: [[1]], reply: "Try `SELECT 2 FROM t`."}
  gives: {table: [[n], [[1]]], reply: "Try `SELECT 2 FROM t`."}
quoted SQL does not override kind:
  sends: {kind: clarification, reply: "As in `SELECT 2 FROM t`?"}
  gives: {kind: clarification, reply: "As in `SELECT 2 FROM t`?"}

other shapes beside sql:
  sends: {sql: SELECT 1, rows: 12, columns: 3, queries: [{ms: 4}]}
  gives: {sql: SELECT 1, reply: SELECT 1}
a count of rows beside prose:
  sends: {rows: 12, reply: Twelve.}
  gives: {reply: Twelve.}
other shapes beside a null and prose:
  sends: {sql: null, queries: [{ms: 4}], reply: No such data.}
  gives: {reply: No such data.}
a ragged table:
  sends: {columns: [a], rows: [[1, 2]], reply: Here it is.}
  failure: Row 1 of `rows`
a count of rows alone:
  sends: {rows: 12}
  failure: "`rows` must be a list"
queries as objects:
  sends: {queries: [{sql: SELECT 1}]}
  failure: set `queries_path`

a step that it recovered from:
  sends: {queries: [SELECT x, SELECT 1], error: It failed., reply: One.}
  gives: {queries: [SELECT x, SELECT 1], reply: One.}
a last query that failed:
  sends: {queries: [SELECT x], error: "no such column: x"}
  gives: {queries: [SELECT x]}
a refusal given as an error:
  sends: {kind: refusal, error: Not allowed.}
  gives: {kind: refusal, reply: Not allowed.}
an outage after a first query:
  sends: {queries: [SELECT 1], error: model is down}
  failure: model is down
  tries: 2
an unfinished answer:
  sends: {queries: [SELECT 1], status: running, message: Working.}
  failure: running
  tries: 2
an outage with an empty table:
  sends: {columns: [n], rows: [], error: warehouse is down}
  failure: warehouse is down
  tries: 2
