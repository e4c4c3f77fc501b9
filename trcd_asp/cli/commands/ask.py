"""Answer a question of your own about a model, written in a few lines of ASP.

Example:
  trcd-asp ask examples/university.toml examples/last_term.lp
  trcd-asp ask examples/university.toml examples/last_term.lp --export whole.lp
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model, print_result
from trcd_asp.cli.queries import exporter


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("question", nargs="+", help="a .lp file over the vocabulary, or its text")
    parser.add_argument(
        "--mode", default="optimal", help="all, some, optimal (the default), cautious or brave answers"
    )
    parser.add_argument("--base", help="the item that paths start from (default: as in the question)")
    parser.add_argument("--hops", type=int, help="the longest path (default: the model's, and at least 3)")
    parser.add_argument("--lag", type=int, help="the deepest lag (default: the model's)")
    parser.add_argument("--limit", type=int, default=100, help="the most answers (default: %(default)s)")
    parser.add_argument("--time-limit", type=float, default=60.0, help="in seconds (default: %(default)g)")
    parser.add_argument(
        "--export", metavar="FILE", help="solve nothing, but write a program for plain clingo"
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("mode", "base", "hops", "lag")}
    if export := exporter(arguments):
        export(trcd.export_question(arguments.model, arguments.question, **options))
    else:
        limits = {"limit": arguments.limit, "time_limit": arguments.time_limit}
        print_result(trcd.ask(arguments.model, arguments.question, **options, **limits), arguments)
