"""Opening a result that was saved as JSON. pydantic checks each value against its record's annotation."""

import inspect
import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from trcd_asp.citests.protocol import SLOPE_FIELDS, Estimate, Outcome, Trial
from trcd_asp.errors import InputError, located, require_alpha, require_count, resolve_name
from trcd_asp.model.formats.saved_result import is_saved_result, read_schema
from trcd_asp.model.glossary import Measure
from trcd_asp.model.loading import checked_model, load_model
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dependency, parse_variables
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.results.coverage import Coverage, Values
from trcd_asp.results.disclosure import with_numbered_labels
from trcd_asp.results.drivers import HeldOut
from trcd_asp.results.findings import with_old_example
from trcd_asp.results.records import MARKS, WHY_UNORIENTED, Edge, Fact, Relation, Settings, undirected
from trcd_asp.results.result import FORMAT, Result
from trcd_asp.results.totals import Total
from trcd_asp.support.files import FilePath, parse_json, read_text
from trcd_asp.tables.dataset import Finding

T = TypeVar("T")


def load_result(source: FilePath | Mapping[str, Any]) -> Result:
    """Read what `save` or `trcd-asp learn --json` wrote, or what `Result.to_dict` returned."""
    text = "" if isinstance(source, Mapping) else read_text(source)
    with located("" if isinstance(source, Mapping) else source):
        try:
            return with_numbered_labels(_read(source if isinstance(source, Mapping) else parse_json(text)))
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
    """What an earlier format lacks keeps its default."""
    if not isinstance(saved, Mapping) or "format" not in saved:
        raise InputError("this is not a saved result of `learn`")
    if saved["format"] not in range(1, FORMAT + 1):
        raise InputError(
            f"it has format {saved['format']!r}, and this release reads up to {FORMAT}; upgrade trcd-asp"
        )
    schema = read_schema(saved["schema"])
    read = _Reader(schema)
    barred = {Dependency(*trial[:2]).adjacency: trial for trial in map(read.trial, saved.get("barred", ()))}
    clashes = (parse_dependency(schema, text, directed=False) for text in saved["clashes"])
    member = [parse_dependency(schema, text) for text in saved["member"]]
    findings = [_record(Finding, entry) for entry in saved["findings"]]
    return _record(
        Result,
        saved,
        schema=schema,
        settings=_settings(saved["settings"]),
        dependencies=tuple(map(read.edge, saved["dependencies"])),
        member=checked_model(schema, member).dependencies,
        rejected={
            read.dependency(entry).adjacency: read.trial(entry, "cause", "effect", "separating_set")
            for entry in saved["rejected"]
        },
        untestable={read.dependency(entry): str(entry["reason"]) for entry in saved["untestable"]},
        aliases={
            read.dependency(entry): parse_dependency(schema, entry["same_as"]) for entry in saved["aliases"]
        },
        overruled=tuple(map(read.fact, saved["overruled"])),
        clashes=tuple(undirected(each) if each.adjacency in barred else each for each in clashes),
        findings=tuple(findings if saved["format"] >= 3 else map(with_old_example, findings)),
        unproposed=frozenset(parse_dependency(schema, text) for text in saved.get("unproposed", ())),
        barred=barred,
        measures={
            read.variable(name): _record(Measure, entry) for name, entry in saved.get("measures", {}).items()
        },
        relations={
            read.dependency(entry): _record(Relation, entry["relation"])
            for entry in saved["dependencies"]
            if entry.get("relation")
        },
        held_out={
            read.dependency(entry): _record(HeldOut, entry)
            for entry in saved.get("drivers", ())
            if entry["gain"] is not None
        },
        coverage=read.coverage(saved["coverage"]) if saved.get("coverage") else None,
        totals={
            read.dependency(entry): _record(Total, entry["total"], x=read.variable(entry["total"]["x"]))
            for entry in saved.get("drivers", ())
            if entry.get("total")
        },
    )


def _record(kind: Callable[..., T], entry: Any, **parsed: Any) -> T:
    """A record with these `parsed` fields, and the entry's values for its others."""
    for name, field in _fields(kind).items():
        if name not in parsed and (name in entry or field.default is field.empty):
            parsed[name] = _checked(field.annotation, entry[name], name)
    return kind(**parsed)


def _checked(annotation: Any, value: Any, name: str) -> Any:
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, (name, *problem["loc"])))
        raise InputError(f"{place}: {problem['msg'].lower()}, not {problem['input']!r:.80}") from None


@cache
def _fields(kind: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(kind).parameters


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False))


def _settings(entry: Any) -> Settings:
    with located("settings"):
        settings = _record(Settings, entry)
        for name in ("hops", "lag", "bootstrap", "seed"):
            require_count(name, getattr(settings, name))
        require_alpha(settings.alpha)
    return settings


def _slope(entry: Any) -> Estimate | None:
    if entry.get("slope") is None:
        return None
    return Estimate(*(_checked(float, entry[name], name) for name in SLOPE_FIELDS))


class _Reader:
    """Parses each variable once, as a result names the same few many times."""

    def __init__(self, schema: Schema) -> None:
        self.variable = cache(lambda text: parse_variables(schema, [text])[0])
        self._attributes = schema.observed.attributes

    def dependency(self, entry: Any) -> Dependency:
        return Dependency(self.variable(entry["cause"]), self.variable(entry["effect"]))

    def trial(self, entry: Any, x: str = "x", y: str = "y", given: str = "given") -> Trial:
        outcome = _record(Outcome, entry, slope=_slope(entry))
        if outcome.sign not in (-1, 0, 1):
            raise InputError(f"sign must be -1, 0 or 1, not {outcome.sign}")
        return Trial(
            self.variable(entry[x]), self.variable(entry[y]), (*map(self.variable, entry[given]),), outcome
        )

    def coverage(self, entry: Any) -> Coverage:
        values = {each: _record(Values, entry["values"][str(each)]) for each in self._attributes}
        return _record(Coverage, entry, values=values)

    def fact(self, entry: Any) -> Fact:
        return _record(Fact, entry, trials=tuple(map(self.trial, entry["tests"])))

    def edge(self, entry: Any) -> Edge:
        dependency = self.dependency(entry)
        with located(dependency):
            return _record(
                Edge,
                entry,
                dependency=dependency,
                status=resolve_name(entry["status"], ["oriented", *WHY_UNORIENTED], "status"),
                facts=tuple(map(self.fact, entry["facts"])),
                trial=self.trial(entry["test"]) if entry["test"] else None,
                slope=_slope(entry),
                mark=resolve_name(entry["mark"], MARKS, "mark") if entry.get("mark") else None,
                mark_facts=tuple(map(self.fact, entry.get("mark_facts", ()))),
            )
