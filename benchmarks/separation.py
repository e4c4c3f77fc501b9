"""`separated` and oracle learning against independent references.

python -m benchmarks.separation --refuted 100000
python -m benchmarks.separation --ties-and-outcomes 20000
python -m benchmarks.separation --hidden 20000
python -m benchmarks.separation --series 10000
python -m benchmarks.separation --oracle 1000
python -m benchmarks.separation --cases separation.json
"""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import networkx as nx

import trcd_asp as trcd
from tests.reference.models import restless_model, with_hidden_parts
from tests.reference.refutations import rarely_refuted

UNROLLED_TIMES = 60
QUERIES_A_MODEL = 100
FALSE_PROOFS = "refuted, yet called independent"
TIES_AND_OUTCOMES = {"with a symmetric relationship", "with a final attribute"}


def soundness(
    target: int,
    seed: int,
    queries_a_model: int = QUERIES_A_MODEL,
    *,
    ties_and_outcomes: bool = False,
    hidden: bool = False,
) -> Counter[str]:
    """Ask `target` different queries that ground graphs refute, of each model those refuted least often.

    With `ties_and_outcomes`, each involves a symmetric relationship or a final attribute.
    With `hidden`, each model has a hidden or a selected attribute, and a third have those parts too.
    """
    counts: Counter[str] = Counter({FALSE_PROOFS: 0})
    for number in count(seed):
        rng = Random(number)
        model = restless_model(rng, ties_and_outcomes=ties_and_outcomes or (hidden and number % 3 == 0))
        if hidden and (model := with_hidden_parts(rng, model)).schema == model.schema.observed:
            continue
        found = rarely_refuted(rng, model, min(queries_a_model, target - counts["refuted"]))
        if ties_and_outcomes:
            found = [each for each in found if TIES_AND_OUTCOMES.intersection(each.features())]
        counts["models"] += bool(found)
        # One graph that just holds the model's queries serves them all.
        paths = [variable.path for each in found for part in each.query for variable in part]
        hops = max([1, *(path.hops for path in paths)])
        lag = max([model.lag, *(path.depth for path in paths)])
        for refutation in found:
            counts.update(["refuted", *(f"refuted, {feature}" for feature in refutation.features())])
            if (answer := trcd.separated(model, *refutation.query, hops=hops, lag=lag)).independent:
                assert refutation.confirmed()
                counts[FALSE_PROOFS] += 1
                print(f"seed {number}, hops {hops}, lag {lag}: {answer.query}", flush=True)
        if counts["refuted"] >= target:
            break
    return counts


def series(target: int, seed: int) -> Counter[str]:
    """One entity with lags of up to 3, against networkx on a deep unrolling."""
    counts: Counter[str] = Counter()
    for number in count(seed):
        rng = Random(number)
        names, depth = range(rng.randint(3, 7)), number % 4
        edges = {(*rng.choices(names, k=2), rng.randint(0, depth)) for _ in range(rng.randint(2, 10))}
        edges = {(cause, effect, lag) for cause, effect, lag in edges if lag or cause < effect}
        lines = [f"v{cause}(t-{lag}) -> v{effect}" for cause, effect, lag in sorted(edges)]
        model = trcd.load_model("; ".join([*lines, *(f"v{name}" for name in names)]))
        graph = nx.DiGraph()
        graph.add_nodes_from((name, back) for name in names for back in range(UNROLLED_TIMES))
        for back in range(UNROLLED_TIMES):
            graph.add_edges_from(((cause, back + lag), (effect, back)) for cause, effect, lag in edges)
        nodes = [(name, back) for name in names for back in range(depth + 1)]
        for _ in range(20):
            x, y, *given = chosen = rng.sample(nodes, rng.randint(2, min(len(nodes), 5)))
            first, second, *rest = (f"v{name}(t-{back})" for name, back in chosen)
            answer = trcd.separated(model, first, second, rest)
            counts["queries"] += 1
            counts["independent"] += answer.independent
            # is_d_separator queues a node once for each way to it, which is exponential on an unrolling.
            found = nx.find_minimal_d_separator(graph, x, y, included=set(given), restricted=set(given))
            counts["unlike networkx"] += answer.independent != (found is not None)
        if counts["queries"] >= target:
            break
    return counts


def oracle(models: int, seed: int) -> Counter[str]:
    """Models of section 8.1, learned under both semantics."""
    counts: Counter[str] = Counter(models=models)
    for number in range(seed, seed + models):
        model = trcd.random_model(1 + number % 3, 1 + number % 10, seed=number)
        for semantics in ("sound", "paper"):
            edges = trcd.learn(model, hops=3, lag=1, semantics=semantics).dependencies
            arrows = {edge.dependency for edge in edges if edge.oriented}
            counts[f"{semantics}: wrong skeletons"] += {
                e.dependency.adjacency for e in edges
            } != model.adjacencies
            counts[f"{semantics}: wrong arrows"] += len(arrows - set(model.dependencies))
    return counts


def stored(path: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for case in json.loads(path.read_text()):
        model = trcd.load_model(case["model"])
        for entry in case["queries"]:
            query = entry["x"], entry["y"], entry["given"]
            published = trcd.separated(model, *query, semantics="paper", hops=case["hops"]).independent
            counts["queries"] += 1
            counts["published graph: unlike the file"] += published != entry["paper_separates"]
            kind = "refuted" if entry["ground_connects"] else "not refuted"
            counts[kind] += 1
            counts[f"{kind}, independent by the published graph"] += published
            counts[f"{kind}, independent by the sound walk"] += trcd.separated(model, *query).independent
    return counts


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--refuted", type=int, help="how many refuted queries to ask")
    task.add_argument("--ties-and-outcomes", type=int, help="the same, with symmetric and final parts")
    task.add_argument("--hidden", type=int, help="the same, with hidden and selected attributes")
    task.add_argument("--series", type=int, help="how many queries on one entity to ask")
    task.add_argument("--oracle", type=int, help="how many models to learn")
    task.add_argument("--cases", type=Path, help="a JSON file of queries with reference answers")
    parser.add_argument("--seed", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.cases:
        counts = stored(arguments.cases)
    else:
        runs: dict[Callable[[int, int], Counter[str]], int | None] = {
            soundness: arguments.refuted,
            partial(soundness, ties_and_outcomes=True): arguments.ties_and_outcomes,
            partial(soundness, hidden=True): arguments.hidden,
            series: arguments.series,
            oracle: arguments.oracle,
        }
        (counts,) = (run(size, arguments.seed) for run, size in runs.items() if size is not None)
    for label, number in sorted(counts.items()):
        print(f"{label}: {number:,}")


if __name__ == "__main__":
    main()
