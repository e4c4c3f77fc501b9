"""Derived attributes: their ties to their parts are held fixed like any cause, but are never a discovery."""

from collections.abc import Mapping
from dataclasses import replace

from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.tables.dataset import Definition

Derived = Mapping[Variable, Definition]


def may_explain(derived: Derived, x: Variable, y: Variable) -> bool:
    """An attribute never explains its parts, and if they determine it, nothing is left to explain."""
    return not (y in derived and derived[y].determined) and not _is_part(derived, y, x)


def makers(derived: Derived, attribute: Variable) -> list[Variable]:
    """The attributes that settle this one's value: its parts if they determine it, else itself."""
    if attribute not in derived or not derived[attribute].determined:
        return [attribute]
    parts = (attribute._replace(attribute=name) for name in derived[attribute].parts)
    return [part for part in parts if part not in derived]


def without_definitions(found: Adjacencies, derived: Derived, candidates: Candidates) -> Adjacencies:
    """Each pair of an attribute and its part becomes untestable."""
    tied = {
        Dependency(x, y).adjacency: f"{whole.attribute} follows from {part.attribute} by definition"
        for y in (candidates if derived else ())
        for x in candidates[y]
        for part, whole in ((x, y), (y, x))
        if _is_part(derived, part, whole)
    }
    if not tied:
        return found
    return replace(
        found,
        kept={pair: trial for pair, trial in found.kept.items() if pair not in tied},
        rejected={pair: trial for pair, trial in found.rejected.items() if pair not in tied},
        aliases={pair: other for pair, other in found.aliases.items() if pair not in tied},
        untestable=found.untestable | tied,
        unproposed=found.unproposed - tied.keys(),
    )


def _is_part(derived: Derived, part: Variable, whole: Variable) -> bool:
    """Of the same instance, at any time: where a part is left out, its past would stand in for it."""
    definition = derived.get(whole.owner)
    return (
        definition is not None
        and part.attribute in definition.parts
        and not any(step.role for each in (part, whole) for step in each.path.steps)
    )
