"""Report what was read, linked, dropped and untestable, before any learning.

Example:
    trcd-asp check tables/schema.toml
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a schema file, or one flat .csv, .tsv or .parquet table")
    parser.add_argument("--time", help="the time column of a flat table")
    parser.add_argument("--key", help="the column that tells the series of a flat table apart")
    parser.add_argument("--hops", type=int, default=3, help="the longest path to a cause (default 3)")
    parser.add_argument("--lag", type=int, default=1, help="the deepest lag (default 1)")
    add_json(parser)


def run(arguments: Namespace) -> None:
    data = trcd.load_data(arguments.source, time=arguments.time, key=arguments.key)
    print_result(trcd.check(data, hops=arguments.hops, lag=arguments.lag), arguments)
