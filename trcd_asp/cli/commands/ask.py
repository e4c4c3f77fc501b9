"""Answer a question of your own about a model, written in a few lines of ASP.

Example:
  trcd-asp ask examples/university.toml examples/last_term.lp
  trcd-asp ask examples/university.toml examples/last_term.lp --export whole.lp
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import MODEL_BOUNDS, add_json, add_options, options, print_result
from trcd_asp.cli.queries import add_queried_model, exporter, queried_model


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    parser.add_argument("question", nargs="+", help="a .lp file over the vocabulary, or its text")
    modes = "all, some, optimal, cautious or brave answers"
    base = "the item that paths start from (default: as in the question)"
    add_options(
        parser,
        trcd.ask,
        mode=modes,
        base=base,
        **MODEL_BOUNDS,
        limit="the most answers",
        time_limit="in seconds",
    )
    parser.add_argument(
        "--export", metavar="FILE", help="solve nothing, but write a program for plain clingo"
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    if export := exporter(arguments):
        arguments.limit = arguments.time_limit = None
        export(trcd.export_question(queried_model(arguments), arguments.question, **options(arguments)))
    else:
        print_result(trcd.ask(queried_model(arguments), arguments.question, **options(arguments)), arguments)
