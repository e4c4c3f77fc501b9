"""What a model and a result have in common, so that one exporter or picture serves both."""

from typing import Any, NamedTuple

from trcd_asp.model.glossary import Glossary
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.results.records import CAUSE, Edge, surest_first
from trcd_asp.results.result import Result
from trcd_asp.results.saved import load_either


class Structure(NamedTuple):
    """A schema and its edges, the surest first. Those of a model are causes, since it says so."""

    glossary: Glossary
    edges: tuple[Edge, ...]

    @property
    def schema(self) -> Schema:
        return self.glossary.schema

    def dependencies(self, *, oriented: bool) -> list[Dependency]:
        return [edge.dependency for edge in self.edges if edge.oriented == oriented]


def structure_of(source: Any) -> Structure:
    loaded = load_either(source)
    if isinstance(loaded, Result):
        return Structure(loaded.glossary, surest_first(loaded.dependencies))
    edges = tuple(Edge(dependency, "oriented", mark=CAUSE) for dependency in loaded.dependencies)
    return Structure(Glossary(loaded.schema), edges)
