"""Report what was read, linked, dropped and untestable, before any learning.

Example:
    trcd-asp check tables/schema.toml
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_data, add_json, add_options, options, print_result, read_data


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add_options(parser, trcd.check, hops="the longest path to a cause", lag="the deepest lag")
    add_json(parser)


def run(arguments: Namespace) -> None:
    print_result(trcd.check(read_data(arguments), **options(arguments)), arguments)
