"""Has a throwaway PostgreSQL write the files beside this one. Run it as a user other than root.

python -m tests.formats.sources.postgres.make /usr/lib/postgresql/15/bin
"""

import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import adbc_driver_postgresql.dbapi as adbc

SETUPS = {
    "statements": "log_statement=all\nlog_duration=on\nlog_line_prefix='%m [%p] %q%u@%d '",
    "durations": "log_min_duration_statement=0\nlog_line_prefix='%t:%r:%u@%d:[%p]:'",
    "both": "log_statement=all\nlog_min_duration_statement=0\nlog_line_prefix=''\n"
    "log_error_verbosity=verbose",
}
COMMON = """
listen_addresses='127.0.0.1'
unix_socket_directories=''
shared_preload_libraries='pg_stat_statements'
logging_collector=on
log_destination='stderr,csvlog,jsonlog'
log_filename='postgresql.log'
log_checkpoints=off
"""
STATEMENTS = [
    "CREATE TABLE orders AS SELECT 1 AS id, 'Zoë' AS who; CREATE EXTENSION pg_stat_statements",
    "SELECT count(*)\nFROM orders\n\tWHERE who <> 'two\nlines, \"quoted\"'",
    "SELECT who FROM orders WHERE who = 'Zoë'",
    "SELECT 1 / (id - 1) FROM orders",
    "SELEC id FROM orders",
    "SELECT id FROM orders WHERE who <> 'ERROR:  no'",
    "BEGIN; SELECT max(id) FROM orders; COMMIT",
]
BOUND = "SELECT id, '$1' FROM orders WHERE who IN ($1, $2) AND id > $3"


def use(programs, port, out):
    uri = f"postgresql://shop@127.0.0.1:{port}/postgres"
    commands = [f"--command={each}" for each in STATEMENTS]
    subprocess.run([programs / "psql", uri, *commands], capture_output=True)
    with adbc.connect(uri, autocommit=True) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT min(id) FROM orders").fetchall()
        cursor.execute(BOUND, ("O'Neil, $2 = 'x'", "a\nb", -5)).fetchall()
        with suppress(adbc.Error):
            cursor.execute("SELECT id / $1 FROM orders", (0,)).fetchall()
    top = "SELECT * FROM pg_stat_statements WHERE query LIKE 'SELECT m%' OR query LIKE '%who = %'"
    quiet = "options=-clog_statement%3Dnone%20-clog_min_duration_statement%3D-1"
    export = [programs / "psql", f"{uri}?{quiet}", "--csv", "-c", f"{top} ORDER BY query"]
    (out / "pg_stat_statements.csv").write_bytes(subprocess.check_output(export))


def write_logs(programs, name, out):
    with tempfile.TemporaryDirectory() as folder, socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        subprocess.check_output(
            [programs / "initdb", folder, "-U", "shop", "-A", "trust", "-E", "UTF8", "--no-locale"]
        )
        with Path(folder, "postgresql.conf").open("a") as settings:
            settings.write(f"{COMMON}port={port}\n{SETUPS[name]}\n")
        control = [programs / "pg_ctl", "-D", folder, "-l", f"{folder}/start", "-s", "-w"]
        subprocess.check_call([*control, "start"])
        try:
            use(programs, port, out)
        finally:
            subprocess.check_call([*control, "stop"])
        for ending in ("log", "csv", "json") if name == "statements" else ("log",):
            shutil.copyfile(f"{folder}/log/postgresql.{ending}", out / f"{name}.{ending}")


if __name__ == "__main__":
    for setup in SETUPS:
        write_logs(Path(sys.argv[1]), setup, Path(__file__).parent)
