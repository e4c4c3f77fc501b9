"""A networkx graph that shows its edges. Importing networkx is slow, so import this module late."""

from itertools import chain

import networkx as nx

from trcd_asp.support.printing import abridged
from trcd_asp.support.wording import counted


class ReadableGraph(nx.DiGraph):  # type: ignore[type-arg]
    """Its `repr` lists its first edges."""

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'node')} and {counted(self.size(), 'edge')}"
        return abridged(
            chain(
                [f"A networkx DiGraph of {size}"], (f"  {cause} -> {effect}" for cause, effect in self.edges)
            )
        )
