"""Whether `verify` and `learn` find exactly the compelled dependencies, against independent answers.

python -m benchmarks.orientation --brute-force 500 --section-8 1000 --dags 4 --seed 0
python -m benchmarks.orientation --cases orientation.json --network alarm.bif.gz
"""

import gzip
import json
import re
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import networkx as nx

import trcd_asp as trcd
from tests.reference.equivalence import all_dags, awkward_model, brute_force_class
from trcd_asp.simulation.random_models import random_model

Case = tuple[trcd.Model, int, set[str] | None]
"""A model, a hop threshold, and its compelled dependencies if they are known."""

SKELETONS = 200


def stored_cases(path: Path) -> Iterator[Case]:
    for case in json.loads(path.read_text()):
        yield trcd.load_model(case["model"]), case["hops"], set(case["compelled"])


def brute_force_cases(seeds: range) -> Iterator[Case]:
    for seed in seeds:
        rng = Random(seed)
        model = awkward_model(rng, keyed=seed % 5 == 0)
        yield model, 3, set(map(str, frozenset.intersection(*brute_force_class(rng, model, SKELETONS))))


def section_8_cases(seeds: range) -> Iterator[Case]:
    for seed in seeds:
        yield random_model(1 + seed % 3, 1 + seed % 10, seed=seed), 3, None


def dag_cases(nodes: int) -> Iterator[Case]:
    for graphs in all_dags("ABCDEFG"[:nodes]).values():
        models = [trcd.load_model(graph) for graph in graphs]
        shared = set.intersection(*({*map(str, model.dependencies)} for model in models))
        yield from ((model, 0, shared) for model in models)


def read_network(path: Path) -> trcd.Model:
    """The graph of a gzipped BIF file, as pgmpy ships them."""
    families = re.findall(r"probability \( (\w+) \| (.*?) \)", gzip.decompress(path.read_bytes()).decode())
    edges = [(parent, child) for child, parents in families for parent in parents.split(", ")]
    return trcd.load_model(nx.DiGraph(edges))


def judge(model: trcd.Model, hops: int, compelled: set[str] | None) -> dict[str, bool]:
    verification = trcd.verify(model, hops=hops)
    edges = trcd.learn(model, hops=hops).dependencies
    arrows = {str(edge.dependency) for edge in edges if edge.oriented}
    found = set(map(str, verification.compelled))
    outcomes = {
        "learn: exact skeleton": {edge.dependency.adjacency for edge in edges} == model.adjacencies,
        "learn: no wrong arrow": arrows <= set(map(str, model.dependencies)),
        "learn: the arrows that verify compels": arrows == found,
        "the paper's rules are complete": verification.complete,
        "the paper's rules are sound": verification.sound,
        "some dependency is reversible": bool(verification.reversible),
    }
    if compelled is not None:
        outcomes["verify and learn agree with the reference"] = found == compelled == arrows
    return outcomes


def report(title: str, cases: Iterable[Case]) -> None:
    results = [judge(*case) for case in cases]
    if results:
        print(f"{title}: {len(results)} models", flush=True)
        counts = Counter(name for outcomes in results for name, holds in outcomes.items() if holds)
        for name in results[0]:
            print(f"  {counts[name]:6}  {name}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, nargs="+", default=[], help="JSON files of reference cases")
    parser.add_argument("--brute-force", type=int, default=0, help="models with cycles, roles and lag 2")
    parser.add_argument("--section-8", type=int, default=0, help="models of the paper's section 8.1")
    parser.add_argument("--dags", type=int, default=0, help="every DAG on this many nodes")
    parser.add_argument("--network", type=Path, help="a gzipped BIF file")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seed = arguments.seed
    for path in arguments.cases:
        report(path.name, stored_cases(path))
    report("Brute force on ground graphs", brute_force_cases(range(seed, seed + arguments.brute_force)))
    report("Section 8.1", section_8_cases(range(seed, seed + arguments.section_8)))
    if arguments.dags:
        report("Every DAG", dag_cases(arguments.dags))
    if arguments.network:
        model = read_network(arguments.network)
        report(arguments.network.name, [(model, 0, None)])
        print(trcd.equivalence_class(model))


if __name__ == "__main__":
    main()
