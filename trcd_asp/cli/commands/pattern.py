"""Find the pattern of the DAGs that fit stated facts of independence.

Example:
  trcd-asp pattern 'A _||_ B' 'A, B _||_ D | C'
  trcd-asp pattern 'A _||_ B' 'A not _||_ B | C' --unstated unknown --question 'A _||_ C'
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    meaning = "'A _||_ C | B', 'A not _||_ C', or a file with one such fact a line"
    command.add_argument("facts", nargs="+", help=meaning)
    command.add_options(
        trcd.find_pattern,
        unstated="what to assume of variables that no fact separates: dependent or unknown",
        hidden="allow for hidden common causes, as IC* does",
        time_limit="in seconds",
    )
    command.add_list("--variables", "more variables", "NAME")
    command.add_list("--question", "a statement to decide; repeatable", "QUESTION", dest="questions", nargs=1)
    return trcd.find_pattern
