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
from pathlib import Path
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Output, Run


def declare(command: Command) -> Run:
    command.add_argument("source", help="a folder of tables, one table or workbook, or a database's URL")
    command.add_layout(command)
    meaning = "where to write it, or - to print it (default: schema.toml, in the folder or else here)"
    command.add_argument("-o", "--output", metavar="FILE", help=meaning)
    return _run


def _run(source: str, output: str = "", **given: Any) -> object:
    from trcd_asp.tables.read.files import table_kind
    from trcd_asp.tables.writing import SCHEMA_FILE, require_room, write_new_files

    if output == "-":
        return trcd.draft_schema(source, **given)
    home = source if os.path.isdir(source) and not table_kind(Path(source)) else ""
    path = Path(output or Path(home, SCHEMA_FILE))
    require_room(path, holding=["# A draft."])
    draft = trcd.draft_schema(source, folder=path.parent, **given)
    write_new_files(path.parent, {path.name: draft.text.encode()})
    written = f"Wrote {path}." + " Confirm its guesses:" * bool(draft.guesses)
    print(written, *draft.guesses, sep="\n  ", file=sys.stderr)
    print(f"Next: trcd-asp check {shlex.quote(str(path))}", file=sys.stderr)
    return Output((), draft.to_dict())
