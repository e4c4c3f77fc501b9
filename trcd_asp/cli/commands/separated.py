"""Ask whether a model entails that X is independent of Y given Z.

The verdict is independent (proved), dependent (with a skeleton that connects them) or undecided.

Example:
  trcd-asp separated 'A -> B <- C' A C --given B
  trcd-asp separated 'cost -> price -> demand -> price' cost demand --do price --feedback
  trcd-asp separated examples/university.toml '[Student].gpa' '[Student, Student(t-1)].gpa'
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import options, print_result
from trcd_asp.cli.queries import (
    add_queried_model,
    add_query_options,
    add_sides,
    add_variables,
    exporter,
    queried_model,
    side,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    add_sides(parser, "x", "y")
    add_variables(parser, "--given", "the variables of Z")
    add_variables(parser, "--do", "variables that are set, and so given too")
    add_query_options(parser, trcd.separated)


def run(arguments: Namespace) -> None:
    export = exporter(arguments)
    x, y = side(arguments, "x"), side(arguments, "y")
    answer = trcd.separated(
        queried_model(arguments), x, y, arguments.given, do=arguments.do, **options(arguments)
    )
    if export:
        export(answer.program())
    else:
        print_result(answer, arguments)
