"""Words the command that adds a package to the environment in which sqlassay is installed."""

import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


def install_advice(*packages: str, then: str = "") -> str:
    """A sentence with the line to run. `then` is a call of a program that the packages bring."""
    line = shlex.join([*_installer(Path(sys.prefix)), *map(_as_required, packages)])
    if then:
        line += f" && {shlex.quote(str(Path(sys.prefix, 'bin')))}/{then}"
    return f"Run `{line}` (for a team's server, on its host)."


def _installer(environment: Path) -> list[str]:
    """A plain `pip` would be another environment's, and those of pipx and uv have none."""
    if (environment / "pipx_metadata.json").exists():
        elsewhere = not environment.is_relative_to(Path("~").expanduser())
        home = ["env", f"PIPX_HOME={environment.parents[1]}"] * elsewhere
        return [*home, "pipx", "inject", environment.name]
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    settings = environment / "pyvenv.cfg"
    if settings.exists() and re.search(rb"(?m)^uv =", settings.read_bytes()):
        return ["uv", "pip", "install", "--python", sys.executable]
    return ["pip", "--python", sys.executable, "install"]


def _as_required(package: str) -> str:
    """With the lowest version that works, or an older one would count as installed."""
    from importlib.metadata import requires

    required = (each.partition(";")[0] for each in requires("sqlassay") or ())
    return next(
        (each for each in required if each.lower().startswith(f"{package.lower()}>")), package
    )
