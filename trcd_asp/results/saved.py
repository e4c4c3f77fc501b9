"""Opening a result that was saved as JSON."""

import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from trcd_asp.citests.protocol import SLOPE_FIELDS, Estimate, Outcome, Trial
from trcd_asp.errors import InputError, located, resolve_name
from trcd_asp.model.formats.saved_result import is_saved_result, read_schema
from trcd_asp.model.glossary import Measure
from trcd_asp.model.loading import checked_model, load_model
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dependency, parse_variables
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.results.drivers import HeldOut
from trcd_asp.results.records import (
    MARKS,
    WHY_UNORIENTED,
    Bin,
    Edge,
    Fact,
    Held,
    Relation,
    Settings,
    Stability,
    undirected,
)
from trcd_asp.results.result import FORMAT, Result
from trcd_asp.support.files import FilePath, read_text
from trcd_asp.tables.dataset import Finding

_ADDED_IN_2: dict[str, Any] = {
    "levels": {},
    "unproposed": [],
    "context": [],
    "barred": [],
    "stated": [],
    "period": "period",
    "measures": {},
}


def load_result(source: FilePath | Mapping[str, Any]) -> Result:
    """Read what `save` or `trcd-asp learn --json` wrote, or what `Result.to_dict` returned."""
    text = "" if isinstance(source, Mapping) else read_text(source)
    with located("" if isinstance(source, Mapping) else source):
        try:
            return _read(source if isinstance(source, Mapping) else json.loads(text))
        except json.JSONDecodeError as error:
            raise InputError(f"this is not JSON: {error}") from None
        except KeyError as error:
            raise InputError(f"this saved result lacks the field {error}") from None
        except (TypeError, AttributeError) as error:
            raise InputError(f"this saved result is damaged: {error}") from None


def load_either(source: Any) -> Result | Model:
    """A result, the one saved in a .json file, or anything that `load_model` reads."""
    is_path = isinstance(source, str | os.PathLike)
    if Path(source).suffix.lower() == ".json" if is_path else is_saved_result(source):
        return load_result(source)
    return source if isinstance(source, Result) else load_model(source)


def _read(saved: Any) -> Result:
    if not isinstance(saved, Mapping) or "format" not in saved:
        raise InputError("this is not a saved result of `learn`")
    if saved["format"] == 1:
        saved = _ADDED_IN_2 | dict(saved)
    elif saved["format"] not in (2, FORMAT):
        raise InputError(
            f"it has format {saved['format']!r}, and this release reads up to {FORMAT}; upgrade trcd-asp"
        )
    schema = read_schema(saved["schema"])
    reader = _Reader(schema)
    barred = {Dependency(*trial[:2]).adjacency: trial for trial in map(reader.trial, saved["barred"])}
    clashes = (parse_dependency(schema, text, directed=False) for text in saved["clashes"])
    return Result(
        schema=schema,
        settings=Settings(**saved["settings"]),
        dependencies=tuple(map(reader.edge, saved["dependencies"])),
        member=checked_model(
            schema, [parse_dependency(schema, text) for text in saved["member"]]
        ).dependencies,
        rejected={
            reader.dependency(entry).adjacency: reader.trial(entry, "cause", "effect", "separating_set")
            for entry in saved["rejected"]
        },
        untestable={reader.dependency(entry): entry["reason"] for entry in saved["untestable"]},
        aliases={
            reader.dependency(entry): parse_dependency(schema, entry["same_as"]) for entry in saved["aliases"]
        },
        overruled=tuple(map(reader.fact, saved["overruled"])),
        clashes=tuple(undirected(each) if each.adjacency in barred else each for each in clashes),
        findings=tuple(Finding(**entry) for entry in saved["findings"]),
        timed_out=saved["timed_out"],
        levels=saved["levels"],
        unproposed=frozenset(parse_dependency(schema, text) for text in saved["unproposed"]),
        context=tuple(
            Held(**entry | {"attributes": tuple(entry["attributes"])}) for entry in saved["context"]
        ),
        barred=barred,
        relations={
            reader.dependency(entry): Relation(
                tuple(Bin(**each) for each in found["bins"]), found["spread"], found.get("rows")
            )
            for entry in saved["dependencies"]
            if (found := entry.get("relation"))
        },
        held_out={
            reader.dependency(entry): HeldOut(entry["gain"], entry["replicates"])
            for entry in saved.get("drivers", ())
            if entry["gain"] is not None
        },
        stated=tuple(saved["stated"]),
        period=saved["period"],
        measures={reader.variable(name): Measure(**entry) for name, entry in saved["measures"].items()},
    )


def _slope(entry: Any) -> Estimate | None:
    return None if entry.get("slope") is None else Estimate(*(entry[name] for name in SLOPE_FIELDS))


class _Reader:
    """Parses each variable once, as a result names the same few many times."""

    def __init__(self, schema: Schema) -> None:
        self.variable = cache(lambda text: parse_variables(schema, [text])[0])

    def dependency(self, entry: Any) -> Dependency:
        return Dependency(self.variable(entry["cause"]), self.variable(entry["effect"]))

    def trial(self, entry: Any, x: str = "x", y: str = "y", given: str = "given") -> Trial:
        fields = {"shape": ""} | entry | {"slope": _slope(entry)}
        outcome = Outcome(*(fields[name] for name in Outcome._fields))
        return Trial(
            self.variable(entry[x]),
            self.variable(entry[y]),
            tuple(map(self.variable, entry[given])),
            outcome,
        )

    def fact(self, entry: Any) -> Fact:
        return Fact(entry["statement"], tuple(map(self.trial, entry["tests"])))

    def edge(self, entry: Any) -> Edge:
        return Edge(
            self.dependency(entry),
            resolve_name(entry["status"], ["oriented", *WHY_UNORIENTED], "status"),
            entry["rule"],
            tuple(entry["premises"]),
            tuple(map(self.fact, entry["facts"])),
            entry["test"] and self.trial(entry["test"]),
            entry["assumed"],
            entry["stability"] and Stability(**entry["stability"]),
            slope=_slope(entry),
            mark=entry.get("mark") and resolve_name(entry["mark"], MARKS, "mark"),
            mark_facts=tuple(map(self.fact, entry.get("mark_facts", ()))),
        )
