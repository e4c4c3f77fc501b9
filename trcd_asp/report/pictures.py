"""Pictures, as files and inline in notebooks."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from trcd_asp.effects.result import Effect
from trcd_asp.errors import InputError, LimitError, TrcdError, located
from trcd_asp.model.formats.knowledge_table import read_attribute
from trcd_asp.model.paths import Variable
from trcd_asp.queries.witness_tables import Witness
from trcd_asp.report.causes import overview_diagram
from trcd_asp.report.delays import plot_effect
from trcd_asp.report.diagrams import tagg_diagram, witness_diagram
from trcd_asp.report.dot import Dot
from trcd_asp.report.ownership import require_replaceable, write_export
from trcd_asp.report.slices import slice_diagram
from trcd_asp.report.structure import structure_of
from trcd_asp.support.extras import require_extra
from trcd_asp.support.files import FilePath, ending_of

PICTURE_FORMATS = (".svg", ".png", ".pdf")
MOST_SHAPES = 2_000

_RENDER = """
import sys
sys.path[:] = sys.argv[2:]
from pygraphviz import AGraph
graph = AGraph(string=sys.stdin.buffer.read().decode())
if sys.argv[1] == "png":
    graph.graph_attr["dpi"] = 130
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="dot"))
"""


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. A notebook shows it inline."""

    _render: Callable[[str], bytes]

    def save(self, path: FilePath) -> None:
        """Write it as SVG, PNG or PDF, by the file's ending."""
        ending = require_drawable(path)
        write_export(path, self._render(ending[1:]), ending)

    def __repr__(self) -> str:
        return "A picture: a notebook shows it, and save() writes it as SVG, PNG or PDF."

    def _repr_svg_(self) -> str:
        return self._render("svg").decode()


def _lay_out(dot: str, form: str) -> bytes:
    """Graphviz ignores Ctrl-C, so it runs in a child process, which an interrupt kills."""
    child = subprocess.run(
        [sys.executable, "-P", "-c", _RENDER, form, *map(str, sys.path)],
        input=dot.encode(),
        capture_output=True,
    )
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TrcdError(f"Graphviz could not draw this picture: {cause or 'it stopped early'}")
    return child.stdout


def require_drawable(path: FilePath) -> str:
    """The form of picture that a file's ending asks for, if it may be written."""
    ending = ending_of(path, PICTURE_FORMATS)
    require_replaceable(path, ending)
    return ending


def draw(source: Any, *, focus: str | Variable | None = None, slices: bool = False) -> Picture:
    """A picture of a result, a model, an effect, a witness, or a graph that `tagg` returned.

    Args:
        focus: Of a result or model, show only the causes of this attribute.
        slices: Draw a result or model over its entity-relationship diagram, in two time slices.
    """
    if isinstance(source, Picture | Effect | Witness) or "perspective" in getattr(source, "graph", ()):
        if focus is not None or slices:
            raise InputError("focus and slices go with a result or a model")
    elif focus is not None and slices:
        raise InputError("choose focus or slices, not both")
    if isinstance(source, Picture):
        return source
    if isinstance(source, Effect):
        require_extra("matplotlib", "plot")
        return Picture(partial(plot_effect, source))
    require_extra("pygraphviz", "plot")
    diagram = _diagram(source, focus, slices)
    if len(diagram) > MOST_SHAPES:
        raise LimitError(
            f"a picture of {len(diagram):,} nodes and edges is past the limit of {MOST_SHAPES:,}; "
            "focus on one outcome, lower hops, or export the graph"
        )
    return Picture(partial(_lay_out, str(diagram)))


def _diagram(source: Any, focus: str | Variable | None, slices: bool) -> Dot:
    if isinstance(source, Witness):
        return witness_diagram(source)
    if "perspective" in getattr(source, "graph", ()):
        return tagg_diagram(source)
    structure = structure_of(source)
    if focus is None:
        return slice_diagram(structure) if slices else overview_diagram(structure)
    with located("focus"):
        return overview_diagram(structure, read_attribute(structure.schema, str(focus)))
