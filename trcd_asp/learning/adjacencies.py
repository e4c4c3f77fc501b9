"""What phase I hands to phase II, whichever search ran."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from trcd_asp.citests.protocol import Trial
from trcd_asp.model.paths import Dependency
from trcd_asp.tables.dataset import Finding


@dataclass(frozen=True)
class Adjacencies:
    """The fate of each candidate, with the test that decided it. Keys are `Dependency.adjacency`."""

    kept: Mapping[Dependency, Trial]
    rejected: Mapping[Dependency, Trial]
    """The trial's `given` is the separating set."""
    untestable: Mapping[Dependency, str] = field(default_factory=dict)
    """With the reason."""
    aliases: Mapping[Dependency, Dependency] = field(default_factory=dict)
    """Candidates that these data cannot tell from a shorter one, which stands for them."""
    findings: tuple[Finding, ...] = ()
    """What the search noticed about the tables."""
