"""Decide whether two models are equivalent, and if not, say what tells them apart.

Example:
  trcd-asp equivalent 'A -> B -> C' 'A -> B <- C'
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model, print_result


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("other", help="a second model with the same observed attributes")
    add_json(parser)


def run(arguments: Namespace) -> None:
    print_result(trcd.equivalent(arguments.model, arguments.other), arguments)
