"""What a dbt manifest tells of the things that SQL can name, and how a name finds one."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlassay_server.model.errors import InvalidSql
from sqlassay_server.model.phrases import some_of

MODEL, SOURCE = "model", "source"


class Reference(NamedTuple):
    """One call of ref() or source()."""

    name: str
    # The source's name, in a call of source().
    source: str = ""
    package: str = ""
    version: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A model, seed or snapshot, or a table of a source."""

    kind: str
    package: str
    name: str
    source: str = ""
    version: str = ""
    # A ref() without a version means it.
    is_latest: bool = True
    is_enabled: bool = True
    # As dbt writes it into SQL. Empty for an ephemeral model.
    relation: str = ""
    # The relation's catalog, schema and name, each as written. Empty if it is no name, but a file.
    parts: tuple[str, ...] = ()
    description: str = ""
    # Descriptions, by the column's name.
    columns: Mapping[str, str] = field(default_factory=dict)
    # These two are kept of ephemeral models alone. The SQL is empty until dbt has compiled it.
    sql: str = ""
    checksum: str = ""

    @property
    def title(self) -> str:
        """As dbt's own selectors name it."""
        return ".".join(filter(None, (self.source, self.name, self.version and f"v{self.version}")))


class Manifest:
    def __init__(self, project: str, nodes: Iterable[Node]) -> None:
        self._project = project
        self._named: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in nodes:
            self._named[node.source, node.name].append(node)
        self.nodes = [node for each in self._named.values() for node in each if node.is_enabled]
        # Those that are a table or a view, and so can be asked about.
        self.models = [node for node in self.nodes if node.kind == MODEL and node.relation]
        self._titles = Counter(node.title for node in self.models)

    def title_of(self, model: Node) -> str:
        return f"{model.package}.{model.title}" if self._titles[model.title] > 1 else model.title

    def find(self, wanted: Reference) -> Node:
        """The node that dbt would take in the project's own SQL. Raises InvalidSql."""
        title = ".".join(filter(None, (wanted.source, wanted.name)))
        if not (found := self._named.get((wanted.source, wanted.name))):
            raise InvalidSql(self._on_unknown(wanted, title))
        packages = sorted({node.package for node in found})
        if not (found := [node for node in found if wanted.package in ("", node.package)]):
            raise InvalidSql(
                f"`{title}` is not in the dbt package `{wanted.package}`, "
                f"but in {some_of(packages)}."
            )
        versions = sorted({node.version for node in found if node.version})
        found = [
            x for x in found if (x.version == wanted.version if wanted.version else x.is_latest)
        ]
        if not found:
            has = f"It has {some_of(versions)}" if versions else "It has none"
            raise InvalidSql(
                f"`{title}` has no version {wanted.version or 'as its latest'}. {has}."
            )
        if not (found := [node for node in found if node.is_enabled]):
            raise InvalidSql(f"`{title}` is disabled in dbt. Enable it there, or use another.")
        found = [node for node in found if node.package == self._project] or found
        if len(found) > 1:
            packages = sorted(node.package for node in found)
            remedy = f" Name one, as in ref('{packages[0]}', '{title}')." * (not wanted.source)
            raise InvalidSql(f"The dbt packages {some_of(packages)} each have `{title}`.{remedy}")
        return found[0]

    def _on_unknown(self, wanted: Reference, title: str) -> str:
        calls = {
            f"{node.source}.{node.name}".lstrip(".").casefold(): _call_of(node)
            for node in self.nodes
            if bool(node.source) == bool(wanted.source)
        }
        near = [calls[each] for each in difflib.get_close_matches(title.casefold(), calls, n=1)]
        # A source's table in ref(), or a model in source().
        near = [*(_call_of(node) for node in self.nodes if node.name == wanted.name), *near]
        remedy = f"Did you mean {near[0]}?" if near else "If it is new, run `dbt parse`."
        what = "source" if wanted.source else "model, seed or snapshot"
        return f"The dbt manifest has no {what} `{title}`. {remedy}"


def _call_of(node: Node) -> str:
    return f"source('{node.source}', '{node.name}')" if node.source else f"ref('{node.name}')"
