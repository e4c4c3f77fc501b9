"""Attributes that move together with the same attribute of their peers, at the same time.

No model may hold such a dependency, since it would be a cycle. It shows influence within the period, or a
cause that the peers share, and so it has no direction.
"""

from collections.abc import Iterable, Sequence

from trcd_asp.citests.protocol import Trial
from trcd_asp.citests.regression import RegressionTest, passes
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.asking import ask
from trcd_asp.learning.pc import neighbours_in
from trcd_asp.model.candidates import peer_paths
from trcd_asp.model.paths import Dependency, Variable, short


def mutual_edges(test: RegressionTest, found: Adjacencies, hops: int) -> list[Trial]:
    """Test each attribute against its peers', and take the edges that stood in for that out of `found`."""
    paths, trials = peer_paths(test.data.schema, hops), []
    for y in test.data.schema.attributes:
        peers: list[Variable] = []
        near = (path for path in paths if path.base == y.path.base)
        for x in (Variable(path, y.attribute) for path in near):
            if Dependency(x, y).adjacency == (x, y) and (trial := _inseparable(test, found, x, y, peers)):
                peers.append(x)
                # A neighbour that is held already says that the rows which share it are alike.
                if not any(
                    passes(x, each) for each in test.groupings(y, [z for z in trial.given if z not in peers])
                ):
                    trials.append(trial)
        if peers:
            _remove_stand_ins(test, found, y, peers)
    return trials


def _inseparable(
    test: RegressionTest, found: Adjacencies, x: Variable, y: Variable, peers: Iterable[Variable]
) -> Trial | None:
    """The test given the causes of `y`, if neither they, nor its past, nor all its neighbours separate."""
    causes = {trial.x for trial in found.kept.values() if trial.y == y}
    sets = causes, {each for each in causes if each.path.lag}, {*neighbours_in(found.kept).get(y, ())}
    trials = []
    for given in dict.fromkeys(tuple(sorted({*each, *peers})) for each in sets):
        trials.append(ask(test, (x, y, given)))
        if not trials[-1].outcome.dependent(found.levels[y.path.base]):
            return None
    return trials[0]


def _remove_stand_ins(
    test: RegressionTest, found: Adjacencies, y: Variable, peers: Sequence[Variable]
) -> None:
    """What causes the peers' `y` seems to cause this one, and given theirs it seems to do the opposite.

    A real effect of a peer's attribute lies between the two, so it stays only if they agree.
    """
    for x in neighbours_in(found.kept).get(y, ()):
        if x.path.item == y.path.base and any(step.role for step in x.path.steps):
            others, pair = {*neighbours_in(found.kept)[y]} - {x}, Dependency(x, y).adjacency
            both = [ask(test, (x, y, tuple(sorted(given)))) for given in (others, {*others, *peers})]
            if apart := [each for each in both if each.outcome.independent(found.levels[y.path.base])]:
                found.rejected[pair] = apart[0]
            elif both[0].outcome.sign * both[1].outcome.sign < 0:
                found.untestable[pair] = f"it may only reflect that {short(y)} moves with {short(peers[0])}"
            else:
                continue
            del found.kept[pair]
