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
from trcd_asp.cli.options import add_json, print_result
from trcd_asp.errors import InputError
from trcd_asp.support.toml import toml_value

_MODEL_OPTIONS = ("entities", "dependencies")
_DATA_OPTIONS = ("seed", "generator", "skeleton", "periods", "instances", "degree", "noise", "link")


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
    parser.add_argument("--entities", type=int, help="of a random model (default: 2)")
    parser.add_argument("--dependencies", type=int, help="of a random model (default: 5)")
    parser.add_argument("--seed", type=int, help="default: 0")
    parser.add_argument("--generator", help="stable (default) or paper")
    parser.add_argument("--skeleton", help="varied (default), or poisson as in the paper")
    parser.add_argument("--periods", type=int, help="default: 300, or 1 for a static model")
    parser.add_argument("--instances", type=int, help="of each entity (default: 4 to 20, or 1000 if static)")
    parser.add_argument("--degree", type=float, help="links offered to an instance at one time")
    parser.add_argument("--noise", help="normal (default) or heavy")
    parser.add_argument("--link", help="linear (default), tanh or square")
    add_json(parser)


def run(arguments: Namespace) -> None:
    from trcd_asp.tables.writing import SCHEMA_FILE, require_room, write_tables

    given = {name: value for name, value in vars(arguments).items() if value is not None}
    sizes = {name: given[name] for name in _MODEL_OPTIONS if name in given}
    options = {name: given[name] for name in _DATA_OPTIONS if name in given}
    target = Path(arguments.folder, SCHEMA_FILE)
    if arguments.model is None:
        if arguments.folder.lower().endswith(".toml") or "->" in arguments.folder or "<-" in arguments.folder:
            raise InputError(f"name a folder for the tables after the model {arguments.folder!r}")
        require_room(target, holding=["[entities."])
        model, data = trcd.random_case(**sizes, **options)
    elif sizes:
        raise InputError("--entities and --dependencies describe a random model; leave them or the model out")
    else:
        model = trcd.load_model(arguments.model)
        require_room(target, holding=[toml_value(str(each)) for each in model.dependencies])
        data = trcd.simulate(model, **options)
    written = _Written(
        str(write_tables(data, arguments.folder, model.dependencies)),
        {name: len(table) for name, table in data.tables.items()},
        [str(dependency) for dependency in model.dependencies],
        [f"Note: {finding.message}." for finding in data.findings],
    )
    print_result(written, arguments)
