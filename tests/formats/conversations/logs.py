import io
import json
from pathlib import Path

from sqlassay_server.formats.sources.conversations.log_reader import LogReader
from sqlassay_server.formats.sources.source_file import SourceFile
from sqlassay_server.model.sighting import LoggedConversation

MADE = Path(__file__).parent / "made"
A, B, C = (f"SELECT count(*) FROM {table}" for table in "abc")


def as_bytes(lines):
    if isinstance(lines, str):
        return (MADE / lines).read_bytes()
    text = "".join(f"{x if isinstance(x, str) else json.dumps(x)}\n" for x in lines)
    return text.encode(errors="replace")


def source(lines, name="log"):
    """Of a list of lines, or of the name of a file that an SDK made."""
    content = as_bytes(lines)
    return SourceFile(name, lambda: io.BytesIO(content))


def read(*files):
    reader = LogReader()
    sources = [source(lines, f"log{number}") for number, lines in enumerate(files)]
    assert all(map(reader.knows, sources))
    return [found for each in sources for found in reader.read(each)] + list(reader.finish())


def turns(*files):
    return [found.turns for found in read(*files) if isinstance(found, LoggedConversation)]


def outline(*files):
    return [
        [(turn.question, *(query.sql for query in turn.queries)) for turn in each]
        for each in turns(*files)
    ]


def ratings(*files):
    return [[int(turn.rating) for turn in each] for each in turns(*files)]


def user(text):
    return {"role": "user", "content": text}


def says(text, **more):
    return {"role": "assistant", "content": text, **more}


def calls(arguments, id="c"):
    function = {"name": "tool", "arguments": json.dumps(arguments)}
    return says(None, tool_calls=[{"id": id, "type": "function", "function": function}])


def result(content="[[1]]", id="c"):
    return {"role": "tool", "tool_call_id": id, "content": content}


def exchange(question, sql, id="c"):
    return [user(question), calls({"q": sql}, id), result(id=id), says(f"Done: {question}")]


def chat(*messages, **more):
    return {"messages": list(messages), **more}


def requests(messages, **more):
    """A line for each of the assistant's messages."""
    return [
        {"request": chat(*messages[:at]), "response": {"choices": [{"message": each}]}, **more}
        for at, each in enumerate(messages)
        if each["role"] == "assistant"
    ]
