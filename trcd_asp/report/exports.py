"""Models and results in other tools' forms."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trcd_asp.errors import InputError, located
from trcd_asp.learning.result import Result
from trcd_asp.model.facts import dependency_facts, schema_facts
from trcd_asp.model.formats.dagitty import write_dagitty
from trcd_asp.model.schema import Item
from trcd_asp.report.diagrams import attribute_diagram
from trcd_asp.report.pictures import PICTURE_FORMATS, draw
from trcd_asp.report.structure import load_either, structure_of
from trcd_asp.support.extras import require_extra
from trcd_asp.support.files import FilePath, ending_of, write_text
from trcd_asp.support.toml import toml_key, toml_line, toml_value

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_COLUMNS = ["cause", "effect", "oriented", "status", "rule", "assumed", "sign", "strength", "p_value", "rows"]
_MODEL_HEADING = "# A model that trcd-asp wrote. Remove this line to keep it from being written over."


def to_frame(source: Any) -> "pd.DataFrame":
    """One row for each dependency of a result or model."""
    import pandas as pd

    edges = structure_of(source).edges
    frame = pd.DataFrame([edge.to_dict() for edge in edges], columns=_COLUMNS)
    if shares := [edge.stability for edge in edges if edge.stability]:
        return frame.join(pd.DataFrame(shares).add_suffix("_share"))
    return frame


def to_networkx(source: Any) -> "nx.MultiDiGraph[str]":
    """The attributes, and an edge for each dependency under its notation. An unoriented one goes both ways.

    A node is named `[Item].attribute`, or by its bare name in a plain DAG.
    """
    import networkx as nx

    structure = structure_of(source)
    names = {each: each.attribute if structure.flat else str(each) for each in structure.schema.attributes}
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.add_nodes_from(
        (names[each], {"item": each.path.item, "attribute": each.attribute}) for each in names
    )
    for edge in structure.edges:
        fields = edge.to_dict()
        for reading in [edge.dependency] if edge.oriented else edge.dependency.readings:
            cause, effect = reading
            details = {name: fields[name] for name in _COLUMNS[2:] if fields[name] is not None}
            graph.add_edge(names[cause.owner], names[effect], str(reading), lag=cause.path.lag, **details)
    return graph


def to_dot(source: Any) -> str:
    """The graph of attributes as Graphviz text, each edge labelled with its path."""
    return str(attribute_diagram(structure_of(source)))


def to_asp(source: Any) -> str:
    """The schema, `dependency/3` for each arrow and `unoriented/3` for each other edge, as ASP facts."""
    structure = structure_of(source)
    facts = schema_facts(structure.schema) + dependency_facts(structure.arrows)
    return "".join(f"{fact}.\n" for fact in facts + dependency_facts(structure.unoriented, "unoriented"))


def to_dagitty(source: Any) -> str:
    """A plain DAG, or the pattern learned from one flat table, as dagitty text."""
    structure = structure_of(source)
    return write_dagitty(structure.schema, structure.arrows, structure.unoriented)


def to_toml(source: Any) -> str:
    """A model file, without tables or knowledge. For a result, it holds the model of `to_model`."""
    loaded = load_either(source)
    structure = structure_of(loaded.to_model() if isinstance(loaded, Result) else loaded)
    arrows = (f"    {toml_value(str(arrow))}," for arrow in structure.arrows)
    lines = [_MODEL_HEADING, "dependencies = [", *arrows, "]"]
    for item in structure.schema.items.values():
        lines += ["", f"[{'relationships' if item.participants else 'entities'}.{toml_key(item.name)}]"]
        lines += [toml_line(*entry) for entry in _section(item).items()]
    return "\n".join([*lines, ""])


def _section(item: Item) -> dict[str, Any]:
    participants = {
        role: {"entity": entity, "cardinality": "many" if many else "one"}
        for role, entity, many in item.participants
    }
    section = {"participants": participants, "attributes": item.attributes, "fixed": item.fixed}
    if item.keyed:
        section["key"] = item.name
    return {key: value for key, value in section.items() if value} | (
        {"time": False} if item.timeless else {}
    )


def _to_json(source: Any) -> str:
    if not isinstance(result := load_either(source), Result):
        raise InputError("only a result of `learn` is saved as JSON; save a model as .toml")
    return json.dumps(result.to_dict(), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


_WRITERS: dict[str, Callable[[Any], str]] = {
    ".json": _to_json,
    ".toml": to_toml,
    ".csv": lambda source: to_frame(source).to_csv(index=False, lineterminator="\n"),
    ".dot": to_dot,
    ".lp": to_asp,
    ".dagitty": to_dagitty,
}
_OPENINGS = {".csv": ",".join(_COLUMNS), ".toml": _MODEL_HEADING}
"""How our own files begin, in the forms that users' tables and schema files have too."""


def require_writable(path: FilePath) -> str:
    """The format that a file's ending asks for. Long work calls this first, to fail early."""
    ending = ending_of(path, [*_WRITERS, *PICTURE_FORMATS])
    with located(path):
        if not Path(path).parent.is_dir():
            raise InputError("its folder does not exist")
        if ending in _OPENINGS and not _is_ours(Path(path), _OPENINGS[ending].encode()):
            raise InputError("it exists and is no earlier export; remove it, or choose another name")
    if ending in PICTURE_FORMATS:
        require_extra("pygraphviz", "plot")
    return ending


def _is_ours(path: Path, opening: bytes) -> bool:
    """Whether writing over it would lose nothing but an earlier export."""
    try:
        with path.open("rb") as file:
            return file.read(len(opening)) in (opening, b"")
    except OSError:
        return not path.is_file()


def save(source: Any, path: FilePath) -> None:
    """Write a result or model, whole or not at all.

    The ending picks the form: .json, .toml, .csv, .dot, .lp, .dagitty, or a picture as .svg, .png or .pdf.
    """
    ending = require_writable(path)
    if ending in PICTURE_FORMATS:
        draw(source).save(path)
    else:
        write_text(path, _WRITERS[ending](source))
