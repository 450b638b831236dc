"""Everything, with transcripts. One result to a line, which a diff and grep both read well."""

import json
from typing import IO

from sqlassay_server.formats.reports.report import Report


def write(report: Report, out: IO[bytes]) -> None:
    summaries = {"shared_causes": report.shared_causes, "breakdown": report.breakdown}
    head = json.dumps(report.run | summaries, indent=2)
    out.write(head.removesuffix("\n}").encode())
    for name, results in (("results", report.results), ("confirmations", report.confirmations)):
        out.write(f',\n  "{name}": ['.encode())
        for index, result in enumerate(results()):
            out.write(f"{',' if index else ''}\n    {json.dumps(result)}".encode())
        out.write(b"\n  ]")
    out.write(b"\n}\n")
