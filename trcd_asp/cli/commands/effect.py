"""Estimate what a change in X does to Y, through links and over time.

Example:
  trcd-asp effect 'age -> dose -> pulse <- age' patients.csv dose pulse
  trcd-asp effect result.json tables '[Student, Takes, Course].difficulty' '[Student].gpa' --after 2
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import (
    TEST_OPTIONS,
    add_data,
    add_json,
    add_model,
    add_options,
    add_side,
    add_workers,
    options,
    print_result,
    read_data,
)
from trcd_asp.support.extras import require_extra


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_data(parser)
    add_side(parser, "x", "the treatment")
    add_side(parser, "y", "the outcome")
    parser.add_argument(
        "--change",
        nargs="+",
        metavar="VALUE",
        help="a number to add (default: 1), or two values or labels to compare",
    )
    add_options(
        parser,
        trcd.effect,
        after="the longest delay, in periods",
        on="'all' rows, or only the 'treated' (default: the overlap decides)",
        context=TEST_OPTIONS["context"],
    )
    parser.add_argument("--save", metavar="FILE", help="also plot it over the delay, as .svg, .png or .pdf")
    add_workers(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.save:
        from trcd_asp.report.pictures import require_drawable

        require_drawable(arguments.save)
        require_extra("matplotlib", "plot")
    change = arguments.change[0] if len(arguments.change or ()) == 1 else arguments.change
    question = arguments.model, read_data(arguments), arguments.x, arguments.y
    found = trcd.effect(*question, change=change, workers=arguments.workers, **options(arguments))
    if arguments.save:
        trcd.save(found, arguments.save)
    print_result(found, arguments)
