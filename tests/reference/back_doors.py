"""The back-door criterion on ground graphs."""

from collections import defaultdict
from copy import copy

from tests.reference.models import all_variables


def refutes_adjustment(ground, x, y, given):
    """Whether from some base instance `given` holds a node of x or a descendant, or a back door is open."""
    for base in ground.skeleton.of(y.path.base, 0):
        treated, held = ground.nodes(base, [x]), ground.nodes(base, given)
        below, frontier = set(treated), treated
        while frontier := set().union(*(ground.children[node] for node in frontier)) - below:
            below |= frontier
        cut = copy(ground)
        cut.children = defaultdict(
            set, {node: each for node, each in ground.children.items() if node not in treated}
        )
        cut.parents = defaultdict(set, {node: each - treated for node, each in ground.parents.items()})
        if below & held or treated & cut.reachable(base, [y], given):
            return True
    return False


def random_treatments(rng, model, count=6):
    """Up to `count` triples (x, y, given): y is canonical, x mostly a cause, and `given` near both."""
    effects = sorted({effect for _, effect in model.dependencies if model.schema.observes(effect)})
    found = {}
    for y in rng.choices(effects, k=count) if effects else ():
        causes = [cause for cause, effect in model.dependencies if effect.path == y.path]
        pool = all_variables(model.schema, y.path.base, 2, model.lag)
        own = [cause for cause, effect in model.dependencies if effect == y]
        x = rng.choice(own if rng.random() < 0.6 else pool)
        given = [each for each in causes if rng.random() < 0.5] + rng.sample(pool, rng.choice((0, 0, 1)))
        if model.schema.observes(x) and x != y:
            found[x, y, tuple(sorted({*filter(model.schema.observes, given)} - {x, y}))] = None
    return [*found]
