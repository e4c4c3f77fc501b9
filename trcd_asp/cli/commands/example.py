"""Write an example's tables and schema file into a folder.

university is simulated from Figure 4 of the paper. teams (one baseball panel), lahman (linked baseball
tables) and flights (New York, 2013) are real, and need the `examples` extra.
No existing file is changed.

Example:
    trcd-asp example university tables
"""

import shlex
import sys

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_argument("name", help="university, teams, lahman or flights")
    command.add_argument("folder", help="where to write it")
    return _run


def _run(name: str, folder: str) -> None:
    schema = trcd.write_example(name, folder)
    print(f"Wrote {schema} and its tables. Next: trcd-asp learn {shlex.quote(str(schema))}", file=sys.stderr)
