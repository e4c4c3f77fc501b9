"""Draw tables from a model, or from a random one.

The folder gets one CSV file for each item, and a schema.toml that also holds the true dependencies.

Example:
  trcd-asp simulate university.toml tables --seed 1
  trcd-asp simulate tables --entities 3 --dependencies 8 --generator paper
"""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_options, options, print_result
from trcd_asp.errors import InputError
from trcd_asp.support.toml import toml_value


@dataclass(frozen=True)
class _Written:
    schema: str
    rows: dict[str, int]
    dependencies: list[str]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return vars(self)

    def __str__(self) -> str:
        sizes = ", ".join(f"{count:,} of {name}" for name, count in self.rows.items())
        lines = [f"Wrote {self.schema} and its rows: {sizes}.", "True dependencies:"]
        return "\n".join([*lines, *(f"  {text}" for text in self.dependencies or ["none"]), *self.notes])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", help="a model file or a plain DAG; a random model if left out")
    parser.add_argument("folder", help="where to write")
    add_options(parser, trcd.random_case, entities="of a random model", dependencies="of a random model")
    add_options(
        parser,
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
    add_json(parser)


def run(arguments: Namespace) -> None:
    from trcd_asp.tables.writing import SCHEMA_FILE, require_room, write_tables

    chosen = options(arguments)
    target = Path(arguments.folder, SCHEMA_FILE)
    if arguments.model is None:
        if arguments.folder.lower().endswith(".toml") or "->" in arguments.folder or "<-" in arguments.folder:
            raise InputError(f"name a folder for the tables after the model {arguments.folder!r}")
        require_room(target, holding=["[entities."])
        model, data = trcd.random_case(**chosen)
    elif chosen.keys() & {"entities", "dependencies"}:
        raise InputError("--entities and --dependencies describe a random model; leave them or the model out")
    else:
        model = trcd.load_model(arguments.model)
        require_room(target, holding=[toml_value(str(each)) for each in model.dependencies])
        data = trcd.simulate(model, **chosen)
    written = _Written(
        str(write_tables(data, arguments.folder, model)),
        {name: len(table) for name, table in data.tables.items()},
        [str(dependency) for dependency in model.dependencies],
        [f"Note: {finding.message}." for finding in data.findings],
    )
    print_result(written, arguments)
