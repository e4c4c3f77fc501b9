"""Reproduce the paper's experiments, as tables and plots in a new folder.

  paths      Table 1, on the Lahman tables
  flattened  Figures 10 and 11: TRCD against RCD
  synthetic  Figure 9, with the paper's test and the default one
  oracle     Figure 8, Table 2 and the completeness of the paper's rules, on 15,000 models

Example:
  trcd-asp experiment results --workers 4
  trcd-asp experiment trial --only oracle synthetic --share 0.05
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_argument("folder", help="where to write; new or empty")
    command.add_list("--only", "the experiments to run (default: all)", "NAME")
    command.add_options(trcd.reproduce, share="the part of each to run", seed="of the random models")
    command.add_workers()
    return trcd.reproduce
