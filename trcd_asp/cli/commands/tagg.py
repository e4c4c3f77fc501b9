"""List the edges of the published temporal abstract ground graph, or draw it.

Example:
  trcd-asp tagg examples/university.toml Student --hops 4
  trcd-asp tagg examples/university.toml Student --hops 4 --picture tagg.svg
"""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import trcd_asp as trcd
from trcd_asp.cli.options import MODEL_BOUNDS, add_json, add_model, add_options, options, print_result

if TYPE_CHECKING:
    import networkx as nx


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("perspective", help="the entity or relationship that paths start from")
    add_options(parser, trcd.tagg, **MODEL_BOUNDS | {"hops": "the longest path (default: twice the model's)"})
    parser.add_argument(
        "--no-intersections", action="store_true", help="leave out the intersection variables"
    )
    parser.add_argument("--picture", metavar="FILE", help="draw it as .svg, .png or .pdf instead")
    add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.picture:
        from trcd_asp.report.pictures import require_drawable

        require_drawable(arguments.picture)
    chosen = options(arguments) | {"intersections": not arguments.no_intersections}
    graph = trcd.tagg(arguments.model, arguments.perspective, **chosen)
    if arguments.picture:
        trcd.draw(graph).save(arguments.picture)
    else:
        print_result(_GraphListing(graph), arguments)


@dataclass(frozen=True)
class _GraphListing:
    graph: "nx.DiGraph[str]"

    def to_dict(self) -> dict[str, Any]:
        edges = [
            {"cause": cause, "effect": effect, **data} for cause, effect, data in self.graph.edges(data=True)
        ]
        return {**self.graph.graph, "nodes": [*self.graph], "edges": edges}

    def __str__(self) -> str:
        lines = [f"{len(self.graph):,} nodes and {self.graph.number_of_edges():,} edges"]
        for cause, effect, data in self.graph.edges(data=True):
            lines += [
                f"{cause} -> {effect}",
                *(f"    from {dependency}" for dependency in data["dependencies"]),
            ]
        return "\n".join(lines)
