"""The `[knowledge]` table of a schema file, or the same dict in Python."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from trcd_asp.errors import InputError, located, match_name, resolve_name, suggest
from trcd_asp.model.knowledge import Claim, Influence, Knowledge
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.notation import Reader
from trcd_asp.model.paths import Dependency, Variable, canonical
from trcd_asp.model.schema import Schema
from trcd_asp.model.validity import validate
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import vet
from trcd_asp.solver.user_programs import read_program
from trcd_asp.support.files import FilePath
from trcd_asp.support.toml import read_toml

KnowledgeSource = Knowledge | Mapping[str, Any] | FilePath | None


class _End(NamedTuple):
    """One side of a statement. Without a path it is a canonical variable, and its lag stands apart."""

    variable: Variable
    has_path: bool = True
    lag: int = 0


def read_knowledge(
    schema: Schema, source: KnowledgeSource, folder: FilePath = ".", *, adding_to: Knowledge | None = None
) -> Knowledge:
    """Parse and check a table of knowledge, or a TOML file of one. Its constraints are found from `folder`.

    The statements join those of `adding_to`, whose tiers give way to any new ones.
    """
    known = adding_to or Knowledge()
    if source is None:
        return known
    if isinstance(source, str | os.PathLike):
        table = read_toml(source)
        if len(table) == 1 and match_name("knowledge", table):
            (table,) = table.values()
        with located(source):
            return read_knowledge(schema, table, os.path.dirname(source), adding_to=known)
    with located("knowledge"):
        new = source if isinstance(source, Knowledge) else _parse(schema, source, folder)
        if not new:
            return known
        joined: dict[str, Any] = {
            key: tuple(dict.fromkeys(getattr(known, key) + lines)) for key, lines in vars(new).items()
        }
        knowledge = replace(Knowledge(**joined), tiers=new.tiers or known.tiers)
        _check(schema, knowledge)
    return knowledge


def read_stated(schema: Schema, statements: Iterable[str]) -> Knowledge:
    """The knowledge that a result lists line by line, without its files of constraints."""
    table: dict[str, list[str]] = {}
    for kind, _, text in (line.partition(": ") for line in statements):
        table.setdefault(kind, []).append(text)
    table.pop("constraints", None)
    ranks = sorted(int(kind.removeprefix("tier ")) for kind in table if kind.startswith("tier "))
    tiers = [table.pop(f"tier {rank}") for rank in ranks]
    return _parse(schema, {**table, "tiers": tiers}, ".")


def _parse(schema: Schema, table: object, folder: FilePath) -> Knowledge:
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table of statements, such as {{'tiers': [...]}}, not {table!r}")
    readers: dict[str, Callable[[Any], Any]] = {
        "tiers": lambda tier: tuple(dict.fromkeys(read_attribute(schema, name) for name in _lines(tier))),
        "required": partial(_claim, schema),
        "forbidden": partial(_claim, schema),
        "not_adjacent": partial(_claim, schema, directed=False),
        "no_causes": partial(read_attribute, schema),
        "exogenous": partial(read_attribute, schema),
        "instruments": partial(_claim, schema),
        "constraints": lambda file: os.path.abspath(os.path.join(folder, _text(file))),
    }
    fields: dict[str, Any] = {}
    for written, lines in table.items():
        key = resolve_name(str(written).replace("-", "_").replace(" ", "_"), readers, "key")
        with located(key):
            fields[key] = fields.get(key, ()) + tuple(map(readers[key], _lines(lines)))
    return Knowledge(**fields)


def _lines(value: Any) -> Iterable[Any]:
    """A list, for which a single line may stand."""
    return (
        [value]
        if isinstance(value, str | Variable | Dependency) or not isinstance(value, Iterable)
        else value
    )


def _text(value: object) -> str:
    if not isinstance(value, str | os.PathLike | Variable | Dependency):
        raise InputError(f"expected one line of text, not {value!r}")
    return str(value)


def read_attribute(schema: Schema, name: object) -> Variable:
    reader = Reader(_text(name))
    if len(exact := _named(schema, reader.text)) == 1:
        return exact[0]
    variable, _, lag = _end(reader, schema)
    reader.finish()
    if lag or not variable.canonical:
        reader.fail(f"expected an attribute without a path or a time, such as {variable.owner}", 0)
    return variable


def _claim(schema: Schema, line: object, *, directed: bool = True) -> Claim:
    reader = Reader(_text(line))
    cause = _end(reader, schema)
    rightwards = reader.arrow(directed=directed)
    effect = _end(reader, schema)
    reader.finish()
    if not rightwards:
        cause, effect = effect, cause
    if not directed and (effect.lag or not effect.variable.canonical):
        cause, effect = effect, cause
    if effect.lag or not effect.variable.canonical:
        reader.fail("the effect must be an attribute without a path or a time", 0)
    if cause.has_path and (not cause.variable.canonical or cause.variable.path == effect.variable.path):
        return reader.dependency(cause.variable, effect.variable)
    return Influence(cause.variable, effect.variable, cause.lag)


def _end(reader: Reader, schema: Schema) -> _End:
    """`[Item, ...].attribute`, `Item.attribute`, or an attribute's name if only one item has it."""
    start = reader.position
    if reader.accept("["):
        reader.position = start
        return _End(reader.variable(schema))
    name = reader.name()
    if reader.accept("."):
        item = match_name(name, schema.items) or reader.fail(
            f"unknown item {name!r}{suggest(name, schema.items)}", start
        )
        variable = canonical(item, reader.known_name(schema[item].attributes, f"{item} has no attribute"))
    else:
        reader.position = start
        names = dict.fromkeys(name for item in schema.items.values() for name in item.attributes)
        variable, *others = _named(schema, reader.known_name(names, "unknown attribute"))
        if others:
            reader.fail(f"say which is meant: {' or '.join(map(str, [variable, *others]))}", start)
    timed = reader.bare_variable(variable.path.base, variable.attribute)
    return _End(timed) if schema.plain else _End(variable, False, timed.path.lag)


def _named(schema: Schema, name: str) -> list[Variable]:
    return [canonical(item.name, name) for item in schema.items.values() if name in item.attributes]


def _check(schema: Schema, knowledge: Knowledge) -> None:
    for attribute, count in Counter(attribute for tier in knowledge.tiers for attribute in tier).items():
        if count > 1:
            raise InputError(f"tiers: {attribute} is in {count} tiers; it may be in only one")
    claims = knowledge.required + knowledge.forbidden + knowledge.not_adjacent + knowledge.instruments
    validate(schema, paths=[claim.cause.path for claim in claims if isinstance(claim, Dependency)])
    # The user's constraints speak of adjacencies that are not known yet, so they cannot clash here.
    require_consistent(replace(knowledge, constraints=()), "these statements contradict each other")
    validate(schema, [claim for claim in knowledge.required if isinstance(claim, Dependency)])
    vet(Program(["orientation/acyclic"], user_files=knowledge.constraints))
    for file in knowledge.constraints:
        _check_names(schema, file)


def _check_names(schema: Schema, file: str) -> None:
    """A constraint on a misspelt attribute would bind nothing."""
    for place, item, name in read_program(file).pairs("arrow", "edge"):
        if item not in schema.items:
            raise InputError(
                f"{place}: an attribute is a pair (Item, Name), and {item!r} is no item"
                f"{suggest(item, schema.items)}"
            )
        if name not in (names := schema[item].attributes):
            raise InputError(f"{place}: {item} has no attribute {name!r}{suggest(name, names)}")
