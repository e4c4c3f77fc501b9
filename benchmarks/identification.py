"""`identify` against the ID algorithm, and its formulas against the interventions themselves.

python -m benchmarks.identification --dags 500
python -m benchmarks.identification --linked 500
python -m benchmarks.identification --people 20000
python -m benchmarks.identification --first-calls 60
"""

from argparse import ArgumentParser
from collections import Counter
from dataclasses import replace
from itertools import combinations, count
from random import Random
from typing import Any

import networkx as nx
import numpy as np

import trcd_asp as trcd
from benchmarks.speed.measuring import measure, timed
from tests.reference.ground import random_grounds
from tests.reference.identification import LinearGround, identifiable
from tests.reference.models import all_variables, random_model, with_feedback
from trcd_asp.model.paths import canonical

WRONG = "wrong"
PAST, FRIENDS, PAST_FRIENDS = "[P, P(t-1)]", "[P, F, P]", "[P, P(t-1), F(t-1), P(t-1)]"
STUDIES = {
    "adjustment": (["[P].x"], f"{FRIENDS}.z>x {FRIENDS}.z>y {PAST}.y>x {PAST}.y>y x>y"),
    "sequential adjustment": (
        [f"{PAST}.x", "[P].x"],
        f"{PAST}.x>z {PAST_FRIENDS}.x>z z>x {FRIENDS}.z>x u>z u>y {PAST}.u>u {PAST}.x>y x>y",
    ),
    "front door": ([f"{PAST_FRIENDS}.x"], f"u>x x>z {PAST_FRIENDS}.z>y {PAST_FRIENDS}.u>y"),
    "instrument": (["[P].x"], f"{PAST_FRIENDS}.z>x u>x u>y {PAST}.u>u x>y"),
    "within instances": (["[P].x"], f"trait>x trait>y {PAST_FRIENDS}.z>x {PAST_FRIENDS}.z>y x>y"),
}
"""For each method, the treatments and the dependencies of a study of friends. `u` and `trait` are hidden."""


def dags(target: int, seed: int) -> Counter[str]:
    """DAGs of 4 to 9 nodes with `<->`, one to three treatments and one or two outcomes."""
    counts: Counter[str] = Counter({WRONG: 0})
    for number in range(seed, seed + target):
        rng = Random(number)
        nodes = [f"v{each}" for each in range(rng.randint(4, 9))]
        arrows, arcs = nx.empty_graph(nodes, nx.DiGraph), nx.empty_graph(nodes)
        for graph, density in (arrows, rng.uniform(0.25, 0.6)), (arcs, rng.uniform(0.1, 0.4)):
            graph.add_edges_from(pair for pair in combinations(nodes, 2) if rng.random() < density)
        y = {*rng.sample(nodes[-3:], rng.choice((1, 1, 2)))}
        x = {*rng.choices(sorted({*nodes} - y), k=rng.choice((1, 1, 2, 3)))}
        text = "; ".join([*nodes, *map(" -> ".join, arrows.edges), *map(" <-> ".join, arcs.edges)])
        found = trcd.identify(model := trcd.load_model(text), sorted(x), sorted(y))
        counts[f"method: {found.method}"] += 1
        counts[WRONG] += found.nonparametric != identifiable(y, x, arrows, arcs)
        counts[WRONG] += found.nonparametric == bool(found.hedge) or _errs(rng, model, found, 1)
    return counts


def linked(target: int, seed: int) -> Counter[str]:
    """Random linked, temporal models with one or two hidden causes. Every fifth has feedback."""
    counts: Counter[str] = Counter({WRONG: 0})
    seconds = []
    for number in count(seed):
        rng = Random(number)
        model = random_model(
            rng, dependencies=10, hops=2, lag=1, fixed=number % 2, entities=rng.choice((1, 2))
        )
        model = _with_hidden_causes(rng, with_feedback(rng, model) if number % 5 == 0 else model)
        effects = sorted({effect for _, effect in model.dependencies if model.schema.observes(effect)})
        for y in rng.sample(effects, min(len(effects), 2)):
            near = all_variables(model.schema, y.path.base, 2, 1)
            causes = {each.cause.owner for each in model.dependencies if each.effect == y}
            causes |= {each.cause.owner for each in model.dependencies if each.effect in causes}
            pool = [
                each for each in near if each.owner in causes and model.schema.observes(each) and each != y
            ]
            if not pool:
                continue
            x = rng.sample(pool, min(len(pool), rng.choice((1, 1, 2))))
            try:
                took, found = timed(trcd.identify, model, x, y)
            except trcd.LimitError:
                counts["undecided in time"] += 1
                continue
            seconds.append(took)
            counts[f"method: {found.method}"] += 1
            if _errs(rng, model, found, 3):
                counts[WRONG] += 1
                print(f"seed {number}: {found}", flush=True)
        if len(seconds) >= target:
            break
    _print_times(seconds)
    return counts


def first_calls(target: int, seed: int) -> None:
    """On models of section 8.1 with ten dependencies, each call in a new process."""
    seconds = []
    for number in range(seed, seed + target):
        model = trcd.random_model(1 + number % 3, 10, seed=number)
        seconds.append(measure(_method, model, *Random(number).choice(model.dependencies)).seconds)
    _print_times(seconds)


def _method(model: trcd.Model, x: trcd.Variable, y: trcd.Variable) -> str | None:
    return trcd.identify(model, x, y).method


def _print_times(seconds: list[float]) -> None:
    shares = *np.quantile(seconds, [0.5, 0.95, 1]), np.mean(np.array(seconds) < 0.5)
    print(
        "CPU seconds for a question: median {:.2f}, 95% {:.2f}, most {:.2f}; {:.0%} under 0.5".format(*shares)
    )


def _with_hidden_causes(rng: Random, model: trcd.Model) -> trcd.Model:
    uses = Counter(cause.owner for cause, _ in model.dependencies)
    hidden = sorted(uses, key=lambda each: -uses[each] * rng.random())[: rng.randint(1, 2)]

    def marked(item: Any) -> Any:
        return replace(item, hidden=tuple(e for e in item.attributes if canonical(item.name, e) in hidden))

    return replace(model, schema=model.schema.changed(marked))


def _errs(rng: Random, model: trcd.Model, found: Any, skeletons: int) -> bool:
    """Whether the formula misses the effect from some base instance, under random linear weights."""
    if not (found.formula or found.instruments) and found.affects:
        return False
    for ground in random_grounds(rng, model, skeletons, size=2 + model.hops // 2):
        linear = LinearGround(rng, ground)
        if any(
            (linear.error(base, found) or 0) > 1e-7 for base in ground.skeleton.of(found.y[0].path.base, 0)
        ):
            return True
    return False


def study(method: str) -> trcd.Model:
    ends = {end: {"entity": "P", "cardinality": "many"} for end in "ab"}
    arrows = (each.split(">") for each in STUDIES[method][1].replace(", ", ",").split())
    person = {"attributes": ["trait", "u", "z", "x", "y"], "hidden": ["trait", "u"], "fixed": ["trait"]}
    return trcd.load_model(
        {
            "entities": {"P": person},
            "relationships": {"F": {"symmetric": True, "participants": ends}},
            "dependencies": [
                f"{'[P].' * ('.' not in cause)}{cause} -> [P].{effect}" for cause, effect in arrows
            ],
        }
    )


class Town:
    """People with four friends each, over twelve periods. Each dependency adds 0.5 times its cause's mean."""

    def __init__(self, model: trcd.Model, people: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        orders = [rng.permutation(people) for _ in range(2)]
        self.friends = np.array(
            [np.roll(each, turn)[np.argsort(each)] for each in orders for turn in (1, -1)]
        )
        self.model, self.order = model, ["trait", "u", "z", "x", "y"]
        if any(
            cause.attribute == "x" and not cause.path.lag
            for cause, _ in model.into.get(canonical("P", "z"), ())
        ):
            self.order = ["trait", "u", "x", "z", "y"]
        self.noise = {name: rng.normal(size=(12, people)) for name in self.order}
        self.noise["trait"][:] = self.noise["trait"][0]
        self.values = self.run({})

    def read(self, values: Any, variable: trcd.Variable, period: Any) -> Any:
        own = values[variable.attribute][period - variable.path.lag]
        return own[..., self.friends].mean(axis=-2) if variable.path.linked else own

    def run(self, settings: dict[int, Any]) -> dict[str, Any]:
        """The same noise again, where `settings` gives x in some periods, or NaN where it is not set."""
        values = {name: noise.copy() for name, noise in self.noise.items()}
        for period in range(1, 12):
            for name in self.order:
                for cause, _ in self.model.into.get(canonical("P", name), ()):
                    values[name][period] += 0.5 * self.read(values, cause, period)
                if name == "x" and period in settings:
                    values[name][period] = np.where(
                        np.isnan(settings[period]), values[name][period], settings[period]
                    )
        return values

    def intervention(self, x: Any, person: int) -> float:
        """What one more of each treatment does to this person's last outcome."""
        outcomes = []
        for level in (0, 1):
            settings = {11 - each.path.lag: np.full(self.friends.shape[1], np.nan) for each in x}
            for each in x:
                settings[11 - each.path.lag][self.friends[:, person] if each.path.linked else person] = level
            outcomes.append(self.run(settings)["y"][11, person])
        return float(outcomes[1] - outcomes[0])

    def slopes(self, outcome: trcd.Variable, regressors: Any, within: bool = False) -> Any:
        """By least squares on the means, over the last six periods."""
        columns = np.array(
            [self.read(self.values, each, np.arange(6, 12)) for each in (outcome, *regressors)]
        )
        rows = (columns - columns.mean(axis=1 if within else (1, 2), keepdims=True)).reshape(len(columns), -1)
        return np.linalg.lstsq(rows[1:].T, rows[0])[0]

    def by_formula(self, found: Any) -> float:
        (y,), x, given = found.y, found.x, found.given
        if tools := found.instruments:
            return float(self.slopes(y, tools[:1] + given)[0] / self.slopes(x[0], tools[:1] + given)[0])
        if middle := found.mediators:
            return float(self.slopes(middle[0], x + given)[0] * self.slopes(y, middle + x + given)[0])
        moves: dict[trcd.Variable, float] = {}
        for treatment, group in zip(x, found.stages, strict=True):
            moves |= {each: self.slopes(each, moves) @ [*moves.values()] if moves else 0 for each in group}
            moves[treatment] = 1
        return float(self.slopes(y, moves, bool(found.traits)) @ [*moves.values()])


def people(number: int, seed: int) -> dict[str, tuple[float, float, float]]:
    """For each method: its formula on simulated tables, the intervention, and the plain regression."""
    figures = {}
    for method, (x, _) in STUDIES.items():
        found, town = trcd.identify(model := study(method), x, "[P].y"), Town(model, number, seed)
        assert found.method == method and found.means_suffice, found
        truth = np.mean([town.intervention(found.x, person) for person in range(5)])
        figures[method] = town.by_formula(found), truth, town.slopes(found.y[0], found.x).sum()
    return figures


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--dags", type=int, help="how many plain DAGs to ask about")
    task.add_argument("--linked", type=int, help="how many questions to ask of linked models")
    task.add_argument("--people", type=int, help="how many friends to simulate for each method")
    task.add_argument("--first-calls", type=int, help="how many first calls to time")
    parser.add_argument("--seed", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.first_calls:
        first_calls(arguments.first_calls, arguments.seed)
    elif arguments.people:
        for method, figures in people(arguments.people, arguments.seed).items():
            print("{}: formula {:.3f}, intervention {:.3f}, plain regression {:.3f}".format(method, *figures))
    else:
        run, size = (dags, arguments.dags) if arguments.dags else (linked, arguments.linked)
        for label, number in sorted(run(size, arguments.seed).items()):
            print(f"{label}: {number:,}")


if __name__ == "__main__":
    main()
