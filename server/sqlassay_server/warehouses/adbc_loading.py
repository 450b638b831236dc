"""Why ADBC's driver manager could not load a driver. Its status is the same for most causes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from adbc_driver_manager import Error

from sqlassay_server.model.errors import MissingDriver
from sqlassay_server.model.installing import install_advice
from sqlassay_server.model.loading import BrokenDriver

_MANAGER = "[Driver Manager] "
_FAILED_TO_LOAD = re.compile(r"Could not (load|open manifest)|dlsym\(")
_OF_MANIFEST = re.compile(r"found .* but: (.*)")
_FRAMING = re.compile(r"\A[A-Z_]+: |\[Driver Manager\] |Could not load `.*?`: |dlopen\(\) failed: ")


@contextmanager
def reasons_for_not_loading(driver: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        if _MANAGER not in (said := str(error)) or not _FAILED_TO_LOAD.search(said):
            raise
        if cause := _cause(driver, said):
            raise BrokenDriver(f"The ADBC driver {driver}", cause) from None
        advice = install_advice("dbc", then=f"dbc install {driver}")
        raise MissingDriver(
            f"No ADBC driver named {driver} is installed. {advice} "
            "Or install its maker's wheel in that way."
        ) from None


def _cause(driver: str, said: str) -> str:
    """The first failure that is not just of a guess at the library's file name."""
    tries = _OF_MANIFEST.findall(said) or said.partition("\nAlso searched")[0].splitlines()
    guess = re.compile(rf"(dlopen\()?(lib)?{re.escape(driver)}(\.so|\.dylib)?[:,] ")
    causes = (_FRAMING.sub("", each) for each in tries)
    return next((cause for cause in causes if not guess.match(cause)), "")
