"""`separated` and oracle learning against independent references.

python -m benchmarks.separation --refuted 100000
python -m benchmarks.separation --ties-and-outcomes 20000
python -m benchmarks.separation --hidden 20000
python -m benchmarks.separation --feedback 20000
python -m benchmarks.separation --do 20000
python -m benchmarks.separation --graphs 300
python -m benchmarks.separation --series 10000
python -m benchmarks.separation --oracle 1000
python -m benchmarks.separation --cases separation.json
"""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations, count, permutations
from pathlib import Path
from random import Random

import networkx as nx

import trcd_asp as trcd
from tests.reference.ground import acyclified
from tests.reference.models import restless_model, with_feedback, with_hidden_parts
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
    feedback: bool = False,
    do: bool = False,
) -> Counter[str]:
    """Ask `target` different queries that ground graphs refute, of each model those refuted least often.

    With `ties_and_outcomes`, each involves a symmetric relationship or a final attribute.
    With `hidden`, each model has a hidden or a selected attribute, and a third have those parts too.
    With `feedback` each model has a cycle, and with `do` each query sets some variables.
    """
    counts: Counter[str] = Counter({FALSE_PROOFS: 0})
    mixed = hidden or feedback or do
    for number in count(seed):
        rng = Random(number)
        model = restless_model(rng, ties_and_outcomes=ties_and_outcomes or (mixed and number % 3 == 0))
        if (feedback or (do and number % 4 == 1)) and not (model := with_feedback(rng, model)).feedback:
            continue
        if (feedback or do) and number % 5 == 0:
            model = with_hidden_parts(rng, model)
        if hidden and (model := with_hidden_parts(rng, model)).schema == model.schema.observed:
            continue
        found = rarely_refuted(rng, model, min(queries_a_model, target - counts["refuted"]), interventions=do)
        if ties_and_outcomes:
            found = [each for each in found if TIES_AND_OUTCOMES.intersection(each.features())]
        counts["models"] += bool(found)
        # One graph that just holds the model's queries serves them all.
        paths = [variable.path for each in found for part in (*each.query, each.do) for variable in part]
        hops = max([1, *(path.hops for path in paths)])
        lag = max([model.lag, *(path.depth for path in paths)])
        for refutation in found:
            counts.update(["refuted", *(f"refuted, {feature}" for feature in refutation.features())])
            answer = trcd.separated(model, *refutation.query, do=refutation.do, hops=hops, lag=lag)
            if answer.independent:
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


def graphs(target: int, seed: int) -> Counter[str]:
    """So many DAGs and so many cyclic graphs, against networkx on the mutilated graph's acyclification."""
    counts: Counter[str] = Counter()
    for number in count(seed):
        rng = Random(number)
        nodes = [f"v{each}" for each in range(rng.randint(4, 9))]
        pairs = permutations(nodes, 2) if number % 2 else combinations(nodes, 2)
        density = rng.uniform(0.1, 0.3) if number % 2 else rng.uniform(0.2, 0.5)
        graph = nx.DiGraph(pair for pair in pairs if rng.random() < density)
        graph.add_nodes_from(nodes)
        kind = "DAGs" if nx.is_directed_acyclic_graph(graph) else "cyclic graphs"
        if counts[kind] < target:
            counts[kind] += 1
            model = trcd.load_model(graph, feedback=True)
            for _ in range(20):
                x, y, *given = rng.sample(nodes, rng.randint(2, min(len(nodes), 6)))
                do = given[: rng.randint(0, 2)]
                mutilated = nx.restricted_view(graph, [], [*graph.in_edges(do)])
                truth = nx.is_d_separator(acyclified(nx.DiGraph(mutilated)), x, y, set(given))
                answer = trcd.separated(model, x, y, given[len(do) :], do=do)
                label = f"{kind}, queries{' with do' * bool(do)}"
                counts[label] += 1
                counts[f"{label}, independent"] += truth
                counts["unlike networkx"] += answer.independent != truth
        if counts["DAGs"] == counts["cyclic graphs"] == target:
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
    task.add_argument("--feedback", type=int, help="the same, with same-time cycles")
    task.add_argument("--do", type=int, help="the same, with interventions")
    task.add_argument("--graphs", type=int, help="how many plain graphs of each kind to ask about")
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
            partial(soundness, feedback=True): arguments.feedback,
            partial(soundness, do=True): arguments.do,
            graphs: arguments.graphs,
            series: arguments.series,
            oracle: arguments.oracle,
        }
        (counts,) = (run(size, arguments.seed) for run, size in runs.items() if size is not None)
    for label, number in sorted(counts.items()):
        print(f"{label}: {number:,}")


if __name__ == "__main__":
    main()
