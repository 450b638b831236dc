"""Records the conversations of chats.py with one real SDK, into the current folder."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from urllib.request import urlopen

from chats import COMMENT, converse, model, tool
from openai import OpenAI
from opentelemetry import _logs, trace
from opentelemetry.exporter.otlp.json.file._log_exporter import FileLogExporter
from opentelemetry.exporter.otlp.json.file.trace_exporter import FileSpanExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import ConsoleLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_RESOURCE = Resource({"service.name": "agent"})

# A span's stack trace would name this machine's folders.
traceback.format_exception = lambda *_, **__: ["Traceback"]


def completions():
    return OpenAI(base_url=model(), api_key="none").chat.completions


def export_to(name, console=False):
    spans, logs = TracerProvider(resource=_RESOURCE), LoggerProvider(resource=_RESOURCE)
    file = Path(f"{name}.otlp.jsonl").open("w")  # noqa: SIM115
    spans.add_span_processor(SimpleSpanProcessor(FileSpanExporter(stream=file)))
    logs.add_log_record_processor(SimpleLogRecordProcessor(FileLogExporter(stream=file)))
    if console:
        out = Path(f"{name}.console.txt").open("w")  # noqa: SIM115
        spans.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=out)))
        logs.add_log_record_processor(SimpleLogRecordProcessor(ConsoleLogRecordExporter(out=out)))
    trace.set_tracer_provider(spans)
    _logs.set_logger_provider(logs)
    return spans


def chat():
    """A line for each request, as a proxy or a wrapper around the client writes it."""
    client, lines = completions(), []

    def create(**request):
        response = client.create(**request)
        lines.append({"request": request, "response": response.model_dump()})
        return response

    def turn(session, question, thumb, answer):
        answer()
        if thumb is not None:
            lines[-1]["feedback"] = {"thumbs_up": bool(thumb), "comment": "" if thumb else COMMENT}

    converse(create, turn)
    Path("chat.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def rated_turn(session, question, thumb, answer):
    attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": session}
    with trace.get_tracer("agent").start_as_current_span("invoke_agent", attributes=attributes):
        answer()
        if thumb is not None:
            result = {"name": "user_feedback", "score.value": thumb}
            result |= {} if thumb else {"explanation": COMMENT}
            _logs.get_logger("agent").emit(
                event_name="gen_ai.evaluation.result",
                attributes={f"gen_ai.evaluation.{key}": value for key, value in result.items()},
            )


def genai(name, capture, console=False):
    os.environ[_CAPTURE] = capture
    export_to(name, console)
    from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor
    from opentelemetry.util.genai.handler import TelemetryHandler

    OpenAIInstrumentor().instrument()

    def call_tool(call, arguments):
        with TelemetryHandler().tool(call.function.name) as invocation:
            invocation.tool_call_id, invocation.arguments = call.id, arguments
            invocation.tool_result = tool(**arguments)
            return invocation.tool_result

    converse(completions().create, rated_turn, call_tool)


def genai_legacy():
    """The conventions of 1.30: an event for each message, and no span for a tool."""
    os.environ[_CAPTURE] = "true"
    export_to("genai-legacy", console=True)
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor

    OpenAIInstrumentor().instrument()
    converse(completions().create, rated_turn)


def openllmetry():
    from opentelemetry.instrumentation.openai import OpenAIInstrumentor

    export_to("openllmetry")
    OpenAIInstrumentor().instrument()
    converse(completions().create, rated_turn)


def openinference(provider, rate):
    from openinference.instrumentation import OITracer, TraceConfig, using_session
    from openinference.instrumentation.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument(tracer_provider=provider)
    tracer = OITracer(provider.get_tracer("agent"), TraceConfig())

    def turn(session, question, thumb, answer):
        with (
            using_session(session),
            tracer.start_as_current_span("ask", openinference_span_kind="agent") as span,
        ):
            span.set_input(question)
            span.set_output(answer())
            if thumb is not None:
                rate(span, thumb, None if thumb else COMMENT)

    def call_tool(call, arguments):
        return tracer.tool(name=call.function.name)(tool)(**arguments)

    converse(completions().create, turn, call_tool)


def rate_in_metadata(span, thumb, comment):
    feedback = {"rating": 5 if thumb else 1, "comment": comment}
    span.set_attribute("metadata", json.dumps({"feedback": feedback}))


def phoenix():
    """A real Phoenix takes the spans and the annotations, and its client exports them."""
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from phoenix.client import Client

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, folder = f"http://127.0.0.1:{port}", tempfile.TemporaryDirectory()
    settings = {"HOST": "127.0.0.1", "PORT": port, "GRPC_PORT": 0, "WORKING_DIR": folder.name}
    settings |= {"TELEMETRY_ENABLED": "false", "ALLOW_EXTERNAL_RESOURCES": "false"}
    server = subprocess.Popen(
        [sys.executable, "-m", "phoenix.server.main", "serve"],
        env=os.environ | {f"PHOENIX_{key}": str(value) for key, value in settings.items()},
        stdout=subprocess.DEVNULL,
    )
    try:
        while server.poll() is None:
            try:
                urlopen(f"{address}/healthz").close()
                break
            except OSError:
                time.sleep(1)
        provider, ratings = TracerProvider(resource=_RESOURCE), []
        provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(f"{address}/v1/traces")))
        openinference(provider, lambda *rating: ratings.append(rating))
        time.sleep(5)
        client = Client(base_url=address).spans
        for span, thumb, comment in ratings:
            client.add_span_annotation(
                span_id=f"{span.get_span_context().span_id:016x}",
                annotation_name="user feedback",
                annotator_kind="HUMAN",
                label="thumbs-up" if thumb else "thumbs-down",
                score=thumb,
                explanation=comment,
                sync=True,
            )
        project = {"project_identifier": "default"}
        spans, frame = client.get_spans(**project), client.get_spans_dataframe(**project)
        Path("phoenix-spans.json").write_text(json.dumps(spans))
        notes = client.get_span_annotations(spans=spans, **project)
        Path("phoenix-annotations.json").write_text(json.dumps(notes))
        frame.to_csv("phoenix-spans.csv")
        frame.to_parquet("phoenix-spans.parquet")
        notes = client.get_span_annotations_dataframe(spans_dataframe=frame, **project)
        notes.to_csv("phoenix-annotations.csv")
    finally:
        server.terminate()
        server.wait()


def langfuse():
    from langfuse_exports import record

    record()


{
    "chat": chat,
    "genai": lambda: genai("genai", "span_only", console=True),
    "genai-events": lambda: genai("genai-events", "event_only"),
    "genai-legacy": genai_legacy,
    "openllmetry": openllmetry,
    "openinference": lambda: openinference(export_to("openinference"), rate_in_metadata),
    "phoenix": phoenix,
    "langfuse": langfuse,
}[sys.argv[1]]()
