"""Say which tests and rules kept, removed or oriented a candidate.

Example:
  trcd-asp learn tables/schema.toml --save result.json
  trcd-asp explain result.json "[Course, Takes, Student].gpa -> [Course].difficulty"
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("result", help="a result saved as JSON")
    parser.add_argument("candidate", help="a dependency, in either direction")
    add_json(parser)


def run(arguments: Namespace) -> None:
    print_result(trcd.explain(trcd.load_result(arguments.result), arguments.candidate), arguments)
