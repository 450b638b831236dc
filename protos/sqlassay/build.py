"""Tells builds of one version apart, so that an upgrade from git replaces the backend."""

import hashlib
import os
from importlib.util import find_spec

_PACKAGES = ("sqlassay", "sqlassay_server")
_CODE = (".py", ".sql", ".html", ".css")


def installed_build() -> str:
    """A hash of the backend's code as it is on disk now, the same wherever it is installed."""
    digest = hashlib.sha256()
    for spec in filter(None, map(find_spec, _PACKAGES)):
        for root in spec.submodule_search_locations or ():
            for folder, folders, names in os.walk(root):
                folders[:] = sorted(each for each in folders if each != "__pycache__")
                for name in sorted(n for n in names if n.endswith(_CODE) and n[0] != "."):
                    # Not pathlib, with which this would take twice as long in every command.
                    with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                        digest.update(file.read())
    return digest.hexdigest()[:12]


def version_text(version: str, build: str) -> str:
    return f"{version} (build {build})" if build else version
