"""The dbt project that the working folder is in, from which a new product takes its settings."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

NOT_PARSED = "This dbt project has no target/manifest.json to read. `dbt build` writes one."
_MANIFEST = "target/manifest.json"
_DUCKDB_ENDINGS = (".duckdb", ".ddb", ".db")


@dataclass(frozen=True)
class DbtProject:
    """Its paths start at the working folder."""

    # Fit to name a product.
    name: str
    # Empty until dbt has written one.
    manifest: str = ""
    # The DuckDB file that it was built in. Empty if there is none, or it is not clear which.
    database: str = ""


def dbt_project_here() -> DbtProject | None:
    with suppress(OSError):
        here = Path.cwd()
        for root in (here, *here.parents):
            if (root / "dbt_project.yml").is_file() or (root / _MANIFEST).is_file():
                return _project_at(root)
    return None


def _project_at(root: Path) -> DbtProject | None:
    import ijson

    try:
        with (root / _MANIFEST).open("rb") as file:
            about = dict(next(ijson.items(file, "metadata")))
            file.seek(0)
            models = (x for key, x in ijson.kvitems(file, "nodes") if key.startswith("model."))
            catalog = dict(next(models, {})).get("database")
    except (OSError, ijson.JSONError, StopIteration, TypeError, ValueError):
        about, catalog = {}, None
    name = re.sub(r"[^A-Za-z0-9_.-]+", "_", str(about.get("project_name") or root.name))
    name = name.lstrip("_.-")[:63]
    # Other tools write a target/manifest.json too.
    if "dbt_version" not in about:
        return DbtProject(name) if (root / "dbt_project.yml").is_file() else None
    database = _duckdb_file(root, catalog) if about.get("adapter_type") == "duckdb" else ""
    return DbtProject(name, os.path.relpath(root / _MANIFEST), database)


def _duckdb_file(root: Path, catalog: object) -> str:
    """dbt-duckdb names the catalog after the file. profiles.yml holds secrets, and is not read."""
    for pattern in ("*", "*/*", "../*"):
        near = [x for x in root.glob(pattern) if x.suffix in _DUCKDB_ENDINGS and x.stem == catalog]
        if near:
            return os.path.relpath(near[0]) if len(near) == 1 else ""
    return ""
