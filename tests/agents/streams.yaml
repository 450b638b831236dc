# Model-written streams, in the form of whole_answers.yaml. Each is sent one byte at a time, as
# server-sent events unless it has another `type`. `then` is how it ends, if not in good order.
the usual keys:
  sends: |+
    : keep-alive

    data: {"status": "running", "message": "Step 1 of 3"}

    data: {"sql": "SELECT 0"}

    data: ping

    data: {"sql":
    data:  "SELECT 'é'"}

    data: {"reply": "1"}

    data: {"reply": "1"}

    data: [DONE]

  gives: {sql: SELECT 'é', reply: "11"}
events of one shape, the last of which says it all again:
  type: application/x-ndjson
  sends: |
    {"sql": "SELECT 1", "reply": "991"}
    {"sql": "", "reply": "991", "done": true}
  gives: {sql: SELECT 1, reply: "991"}
CRLF and a wrong charset:
  type: Text/Event-Stream; charset=latin-1
  sends: "data: {\"reply\": \"Größe\"}\r\n\r\n"
  gives: {reply: Größe}
open after the end:
  sends: "data: {\"sql\": \"SELECT 1\"}\n\ndata: [DONE]\n\n"
  then: stall
  gives: {sql: SELECT 1, reply: SELECT 1}
a last event left open:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\ndata: {\"sql\": \"SELECT 1\"}"
  gives: {sql: SELECT 1, reply: SELECT 1}
paths, with the names of events:
  settings: {sql_path: "[?event == 'sql'].text", reply_path: "[?event == 'token'].text"}
  sends: |+
    event: sql
    data: {"text": "SELECT 1"}

    event: token
    data: {"text": "It is"}

    event: token
    data: {"text": " one."}

  gives: {sql: SELECT 1, reply: It is one.}
a path into each event, and SQL in the prose:
  settings: {reply_path: "choices[0].delta.content"}
  sends: |+
    data: {"choices": [{"delta": {"content": "```sql\nSELECT"}}]}

    data: {"choices": [{"delta": {"content": " 1\n```"}}]}

    data: {"choices": []}

  gives: {sql: SELECT 1, reply: "```sql\nSELECT 1\n```"}
a complete stream without SQL:
  settings: {sql_path: "[?type == 'sql'].q"}
  sends: "data: {\"type\": \"no\"}\n\ndata: [DONE]\n\n"
  gives: {}

one line that holds a list:
  type: application/x-ndjson
  settings: {sql_path: "steps[].q"}
  sends: '{"steps": [{"q": "SELECT 0"}, {"q": "SELECT 1"}]}'
  gives: {sql: SELECT 1, reply: SELECT 1}
lines of JSON:
  type: application/x-ndjson
  sends: "{\"queries\": [\"SELECT 1\"]}\r\n\n{\"queries\": [\"SELECT 2\"], \"reply\": \"a\u2028b\"}"
  gives: {queries: [SELECT 1, SELECT 2], reply: "a\u2028b"}
all queries so far, and the prose again at the end:
  type: application/x-ndjson
  sends: |
    {"queries": ["SELECT 1"], "text": "Please"}
    {"type": "thinking", "text": "Hm."}
    {"queries": ["SELECT 1", "SELECT 2"], "text": " select"}
    {"text": "Please select"}
  gives: {queries: [SELECT 1, SELECT 2], reply: Please select}
the last table, in batches:
  type: application/x-ndjson
  sends: |
    {"columns": ["a", "b"], "rows": [[0, 0]]}
    {"columns": ["n"]}
    {"rows": [[1]]}
    {"rows": [[2]]}
  gives: {table: [[n], [[1], [2]]]}
paths to every part:
  type: application/x-ndjson
  settings: {queries_path: "[].q", columns_path: "[].name", rows_path: "[].row", kind_path: "[].as"}
  sends: |
    {"q": "SELECT 1", "name": "n", "row": [1]}
    {"q": "SELECT 2", "row": [2], "as": "refusal"}
  gives: {queries: [SELECT 1, SELECT 2], table: [[n], [[1], [2]]], kind: refusal}
a step that it recovered from:
  type: application/x-ndjson
  sends: |
    {"sql": "SELECT x"}
    {"type": "error", "message": "no such column: x"}
    {"sql": "SELECT 1"}
  gives: {sql: SELECT 1, reply: SELECT 1}

an error event:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\nevent: error\ndata: overloaded\n\ndata: [DONE]\n\n"
  failure: overloaded
  tries: 2
an error and an apology:
  type: application/x-ndjson
  sends: |
    {"sql": "SELECT 0"}
    {"error": {"message": "overloaded"}}
    {"reply": "Sorry."}
  failure: overloaded
  tries: 2
a dropped connection:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\n"
  then: drop
  failure: Connection lost
  tries: 2
cut in an event's data:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\ndata: {\"sql\": \"SEL"
  failure: Stream cut short
  tries: 2
cut in a field's name:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\nda"
  failure: Stream cut short
  tries: 2
cut in a line:
  type: application/x-ndjson
  sends: "{\"sql\": \"SELECT 0\"}\n{\"sq"
  failure: Stream cut short
  tries: 2
still running:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\ndata: {\"status\": \"running\"}\n\n"
  failure: Stream cut short
  tries: 2
only keep-alives:
  sends: ": ping\n\n"
  failure: no events
  tries: 2

SQL under another key:
  sends: "data: {\"query\": \"SELECT 1\"}\n\ndata: {\"text\": \"One.\"}\n\n"
  failure: Set `sql_path`
SQL and prose under one key:
  type: application/x-ndjson
  sends: |
    {"type": "code", "content": "SELECT 1"}
    {"type": "text", "content": "One."}
  failure: Set `sql_path`
queries that must not be joined:
  type: application/x-ndjson
  sends: |
    {"type": "sql", "content": "SELECT 0"}
    {"type": "sql", "content": "SELECT 1"}
  failure: Set `sql_path`
no JSON:
  sends: "data: SELECT\n\ndata: 1\n\n"
  failure: Set `sql_path`
a malformed event:
  sends: "data: {\"sql\": \"SELECT 0\"}\n\ndata: {\"sql\": SELECT 1}\n\ndata: [DONE]\n\n"
  failure: malformed JSON
