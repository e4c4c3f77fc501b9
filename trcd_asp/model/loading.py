"""Models from files, dicts, one-line DAGs and networkx graphs."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from trcd_asp.errors import InputError, located
from trcd_asp.model.formats.dagitty import is_dagitty, parse_dagitty
from trcd_asp.model.formats.knowledge_table import read_knowledge
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dag, parse_dependency
from trcd_asp.model.paths import PLAIN_ENTITY, Dependency, canonical
from trcd_asp.model.schema import Schema, plain_schema
from trcd_asp.model.validity import validate
from trcd_asp.support.files import read_text

_DAG_MARK = re.compile("->|<-| -- |[\u2192\u2190;{]")
_DAG_SUFFIXES = (".dag", ".dagitty", ".txt")


def load_model(source: Any) -> Model:
    """Read and validate a model.

    `source` is the path of a TOML file, a dict of the same form, a plain DAG such as `"A -> B <- C"`,
    dagitty text, a file that holds such text, a networkx `DiGraph`, a result of `learn`, or a `Model`.
    """
    if isinstance(source, Model):
        return source
    if hasattr(type(source), "to_model"):
        return load_model(source.to_model())
    if is_plain_model(source):
        return _from_plain(source)
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".json":
        raise InputError(
            f"{source}: a model file is TOML; `trcd-asp export {source} model.toml` makes one of a result"
        )
    if isinstance(source, str | os.PathLike | Mapping):
        return _from_file(source)
    kind = type(source).__name__
    raise InputError(f"expected a model file, a dict, a line such as 'A -> B' or a DiGraph, not a {kind}")


def is_plain_model(source: Any) -> bool:
    """Whether this is a DAG as text, as a file of such text or as a graph, and so holds no tables."""
    if isinstance(source, str | os.PathLike):
        return _is_text(source) or Path(source).suffix.lower() in _DAG_SUFFIXES
    return callable(getattr(type(source), "is_directed", None)) and bool(source.is_directed())


def checked_model(schema: Schema, dependencies: Sequence[Dependency]) -> Model:
    """A model of these parts, if they are valid."""
    validate(schema, dependencies)
    return Model(schema, tuple(dict.fromkeys(dependencies)))


def _is_text(source: Any) -> bool:
    return isinstance(source, str) and bool(_DAG_MARK.search(source)) and not os.path.isfile(source)


def _from_plain(source: Any) -> Model:
    if _is_text(source):
        return _from_text(source)
    if not isinstance(source, str | os.PathLike):
        return _from_graph(source)
    text = read_text(source)
    with located(source):
        return _from_text(text)


def _from_text(text: str) -> Model:
    schema, dependencies = (parse_dagitty if is_dagitty(text) else parse_dag)(text)
    if not schema.attributes:
        raise InputError("it names no variable; a plain DAG reads like 'A -> B <- C'")
    return checked_model(schema, dependencies)


def _from_file(source: Any) -> Model:
    from trcd_asp.model.formats.schema_file import read_schema_file  # pydantic is slow to import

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
