"""The search where an attribute never changes, and was declared neither a trait nor an outcome.

A trait must be held fixed, or it confounds its effects. An outcome must not be, or it joins its causes.
Either mistake only adds edges, so the data are searched both ways, and an edge stays if it is in both.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from trcd_asp.citests.protocol import IndependenceTest, Trial
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.pc import Neighbours
from trcd_asp.learning.prune import LikelyCandidates
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.support.parallel import Workers


def readings(schema: Schema) -> list[Schema]:
    """The schema with all its unchanging attributes fixed, and with all of them final."""
    return [
        schema.changed(lambda item: replace(item, fixed=item.fixed + item.unchanging, unchanging=())),
        schema.changed(lambda item: replace(item, final=item.final + item.unchanging, unchanging=())),
    ]


class BothReadings:
    """Joins the proposals of the two readings. What they search beyond `candidates` is only held fixed."""

    def __init__(self, proposals: Sequence[LikelyCandidates], candidates: Candidates) -> None:
        self._proposals = proposals
        self._pairs = {Dependency(x, y).adjacency for y, xs in candidates.items() for x in xs}
        self.plausible = {arrow for each in proposals for arrow in each.plausible}
        self.context = proposals[0].context
        self.findings = tuple(dict.fromkeys(finding for each in proposals for finding in each.findings))

    def prune(self, test: IndependenceTest, workers: Workers) -> Adjacencies:
        """Each pair's fate is the one less in its favour."""
        fates = [each.prune(test, workers) for each in self._proposals]
        rejected = dict(entry for each in fates for entry in each.rejected.items())
        unproposed = {pair for each in fates for pair in each.unproposed} - {*rejected}
        kept = [entry for each in fates for entry in each.kept.items()]
        trials = dict(sorted(kept, key=lambda entry: _doubt(entry[1]))) | rejected
        found = Adjacencies.of(
            {pair: trial for pair, trial in trials.items() if pair in self._pairs and pair not in unproposed},
            dict(sorted((entry for each in fates for entry in each.levels.items()), reverse=True)),
        )
        found.unproposed.update(unproposed & self._pairs)
        left = self._pairs - unproposed - {*trials}
        found.aliases.update(entry for each in fates for entry in each.aliases.items() if entry[0] in left)
        left -= {*found.aliases}
        found.untestable.update(
            entry for each in fates for entry in each.untestable.items() if entry[0] in left
        )
        return found

    def separate(
        self, test: IndependenceTest, pairs: Iterable[Dependency], neighbours: Neighbours, workers: Workers
    ) -> Iterable[Trial]:
        """For each pair, the test that comes closer to separating it."""
        pairs = [*pairs]
        trials = chain.from_iterable(
            each.separate(test, pairs, neighbours, workers) for each in self._proposals
        )
        return {Dependency(each.x, each.y).adjacency: each for each in sorted(trials, key=_doubt)}.values()


def _doubt(trial: Trial) -> float:
    return trial.outcome.p_value or 0
