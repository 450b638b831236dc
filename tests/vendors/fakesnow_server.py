"""Serves the Snowflake emulator on a free port of 127.0.0.1, which it prints.

It runs in an environment of its own, since the emulator pins other versions of our libraries.
What it lacks for the driver's listing of tables is made up for here.
"""

import asyncio
import re
import socket

import uvicorn
from fakesnow.cursor import FakeSnowflakeCursor
from fakesnow.server import app, shared_fs

_execute, _busy = FakeSnowflakeCursor.execute, asyncio.Lock()


def execute(cursor, sql, *arguments, binding_params=None, **options):
    """The emulator shows keys only by schema, and scans no result whose id is bound."""

    def as_table(scan):
        rows = cursor._conn.results_cache[binding_params[scan[1]]][0]
        cursor._duck_conn.register(scan[1], rows)
        return scan[1]

    sql = re.sub(r'(KEYS .*IN) DATABASE (".*")', r"\1 SCHEMA \2.PUBLIC", sql)
    sql, scans = re.subn(r"TABLE\(RESULT_SCAN\(:(\w+)\)\)", as_table, sql)
    if scans:
        sql = re.sub(r"ILIKE :(\w+)", lambda bound: f"ILIKE '{binding_params[bound[1]]}'", sql)
        # A column that its catalogue lacks, and an empty object, which it cannot compare.
        sql, binding_params = re.sub(r"datetime_precision|\{\}", "NULL", sql), None
    return _execute(cursor, sql, *arguments, binding_params=binding_params, **options)


async def one_at_a_time(scope, receive, send):
    """The driver sends several statements at once, which a session of the emulator cannot take."""
    async with _busy:
        await app(scope, receive, send)


FakeSnowflakeCursor.execute = execute
# The emulator fails on the settings that sqlassay gives a session.
shared_fs.nop_regexes = ["ALTER SESSION"]
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(one_at_a_time, log_level="critical", lifespan="off")).run([listener])
