"""As much of a Databricks SQL warehouse's Thrift service as a query and a schema need."""

import json
import ssl
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme
from databricks.sql.thrift_api.TCLIService import TCLIService
from databricks.sql.thrift_api.TCLIService import ttypes as t
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TMemoryBuffer

from tests.fakes.logins import TOKEN_PATH, Issuer
from tests.warehouses.servers.translating import GREETINGS, Job, new_database

TOKEN = "dapi0123456789abcdef"
_OK = t.TStatus(t.TStatusCode.SUCCESS_STATUS)
_COLUMNS = """
SELECT table_schema AS TABLE_SCHEM, table_name AS TABLE_NAME, column_name AS COLUMN_NAME,
  data_type AS TYPE_NAME, 1 AS NULLABLE, '' AS REMARKS, ordinal_position AS ORDINAL_POSITION
FROM information_schema.columns
"""


class DatabricksServer(ThreadingHTTPServer):
    def __init__(self, script, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.uri = (
            f"databricks://token:{TOKEN}@127.0.0.1:{self.server_port}/sql/1.0/warehouses/w"
            f"?ca_file={folder / 'ca.pem'}"
        )
        self.database, self.jobs, self.settings = new_database(script), {}, []
        # For every query but a greeting: the error that it ends in, or that it never starts.
        self.error, self.queues = None, False
        self.issuer, self.refusal = Issuer(f"https://127.0.0.1:{self.server_port}"), 401

    def OpenSession(self, request):
        self.zone = request.configuration.get("TIMEZONE")
        handle = t.TSessionHandle(t.THandleIdentifier(uuid.uuid4().bytes, b"s" * 16))
        return t.TOpenSessionResp(_OK, t.TProtocolVersion.SPARK_CLI_SERVICE_PROTOCOL_V7, handle)

    def ExecuteStatement(self, request):
        sql = request.statement
        if sql.startswith("SET "):
            self.settings.append(sql)
            sql = "SELECT 1"
        sql = sql.replace("current_catalog()", "'memory'")
        return t.TExecuteStatementResp(_OK, self._start(sql))

    def GetColumns(self, request):
        return t.TGetColumnsResp(_OK, self._start(_COLUMNS))

    def GetOperationStatus(self, request):
        job, states = self._job(request), t.TOperationState
        job.is_known = True
        error = job.error and f"[SOME_ERROR] {job.error} SQLSTATE: 42000\n== SQL ==\n{job.sql}"
        state = states.RUNNING_STATE if job.is_alive() else states.FINISHED_STATE
        if job.sql not in GREETINGS:
            error, state = self.error or error, states.PENDING_STATE if self.queues else state
        state = states.ERROR_STATE if error else state
        return t.TGetOperationStatusResp(_OK, state, displayMessage=error)

    def GetResultSetMetadata(self, request):
        schema = self._job(request).table.schema
        text = t.TTypeDesc([t.TTypeEntry(t.TPrimitiveTypeEntry(t.TTypeId.STRING_TYPE))])
        columns = [t.TColumnDesc(name, text, place) for place, name in enumerate(schema.names)]
        return t.TGetResultSetMetadataResp(
            _OK,
            t.TTableSchema(columns),
            resultFormat=t.TSparkRowSetType.ARROW_BASED_SET,
            lz4Compressed=False,
            arrowSchema=schema.serialize().to_pybytes(),
        )

    def FetchResults(self, request):
        batches = [
            t.TSparkArrowBatch(batch.serialize().to_pybytes(), batch.num_rows)
            for batch in self._job(request).table.to_batches()
        ]
        rows = t.TRowSet(0, [], arrowBatches=batches)
        return t.TFetchResultsResp(_OK, False, rows, self.GetResultSetMetadata(request))

    def CancelOperation(self, request):
        self._job(request).cancel()
        return t.TCancelOperationResp(_OK)

    def CloseOperation(self, request):
        return t.TCloseOperationResp(_OK)

    def CloseSession(self, request):
        return t.TCloseSessionResp(_OK)

    def _start(self, sql):
        self.jobs[id := uuid.uuid4().bytes] = Job(self.database, sql, "databricks", self.zone)
        identifier = t.THandleIdentifier(id, b"s" * 16)
        return t.TOperationHandle(identifier, t.TOperationType.EXECUTE_STATEMENT, True)

    def _job(self, request):
        return self.jobs[request.operationHandle.operationId.guid]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked, answer = self.rfile.read(int(self.headers["Content-Length"])), TMemoryBuffer()
        issuer = self.server.issuer
        if self.path == TOKEN_PATH:
            status, body = issuer.grant(self.headers, asked.decode())
            return self._send(status, json.dumps(body).encode())
        if self.headers["Authorization"] not in (f"Bearer {TOKEN}", *issuer.valid):
            return self.send_error(self.server.refusal)
        processor = TCLIService.Processor(self.server)
        processor.process(TBinaryProtocol(TMemoryBuffer(asked)), TBinaryProtocol(answer))
        return self._send(200, answer.getvalue())

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass
