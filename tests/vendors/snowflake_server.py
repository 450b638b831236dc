"""As much of Snowflake's REST API as a query needs."""

import base64
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pyarrow as pa

from sqlassay_server.warehouses.snowflake_session import ASK_SESSION
from tests.warehouses.servers.translating import GREETINGS, Job, new_database


class SnowflakeServer(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.database = new_database(script)
        places = {"host": "127.0.0.1", "port": self.server_port, "protocol": "http"}
        self.parameters = "&".join(f"adbc.snowflake.sql.uri.{k}={v}" for k, v in places.items())
        self.uri = f"snowflake://ana:hunter2222@acme/shop/public?{self.parameters}"
        self.uri_by_name = (
            "adbc://snowflake?dialect=snowflake&username=ana&password=hunter2222"
            "&adbc.snowflake.sql.account=acme&adbc.snowflake.sql.client_option.request_timeout=1s"
            f"&adbc.snowflake.sql.client_option.disable_telemetry=true&{self.parameters}"
        )
        self.logins, self.settings, self.jobs = [], [], []
        # For every query but a greeting: the code and SQLSTATE it ends in, or an HTTP status.
        self.failure = None
        self.zone = None

    def answer(self, path, body, session):
        if path.endswith("login-request"):
            self.logins.append(body["data"])
            self.zone = None
            return {"success": True, "data": {"token": str(len(self.logins)), "masterToken": "m"}}
        if path.endswith("abort-request"):
            self.jobs[-1].cancel()
        return self._query(body["sqlText"], session) if "sqlText" in body else {"success": True}

    def _query(self, sql, session):
        if sql == ASK_SESSION:
            return _result(pa.table({"CURRENT_SESSION()": [session]}))
        if named := re.fullmatch(r"SELECT SYSTEM\$CANCEL_ALL_QUERIES\((\d+)\)", sql):
            for job in self.jobs:
                if job.session == named[1] and job.is_alive():
                    job.cancel()
            return _result(pa.table({"status": ["1 cancelled."]}))
        if sql.startswith("ALTER SESSION"):
            self.settings.append(sql)
            if "TIMEZONE" in sql:
                self.zone = sql.split("'")[1]
            sql = "SELECT 1"
        if self.failure and sql not in GREETINGS:
            return self.failure if isinstance(self.failure, int) else _error(*self.failure, "No.")
        job = Job(self.database, sql, "snowflake", self.zone)
        job.session = session
        self.jobs.append(job)
        job.join()
        if job.error:
            return _error("000904", "42000", job.error)
        return _shown(job.table) if sql.startswith("SHOW") else _result(job.table)


def _error(code, state, message):
    return {"success": False, "code": code, "message": message, "data": {"sqlState": state}}


def _shown(table):
    """The rows of a SHOW never come as Arrow."""
    described = [{"name": name, "type": "text"} for name in table.column_names]
    rows = [list(row.values()) for row in table.to_pylist()]
    data = {"rowtype": described, "rowset": rows, "queryResultFormat": "json"}
    return {"success": True, "data": data | {"total": len(rows), "returned": len(rows)}}


def _result(table):
    """Whole numbers and text. Other types are tried on the emulator."""
    fields, described = [], []
    for field in table.schema:
        kind = "fixed" if pa.types.is_integer(field.type) else "text"
        fields.append(field.with_metadata({"logicalType": kind.upper()}))
        described.append({"name": field.name, "type": kind, "precision": 38, "scale": 0})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, schema := pa.schema(fields)) as writer:
        writer.write_table(pa.table(table.columns, schema=schema))
    rows = base64.b64encode(sink.getvalue()).decode() if table.num_rows else ""
    data = {"rowtype": described, "rowsetBase64": rows, "queryResultFormat": "arrow"}
    return {"success": True, "data": data | {"total": table.num_rows}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        # A session's token is its id.
        session = re.sub(r"\D", "", self.headers.get("Authorization", ""))
        answer = self.server.answer(urlsplit(self.path).path, body, session)
        self.send_response(answer if isinstance(answer, int) else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass
