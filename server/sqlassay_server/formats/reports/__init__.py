"""Reports of a run, one module per format, written from the documents that commands print."""

from importlib import import_module
from typing import IO

from sqlassay.names import REPORT_FORMATS
from sqlassay_server.formats.reports.report import Report
from sqlassay_server.model.errors import InvalidInput

__all__ = ["Report", "write_report"]


def write_report(report_format: str, report: Report, out: IO[bytes]) -> None:
    if report_format not in REPORT_FORMATS:
        raise InvalidInput(
            f"A report's format is one of {', '.join(REPORT_FORMATS)}; not `{report_format}`."
        )
    import_module(f"{__name__}.{report_format}").write(report, out)
