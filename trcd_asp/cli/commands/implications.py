"""List the independencies that a model implies, one statement for each attribute.

Example:
  trcd-asp implications 'A -> B -> C <- D'
"""

import json
from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--hops", type=int, help="the longest path (default: the model's, and at least 3)")
    parser.add_argument("--lag", type=int, help="the deepest lag (default: the model's)")
    parser.add_argument("--limit", type=int, help="stop after this many statements")
    add_json(parser)


def run(arguments: Namespace) -> None:
    found = trcd.implications(arguments.model, hops=arguments.hops, lag=arguments.lag, limit=arguments.limit)
    if arguments.json:
        print(json.dumps({"implications": [each.to_dict() for each in found]}, indent=2, ensure_ascii=False))
        return
    implication = None
    for implication in found:
        print(implication, flush=True)
    if implication is None:
        print("The model implies no independence within these bounds.")
