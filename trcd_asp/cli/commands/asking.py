"""Ask what a model implies."""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import MODEL_BOUNDS, Command, Output, Run
from trcd_asp.cli.queries import add_query, add_search, exportable, write_program


def separated(command: Command) -> Run:
    """Ask whether a model entails that X is independent of Y given Z.

    The verdict is independent (proved), dependent (with a skeleton that connects them) or undecided.

    Example:
      trcd-asp separated 'A -> B <- C' A C --given B
      trcd-asp separated 'cost -> price -> demand -> price' cost demand --do price --feedback
      trcd-asp separated examples/university.toml '[Student].gpa' '[Student, Student(t-1)].gpa'
    """
    add_query(command, "x", "y")
    command.add_list("--given", "the variables of Z", default=[])
    command.add_list("--do", "variables that are set, and so given too")
    return exportable(command, trcd.separated)


def independent(command: Command) -> Run:
    """List every variable that a model proves independent of Y given Z.

    Example:
      trcd-asp independent 'A -> B -> C; D' C --given B
    """
    add_query(command, "y")
    command.add_list("--given", "the variables of Z", default=[])
    return exportable(command, trcd.independent_of, limit="stop after this many variables")


def separators(command: Command) -> Run:
    """List the inclusion-minimal sets that separate X from Y, or find a smallest one.

    Example:
      trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E
      trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E --smallest --exclude D
    """
    add_query(command, "x", "y")
    add_search(command, trcd.separating_sets)
    return exportable(command, trcd.separating_sets)


def ask(command: Command) -> Run:
    """Answer a question of your own about a model, written in a few lines of ASP.

    Example:
      trcd-asp ask examples/university.toml examples/last_term.lp
      trcd-asp ask examples/university.toml examples/last_term.lp --export whole.lp
    """
    add_query(command)
    command.add_argument("question", nargs="+", help="a .lp file over the vocabulary, or its text")
    command.add_options(
        trcd.ask,
        mode="all, some, optimal, cautious or brave answers",
        base="the item that paths start from (default: as in the question)",
        **MODEL_BOUNDS,
        limit="the most answers",
        time_limit="in seconds",
    )
    meaning = "solve nothing, but write a program for plain clingo"
    command.add_argument("--export", metavar="FILE", help=meaning)
    return _ask


def _ask(export: str = "", **given: Any) -> object:
    if not export:
        return trcd.ask(**given)
    question = {name: value for name, value in given.items() if name not in ("limit", "time_limit")}
    return write_program(export, lambda: trcd.export_question(**question))


def tagg(command: Command) -> Run:
    """List the edges of the published temporal abstract ground graph, or draw it.

    Example:
      trcd-asp tagg examples/university.toml Student --hops 4
      trcd-asp tagg examples/university.toml Student --hops 4 --picture tagg.svg
    """
    command.add_model()
    command.add_argument("perspective", help="the entity or relationship that paths start from")
    command.add_options(trcd.tagg, **MODEL_BOUNDS | {"hops": "the longest path (default: twice the model's)"})
    meaning = "leave out the intersection variables"
    command.add_argument("--no-intersections", dest="intersections", action="store_false", help=meaning)
    command.add_argument("--picture", metavar="FILE", help="draw it as .svg, .png or .pdf instead")
    return _tagg


def _tagg(picture: str = "", **given: Any) -> Output | None:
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
