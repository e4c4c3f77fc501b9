"""Queries on results against a brute force over the models that they allow.

python -m benchmarks.results --dags 300
python -m benchmarks.results --linked 300
python -m benchmarks.results --times
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations, count
from random import Random
from typing import Any

import networkx as nx

import trcd_asp as trcd
from benchmarks.speed.measuring import timed
from tests.reference.back_doors import random_treatments, refutes_adjustment
from tests.reference.dags import Dag
from tests.reference.equivalence import awkward_model
from tests.reference.ground import GroundGraph
from tests.reference.members import dag_members, deciding_edges, linked_members, open_at_worst, with_doubts
from tests.reference.models import random_model, random_query, with_hidden_parts, with_ties_and_outcomes
from tests.reference.skeletons import random_skeleton

WRONG, FALSE_PROOFS = "unlike brute force", "refuted, yet proved"


def _names(variables: Iterable[trcd.Variable]) -> frozenset[str]:
    return frozenset(each.attribute for each in variables)


def dags(target: int, seed: int) -> Counter[str]:
    """DAGs of 4 to 7 nodes, learned by the oracle. Every second result has up to three edges in doubt."""
    counts: Counter[str] = Counter({WRONG: 0, "results": target})
    for number in range(seed, seed + target):
        rng = Random(number)
        nodes = rng.sample("abcdefg", rng.randint(4, 7))
        edges = rng.sample([*combinations(nodes, 2)], rng.randint(3, min(2 * len(nodes) - 2, 10)))
        result = trcd.learn("; ".join([*nodes, *map(" -> ".join, edges)]))
        result = with_doubts(rng, result, rng.randint(1, 3) * (number % 2))
        members = [*dag_members(result)]
        counts["members"] += len(members)
        for kind, found, truth in (*_queries(rng, result, members), *_plans(rng, result, members)):
            counts[kind] += 1
            if found != truth:
                counts[WRONG] += 1
                print(f"seed {number}, {kind}: {found} for {truth}", flush=True)
    return counts


def _queries(rng: Random, result: Any, members: list[Any]) -> Iterable[tuple[str, object, object]]:
    nodes, each_dag = sorted(members[0]), [Dag(graph, set(), set()) for graph in members]

    def verdict(kind: str, answer: Any, truths: list[bool]) -> tuple[str, object, object]:
        found = bool(answer), {*map(_names, answer.depends_on)}
        return kind, found, (all(truths), deciding_edges(members, truths))

    for _ in range(3):
        x, y, *given = rng.sample(nodes, rng.randint(2, 4))
        do = given[: rng.randint(0, 1)]
        cut = (nx.restricted_view(graph, [], [*graph.in_edges(do)]) for graph in members)
        separations = [nx.is_d_separator(graph, x, y, set(given)) for graph in cut]
        yield verdict("separated", trcd.separated(result, x, y, given[len(do) :], do=do), separations)
        validities = [dag.adjusts(x, y, given) for dag in each_dag]
        yield verdict("adjusts", trcd.adjusts(result, x, y, given), validities)
    for search, holds in ((trcd.separating_sets, Dag.separates), (trcd.adjustment_sets, Dag.adjusts)):
        truth = each_dag[0].minimal(
            lambda *query, holds=holds: all(holds(dag, *query) for dag in each_dag), x, y
        )
        sets = sorted(sorted(_names(each.given)) for each in search(result, x, y))
        yield search.__name__, sets, sorted(map(sorted, truth))
        sizes = [len(each.given) for each in search(result, x, y, smallest=True)]
        yield "smallest sets", sizes, sorted(map(len, truth))[:1]
    others = {z for z in {*nodes} - {y, *given} if all(dag.separates(z, y, given) for dag in each_dag)}
    yield "independent_of", _names(each.x[0] for each in trcd.independent_of(result, y, given)), others
    for each in trcd.implications(result):
        parts = {*_names(each.x)}, each.y.attribute, _names(each.given)
        yield "implications", all(dag.separates(*parts) for dag in each_dag), True
    if rng.random() < 0.7:  # each question takes a process
        return
    question = f'below(V) :- variable(V), ancestor_of("{x}", V). #show below/1.'
    try:
        below = {name for (name,) in trcd.ask(result, question, mode="cautious").answers[0].rows("below")}
    except trcd.LimitError:
        yield "ask, refused as past its limit", None, None
        return
    yield "ask", below, set.intersection(*(nx.descendants(graph, x) for graph in members))


def _plans(rng: Random, result: Any, members: list[Any]) -> Iterable[tuple[str, object, object]]:
    costs = {node: rng.choice((1, 1, 2.5, 7)) for node in sorted(members[0])}
    plan = trcd.plan_experiments(result, costs=costs)
    fewest = min(open_at_worst(members, [node]) for node in costs)
    subsets = (each for size in range(len(costs)) for each in combinations(costs, size))
    cheapest = min(sum(map(costs.get, each)) for each in subsets if not open_at_worst(members, each))
    first, chosen = _names(filter(None, [plan.first])), _names(plan.attributes)
    found = plan.open_at_worst, open_at_worst(members, first), open_at_worst(members, chosen)
    yield "plans", (*found, sum(map(costs.get, chosen))), (fewest, fewest, 0, cheapest)


def linked(target: int, seed: int) -> Counter[str]:
    """Results with an open edge, of models with roles and fixed, final and hidden attributes."""
    counts: Counter[str] = Counter({FALSE_PROOFS: 0})
    for number in count(seed):
        rng = Random(number)
        model = awkward_model(rng, hops=2) if number % 2 else random_model(rng, fixed=True, hops=2)
        if number % 3 == 0:
            model = random_model(rng, schema=with_ties_and_outcomes(rng, model.schema), hops=2)
        if number % 5 < 2:
            model = with_hidden_parts(rng, model, selection=False)
        if not model.schema.relationships or len(model.observed.schema.attributes) < 2:
            continue
        result = with_doubts(rng, trcd.learn(model, hops=2), number % 7 < 2)
        if len(members := linked_members(rng, result)) < 2:
            continue
        counts.update(results=1, members=len(members))
        for kind, proved, refuted in _linked_queries(rng, result, members):
            counts[f"{kind}: {'refuted' if refuted else 'unrefuted'}"] += 1
            counts[FALSE_PROOFS if refuted else f"{kind}: unrefuted, and proved"] += proved
            if proved and refuted:
                print(f"seed {number}: {kind}", flush=True)
        if counts["results"] >= target:
            break
    return counts


def _linked_queries(rng: Random, result: Any, members: list[Any]) -> Iterable[tuple[str, bool, bool]]:
    own = members[0]
    times = 3 + 3 * own.lag
    skeletons = [random_skeleton(rng, own.schema, times=times, size=rng.choice((2, 3))) for _ in range(12)]
    grounds = [GroundGraph(member, skeleton) for member in members for skeleton in skeletons]
    for _ in range(6):
        x, y, given = random_query(rng, rng.choice(members), hops=3, canonical_y=True)
        do = given[: rng.randint(0, 1)]
        refuted = any(
            ground.nodes(base, x) & ground.setting(base, do).reachable(base, y, given)
            for ground in grounds
            for base in ground.skeleton.of(y[0].path.base, 0)
        )
        yield "separated", trcd.separated(result, x, y, given[len(do) :], do=do).independent, refuted
    for x, y, given in random_treatments(rng, rng.choice(members), 3):
        refuted = any(refutes_adjustment(ground, x, y, given) for ground in grounds)
        yield "adjusts", trcd.adjusts(result, x, y, given).valid, refuted
        for each in trcd.adjustment_sets(result, x, y, hops=2, limit=2):
            yield (
                "offered sets",
                True,
                any(refutes_adjustment(ground, x, y, each.given) for ground in grounds),
            )


def times() -> None:
    """Classes of over a million members, each query as the first on its result."""
    core = "z -> x -> m -> y; z -> y"
    clique = "; ".join(f"k{one} -> k{other}" for one, other in combinations(range(10), 2))
    shapes = {
        "20 open pairs above y": "; ".join(f"a{n} -> b{n} -> y" for n in range(20)),
        "a clique of 10 above x": f"{clique}; k9 -> x; w -> x; k8 -> y",
    }
    queries: dict[str, Callable[[Any], object]] = {
        "separated": lambda result: str(trcd.separated(result, "x", "y", ["z"], do="m")),
        "adjusts": lambda result: str(trcd.adjusts(result, "x", "y", ["z"])),
        "adjustment_sets": lambda result: str(trcd.adjustment_sets(result, "x", "y")),
        "separating_sets": lambda result: str(trcd.separating_sets(result, "z", "m")),
        "independent_of": lambda result: str(trcd.independent_of(result, "m", "x")),
        "implications": lambda result: [*trcd.implications(result)],
        "ask": lambda result: trcd.ask(result, 'about(q, "y"). do(q, "m").', mode="cautious"),
        "identify": lambda result: str(trcd.identify(result, "x", "y")),
        "plan_experiments": trcd.plan_experiments,
    }
    for shape, text in shapes.items():
        for name, query in queries.items():
            result = trcd.learn(f"{core}; {text}; {name}")
            print(f"{shape}: {name}: {timed(query, result)[0]:.2f} s", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--dags", type=int, help="how many results of plain DAGs to ask about")
    task.add_argument("--linked", type=int, help="how many results of linked models to ask about")
    task.add_argument("--times", action="store_true", help="time the queries on large classes")
    parser.add_argument("--seed", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.times:
        return times()
    counts = (
        dags(arguments.dags, arguments.seed) if arguments.dags else linked(arguments.linked, arguments.seed)
    )
    for label, number in sorted(counts.items()):
        print(f"{label}: {number:,}")
    return None


if __name__ == "__main__":
    main()
