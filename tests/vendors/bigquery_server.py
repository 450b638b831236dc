"""As much of BigQuery's REST API as a query and a schema need."""

import base64
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pyarrow as pa

from tests.warehouses.servers.translating import GREETINGS, Job, new_database

_TYPES = {
    **{"int": "INTEGER", "null": "INTEGER", "double": "FLOAT", "decimal": "NUMERIC"},
    **{"bool": "BOOLEAN", "string": "STRING", "binary": "BYTES", "date": "DATE"},
    **{"timestamp": "TIMESTAMP", "time": "TIME", "month": "INTERVAL"},
}


class BigQueryServer(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.database = new_database(script)
        self.uri = f"bigquery://acme/shop?emulator=127.0.0.1:{self.server_port}"
        self.jobs, self.settings = {}, []
        # For every query but a greeting: the reason for which it fails, or that it never starts.
        self.reason, self.message, self.queues = None, None, False

    def answer(self, path, parameters, body):
        match path:
            case ["jobs"]:
                self.settings.append(settings := body["configuration"])
                given = settings["query"].get("connectionProperties", ())
                zone = {each["key"]: each["value"] for each in given}.get("time_zone")
                job = Job(self.database, settings["query"]["query"], "bigquery", zone)
                self.jobs[body["jobReference"]["jobId"]] = job, body
                return self._job(body["jobReference"]["jobId"])
            case ["jobs", id]:
                self.jobs[id][0].is_known = True
                return self._job(id)
            case ["jobs", id, "cancel"]:
                self.jobs[id][0].cancel()
                return {"job": self._job(id)}
            case ["queries", id]:
                return self._page(*self.jobs[id], parameters)
            case ["datasets", "shop"]:
                return {"datasetReference": {"projectId": "acme", "datasetId": "shop"}}
            case ["datasets", "shop", "tables"]:
                names = self.database.cursor().execute("SHOW TABLES").fetchall()
                return {"tables": [_table(name) for (name,) in names]}
            case ["datasets", "shop", "tables", name]:
                table = self.database.cursor().table(name).to_arrow_table()
                return _table(name) | {"schema": _schema(table)}
        return {"error": {"code": 404, "errors": [{"reason": "notFound", "message": "Not found"}]}}

    def _job(self, id):
        job, body = self.jobs[id]
        is_probe = job.sql in GREETINGS
        status = {"state": "RUNNING" if job.is_alive() else "DONE"}
        if self.queues and not is_probe:
            status = {"state": "PENDING"}
        elif job.error or (self.reason and not is_probe):
            reason = self.reason or "invalidQuery"
            message = job.error or self.message or f"It is {reason}."
            status["errorResult"] = {"reason": reason, "message": message}
        return body | {"status": status}

    def _page(self, job, body, parameters):
        start, size = int(parameters.get("pageToken", 0)), int(parameters.get("maxResults", 3000))
        page = job.table.slice(start, min(size, 3000))
        rows = zip(*(column.to_pylist() for column in page.columns), strict=True)
        end = start + page.num_rows
        return {
            "jobReference": body["jobReference"],
            "jobComplete": True,
            "schema": _schema(job.table),
            "totalRows": str(job.table.num_rows),
            **({"rows": [{"f": [_cell(v) for v in row]} for row in rows]} if page.num_rows else {}),
            **({"pageToken": str(end)} if end < job.table.num_rows else {}),
        }


def _table(name):
    return {"tableReference": {"projectId": "acme", "datasetId": "shop", "tableId": name}}


def _schema(table):
    def field(place, name, arrow_type):
        is_list = pa.types.is_list(arrow_type)
        spelled = str(arrow_type.value_type if is_list else arrow_type)
        return {
            "name": f"{name}_1" if name in table.column_names[:place] else name,
            "type": next(type for start, type in _TYPES.items() if spelled.startswith(start)),
            "mode": "REPEATED" if is_list else "NULLABLE",
        }

    return {"fields": [field(place, f.name, f.type) for place, f in enumerate(table.schema)]}


def _cell(value):
    if isinstance(value, pa.MonthDayNano):
        return {"v": f"0-{value.months} {value.days} {value.nanoseconds // 3_600_000_000_000}:0:0"}
    if isinstance(value, list):
        return {"v": [_cell(item) for item in value]}
    if isinstance(value, bytes):
        return {"v": base64.b64encode(value).decode()}
    if hasattr(value, "timestamp"):
        return {"v": str(pa.scalar(value, pa.timestamp("us")).value)}
    return {"v": None if value is None else str(value)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        answer = self.server.answer(url.path.split("/")[5:], dict(parse_qsl(url.query)), body)
        self.send_response(answer.get("error", {}).get("code", 200))
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass
