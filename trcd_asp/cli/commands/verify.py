"""Check whether orientation rules are sound and complete on a model.

Example:
  trcd-asp verify examples/university.toml
  trcd-asp verify 'A -> C <- B; C -> D' --drop KNC
  trcd-asp verify 'A -> C <- B; C -> D; D <-> E' --marks
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model, add_options, print_result
from trcd_asp.cli.rule_options import add_rule_options, rule_options


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_options(parser, trcd.verify, hops="the learner's hop threshold (default: the longest dependency)")
    add_rule_options(parser, trcd.verify)
    parser.add_argument(
        "--marks",
        action="store_true",
        help="check only the marks of learn; the DAG may have hidden variables",
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.marks:
        print_result(trcd.verify_marks(arguments.model), arguments)
    else:
        print_result(trcd.verify(arguments.model, **rule_options(arguments)), arguments)
