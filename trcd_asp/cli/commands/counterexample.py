"""Find a smallest model on which orientation rules are incomplete or unsound.

Example:
  trcd-asp counterexample examples/university.toml --drop RBO
  trcd-asp counterexample 'A; B; C; D' --dependencies 5 --known 1
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, print_result
from trcd_asp.cli.rule_options import add_rule_options, rule_options
from trcd_asp.orientation.counterexamples import FAULTS, TIME_LIMIT

_BOUNDS = {
    "dependencies": (3, "the most dependencies in a model"),
    "hops": (3, "the longest path of a dependency"),
    "lag": (0, "the deepest lag of a dependency"),
    "known": (0, "the most directions given as background knowledge"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("schema", help="a schema or model file, or plain variables such as 'A; B; C'")
    for name, (default, meaning) in _BOUNDS.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{meaning} (default: {default})")
    parser.add_argument(
        "--fault", choices=FAULTS, default="either", help="what to look for (default: either)"
    )
    add_rule_options(parser)
    parser.add_argument(
        "--time-limit", type=float, default=TIME_LIMIT, help="in seconds (default: %(default)g)"
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in (*_BOUNDS, "fault", "time_limit")}
    print_result(trcd.find_counterexample(arguments.schema, **options, **rule_options(arguments)), arguments)
