"""Statements on Trino, page by page. The client's cursor would block until the first row."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from typing import Any

from trino import constants
from trino.exceptions import Error, HttpError, TrinoConnectionError

from sqlassay_server.model.errors import QueryTimeout
from sqlassay_server.warehouses import adbc
from sqlassay_server.warehouses.leaving import cancelled_on_leaving
from sqlassay_server.warehouses.trino_login import Login
from sqlassay_server.warehouses.warehouse import Deadline
from sqlassay_server.warehouses.watchdog import Watchdog

# The errors of `requests` are OSErrors.
CLIENT_ERRORS = (Error, HttpError, OSError)
Waiting = Callable[[], AbstractContextManager[object]]

# Says that the client can hold a transaction, and holds none.
_NO_TRANSACTION = "NONE"
_WAITING_STATES = ("QUEUED", "WAITING_FOR_RESOURCES", "DISPATCHING")
_LEAST_PATIENCE_SECONDS = 40
_ROLLBACK_SECONDS = 1


class TrinoSession:
    def __init__(self, login: Login, time_zone: str, watchdog: Watchdog, waiting: Waiting) -> None:
        self._login, self._watchdog, self._waiting = login, watchdog, waiting
        self._request, self._state, self._http = login.connect()
        self._state.transaction_id = _NO_TRANSACTION
        self._headers = login.headers()
        if time_zone:
            self._headers[constants.HEADER_TIMEZONE] = time_zone
        # Trino aborts a transaction in which a statement fails or is cancelled.
        self.has_sound_transaction = False

    def begin(self) -> None:
        """Starts a read-only transaction, in place of the last."""
        self._roll_back()
        self.rows("START TRANSACTION READ ONLY", Deadline(_LEAST_PATIENCE_SECONDS))
        self.has_sound_transaction = True

    def close(self) -> None:
        self._roll_back()
        self._http.close()

    def rows(
        self, sql: str, deadline: Deadline, properties: Mapping[str, str] | None = None
    ) -> list[Any]:
        with self.pages(sql, deadline, properties or {}) as pages:
            return [row for page in pages for row in page.rows]

    @contextmanager
    def pages(
        self, sql: str, deadline: Deadline, properties: Mapping[str, str], *, is_brief: bool = False
    ) -> Iterator[Iterator[Any]]:
        """The deadline starts when the statement leaves the queue. One left unread is cancelled."""
        self._state.properties = {**properties, **self._login.pairs("session_properties")}
        patience = deadline.seconds if is_brief else max(deadline.seconds, _LEAST_PATIENCE_SECONDS)
        was_sound, self.has_sound_transaction = self.has_sound_transaction, False
        first = self._page(partial(self._request.post, sql, self._headers))
        statement = _Statement(self._login, first)
        try:
            with cancelled_on_leaving(statement.cancel), self._watchdog.armed(statement.cancel):
                try:
                    self._await_start(statement, Deadline(patience))
                finally:
                    deadline.restart()
                with adbc.cancelled_at(deadline, statement):
                    yield self._rest(statement, deadline)
            self.has_sound_transaction = was_sound and not statement.page.next_uri
        finally:
            statement.cancel()

    def _await_start(self, statement: "_Statement", patience: Deadline) -> None:
        # The state lags by a page, which may take a second. The next address does not.
        while (
            statement.page.stats["state"] in _WAITING_STATES
            and (address := statement.page.next_uri)
            and "/executing/" not in address
        ):
            if patience.has_passed():
                raise TrinoConnectionError(f"it waited in the queue for {patience.seconds:g} s")
            with self._waiting():
                statement.page = self._page(partial(self._request.get, address))

    def _rest(self, statement: "_Statement", deadline: Deadline) -> Iterator[Any]:
        yield statement.page
        while address := statement.page.next_uri:
            if deadline.has_passed():
                raise deadline.error()
            try:
                statement.page = self._page(partial(self._request.get, address))
            except CLIENT_ERRORS:
                if deadline.has_passed():
                    raise deadline.error() from None
                raise
            yield statement.page
        # A cancelled statement must not pass for a whole one.
        if statement.page.stats["state"] == "FAILED":
            raise TrinoConnectionError("it failed, and no reason was given")

    def _page(self, send: Callable[[], Any]) -> Any:
        try:
            response = send()
        except ValueError as error:
            if isinstance(error, OSError):
                raise
            # Its text may quote a secret.
            raise TrinoConnectionError("the URI has a character that HTTP cannot carry") from None
        if not response.ok:
            # The client's own message shows the body as Python's bytes.
            raise HttpError(f"status {response.status_code}: {response.text[:300]}".rstrip(": "))
        try:
            page = self._request.process(response)
        except (ValueError, KeyError, TypeError):
            said = f"the answer, with status {response.status_code}, is not Trino's"
            raise TrinoConnectionError(said) from None
        if started := response.headers.get(constants.HEADER_STARTED_TRANSACTION):
            self._state.transaction_id = started
        return page

    def _roll_back(self) -> None:
        """If that fails, the server forgets the transaction in a few minutes."""
        if self._state.transaction_id != _NO_TRANSACTION:
            deadline = Deadline(_ROLLBACK_SECONDS)
            with (
                suppress(QueryTimeout, *CLIENT_ERRORS),
                self.pages("ROLLBACK", deadline, {}, is_brief=True) as pages,
            ):
                list(pages)
        self._state.transaction_id, self.has_sound_transaction = _NO_TRANSACTION, False


class _Statement:
    """It can be pickled while it has no rows, for the watchdog."""

    def __init__(self, login: Login, first_page: Any) -> None:
        self._login, self.page = login, first_page

    def cancel(self) -> None:
        """On a connection of its own, so that another thread or process can call it."""
        if address := self.page.next_uri:
            request, _, http = self._login.connect()
            with suppress(*CLIENT_ERRORS), closing(http):
                request.delete(address)
