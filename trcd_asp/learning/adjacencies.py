"""The fate of each candidate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from trcd_asp.citests.protocol import Trial
from trcd_asp.model.paths import Dependency

Levels = Mapping[str, float]
"""For each item: a cause of one of its attributes is kept if its test has at most this p-value."""


@dataclass(frozen=True)
class Adjacencies:
    """Keys are `Dependency.adjacency`."""

    levels: Levels
    kept: dict[Dependency, Trial] = field(default_factory=dict)
    rejected: dict[Dependency, Trial] = field(default_factory=dict)
    """The trial's `given` is the separating set."""
    untestable: dict[Dependency, str] = field(default_factory=dict)
    """With the reason."""
    aliases: dict[Dependency, Dependency] = field(default_factory=dict)
    """Candidates that these data cannot tell from a shorter one, which stands for them."""
    unproposed: set[Dependency] = field(default_factory=set)
    """Candidates that the score saw no reason to test."""

    @classmethod
    def of(cls, trials: Mapping[Dependency, Trial], levels: Levels) -> "Adjacencies":
        """Each pair's fate by its deciding test. A test that says why it is blind rejects nothing."""
        found = cls(levels)
        for pair, trial in trials.items():
            if trial.outcome.dependent(levels[trial.y.path.base]):
                found.kept[pair] = trial
            elif trial.outcome.p_value is None or trial.outcome.reason:
                found.untestable[pair] = trial.outcome.reason or "the test gave no p-value"
            else:
                found.rejected[pair] = trial
        return found
