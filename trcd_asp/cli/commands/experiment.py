"""Reproduce the paper's experiments, as tables and plots in a new folder.

  paths      Table 1, on the Lahman tables
  flattened  Figures 10 and 11: TRCD against RCD
  synthetic  Figure 9, with the paper's test and the default one
  oracle     Figure 8, Table 2 and the completeness of the paper's rules, on 15,000 models

Example:
  trcd-asp experiment results --workers 4
  trcd-asp experiment trial --only oracle synthetic --share 0.05
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_options, add_workers, options, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", help="where to write; new or empty")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="the experiments to run (default: all)")
    add_options(parser, trcd.reproduce, share="the part of each to run", seed="of the random models")
    add_workers(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    chosen = options(arguments) | ({"only": arguments.only} if arguments.only else {})
    print_result(trcd.reproduce(arguments.folder, workers=arguments.workers, **chosen), arguments)
