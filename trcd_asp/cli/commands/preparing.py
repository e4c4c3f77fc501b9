"""Get tables ready."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Output, Run
from trcd_asp.errors import InputError
from trcd_asp.support.progress import say
from trcd_asp.support.toml import toml_value
from trcd_asp.support.wording import section


def init(command: Command) -> Run:
    """Draft a commented schema file from files of tables or a SQL database.

    Each guess is marked, and each file that is skipped is named. No existing file is changed, and no
    password is written: later commands take it from the environment variable TRCD_DATABASE_PASSWORD.

    Example:
      trcd-asp init tables --time term
      trcd-asp init postgresql://reader@localhost/school --output school.toml
    """
    command.add_argument("source", help="a folder of tables, one table or workbook, or a database's URL")
    command.add_layout(command)
    meaning = "where to write it, or - to print it (default: schema.toml, in the folder or else here)"
    command.add_argument("-o", "--output", metavar="FILE", help=meaning)
    return _init


def _init(source: str, output: str = "", **given: Any) -> object:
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
    say("\n  ".join([written, *draft.guesses]), sys.stderr)
    say(f"Next: trcd-asp check {shlex.quote(str(path))}", sys.stderr)
    return Output((), draft.to_dict())


def check(command: Command) -> Run:
    """Report what was read, linked, dropped and untestable, before any learning.

    Example:
      trcd-asp check tables/schema.toml
    """
    command.add_data()
    command.add_options(trcd.check, hops="the longest path to a cause", lag="the deepest lag")
    return trcd.check


def example(command: Command) -> Run:
    """Write an example's tables and schema file into a folder.

    university is simulated from Figure 4 of the paper. teams (one baseball panel), lahman (linked baseball
    tables) and flights (New York, 2013) are real, and need the `examples` extra.
    No existing file is changed.

    Example:
      trcd-asp example university tables
    """
    command.add_argument("name", help="university, teams, lahman or flights")
    command.add_argument("folder", help="where to write it")
    return _example


def _example(name: str, folder: str) -> None:
    schema = trcd.write_example(name, folder)
    say(f"Wrote {schema} and its tables. Next: trcd-asp learn {shlex.quote(str(schema))}", sys.stderr)


def simulate(command: Command) -> Run:
    """Draw tables from a model, or from a random one.

    The folder gets one CSV file for each item, and a schema.toml that also holds the true dependencies.

    Example:
      trcd-asp simulate university.toml tables --seed 1
      trcd-asp simulate tables --entities 3 --dependencies 8 --generator paper
    """
    command.add_argument("model", nargs="?", help="a model file or a plain DAG; a random model if left out")
    command.add_argument("folder", help="where to write")
    command.add_options(trcd.random_case, entities="of a random model", dependencies="of a random model")
    command.add_options(
        trcd.simulate,
        seed="of all that is random",
        generator="stable or paper",
        skeleton="varied, or poisson as in the paper",
        periods="default: 300, or 1 for a static model",
        instances="of each entity (default: 4 to 20, or 1000 if static)",
        degree="links offered to an instance at one time",
        noise="normal or heavy",
        link="linear, tanh or square",
    )
    return _simulate


def _simulate(folder: str, model: Any = None, **given: Any) -> Output:
    from trcd_asp.tables.writing import SCHEMA_FILE, require_room, write_tables

    target = Path(folder, SCHEMA_FILE)
    if model is None:
        if folder.lower().endswith(".toml") or "->" in folder or "<-" in folder:
            raise InputError(f"name a folder for the tables after the model {folder!r}")
        require_room(target, holding=["[entities."])
        model, data = trcd.random_case(**given)
    elif given.keys() & {"entities", "dependencies"}:
        raise InputError("--entities and --dependencies describe a random model; leave them or the model out")
    else:
        model = trcd.load_model(model)
        require_room(target, holding=[toml_value(str(each)) for each in model.dependencies])
        data = trcd.simulate(model, **given)
    schema, true = str(write_tables(data, folder, model)), [*map(str, model.dependencies)]
    rows = {name: len(table) for name, table in data.tables.items()}
    notes = [f"Note: {finding.message}." for finding in data.findings]
    sizes = ", ".join(f"{count:,} of {name}" for name, count in rows.items())
    lines = [f"Wrote {schema} and its rows: {sizes}.", section("True dependencies", true or ["none"]), *notes]
    return Output(lines, {"schema": schema, "rows": rows, "dependencies": true, "notes": notes})
