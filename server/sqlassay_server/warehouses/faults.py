"""Whose fault a server's error is. The vendor's own code outranks the SQLSTATE, and that the
driver's status, since vendors file quotas and kills under the states of a wrong query.
"""

import re
from enum import Enum, auto

from adbc_driver_manager import AdbcStatusCode

from sqlassay_server.sql.dialects import dialect_named


class Fault(Enum):
    QUERY = auto()
    OUTAGE = auto()
    # It is the query's if it happens twice on a server that answers `SELECT 1`.
    UNCLEAR = auto()


_OUTAGE_STATES = ("08", "28", "40", "53", "55P03", "57", "58", "70", "HYT", "HY008")
_QUERY_STATES = ("02", "0A", "21", "22", "23", "25006", "3F", "42", "54", "P0")
_SQLSTATE = re.compile(r"SQLSTATE: (\w{5})")
# From here on a message may repeat the query's own text, which must not pass for a code.
_QUOTING = re.compile(r"['`]|USER_RAISED")
_STATUSES = {
    AdbcStatusCode.INVALID_ARGUMENT: Fault.QUERY,
    AdbcStatusCode.INVALID_DATA: Fault.QUERY,
    AdbcStatusCode.IO: Fault.OUTAGE,
    AdbcStatusCode.CANCELLED: Fault.OUTAGE,
    AdbcStatusCode.TIMEOUT: Fault.OUTAGE,
    AdbcStatusCode.UNAUTHENTICATED: Fault.OUTAGE,
}
# RESOURCE_EXHAUSTED and ABORTED, which the Flight SQL driver calls internal or unknown.
_GRPC_OUTAGES = (8, 10)


def fault_of(dialect: str, message: str, code: int = 0, state: str = "") -> Fault | None:
    """What the vendor's code says, or else the SQLSTATE. None if the error has no SQLSTATE."""
    vendor = dialect_named(dialect).outages
    unquoted = _QUOTING.split(message, maxsplit=1)[0]
    if not code and (written := re.search(vendor.written_as, unquoted)):
        code, state = int(written["code"]), state or written["state"]
    if any(code in codes for codes in vendor.codes) or re.search(vendor.words, unquoted):
        return Fault.OUTAGE
    if re.search(vendor.unclear_words, unquoted):
        return Fault.UNCLEAR
    if not (state := state or ["", *_SQLSTATE.findall(message)][-1]):
        return None
    if state.startswith(_OUTAGE_STATES + vendor.states):
        return Fault.OUTAGE
    return Fault.QUERY if state.startswith(_QUERY_STATES) else Fault.UNCLEAR


def fault_of_adbc(driver: str, dialect: str, error: Exception) -> Fault:
    """The same for an ADBC driver's error, whose status has the last word."""
    status = getattr(error, "status_code", None)
    if status is None:
        return Fault.OUTAGE if isinstance(error, OSError) else Fault.UNCLEAR
    code, state = getattr(error, "vendor_code", None) or 0, getattr(error, "sqlstate", None) or ""
    if driver == "flightsql":
        # Its code is gRPC's, and not that of the database behind it.
        if code in _GRPC_OUTAGES:
            return Fault.OUTAGE
        code = 0
    is_mixed = code in dialect_named(dialect).outages.mixed_codes
    if is_mixed and _STATUSES.get(status) is not Fault.QUERY:
        return Fault.OUTAGE
    fault = fault_of(dialect, str(error), code, state)
    if fault is None and driver == "snowflake":
        # It calls nearly everything internal. Whatever the server refuses has a SQLSTATE.
        return Fault.OUTAGE
    if fault in (Fault.QUERY, Fault.OUTAGE):
        return fault
    # IO is some drivers' word for any error. A SQLSTATE, or SQLite's overflow, shows an answer.
    if status == AdbcStatusCode.IO and (fault or (driver == "sqlite" and "overflow" in str(error))):
        return Fault.UNCLEAR
    return _STATUSES.get(status, Fault.UNCLEAR)
