"""One worker serves callers whose variables name different databases."""

import os
from unittest.mock import patch
from urllib.parse import urlsplit

from sqlassay_server.model.table import Limits
from sqlassay_server.workers.protocol import Target
from sqlassay_server.workers.session import Session


def test_a_reconnection_has_its_own_callers_variables(postgres_url):
    uri = urlsplit(postgres_url)._replace(path="").geturl()
    mine, theirs = (
        Target(uri, "postgres", Limits(), (("PGDATABASE", name),))
        for name in ("postgres", "template1")
    )
    session = Session(lambda step: None)
    with patch.dict(os.environ):
        try:
            # As after a result that was cut short, or a connection that the server dropped.
            session.warehouse(mine).close()
            session.warehouse(theirs)
            table = session.execute(mine, "SELECT current_database()::text")
        finally:
            session.disconnect()
    assert table.data.column(0)[0].as_py() == "postgres"
