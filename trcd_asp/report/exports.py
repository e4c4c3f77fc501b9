"""Models and results in other tools' forms."""

import json
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from trcd_asp.citests.protocol import SLOPE_FIELDS
from trcd_asp.effects.result import Effect
from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.facts import dependency_facts, schema_facts
from trcd_asp.model.formats.dagitty import write_dagitty
from trcd_asp.model.formats.graphs import UNTAKEN, edge_attributes, graph_attributes, node_attributes
from trcd_asp.model.formats.schema_text import declaration, schema_text
from trcd_asp.model.loading import load_model
from trcd_asp.model.paths import Variable
from trcd_asp.report.diagrams import attribute_diagram
from trcd_asp.report.ownership import require_replaceable, write_export
from trcd_asp.report.page import to_html
from trcd_asp.report.pictures import PICTURE_FORMATS, Picture, draw
from trcd_asp.report.structure import structure_of
from trcd_asp.results.disclosure import how_to_show_labels
from trcd_asp.results.records import CAUSE
from trcd_asp.results.result import Result
from trcd_asp.results.saved import load_either
from trcd_asp.support.extras import require_extra
from trcd_asp.support.files import FilePath, ending_of

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_COLUMNS = ["cause", "effect", "oriented", "status", "rule", "assumed", "sign", "strength", "p_value", "rows"]
_COLUMNS += [*SLOPE_FIELDS, "mark"]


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

    loaded = load_either(source)
    structure, places = structure_of(loaded), edge_attributes(load_model(loaded))
    names = {
        each: each.attribute if structure.glossary.flat else str(each) for each in structure.schema.attributes
    }
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(**graph_attributes(structure.schema))
    graph.add_nodes_from((names[each], node_attributes(structure.schema, each)) for each in names)
    for edge in structure.edges:
        fields = edge.to_dict()
        for reading in [edge.dependency] if edge.oriented else edge.dependency.readings:
            cause, effect = reading
            details = {name: fields[name] for name in _COLUMNS[2:] if fields[name] is not None}
            graph.add_edge(
                names[cause.owner], names[effect], str(reading), **places.get(reading, UNTAKEN), **details
            )
    return graph


def to_dot(source: Any) -> str:
    """The graph of attributes as Graphviz text, each edge labelled with its path."""
    loaded = load_either(source)
    return str(attribute_diagram(structure_of(loaded), holding=load_model(loaded)))


def to_asp(source: Any) -> str:
    """The schema, `dependency/3` for each arrow and `unoriented/3` for each other edge, as ASP facts.

    `tentative/3` repeats each arrow that is not marked as a cause.
    """
    structure = structure_of(source)
    tentative = [edge.dependency for edge in structure.edges if edge.oriented and edge.mark != CAUSE]
    facts = schema_facts(structure.schema) + dependency_facts(structure.dependencies(oriented=True))
    facts += dependency_facts(tentative, "tentative")
    facts += dependency_facts(structure.dependencies(oriented=False), "unoriented")
    return "".join(f"{fact}.\n" for fact in facts)


def to_dagitty(source: Any) -> str:
    """A plain DAG, or the pattern learned from one flat table, as dagitty text."""
    structure = structure_of(source)
    return write_dagitty(structure.schema, *(structure.dependencies(oriented=each) for each in (True, False)))


def to_toml(source: Any) -> str:
    """A model file, without tables or knowledge. For a result, it holds the model of `to_model`."""
    model = load_model(source)
    sections = {name: declaration(item) for name, item in model.schema.items.items()}
    return schema_text(model.schema, sections, model.dependencies)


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
_FORMS = (*_WRITERS, ".html", *PICTURE_FORMATS)
_OPTIONS = {"focus": (".html", *PICTURE_FORMATS), "data": (".html",), "slices": PICTURE_FORMATS}
"""The forms that each option goes with."""


def require_writable(paths: Sequence[FilePath], **options: Any) -> list[str]:
    """The form that each file's ending asks for. Long work calls this first, to fail early."""
    forms = [ending_of(path, _FORMS) for path in paths]
    for path, form in zip(paths, forms, strict=True):
        require_replaceable(path, form)
        if form in PICTURE_FORMATS:
            require_extra("pygraphviz", "plot")
    for name, value in options.items():
        if value is not None and not {*forms} & {*_OPTIONS[name]}:
            raise InputError(f"{name} goes with {', '.join(_OPTIONS[name])}")
    return forms


def save(source: Any, path: FilePath, *, focus: str | Variable | None = None, data: Any = None) -> None:
    """Write a result or model, whole or not at all, and over nothing but an unedited earlier export.

    The ending picks the form: .json, .toml, .csv, .dot, .lp, .dagitty, a report as .html, or a picture as
    .svg, .png or .pdf. Whatever `draw` takes or returns can be saved as a picture.

    `focus` is the outcome of a report or a picture, and `data` goes with a report, as in `to_html`.
    """
    require_writable([path], focus=focus, data=data)
    _save(source, path, focus, data)


def _save(source: Any, path: FilePath, focus: Any = None, data: Any = None, slices: bool = False) -> None:
    if (form := ending_of(path, _FORMS)) in PICTURE_FORMATS:
        draw(source, focus=focus, slices=slices).save(path)
        return
    if isinstance(source, Effect | Picture):
        raise InputError(f"{path}: this can only be saved as a picture: {', '.join(PICTURE_FORMATS)}")
    source = load_either(source)
    content = to_html(source, focus=focus, data=data) if form == ".html" else _WRITERS[form](source)
    write_export(path, content, form)
    if form in (".json", ".html") and (advice := how_to_show_labels(source)):
        warnings.warn(f"{path}: {advice}", stacklevel=3)


def save_all(source: Any, paths: Sequence[str], **options: Any) -> None:
    """Write every file that can be written, and the slow pictures last, before any failure is raised."""
    failures = []
    for path in sorted(paths, key=lambda path: ending_of(path, _FORMS) in PICTURE_FORMATS):
        try:
            _save(source, path, **options)
        except TrcdError as error:
            failures.append(error)
    if failures:
        raise type(failures[0])("\n".join(map(str, failures)))
