"""The five stages of learning, the same for every test: propose, prune, weigh, orient, mark."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Protocol

from trcd_asp.citests.protocol import IndependenceTest, Trial
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.colliders import weigh
from trcd_asp.learning.definitions import Derived, without_definitions
from trcd_asp.learning.directions import Orientation, orient
from trcd_asp.learning.marks import marked
from trcd_asp.learning.marks_facts import gather
from trcd_asp.learning.pc import AllCandidates, Neighbours
from trcd_asp.model.candidates import Candidates, candidates
from trcd_asp.model.exclusions import admitted
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.results.records import REGRESSIONS, Edge, Held, Settings
from trcd_asp.support.parallel import Workers
from trcd_asp.tables.dataset import Finding


class Proposal(Protocol):
    """Says which pairs to test, and given which sets. Only the test decides."""

    @property
    def plausible(self) -> Collection[tuple[Variable, Variable]]:
        """Arrows between attributes that some graph has which fits about as well as the best."""

    @property
    def findings(self) -> Sequence[Finding]:
        """What it noticed about the tables."""

    @property
    def context(self) -> Sequence[Held]:
        """What it held fixed."""

    def prune(self, test: IndependenceTest, workers: Workers) -> Adjacencies:
        """Seek a separating set for each proposed pair, from both its ends."""

    def separate(
        self, test: IndependenceTest, pairs: Iterable[Dependency], neighbours: Neighbours, workers: Workers
    ) -> Iterable[Trial]:
        """The tests most likely to separate pairs that are not adjacent."""


class Discovery(NamedTuple):
    adjacencies: Adjacencies
    orientation: Orientation
    findings: Sequence[Finding]
    barred: Mapping[Dependency, Trial]
    """The edges that the data show, but that knowledge rules out in both directions."""
    context: Sequence[Held]


@dataclass(frozen=True)
class Pipeline:
    """Runs on the data, and again for each bootstrap replicate."""

    schema: Schema
    candidates: Candidates
    knowledge: Knowledge
    settings: Settings
    time_limit: float
    derived: Derived = field(default_factory=dict)

    def run(self, test: IndependenceTest, workers: Workers = 1) -> Discovery:
        allowed = admitted(self.schema, self.candidates, self.knowledge)
        proposal = self._propose(test, allowed)
        found = without_definitions(proposal.prune(test, workers), self.derived, self.candidates)
        adjacencies = _among(found, allowed) if self.knowledge else found
        barred = {pair: trial for pair, trial in found.kept.items() if pair not in adjacencies.kept}
        mutual = self._mutual(test, adjacencies)
        separate = partial(proposal.separate, test, workers=workers)
        orientation = orient(
            self.schema,
            adjacencies,
            partial(weigh, test, adjacencies, separate, workers),
            plausible=proposal.plausible,
            hops=self.settings.hops,
            semantics=self.settings.semantics,
            knowledge=self.knowledge,
            time_limit=self.time_limit,
        )
        orientation = replace(orientation, edges={**orientation.edges, **mutual})
        return Discovery(adjacencies, orientation, proposal.findings, barred, proposal.context)

    def mark(
        self, test: IndependenceTest, learned: Discovery, workers: Workers, *, selected: bool = False
    ) -> Discovery:
        """The last stage changes no edge, so a replicate does without it.

        If the rows are `selected`, no test tells a cause of the effect from a cause of the selection.
        """
        model = Model(self.schema, learned.orientation.member, self.knowledge)
        known = learned.orientation.trials
        clues = [] if selected else gather(test, model, learned.adjacencies, known, workers)
        if self.settings.test in REGRESSIONS:
            from trcd_asp.learning.marks_sorting import despite_sorting  # an oracle needs no scipy

            clues = despite_sorting(test, clues)
        return learned._replace(orientation=marked(learned.orientation, model, clues, self.time_limit))

    def _mutual(self, test: Any, adjacencies: Adjacencies) -> dict[Dependency, Edge]:
        """Only our own test allows for counting each pair of peers twice."""
        if self.settings.test not in REGRESSIONS:
            return {}
        from trcd_asp.learning.mutual import mutual_edges

        trials = {
            Dependency(each.x, each.y): each for each in mutual_edges(test, adjacencies, self.settings.hops)
        }
        return {pair: Edge(pair, "mutual", trial=trial) for pair, trial in trials.items()}

    def _propose(self, test: IndependenceTest, allowed: Candidates) -> Proposal:
        if self.settings.test not in REGRESSIONS:
            return AllCandidates(allowed, self.settings.alpha)
        from trcd_asp.citests.regression import RegressionTest  # an oracle needs no scipy
        from trcd_asp.learning.prune import LikelyCandidates
        from trcd_asp.learning.readings import BothReadings, readings
        from trcd_asp.learning.score import ScoreSearch

        assert isinstance(test, RegressionTest)

        def propose(schema: Schema, searched: Candidates) -> LikelyCandidates:
            return LikelyCandidates(test, ScoreSearch(test, schema, searched, allowed), self.settings.alpha)

        if not any(item.unchanging for item in self.schema.items.values()):
            return propose(self.schema, self.candidates)
        bounds = self.settings.hops, self.settings.lag
        both = [propose(schema, candidates(schema, *bounds)) for schema in readings(self.schema)]
        return BothReadings(both, self.candidates)


def _among(found: Adjacencies, allowed: Candidates) -> Adjacencies:
    """The fates of the pairs that knowledge allows in at least one direction."""
    pairs = {Dependency(x, y).adjacency for y, xs in allowed.items() for x in xs}
    fates = {
        name: {pair: fate for pair, fate in getattr(found, name).items() if pair in pairs}
        for name in ("kept", "rejected", "untestable", "aliases")
    }
    return replace(found, **fates, unproposed=found.unproposed & pairs)
