"""List the edges of the published temporal abstract ground graph, or draw it.

Example:
  trcd-asp tagg examples/university.toml Student --hops 4
  trcd-asp tagg examples/university.toml Student --hops 4 --picture tagg.svg
"""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import MODEL_BOUNDS, Command, Output, Run


def declare(command: Command) -> Run:
    command.add_model()
    command.add_argument("perspective", help="the entity or relationship that paths start from")
    command.add_options(trcd.tagg, **MODEL_BOUNDS | {"hops": "the longest path (default: twice the model's)"})
    meaning = "leave out the intersection variables"
    command.add_argument("--no-intersections", dest="intersections", action="store_false", help=meaning)
    command.add_argument("--picture", metavar="FILE", help="draw it as .svg, .png or .pdf instead")
    return _run


def _run(picture: str = "", **given: Any) -> Output | None:
    if picture:
        from trcd_asp.report.pictures import require_drawable

        require_drawable(picture)
        trcd.draw(trcd.tagg(**given)).save(picture)
        return None
    graph = trcd.tagg(**given)
    lines, edges = [f"{len(graph):,} nodes and {graph.number_of_edges():,} edges"], []
    for cause, effect, data in graph.edges(data=True):
        lines.append("\n    from ".join([f"{cause} -> {effect}", *data["dependencies"]]))
        edges.append({"cause": cause, "effect": effect, **data})
    return Output(lines, {**graph.graph, "nodes": [*graph], "edges": edges})
