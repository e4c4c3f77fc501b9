"""Draw tables from a model, or from a random one.

The folder gets one CSV file for each item, and a schema.toml that also holds the true dependencies.

Example:
  trcd-asp simulate university.toml tables --seed 1
  trcd-asp simulate tables --entities 3 --dependencies 8 --generator paper
"""

from pathlib import Path
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Output, Run
from trcd_asp.errors import InputError
from trcd_asp.support.toml import toml_value
from trcd_asp.support.wording import section


def declare(command: Command) -> Run:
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
    return _run


def _run(folder: str, model: Any = None, **given: Any) -> Output:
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
