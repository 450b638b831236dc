"""Tells a driver that is not installed from one that is, and fails to load."""

import re
import traceback

from sqlassay_server.model.errors import MissingDriver
from sqlassay_server.model.installing import install_advice

# How the loaders of Linux and macOS name a library that another one needs.
_LACKED = re.compile(r"([^\s:/]+): cannot open shared object|Library not loaded: (\S+)")


class BrokenDriver(MissingDriver):
    """It is installed, so installing it again would not help."""

    def __init__(self, title: str, cause: str) -> None:
        lacked = _LACKED.search(cause)
        remedy = (
            f"Put {lacked[1] or lacked[2]} on the backend's host, from the package that has it."
            if lacked
            else "Mend that on the backend's host, or reinstall it."
        )
        super().__init__(f"{title} is installed, but fails to load: {cause.rstrip('.')}. {remedy}")


def import_failure(title: str, error: Exception, *packages: str) -> MissingDriver:
    """What to tell of the error that importing `packages` gave."""
    frames = traceback.walk_tb(error.__traceback__)
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    *_, importer = (module for module in modules if not module.startswith(("importlib", "pkgutil")))
    # What a library itself fails to find is not that library.
    if isinstance(error, ModuleNotFoundError) and importer.startswith("sqlassay_server."):
        return MissingDriver(f"{title} is not installed. {install_advice(*packages)}")
    return BrokenDriver(title, " ".join(str(error).split()))
