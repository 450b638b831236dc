"""A product's files on this machine: whether one awaits applying, and what applying changed."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import grpc

from sqlassay.client import Client, SqlassayError
from sqlassay.names import product_id
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.products_pb2 import (
    CompareProductFileRequest,
    GetProductRequest,
    Product,
    SettingChange,
)

# Of a new product's built-in agent.
DEFAULT_MODEL = "gpt-4.1-mini"
# The server takes no larger one.
_LARGEST_FILE = 2 * 1024 * 1024
_ENDINGS = (".yaml", ".yml")
_SETTINGS_NAMED = 6
# At the margin in YAML, or after a brace or a comma in JSON.
_KEY = r"""(?:^|[{,]\s*)["']?%s["']?\s*:"""


def folder_of(file: Path) -> Path:
    """Where a product file's relative paths start."""
    return file.absolute().parent.resolve()


def change_text(change: SettingChange) -> str:
    if change.before == change.after:
        return f"{change.setting}: edited"
    return f"{change.setting}: {change.before or '(unset)'} → {change.after or '(unset)'}"


def unapplied_warnings(client: Client, name: str) -> list[str]:
    """About the applied file if it was edited since, and about another for the product here."""
    product = client.products.GetProduct(GetProductRequest(name=name))
    try:
        here = Path.cwd()
    except OSError:
        here = Path("/")
    applied = Path(product.file) if product.file else None
    # Without a record of its file, it is one of those in its folder.
    own = [applied] if applied else _listed(Path(product.directory)) if product.directory else []
    local = [*_listed(here), *_namesakes(applied, here)]
    groups = (
        [own] if any(path in local and _content(path, product) for path in own) else [local, own]
    )
    return list(filter(None, (_warning(client, product, paths, here) for paths in groups)))


def _warning(client: Client, product: Product, paths: list[Path], here: Path) -> str:
    """About the first of a product's files, unless any of them is as the product is."""
    name, warnings = product_id(product.name), []
    for path in sorted(dict.fromkeys(paths), key=lambda path: path.stem != name):
        if (found := _difference(client, product, path)) == "":
            return ""
        if found is None:
            continue
        shown = str(path.relative_to(here) if path.is_relative_to(here) else path)
        if str(path) == product.file or (not product.file and "directory" not in found):
            problem = f"{shown} has changes that are not applied ({found})"
        else:
            origin = product.file or product.directory
            problem = f"{name} was applied from {origin}, and " if origin else ""
            problem += f"{shown} here is not applied (it differs in {found})"
        warnings.append(
            f"{problem}, so this uses the stored settings. To use the file: "
            f"sqlassay products apply {shlex.quote(shown)}"
        )
    return warnings[0] if warnings else ""


def _difference(client: Client, product: Product, path: Path) -> str | None:
    """In a few words, or empty. None if it is not a file of this product, or nobody can tell."""
    if not (content := _content(path, product)):
        return None
    try:
        request = CompareProductFileRequest(
            product=product.name,
            file=File(filename=path.name, content=content),
            directory=str(folder_of(path)),
        )
        settings = client.products.CompareProductFile(request).settings
    # A path may hold bytes that are no UTF-8.
    except ValueError:
        return None
    except SqlassayError as error:
        is_broken = error.code is grpc.StatusCode.INVALID_ARGUMENT and str(path) == product.file
        return "it has a mistake" if is_broken else None
    more = f" and {len(settings) - _SETTINGS_NAMED} more" * (len(settings) > _SETTINGS_NAMED)
    return ", ".join(settings[:_SETTINGS_NAMED]) + more


def _content(path: Path, product: Product) -> bytes:
    """Empty unless it seems to be this product's file. No other may be sent to a server."""
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
            content = path.read_bytes()
            # What is looked for is ASCII, which this finds in every encoding that the server reads.
            text = content.decode("ascii", errors="ignore").replace("\0", "")
            text = dedent("\n".join(text.splitlines()))
            name = rf"""\s*["']?{re.escape(product_id(product.name))}(?![\w.-])"""
            keys = (_KEY % "name" + name, _KEY % "databases?")
            if all(re.search(key, text, re.MULTILINE) for key in keys):
                return content
    return b""


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in _ENDINGS)
    except OSError:
        return []


def _namesakes(applied: Path | None, here: Path) -> Iterator[Path]:
    """Where another checkout would have the applied file: shop.yaml, conf/shop.yaml and so on."""
    parts = applied.parts[1:] if applied else ()
    return (here.joinpath(*parts[start:]) for start in reversed(range(len(parts))))
