"""Draft a commented schema file from a folder of tables or a SQL database.

Cardinalities are measured, and each guess is marked. No existing file is changed, and no password is
written: later commands take it from the environment variable TRCD_DATABASE_PASSWORD.

Example:
    trcd-asp init tables --time term
    trcd-asp init postgresql://reader@localhost/school --output school.toml
"""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a folder of CSV, TSV or Parquet files, or a database's URL")
    timing = parser.add_mutually_exclusive_group()
    timing.add_argument("--time", metavar="COLUMN", help="the time column (default: a marked guess)")
    timing.add_argument(
        "--static", dest="time", action="store_const", const=False, help="the tables have no time column"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where to write it, or - to print it (default: schema.toml, in the folder or else here)",
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    from trcd_asp.tables.writing import SCHEMA_FILE, require_room, write_new_files

    source = arguments.source
    output = Path(arguments.output or Path(source if os.path.isdir(source) else "", SCHEMA_FILE))
    if arguments.output != "-":
        require_room(output, holding=["# A draft."])
    draft = trcd.draft_schema(source, time=arguments.time, folder=output.parent)
    if arguments.output != "-":
        write_new_files(output.parent, {output.name: draft.text.encode()})
        lines = [f"Wrote {output}." + " Confirm its guesses:" * bool(draft.guesses)]
        lines += [f"  {guess}" for guess in draft.guesses]
        print(*lines, f"Next: trcd-asp check {shlex.quote(str(output))}", sep="\n", file=sys.stderr)
    if arguments.json or arguments.output == "-":
        print_result(draft, arguments)
