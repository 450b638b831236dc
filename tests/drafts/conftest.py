import csv
import json

import pytest

from sqlassay.documents import case_document
from sqlassay.names import case_name
from sqlassay.v1.cases_pb2 import Case, GetCaseRequest, UpdateCaseRequest
from tests.workbench import Bench

STORE = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, region TEXT, year INTEGER, amount INTEGER);
INSERT INTO orders VALUES (1, 'north', 2023, 10), (2, 'south', 2024, 20), (3, 'north', 2024, 30);
CREATE TABLE refunds (id INTEGER PRIMARY KEY, amount INTEGER);
INSERT INTO refunds VALUES (1, 5);
"""


class Desk(Bench):
    """A product, and a folder for the sources that it drafts from."""

    def __init__(self, client, database, folder):
        super().__init__(client, database)
        self.folder = folder

    def history(self, *queries, name="history.csv"):
        """Each is a query, or a query and its status."""
        with (path := self.folder / name).open("w", newline="") as file:
            rows = [(each, "SUCCESS") if isinstance(each, str) else each for each in queries]
            csv.writer(file).writerows([("QUERY_TEXT", "EXECUTION_STATUS"), *rows])
        return path

    def chats(self, *conversations):
        """A turn is a question, its queries and perhaps the keys of the agent's last message."""
        lines = [
            {"id": f"c{n}", "messages": [each for turn in turns for each in _messages(n, *turn)]}
            for n, turns in enumerate(conversations)
        ]
        (path := self.folder / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return path

    def draft(self, *sources, **options):
        return self.client.draft_cases(self.id, *sources, **options)

    def drafts(self):
        return [case_document(each) for each in self.client.list_cases(self.id, drafts=True)]

    def get_case(self, case_id):
        return self.client.cases.GetCase(GetCaseRequest(name=case_name(self.id, case_id)))

    def edit(self, case_id, etag="", **fields):
        case = Case(name=case_name(self.id, case_id), etag=etag, **fields)
        request = UpdateCaseRequest(case=case, update_mask={"paths": list(fields)})
        return self.client.cases.UpdateCase(request)

    def decide(self, decision, *ids):
        """The ids that changed, and why each other did not. Without ids it is for all."""
        done = getattr(self.client, f"{decision}_drafts")(self.id, *ids, all=not ids)
        return list(done.case_ids), {each.case_id: each.why for each in done.left}


def _messages(number, question, queries, last=None):
    yield {"role": "user", "content": question}
    for sql in [queries] if isinstance(queries, str) else queries:
        function = {"name": "run", "arguments": json.dumps({"statement": sql})}
        call = {"id": f"call_{number}_{hash(sql)}", "type": "function", "function": function}
        yield {"role": "assistant", "content": None, "tool_calls": [call]}
        yield {"role": "tool", "tool_call_id": call["id"], "content": "[[1]]"}
    yield {"role": "assistant", "content": "Here it is.", **(last or {})}


@pytest.fixture(scope="session")
def store_uri(make_database):
    return make_database("sqlite", STORE)


@pytest.fixture
def desk(client, store_uri, tmp_path):
    return Desk(client, store_uri, tmp_path)
