"""Finds and reads `manifest.json`, of whose many megabytes only names and descriptions are kept."""

import codecs
import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import ijson
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sqlassay_server.dbt.manifest import MODEL, SOURCE, Manifest, Node
from sqlassay_server.model.errors import WrongState

_FILE = "manifest.json"
_KINDS = (MODEL, "seed", "snapshot", SOURCE)
_PART = r"""(?:"[^"]*")+|(?:`[^`]*`)+|\[[^\]]*\]|[\w$-]+"""
_RELATION = re.compile(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}")
_REMEDY = "Run `dbt parse` in the dbt project, which writes target/manifest.json."
# Or each of the calls that find it changed would read it.
_READING = threading.Lock()


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, keys: Any) -> Any:
        return {k: v for k, v in keys.items() if v is not None} if isinstance(keys, dict) else keys


class _About(_Record):
    dbt_schema_version: str = "manifest"
    project_name: str = ""


class _Column(_Record):
    description: str = ""


class _Config(_Record):
    materialized: str = ""


class _Checksum(_Record):
    checksum: str = ""


class _Entry(_Record):
    name: str = ""
    source_name: str = ""
    version: str = ""
    latest_version: str = ""
    relation_name: str = ""
    database: str = ""
    in_schema: str = Field("", alias="schema")
    alias: str = ""
    identifier: str = ""
    description: str = ""
    source_description: str = ""
    columns: dict[str, _Column] = {}
    config: _Config = _Config()
    compiled_code: str = ""
    checksum: _Checksum = _Checksum()


def manifest_at(setting: str, directory: str) -> Manifest:
    """Of a product's `dbt`. It is read again only once the file has changed. Raises WrongState."""
    path = Path(setting).expanduser() if setting.startswith("~/") else Path(directory, setting)
    try:
        if path.name == "dbt_project.yml":
            path = path.parent
        if path.is_dir():
            path /= _FILE if (path / _FILE).exists() else f"target/{_FILE}"
        if not path.is_file():
            raise WrongState(
                f"There is no dbt manifest at {path}. Run `dbt parse` in the dbt project, or "
                "correct the product's `dbt`."
            )
        status = path.stat()
        with _READING:
            return _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError as error:
        raise WrongState(f"Cannot read the dbt manifest {path}: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _read(path: Path, _version: object) -> Manifest:
    with path.open("rb") as file:
        try:
            about = _About.model_validate(next(ijson.items(_rewound(file), "metadata"), {}))
            # dbt's other files, such as catalog.json, have nodes too.
            if "manifest" in about.dbt_schema_version and (nodes := list(_nodes(file))):
                return Manifest(about.project_name, nodes)
        except (ijson.JSONError, UnicodeError):
            raise WrongState(
                f"{path} is damaged, is still being written, or is no JSON. {_REMEDY}"
            ) from None
        except ValidationError:
            pass
    raise WrongState(f"{path} is no dbt manifest with a model or a source. {_REMEDY}")


def _rewound(file: BinaryIO) -> BinaryIO:
    file.seek(0)
    file.seek(len(codecs.BOM_UTF8) * (file.read(3) == codecs.BOM_UTF8))
    return file


def _nodes(file: BinaryIO) -> Iterator[Node]:
    for section in ("nodes", "sources", "disabled"):
        for unique_id, value in ijson.kvitems(_rewound(file), section):
            if unique_id.partition(".")[0] in _KINDS and unique_id.count(".") > 1:
                # Several disabled nodes can have one id.
                for entry in value if isinstance(value, list) else [value]:
                    yield _node(unique_id, entry, is_enabled=section != "disabled")


def _node(unique_id: str, keys: Any, *, is_enabled: bool) -> Node:
    kind, package, *names = unique_id.split(".")
    entry = _Entry.model_validate(keys)
    # dbt leaves no other model's relation null.
    unstated = "ephemeral" * (kind == MODEL and keys.get("relation_name", "") is None)
    is_ephemeral = (entry.config.materialized or unstated) == "ephemeral"
    name = entry.name or names[-1 if kind == SOURCE else 0]
    relation = "" if is_ephemeral else entry.relation_name
    if is_enabled and not (relation or is_ephemeral):
        # The manifest's schema makes `relation_name` optional.
        path = entry.database, entry.in_schema, entry.alias or entry.identifier or name
        relation = ".".join(filter(None, path))
    return Node(
        kind,
        package,
        name,
        source=entry.source_name or names[0] * (kind == SOURCE),
        version=entry.version,
        is_latest=entry.version == entry.latest_version,
        is_enabled=is_enabled,
        relation=relation,
        parts=tuple(re.findall(_PART, relation)) if _RELATION.fullmatch(relation) else (),
        description=entry.description or entry.source_description,
        columns={name: x.description for name, x in entry.columns.items() if x.description},
        sql=entry.compiled_code if is_ephemeral else "",
        checksum=entry.checksum.checksum if is_ephemeral else "",
    )
