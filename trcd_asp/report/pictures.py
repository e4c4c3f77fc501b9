"""Pictures, as files and inline in notebooks."""

import subprocess
import sys
from dataclasses import dataclass
from typing import Any

from trcd_asp.errors import LimitError, TrcdError
from trcd_asp.queries.witness_tables import Witness
from trcd_asp.report.diagrams import attribute_diagram, tagg_diagram, witness_diagram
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
sys.stdout.buffer.write(AGraph(string=sys.stdin.buffer.read().decode()).draw(format=sys.argv[1], prog="dot"))
"""


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. A notebook shows it inline."""

    dot: str

    def save(self, path: FilePath) -> None:
        """Write it as SVG, PNG or PDF, by the file's ending."""
        ending = require_drawable(path)
        write_export(path, self._render(ending[1:]), ending)

    def __repr__(self) -> str:
        return "A picture: a notebook shows it, and save() writes it as SVG, PNG or PDF."

    def _repr_svg_(self) -> str:
        return self._render("svg").decode()

    def _render(self, form: str) -> bytes:
        """Graphviz ignores Ctrl-C, so it runs in a child process, which an interrupt kills."""
        child = subprocess.run(
            [sys.executable, "-P", "-c", _RENDER, form, *map(str, sys.path)],
            input=self.dot.encode(),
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


def draw(source: Any) -> Picture:
    """A picture of a result, a model, a witness, or a graph that `tagg` returned."""
    require_extra("pygraphviz", "plot")
    diagram = _diagram(source)
    if len(diagram) > MOST_SHAPES:
        raise LimitError(
            f"a picture of {len(diagram):,} nodes and edges is past the limit of {MOST_SHAPES:,}; "
            "lower hops, or export the graph"
        )
    return Picture(str(diagram))


def _diagram(source: Any) -> Dot:
    if isinstance(source, Witness):
        return witness_diagram(source)
    if "perspective" in getattr(source, "graph", ()):
        return tagg_diagram(source)
    structure = structure_of(source)
    if structure.schema.plain and all(edge.dependency.cause.canonical for edge in structure.edges):
        return attribute_diagram(structure)
    return slice_diagram(structure)
