"""A small product whose answers get every kind of verdict."""

import csv
import io
import uuid

from google.protobuf.field_mask_pb2 import FieldMask

from sqlassay.names import case_name, product_name, result_name
from sqlassay.v1.cases_pb2 import GetCaseRequest, ImportCasesRequest, UpdateCaseRequest
from sqlassay.v1.common_pb2 import VERDICT_BAD, VERDICT_GOOD, File
from sqlassay.v1.products_pb2 import CreateProductRequest, GetProductRequest, Product
from sqlassay.v1.results_pb2 import LabelResultRequest
from sqlassay.v1.runs_pb2 import CreateRunRequest, GetRunRequest

SCRIPT = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, region TEXT);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id), amount REAL, status TEXT
);
INSERT INTO customers VALUES (1, 'Acme', 'AMER'), (2, '北京商店', 'APAC'), (3, 'Corner', 'EMEA');
INSERT INTO orders VALUES (1, 1, 120.5, 'paid'), (2, 1, 80.25, 'refunded'), (3, 2, 310, 'paid'),
    (4, 3, 45.75, 'paid'), (5, 3, 19.5, 'open');
"""
_BY_REGION = "FROM orders o JOIN customers c ON c.id = o.customer_id"
# id, question, tags, expected SQL, the agent's SQL
CASES = [
    (
        "count",
        "How many orders are there?",
        "orders",
        "SELECT count(*) FROM orders",
        "SELECT count(id) FROM orders",
    ),
    (
        "revenue",
        "What is the revenue by region?",
        "money",
        f"SELECT c.region, sum(o.amount) AS revenue {_BY_REGION} WHERE status = 'paid' GROUP BY 1",
        f"SELECT c.region, sum(o.amount) AS total, count(*) AS n {_BY_REGION} GROUP BY 1",
    ),
    (
        "largest",
        "What is the largest order?",
        "money",
        "SELECT max(amount) FROM orders",
        "SELECT max(total) FROM orders",
    ),
    (
        "unpaid",
        "Which orders are unpaid?",
        "orders",
        "SELECT id FROM orders WHERE status = 'open'; SELECT id, 'due' FROM orders WHERE id = 5",
        "SELECT id FROM orders WHERE status <> 'paid'",
    ),
    ("odd", "Is anything odd?", "", "", "SELECT name FROM customers"),
]
ANSWERS = {question: answer for _, question, _, _, answer in CASES}
# Its answer is right only because no order is worth exactly 100.
LUCKY_CASE = (
    "big",
    "How many orders reach 100?",
    "",
    "SELECT count(*) FROM orders WHERE amount >= 100",
    "SELECT count(*) FROM orders WHERE amount > 100",
)
FLAWED_CASES = [
    CASES[0],
    ("void", "Which orders are lost?", "", "SELECT id FROM orders WHERE status = 'lost'", ""),
]
_PAID = "FROM orders WHERE status = 'paid'"
# With rulings on: a case to fix, an open answer, two that forget one filter, and another form.
RULED_CASES = [
    (*FLAWED_CASES[1][:4], "SELECT id FROM orders WHERE status = 'open'"),
    CASES[4],
    (
        "revenue",
        "What is the paid revenue by region?",
        "",
        f"SELECT c.region, sum(o.amount) {_BY_REGION} WHERE o.status = 'paid' GROUP BY 1",
        f"SELECT c.region, sum(o.amount) {_BY_REGION} GROUP BY 1",
    ),
    (
        "total",
        "What was paid in all?",
        "",
        f"SELECT sum(amount) {_PAID}",
        "SELECT sum(amount) FROM orders",
    ),
    (
        "share",
        "What share of the orders is paid?",
        "",
        f"SELECT count(*) / 5.0 {_PAID}",
        f"SELECT 100 * count(*) / 5.0 {_PAID}",
    ),
]
# They share one cause.
MISSPELT = [
    (id, f"The {id} paid?", "", sql, sql.replace("'paid'", "'Paid'"))
    for id in ("sum", "max", "min")
    for sql in [f"SELECT {id}(amount) FROM orders WHERE status = 'paid'"]
]
# They break one case and fix another.
CHANGED_ANSWERS = {
    "count": "SELECT count(id) FROM orders WHERE id > 1",
    "largest": "SELECT max(amount) FROM orders",
}


def csv_text(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def csv_file(header, rows):
    return File(filename="answers.csv", content=csv_text(header, rows).encode())


def unused_name():
    """For a shared backend, where even a module's fixture can be set up more than once."""
    return f"shop-{uuid.uuid4().hex[:6]}"


class Shop:
    def __init__(self, client, name, database, cases=CASES, **settings):
        self.client, self.name, self._cases = client, name, cases
        # The tests of review need its misses open, and a ruling would settle some.
        settings.setdefault("grading", {"rulings": False})
        product = Product(databases={"default": database}, **settings)
        client.products.CreateProduct(CreateProductRequest(product_id=name, product=product))
        file = csv_file(["id", "question", "tags", "sql"], [case[:4] for case in cases])
        request = ImportCasesRequest(parent=product_name(name), file=file)
        assert not cases or not list(client.cases.ImportCases(request))[-1].summary.rejected

    def start(self, **request):
        return self.client.runs.CreateRun(
            CreateRunRequest(parent=product_name(self.name), **request)
        )

    def graded_run(self, other_answers=None, **request):
        by_id = {case[0]: case[4] for case in self._cases} | (other_answers or {})
        answers = csv_file(["id", "sql"], by_id.items())
        run = self.start(answers=answers, **request)
        list(self.client.watch_run(run))
        return self.reread(run)

    def reread(self, run):
        return self.client.runs.GetRun(GetRunRequest(name=run.name))

    def product(self):
        return self.client.products.GetProduct(GetProductRequest(name=product_name(self.name)))

    def case(self, case_id):
        return self.client.cases.GetCase(GetCaseRequest(name=case_name(self.name, case_id)))

    def reword(self, case_id, question):
        case = self.case(case_id)
        case.question = question
        mask = FieldMask(paths=["question"])
        self.client.cases.UpdateCase(UpdateCaseRequest(case=case, update_mask=mask))

    def cases(self):
        return list(self.client.list_cases(self.name))

    def runs(self):
        return list(self.client.list_runs(self.name))

    def label(self, run, case_id, verdict, note=""):
        name = result_name(run.run_id, case_id)
        self.client.results.LabelResult(LabelResultRequest(name=name, verdict=verdict, note=note))

    def labels(self, run):
        symbols = {VERDICT_GOOD: "+", VERDICT_BAD: "-"}
        return {
            result.case_id: symbols[result.label.verdict] + result.label.note
            for result in self.client.list_results(run)
            if result.HasField("label")
        }
