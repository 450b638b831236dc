"""Serves the Snowflake emulator on a free port of 127.0.0.1, which it prints.

It runs in an environment of its own, since the emulator pins other versions of our libraries.
"""

import socket

import uvicorn
from fakesnow.server import app, shared_fs

# The emulator fails on the settings that sqlassay gives a session.
shared_fs.nop_regexes = ["ALTER SESSION"]
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical", lifespan="off")).run([listener])
