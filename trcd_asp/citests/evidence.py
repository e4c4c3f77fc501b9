"""What phase II needs to know about an unshielded triple."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from trcd_asp.citests.protocol import Trial
from trcd_asp.orientation.triples import Triple

MARGIN = 1.0
"""An arrow is drawn only if reversing it would give up at least this much more weight."""


class Evidence(NamedTuple):
    """Whether the middle of a triple is a collider."""

    collider: bool | None = None
    """None where the tests cannot tell."""
    weight: float = 0.0
    """The natural log of the likelihood ratio for this verdict against the other; infinite if certain."""
    trials: tuple[Trial, ...] = ()


Weigh = Callable[[Sequence[Triple]], Sequence[Evidence]]
"""Gives the evidence on each triple, in order."""
