"""`load_model`: models from files, dicts, text, graphs and results."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from trcd_asp.errors import InputError, located
from trcd_asp.model.formats.dagitty import is_dagitty, parse_dagitty
from trcd_asp.model.formats.graphs import Graph, from_networkx, has_feedback, read_graph
from trcd_asp.model.formats.knowledge_table import read_knowledge
from trcd_asp.model.formats.networks import parse_bif, parse_gml
from trcd_asp.model.formats.saved_result import (
    LearnedGraph,
    is_result,
    is_saved_result,
    parse_saved_result,
    read_result,
    read_saved_result,
)
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dag, parse_dependency
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.model.unchanging import settled
from trcd_asp.model.validity import validate
from trcd_asp.support.files import is_text, read_text

_Parts = tuple[Schema, list[Dependency]]

_ARROW = "->|<-|[\u2192\u2190\u2194]"
_DAG_SIGNS = _ARROW + "| -- |[;{]"
_UNREAD_FORMATS = {".graphml": "GraphML", ".xmlbif": "XMLBIF", ".xdsl": "GeNIe", ".net": "Hugin or Pajek"}


def _parse_text(text: str) -> _Parts | Graph:
    return parse_dagitty(text) if is_dagitty(text) else parse_dag(text)


_PARSERS: dict[str, Callable[[str], _Parts | Graph]] = {
    **dict.fromkeys([".dag", ".dagitty", ".txt"], _parse_text),
    **dict.fromkeys([".dot", ".gv"], parse_dagitty),
    ".gml": parse_gml,
    ".bif": parse_bif,
}


def load_model(source: Any, *, feedback: bool = False) -> Model:
    """Read and validate a model.

    `source` is the path of a TOML file, a dict of the same form, a plain DAG such as `"A -> B <- C"`,
    dagitty or DOT text, a file of such text, a GML or BIF file, a networkx `DiGraph`, a `Model`, or a result
    of `learn`, saved or not, of which it takes one member. `feedback` allows for same-time cycles.
    """
    if isinstance(source, Model):
        return source
    if learned := learned_graph(source):
        return Model(settled(learned.schema, learned.member), learned.member + learned.mutual)
    if is_text(source, _DAG_SIGNS):
        return _with_variables(_parse_text(source), feedback)
    if _is_graph(source):
        return _from_parts(from_networkx(source), feedback)
    if (ending := _ending(source)) in _PARSERS:
        text = read_text(source)
        with located(source):
            return _with_variables(_PARSERS[ending](text), feedback)
    if ending in _UNREAD_FORMATS:
        raise InputError(
            f"{source}: {_UNREAD_FORMATS[ending]} files are not read; save it as DOT, GML or BIF"
        )
    if isinstance(source, str | os.PathLike | Mapping):
        return _from_file(source, feedback)
    kind = type(source).__name__
    raise InputError(f"expected a model file, a dict, a line such as 'A -> B' or a DiGraph, not a {kind}")


def learned_graph(source: Any) -> LearnedGraph | None:
    """That of a result, saved or not. None for any other source."""
    if is_result(source):
        return read_result(source)
    in_file = _ending(source) == ".json" and not is_text(source, _DAG_SIGNS)
    if not in_file and not is_saved_result(source):
        return None
    text = read_text(source) if in_file else ""
    with located(source if in_file else ""):
        learned = parse_saved_result(text) if in_file else read_saved_result(source)
        checked_model(learned.schema, learned.member)
    return learned


def is_plain_model(source: Any) -> bool:
    """Whether this is a model in a form that holds no tables."""
    if is_text(source, _DAG_SIGNS) or _is_graph(source):
        return True
    if _ending(source) == ".txt" and os.path.isfile(source):
        return _opens_as_dag(source)
    return _ending(source) in (*_PARSERS, ".json") or is_saved_result(source) or is_result(source)


def checked_model(schema: Schema, dependencies: Sequence[Dependency], feedback: bool = False) -> Model:
    """A model of these parts, if they are valid."""
    schema = settled(schema, dependencies)
    validate(schema, dependencies, feedback=feedback)
    return Model(schema, tuple(dict.fromkeys(dependencies)))


def _ending(source: Any) -> str:
    return Path(source).suffix.lower() if isinstance(source, str | os.PathLike) else ""


def _is_graph(source: Any) -> bool:
    return callable(getattr(type(source), "is_directed", None))


def _opens_as_dag(path: Any) -> bool:
    """Tables end in .txt too. Their cells may hold arrows, but hardly in the notation."""
    with suppress(OSError, InputError), open(path, encoding="utf-8-sig", errors="replace") as file:
        opening = "".join(file.readlines(2**14))
        if is_dagitty(opening):
            return True
        statements = [line for line in opening.splitlines() if line.partition("#")[0].strip()]
        return bool(re.search(_ARROW, statements[0] if statements else "") or parse_dag(opening)[1])
    return False


def _from_parts(parts: _Parts | Graph, feedback: bool) -> Model:
    if isinstance(parts, Graph):
        return checked_model(*read_graph(parts), feedback or has_feedback(parts))
    return checked_model(*parts, feedback)


def _with_variables(parts: _Parts | Graph, feedback: bool) -> Model:
    model = _from_parts(parts, feedback)
    if model.schema.plain and not model.schema.attributes:
        raise InputError("it names no variable; a plain DAG reads like 'A -> B <- C'")
    return model


def _from_file(source: Any, feedback: bool) -> Model:
    from trcd_asp.model.formats.schema_file import read_schema_file  # pydantic is slow to import

    file = read_schema_file(source)
    place = "" if isinstance(source, Mapping) else source
    read = partial(_with_dependencies, texts=file.dependencies, feedback=feedback or file.feedback)
    with located(place):
        try:
            model = read(file.to_schema())
        except InputError:
            # A stored model may let an undated table's attributes vary; then only `fixed` makes one fixed.
            model = read(file.model_copy(update={"time": ()}).to_schema())
        return replace(model, knowledge=read_knowledge(model.schema, file.knowledge, Path(place).parent))


def _with_dependencies(schema: Schema, texts: Sequence[str], feedback: bool) -> Model:
    dependencies = []
    for number, text in enumerate(texts, 1):
        with located(f"dependency {number}"):
            dependencies.append(parse_dependency(schema, text))
    return checked_model(schema, dependencies, feedback)
