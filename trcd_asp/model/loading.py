"""Models from files, dicts, one-line DAGs and networkx graphs."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from trcd_asp.errors import InputError, located
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dag, parse_dependency
from trcd_asp.model.paths import Dependency, canonical
from trcd_asp.model.schema import PLAIN_ENTITY, Schema, plain_schema
from trcd_asp.model.validity import validate

_ARROW = re.compile("->|<-|\u2192|\u2190|;")


def load_model(source: Any) -> Model:
    """Read and validate a model.

    `source` is the path of a TOML file, a dict of the same form, a plain DAG such as
    `"A -> B <- C"`, a networkx `DiGraph`, or a `Model`, which is returned as it is.
    """
    if isinstance(source, Model):
        return source
    if isinstance(source, str) and _ARROW.search(source) and not os.path.isfile(source):
        return checked_model(*parse_dag(source))
    if isinstance(source, str | os.PathLike | Mapping):
        return _from_file(source)
    if hasattr(source, "is_directed") and source.is_directed():
        return _from_graph(source)
    raise InputError(f"expected a model file, a dict, a line such as 'A -> B' or a DiGraph, not {source!r}")


def checked_model(schema: Schema, dependencies: Sequence[Dependency]) -> Model:
    """A model of these parts, if they are valid."""
    validate(schema, dependencies)
    return Model(schema, tuple(dict.fromkeys(dependencies)))


def _from_file(source: Any) -> Model:
    from trcd_asp.model.file import read_schema_file  # pydantic is slow to import

    file = read_schema_file(source)
    schema = file.to_schema()
    with located("" if isinstance(source, Mapping) else source):
        dependencies = []
        for number, text in enumerate(file.dependencies, 1):
            with located(f"dependency {number}"):
                dependencies.append(parse_dependency(schema, text))
        return checked_model(schema, dependencies)


def _from_graph(graph: Any) -> Model:
    variables = {node: canonical(PLAIN_ENTITY, str(node)) for node in graph}
    if len(set(variables.values())) < len(variables):
        raise InputError("two nodes of the graph have the same name when written as text")
    edges = [Dependency(variables[cause], variables[effect]) for cause, effect in graph.edges()]
    return checked_model(plain_schema(map(str, graph)), edges)
