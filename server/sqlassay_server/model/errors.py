"""Failures that a user can act on. Each message says what is wrong and what to do."""


class AssayError(Exception):
    """`reason` and `metadata` reach clients as the gRPC status's ErrorInfo."""

    reason = "FAILED"

    def __init__(self, message: str, **metadata: str) -> None:
        super().__init__(message)
        self.metadata = metadata

    def __reduce__(self) -> tuple[object, ...]:
        """Lets it leave a worker, whatever parameters a subclass's `__init__` takes."""
        return _restored, (type(self), *self.args), vars(self)


def _restored(kind: type[AssayError], *args: object) -> AssayError:
    return kind.__new__(kind, *args)


class InvalidInput(AssayError):
    reason = "INVALID_INPUT"


class WrittenPassword(InvalidInput):
    reason = "WRITTEN_PASSWORD"


class InvalidSql(InvalidInput):
    """The gate refused a query, or the database did."""

    reason = "INVALID_SQL"


class QueryTimeout(InvalidSql):
    reason = "QUERY_TIMEOUT"


class NotFound(AssayError):
    reason = "NOT_FOUND"


class AlreadyExists(AssayError):
    reason = "ALREADY_EXISTS"


class WrongState(AssayError):
    """The request is well formed, but something else has to be done first."""

    reason = "WRONG_STATE"


class MissingVariable(WrongState):
    reason = "MISSING_VARIABLE"


class MissingDriver(WrongState):
    reason = "MISSING_DRIVER"


class Conflict(AssayError):
    reason = "CONFLICT"


class StaleEtag(Conflict):
    reason = "STALE_ETAG"


class LabelConflict(Conflict):
    reason = "LABEL_CONFLICT"


class RunActive(Conflict):
    reason = "RUN_ACTIVE"


class BackendBusy(Conflict):
    reason = "BACKEND_BUSY"


class Unavailable(AssayError):
    """An outage. It says nothing of whether a query or an answer is right."""

    reason = "UNAVAILABLE"


class BackendStopping(Unavailable):
    reason = "BACKEND_UNREACHABLE"

    def __init__(self) -> None:
        super().__init__("The backend is stopping.")


class DatabaseUnreachable(Unavailable):
    reason = "DATABASE_UNREACHABLE"


class AgentUnreachable(Unavailable):
    reason = "AGENT_UNREACHABLE"


class AgentMisconfigured(WrongState):
    """A wrong key, model or command: asking again, or asking another question, cannot help."""

    reason = "AGENT_MISCONFIGURED"


class StoreUnavailable(Unavailable):
    reason = "STORE_UNAVAILABLE"


class StoreUnwritable(StoreUnavailable):
    """The disk refused a write, most often for lack of room."""


class StoreDamaged(StoreUnavailable):
    """Only a restore helps."""

    def __init__(self, store: object, cause: object) -> None:
        super().__init__(
            f"Cannot open {store}: it is damaged ({cause}). `sqlassay restore FILE` sets it aside "
            "and puts a backup in its place. Without one, move it away to start afresh.",
            damaged="true",
        )


class Unauthenticated(AssayError):
    reason = "UNAUTHENTICATED"


class NotPermitted(AssayError):
    reason = "NOT_PERMITTED"


class OverLimit(AssayError):
    reason = "OVER_LIMIT"
