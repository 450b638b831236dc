"""Jobs that misbehave, in a module that a worker can import."""

import os
import time

from sqlassay_server.warehouses.watchdog import Watchdog
from sqlassay_server.workers.protocol import FatalStep


def hang(session):
    try:
        session.step("hang", 0.1)
    except FatalStep as fatal:
        return str(fatal)
    while True:
        pass


def crash_unless_there(session, mark):
    try:
        session.step("crash", 60)
    except FatalStep as fatal:
        return str(fatal)
    if mark and mark.exists():
        return "survived"
    if mark:
        mark.touch()
    os._exit(1)


def wait(session):
    session.step("wait", 600)
    time.sleep(600)


def query(session, target, sql, without):
    """`without` takes away safeguards, so that a test shows what the others do."""
    if "connection check" in without:
        from sqlassay_server.warehouses import postgres_orphans

        # As on a server before 14.
        postgres_orphans._CHECK = "a_setting_that_it_lacks"
    if "watchdog" in without:
        Watchdog.arm = lambda *_: None
    return session.execute(target, sql)
