"""Models from files, dicts, one-line DAGs and networkx graphs."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from trcd_asp.errors import InputError, located
from trcd_asp.model.dagitty import is_dagitty, parse_dagitty
from trcd_asp.model.knowledge_file import read_knowledge
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dag, parse_dependency
from trcd_asp.model.paths import PLAIN_ENTITY, Dependency, canonical
from trcd_asp.model.schema import Schema, plain_schema
from trcd_asp.model.validity import validate
from trcd_asp.support.files import read_text

_DAG_MARK = re.compile("->|<-|[\u2192\u2190;{]")
_DAG_SUFFIXES = (".dag", ".dagitty", ".txt")


def load_model(source: Any) -> Model:
    """Read and validate a model.

    `source` is the path of a TOML file, a dict of the same form, a plain DAG such as `"A -> B <- C"`,
    dagitty text, a file that holds such text, a networkx `DiGraph`, or a `Model`.
    """
    if isinstance(source, Model):
        return source
    if isinstance(source, str) and _DAG_MARK.search(source) and not os.path.isfile(source):
        return _from_text(source)
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in _DAG_SUFFIXES:
        text = read_text(source)
        with located(source):
            return _from_text(text)
    if isinstance(source, str | os.PathLike | Mapping):
        return _from_file(source)
    if hasattr(source, "is_directed") and source.is_directed():
        return _from_graph(source)
    raise InputError(f"expected a model file, a dict, a line such as 'A -> B' or a DiGraph, not {source!r}")


def checked_model(schema: Schema, dependencies: Sequence[Dependency]) -> Model:
    """A model of these parts, if they are valid."""
    validate(schema, dependencies)
    return Model(schema, tuple(dict.fromkeys(dependencies)))


def _from_text(text: str) -> Model:
    return checked_model(*(parse_dagitty if is_dagitty(text) else parse_dag)(text))


def _from_file(source: Any) -> Model:
    from trcd_asp.model.file import read_schema_file  # pydantic is slow to import

    file = read_schema_file(source)
    schema = file.to_schema()
    place = "" if isinstance(source, Mapping) else source
    with located(place):
        dependencies = []
        for number, text in enumerate(file.dependencies, 1):
            with located(f"dependency {number}"):
                dependencies.append(parse_dependency(schema, text))
        model = checked_model(schema, dependencies)
        return replace(model, knowledge=read_knowledge(schema, file.knowledge, Path(place).parent))


def _from_graph(graph: Any) -> Model:
    variables = {node: canonical(PLAIN_ENTITY, str(node)) for node in graph}
    if len(set(variables.values())) < len(variables):
        raise InputError("two nodes of the graph have the same name when written as text")
    edges = [Dependency(variables[cause], variables[effect]) for cause, effect in graph.edges()]
    return checked_model(plain_schema(map(str, graph)), edges)
