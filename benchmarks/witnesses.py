"""How many queries are decided, by a proof or by a witness that passes the independent check.

python -m benchmarks.witnesses --models 200 --seed 0
python -m benchmarks.witnesses --models 50 --rare
python -m benchmarks.witnesses --cases separation.json
"""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import trcd_asp as trcd
from tests.reference.ground import random_grounds, refuted
from tests.reference.models import random_model, random_query, restless_model
from tests.reference.refutations import rarely_refuted
from tests.reference.witnesses import check_witness
from trcd_asp.model.validity import read_query

QUERIES_A_MODEL = 10

Case = tuple[str, trcd.Model, list[tuple[trcd.Variable, ...]], bool]
"""A name, a model, a query, and whether some skeleton is known to connect it."""


def stored_cases(path: Path) -> Iterator[Case]:
    for case in json.loads(path.read_text()):
        model = trcd.load_model(case["model"])
        for entry in case["queries"]:
            query = read_query(model.schema, entry["x"], entry["y"], entry["given"])
            yield case["name"], model, query, entry["ground_connects"]


def random_cases(seeds: range) -> Iterator[Case]:
    for seed in seeds:
        rng = Random(seed)
        model = random_model(rng, fixed=seed % 4 == 0, keyed=seed % 4 == 1)
        grounds = random_grounds(rng, model)
        for _ in range(QUERIES_A_MODEL):
            query = random_query(rng, model)
            yield f"seed {seed}", model, list(query), refuted(grounds, *query)


def rare_cases(seeds: range) -> Iterator[Case]:
    for seed in seeds:
        rng = Random(seed)
        model = restless_model(rng)
        for refutation in rarely_refuted(rng, model, QUERIES_A_MODEL):
            yield f"seed {seed}", model, list(refutation.query), True


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, help="a JSON file of queries, in place of random ones")
    parser.add_argument("--rare", action="store_true", help="only queries that ground graphs seldom refute")
    parser.add_argument("--models", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.models)
    counts: Counter[str] = Counter()
    draw = rare_cases if arguments.rare else random_cases
    for name, model, query, connects in stored_cases(arguments.cases) if arguments.cases else draw(seeds):
        answer = trcd.separated(model, *query)
        if witness := answer.witness():
            check_witness(model, *query, witness.to_dict())
        if answer.verdict == "undecided" or (connects and not witness):
            print(f"{name}: {answer.verdict}: {answer.query}", flush=True)
        counts[answer.verdict] += 1
        counts["known to be connected"] += connects
        counts["known to be connected, with a witness"] += connects and bool(witness)
    for label, count in sorted(counts.items()):
        print(f"{label}: {count}")


if __name__ == "__main__":
    main()
