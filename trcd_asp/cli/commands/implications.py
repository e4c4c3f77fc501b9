"""List the independencies that a model implies, one statement for each attribute.

Example:
  trcd-asp implications 'A -> B -> C <- D'
"""

import json
from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import MODEL_BOUNDS, add_json, add_options, options
from trcd_asp.cli.queries import add_queried_model, queried_model


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    add_options(parser, trcd.implications, **MODEL_BOUNDS, limit="stop after this many statements")
    add_json(parser)


def run(arguments: Namespace) -> None:
    found = trcd.implications(queried_model(arguments), **options(arguments))
    if arguments.json:
        print(json.dumps({"implications": [each.to_dict() for each in found]}, indent=2, ensure_ascii=False))
        return
    implication = None
    for implication in found:
        print(implication, flush=True)
    if implication is None:
        print("The model implies no independence within these bounds.")
