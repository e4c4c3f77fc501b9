"""Find a smallest model on which orientation rules are incomplete or unsound.

Example:
  trcd-asp counterexample examples/university.toml --drop RBO
  trcd-asp counterexample 'A; B; C; D' --dependencies 5 --known 1
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_options, print_result
from trcd_asp.cli.rule_options import add_rule_options, rule_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("schema", help="a schema or model file, or plain variables such as 'A; B; C'")
    add_options(
        parser,
        trcd.find_counterexample,
        dependencies="the most dependencies in a model",
        hops="the longest path of a dependency",
        lag="the deepest lag of a dependency",
        known="the most directions given as background knowledge",
        fault="what to look for: incomplete, unsound or either",
        time_limit="in seconds",
    )
    add_rule_options(parser, trcd.find_counterexample)
    add_json(parser)


def run(arguments: Namespace) -> None:
    print_result(trcd.find_counterexample(arguments.schema, **rule_options(arguments)), arguments)
