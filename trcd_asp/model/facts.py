"""Schemas, paths and dependencies as the terms that the encodings read, and back."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from trcd_asp.model.paths import Dependency, Path, Step, Variable, canonical
from trcd_asp.model.schema import MARKS, Schema
from trcd_asp.solver.terms import AspTerm, term


def schema_facts(schema: Schema) -> list[AspTerm]:
    """The input of model/schema.lp."""
    facts = [term("entity", item.name) for item in schema.entities]
    facts += [term("relationship", item.name) for item in schema.relationships]
    for item in schema.entities + schema.relationships:
        facts += [term("attribute", item.name, name) for name in item.attributes]
        facts += [term(mark, item.name, name) for mark in MARKS for name in getattr(item, mark)]
        facts += [
            term("participant", item.name, role, entity, AspTerm("many" if many else "one"))
            for role, entity, many in item.roles
        ]
        facts += [term(flag, item.name) for flag in ("timeless", "keyed", "symmetric") if getattr(item, flag)]
    return facts


def idle_encodings(schema: Schema, lag: int) -> list[str]:
    """The files that have nothing to say about this schema's paths, if none is deeper than `lag`."""
    one_to_one = any(not any(part.many for part in item.participants) for item in schema.relationships)
    needed = {
        "model/jumps": lag,
        "model/returns": one_to_one and lag,
        "separation/final": any(
            item.final or item.unchanging or item.selected for item in schema.items.values()
        ),
        "separation/selection": any(item.selected for item in schema.items.values()),
        "model/lifelong": any(item.lifelong for item in schema.items.values()),
    }
    return [name for name in needed if not needed[name]]


def dependency_facts(dependencies: Iterable[Dependency], name: str = "dependency") -> list[AspTerm]:
    """One `name(Path, Cause, Effect)` for each dependency."""
    return [
        term(name, path_term(cause.path), cause.attribute, effect.attribute) for cause, effect in dependencies
    ]


@lru_cache(maxsize=4096)
def path_term(path: Path) -> AspTerm:
    """`base(Item)`, wrapped in one `step(Path, Item, Via)` for each hop."""
    result = term("base", path.base)
    for left, step in pairwise(path.steps):
        via = step.role if step.lag == left.lag else _jump(step.lag - left.lag)
        result = term("step", result, step.item, via)
    return result


def _jump(change: int) -> AspTerm:
    """`earlier` or `later`, with the number of periods if there are several."""
    return AspTerm("earlier" if change > 0 else "later", (abs(change),) if abs(change) > 1 else ())


@lru_cache(maxsize=4096)
def read_path(path: AspTerm) -> Path:
    """The inverse of `path_term`."""
    if path.name == "base":
        return Path((Step(path.arguments[0]),))
    before, item, via = path.arguments
    prefix = read_path(before)
    if isinstance(via, str):
        return Path((*prefix.steps, Step(item, prefix.lag, via)))
    (periods,) = via.arguments or (1,)
    return Path((*prefix.steps, Step(item, prefix.lag + (periods if via.name == "earlier" else -periods))))


def variable_terms(variable: Variable) -> tuple[AspTerm, str]:
    """The arguments (Path, Attribute) by which the encodings know a variable."""
    return path_term(variable.path), variable.attribute


def read_variable(path: AspTerm, attribute: str) -> Variable:
    return Variable(read_path(path), attribute)


def read_dependency(path: AspTerm, cause: str, effect: str) -> Dependency:
    variable = read_variable(path, cause)
    return Dependency(variable, canonical(variable.path.base, effect))
