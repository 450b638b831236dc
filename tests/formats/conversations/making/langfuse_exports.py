"""Langfuse's exports. Its real SDK records the content and sends it to a loopback server.

No Langfuse server runs: the columns here follow its docs (blob storage) and its source (the UI).
The API's pages are written through the SDK's own models.
"""

import csv
import json
from datetime import UTC, datetime
from pathlib import Path

import pyarrow
import pyarrow.parquet
from chats import COMMENT, converse, model, serve, tool
from langfuse import Langfuse, observe, propagate_attributes
from langfuse.api import GetScoresV3Response, ObservationV2
from langfuse.openai import OpenAI
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def record():
    spans, scores = [], []

    def receive(path, body):
        if "otel" in path:
            sent = ExportTraceServiceRequest.FromString(body).resource_spans
            spans.extend(span for x in sent for scope in x.scope_spans for span in scope.spans)
        else:
            sent = json.loads(body)
            events = sent if isinstance(sent, list) else sent.get("batch", [sent])
            scores.extend(event.get("body", event) for event in events)
        return {"successes": [], "errors": []}

    keys = {"public_key": "none", "secret_key": "none"}
    client = Langfuse(**keys, base_url=serve(receive), otel_compression="none")

    def turn(session, question, thumb, answer):
        with (
            client.start_as_current_observation(name="ask", input={"question": question}) as span,
            propagate_attributes(session_id=session),
        ):
            span.update(output=answer())
            span.score_trace(name="toxicity", value=0.0)
            if thumb is not None:
                comment = None if thumb else COMMENT
                span.score_trace(name="thumbs", value=thumb, data_type="BOOLEAN", comment=comment)

    def call_tool(call, arguments):
        return observe(name=call.function.name, as_type="tool")(tool)(**arguments)

    converse(OpenAI(base_url=model(), api_key="none").chat.completions.create, turn, call_tool)
    client.shutdown()
    observations = list(map(_observation, spans))
    times = {row["trace_id"]: row["end_time"] for row in observations}
    scores = [_score(score, times[score["traceId"]]) for score in scores]
    for name, rows in (("observations", observations), ("scores", scores)):
        _write_blob(f"langfuse-{name}", rows)
    _write_api(observations, scores)
    _write_ui(observations, scores)


def _observation(span):
    sent = {each.key: each.value.string_value for each in span.attributes}
    own = {key.removeprefix("langfuse.observation."): value for key, value in sent.items()}
    usage = json.loads(own.get("usage_details", "{}"))
    start, end = span.start_time_unix_nano, span.end_time_unix_nano
    return {
        "id": span.span_id.hex(),
        "trace_id": span.trace_id.hex(),
        "project_id": "project",
        "environment": "default",
        "type": own["type"].upper(),
        "parent_observation_id": span.parent_span_id.hex(),
        "start_time": _time(start),
        "end_time": _time(end),
        "name": span.name,
        "level": own.get("level", "DEFAULT"),
        "status_message": own.get("status_message", ""),
        "input": own.get("input", ""),
        "output": own.get("output", ""),
        "usage_details": {
            "input": usage.get("prompt_tokens", 0),
            "output": usage.get("completion_tokens", 0),
        },
        "total_cost": 0.25 if usage else 0.0,
        "session_id": sent.get("session.id", ""),
    }


def _time(nanoseconds):
    return f"{datetime.fromtimestamp(nanoseconds / 1e9, UTC):%Y-%m-%d %H:%M:%S.%f}"


def _score(sent, time):
    return {
        "id": sent["id"],
        "timestamp": time,
        "project_id": "project",
        "environment": "default",
        "trace_id": sent["traceId"],
        "observation_id": None,
        "session_id": None,
        "name": sent["name"],
        "value": float(sent["value"]),
        "source": "API",
        "comment": sent.get("comment"),
        "data_type": sent.get("dataType") or "NUMERIC",
        "string_value": None,
    }


def _write_blob(name, rows):
    Path(f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    _write_csv(f"{name}.csv", rows)
    table = pyarrow.Table.from_pylist(rows)
    if "usage_details" in table.column_names:
        counts = pyarrow.map_(pyarrow.string(), pyarrow.int64())
        usage = pyarrow.array([list(row["usage_details"].items()) for row in rows], counts)
        table = table.drop_columns("usage_details").append_column("usage_details", usage)
    pyarrow.parquet.write_table(table, f"{name}.parquet")


def _write_csv(name, rows):
    with Path(name).open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(
                json.dumps(x) if isinstance(x, dict | list) else x for x in row.values()
            )


def _write_api(observations, scores):
    data = [json.loads(ObservationV2(**row).json()) for row in observations]
    Path("langfuse-api-observations.json").write_text(json.dumps({"data": data, "meta": {}}))
    data = [
        {key: row[key] for key in ("id", "name", "source", "timestamp", "environment", "comment")}
        | {"project_id": "project", "created_at": row["timestamp"], "updated_at": row["timestamp"]}
        | {"data_type": row["data_type"], "subject": {"kind": "trace", "id": row["trace_id"]}}
        | {"value": bool(row["value"]) if row["data_type"] == "BOOLEAN" else row["value"]}
        for row in scores
    ]
    page = GetScoresV3Response(data=data, meta={"limit": 50})
    Path("langfuse-api-scores.json").write_text(page.json())


def _write_ui(observations, scores):
    """The table of observations has a column for each score's name, which holds a list."""
    rows = []
    for row in observations:
        own = {
            score["name"]: [score["value"]]
            for score in scores
            if score["trace_id"] == row["trace_id"] and not row["parent_observation_id"]
        }
        shown = json.loads(ObservationV2(**row).json())
        rows.append(shown | {name: own.get(name) for name in ("thumbs", "toxicity")})
    _write_csv("langfuse-ui.csv", rows)
