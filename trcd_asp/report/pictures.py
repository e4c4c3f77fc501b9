"""Pictures, as files and inline in notebooks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trcd_asp.errors import LimitError, located, resolve_name
from trcd_asp.queries.witness_tables import Witness
from trcd_asp.report.diagrams import attribute_diagram, tagg_diagram, witness_diagram
from trcd_asp.report.dot import Dot
from trcd_asp.report.slices import slice_diagram
from trcd_asp.report.structure import structure_of
from trcd_asp.support.extras import require_extra
from trcd_asp.support.files import FilePath, replacing

PICTURE_FORMATS = (".svg", ".png", ".pdf")
MOST_SHAPES = 2_000


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. A notebook shows it inline."""

    dot: str

    def save(self, path: FilePath) -> None:
        """Write it as SVG, PNG or PDF, by the file's ending."""
        with located(path):
            ending = resolve_name(Path(path).suffix, PICTURE_FORMATS, "file ending")
        content = self._render(ending[1:])
        with replacing(path) as scratch:
            scratch.write_bytes(content)

    def _repr_svg_(self) -> str:
        return self._render("svg").decode()

    def _render(self, form: str) -> bytes:
        import pygraphviz

        return bytes(pygraphviz.AGraph(string=self.dot).draw(format=form, prog="dot"))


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
