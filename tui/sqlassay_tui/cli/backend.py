"""`sqlassay status` and `sqlassay stop`. Neither starts a backend."""

from sqlassay import __version__
from sqlassay.build import installed_build, version_text
from sqlassay.client import Client
from sqlassay_tui.cli.diagnostics import fail
from sqlassay_tui.cli.output import print_fields, print_json, say
from sqlassay_tui.cli.parameters import AsJson


def status(as_json: AsJson = False) -> None:
    """Say whether the local backend is running, or who you are to a server."""
    client = Client()
    running, home = client.server_status(), client.backend.home
    address = client.remote.address if client.remote else home.address
    if as_json:
        print_json(
            {
                "running": running is not None,
                "pid": running.pid if running else None,
                "version": running.version if running else None,
                "build": (running and running.build) or None,
                "home": None if client.remote else str(home.path),
                "address": address,
                "user": running.caller if running else None,
                "role": running.caller_role if running else None,
                "active_runs": list(running.active_runs) if running else [],
            }
        )
    elif running is None:
        print_fields(
            [
                ("Backend", "not running"),
                ("This command", _own_version()),
                ("Data folder", str(home.path)),
            ]
        )
    else:
        state = "serving" if running.shared else "running"
        version, own = version_text(running.version, running.build), _own_version()
        print_fields(
            [
                ("Backend", f"{state}, pid {running.pid}, version {version}"),
                ("This command", own if own != version else ""),
                ("Data folder", running.home),
                ("Address", address),
                ("You", f"{running.caller}, {running.caller_role}"),
                ("Active runs", "\n".join(running.active_runs)),
            ]
        )


def stop(as_json: AsJson = False) -> None:
    """Pause the active runs, stop the local backend, and wait for it to exit."""
    client = Client()
    if client.remote:
        fail(
            "A server is stopped on its host. Run this there, without --server or SQLASSAY_SERVER."
        )
    stopped = client.backend.stop()
    active_runs = list(stopped.active_runs) if stopped else []
    if as_json:
        print_json({"running": False, "stopped": stopped is not None, "paused_runs": active_runs})
        return
    say("Stopped the backend." if stopped else "The backend was not running.")
    for run in active_runs:
        if stopped and stopped.shared:
            say(f"Run {run} was active. The next `sqlassay serve` resumes it.")
        else:
            say(f"A run was active. To go on: sqlassay runs resume {run}")


def _own_version() -> str:
    return version_text(__version__, installed_build())
