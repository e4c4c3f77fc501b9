"""Draft a commented schema file from files of tables or a SQL database.

Each guess is marked, and each file that is skipped is named. No existing file is changed, and no password is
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
from trcd_asp.cli.options import add_groups, add_json, add_missing, add_time, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a folder of tables, one table or workbook, or a database's URL")
    add_time(parser)
    add_groups(parser)
    add_missing(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where to write it, or - to print it (default: schema.toml, in the folder or else here)",
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    from trcd_asp.tables.read.files import table_kind
    from trcd_asp.tables.writing import SCHEMA_FILE, require_room, write_new_files

    source = arguments.source
    home = source if os.path.isdir(source) and not table_kind(Path(source)) else ""
    output = Path(arguments.output or Path(home, SCHEMA_FILE))
    if arguments.output != "-":
        require_room(output, holding=["# A draft."])
    given = {name: getattr(arguments, name) for name in ("time", "period", "groups", "missing")}
    draft = trcd.draft_schema(source, folder=output.parent, **given)
    if arguments.output != "-":
        write_new_files(output.parent, {output.name: draft.text.encode()})
        lines = [f"Wrote {output}." + " Confirm its guesses:" * bool(draft.guesses)]
        lines += [f"  {guess}" for guess in draft.guesses]
        print(*lines, f"Next: trcd-asp check {shlex.quote(str(output))}", sep="\n", file=sys.stderr)
    if arguments.json or arguments.output == "-":
        print_result(draft, arguments)
