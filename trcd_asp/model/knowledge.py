"""Background knowledge: what the user knows before any test."""

from dataclasses import dataclass

from trcd_asp.model.paths import Dependency, Variable


@dataclass(frozen=True)
class Knowledge:
    """Statements that every learned or equivalent model obeys. A canonical variable names an attribute."""

    tiers: tuple[tuple[Variable, ...], ...] = ()
    """No attribute is a same-time cause of one in an earlier tier."""
    required: tuple[Dependency, ...] = ()
    forbidden: tuple[Dependency, ...] = ()
    """Not in this direction; the reverse may hold."""
    not_adjacent: tuple[Dependency, ...] = ()
    """In neither direction."""
    no_causes: tuple[Variable, ...] = ()
    constraints: tuple[str, ...] = ()
    """Paths of the user's own .lp files."""
