"""BigQuery, through Google's client, which can cancel a job and says why one failed."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

import pyarrow as pa
from google.api_core.exceptions import GoogleAPIError
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import GoogleAuthError
from google.cloud import bigquery

from sqlassay_server.model.errors import DatabaseUnreachable
from sqlassay_server.model.schema import Schema, SchemaColumn
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.address import Address, parse_address
from sqlassay_server.warehouses.faults import Fault, fault_of
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.remote import RemoteWarehouse
from sqlassay_server.warehouses.schemas.listing import ListedColumn, build_schema, written_path
from sqlassay_server.warehouses.spilling.collector import Collector
from sqlassay_server.warehouses.warehouse import Deadline

_FORM = "bigquery://project/dataset?max_bytes_billed=BYTES, with a whole number above 0"
_DEFAULT_CAP = 10 * 2**30
_ROWS_PER_PAGE = 50_000
_SECONDS_BETWEEN_POLLS = 0.2
# By default the client would go on retrying for ten minutes.
_PATIENCE: dict[str, Any] = {"retry": bigquery.DEFAULT_RETRY.with_timeout(3), "timeout": 20}
_OVER_THE_CAP = "bytesBilledLimitExceeded"
# Any other reason, such as a quota or `stopped`, says nothing of the query.
_FAULTS = {
    **dict.fromkeys(("invalidQuery", "resourcesExceeded", "responseTooLarge"), Fault.QUERY),
    **dict.fromkeys((_OVER_THE_CAP, "billingTierLimitExceeded"), Fault.QUERY),
    **dict.fromkeys(("invalid", "notFound", "accessDenied", "notImplemented"), Fault.UNCLEAR),
}


class BigQueryWarehouse(RemoteWarehouse):
    dialect = "bigquery"
    title = "BigQuery"
    # The errors of `requests` are OSErrors.
    driver_errors = (GoogleAPIError, GoogleAuthError, OSError, pa.ArrowException)
    _client: Any = None

    def __init__(self, uri: str, time_zone: str) -> None:
        self._address = address = parse_address(uri)
        address.allow_only("max_bytes_billed", "location", "billing_project", "emulator")
        cap = address.parameters.get("max_bytes_billed", str(_DEFAULT_CAP))
        is_capped = cap.isascii() and cap.isdecimal() and len(cap) < 19 and int(cap) > 0
        is_plain = address.host and not address.user and len(address.path) <= 1
        address.check(is_capped and is_plain and "." not in "".join(address.path), _FORM)
        self._cap = int(cap)
        self._dataset = f"{address.host}.{address.path[0]}" if address.path else None
        super().__init__(uri, time_zone)

    def _open(self) -> None:
        self._client = _new_client(self._address)
        if self._dataset:
            # Else a misspelt dataset would pass for a wrong table in every query.
            self._client.get_dataset(self._dataset, **_PATIENCE)

    def _release(self) -> None:
        if self._client:
            self._client.close()
        self._client = None

    def _run(self, statement: str, collector: Collector, deadline: Deadline) -> None:
        settings = bigquery.QueryJobConfig(
            use_legacy_sql=False,
            default_dataset=self._dataset,
            maximum_bytes_billed=self._cap,
            job_timeout_ms=deadline.milliseconds_left(),
        )
        if self._wanted_zone:
            zone = bigquery.ConnectionProperty("time_zone", self._wanted_zone)
            settings.connection_properties = [zone]
        with cancelled_on_leaving(deadline.expire):
            job = self._client.query(statement, settings, job_retry=None, **_PATIENCE)
            with self._watchdog.armed(partial(_cancel, self._address, job.job_id, job.location)):
                self._await(job, deadline)
        page_size = min(_ROWS_PER_PAGE, collector.limits.max_rows + 1)
        rows = job.result(page_size=page_size, job_retry=None, **_PATIENCE)
        json = [place for place, field in enumerate(rows.schema) if field.field_type == "JSON"]
        names = [field.name for field in rows.schema]
        batches = (batch for batch in rows.to_arrow_iterable() if batch.num_rows)
        adbc.collect_any(adbc.reader_over(batches, names), collector, deadline, json)

    def _await(self, job: Any, deadline: Deadline) -> None:
        try:
            while job.state != "DONE" and not deadline.has_passed():
                time.sleep(min(_SECONDS_BETWEEN_POLLS, deadline.milliseconds_left() / 1000))
                job.reload(**_PATIENCE)
        finally:
            state = job.state
            if state != "DONE":
                with suppress(*self.driver_errors):
                    job.cancel(retry=None, timeout=5)
        if state == "PENDING":
            raise DatabaseUnreachable(
                "BigQuery did not start the query within its time limit. Retry later."
            )
        if state != "DONE":
            raise deadline.error()

    def _read_schema(self) -> Schema:
        client, project = self._client, self._address.host
        datasets = [self._dataset] if self._dataset else client.list_datasets(project, **_PATIENCE)
        rows = []
        for dataset in datasets:
            for listed in client.list_tables(dataset, **_PATIENCE):
                table = client.get_table(listed, **_PATIENCE)
                path = [project] * (project != client.project) + [table.dataset_id, table.table_id]
                name = written_path(path[-1:] if self._dataset else path, self.dialect)
                about, whole = table.description or "", (project, table.dataset_id, table.table_id)
                rows += [ListedColumn(name, about, _column(f), whole) for f in table.schema]
        return build_schema(self.dialect, rows)

    def _fault(self, error: Exception) -> Fault:
        if fault_of(self.dialect, self._message(error)) is Fault.OUTAGE:
            return Fault.OUTAGE
        return _FAULTS.get(_first_error(error).get("reason", ""), Fault.OUTAGE)

    def _message(self, error: Exception) -> str:
        first = _first_error(error)
        is_over = first.get("reason") == _OVER_THE_CAP
        remedy = " To allow it, raise max_bytes_billed in the URI." if is_over else ""
        return first.get("message", str(error)) + remedy


def _new_client(address: Address) -> Any:
    given = address.parameters
    options: dict[str, Any] = {"location": given.get("location")}
    if "emulator" in given:
        options["client_options"] = {"api_endpoint": f"http://{given['emulator']}"}
        options["credentials"] = AnonymousCredentials()
    return bigquery.Client(given.get("billing_project", address.host), **options)


def _cancel(address: Address, job_id: str, location: str | None) -> None:
    _new_client(address).cancel_job(job_id, location=location, **_PATIENCE)


def _first_error(error: Exception) -> dict[str, str]:
    return next((each for each in getattr(error, "errors", ()) if isinstance(each, dict)), {})


def _column(field: Any) -> SchemaColumn:
    nullable = field.mode != "REQUIRED"
    return SchemaColumn(field.name, _type(field), nullable, comment=field.description or "")


def _type(field: Any) -> str:
    members = ", ".join(f"{member.name} {_type(member)}" for member in field.fields)
    single = f"STRUCT<{members}>" if members else str(field.field_type)
    return f"ARRAY<{single}>" if field.mode == "REPEATED" else single
