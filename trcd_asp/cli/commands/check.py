"""Report what was read, linked, dropped and untestable, before any learning.

Example:
    trcd-asp check tables/schema.toml
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_data, add_json, print_result, read_data


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--hops", type=int, default=3, help="the longest path to a cause (default 3)")
    parser.add_argument("--lag", type=int, default=1, help="the deepest lag (default 1)")
    add_json(parser)


def run(arguments: Namespace) -> None:
    data = read_data(arguments)
    print_result(trcd.check(data, hops=arguments.hops, lag=arguments.lag), arguments)
