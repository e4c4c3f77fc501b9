"""Precision and recall of `learn` on simulated data, and on Sachs's proteins beside causal-learn.

python -m benchmarks.accuracy --sets 200 --seed 0 --sachs FOLDER
"""

import re
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import trcd_asp as trcd
from trcd_asp.support.parallel import parallel_map
from trcd_asp.tables.dataset import Column, Data
from trcd_asp.validation.evaluation import score

TARGETS: dict[str, dict[str, Any]] = {"`paper`": {"generator": "paper"}, "`stable`": {}}
STRAINS: dict[str, dict[str, Any]] = {
    "30 periods": {"periods": 30},
    "10 periods": {"periods": 10},
    "3 periods of 300 instances": {"periods": 3, "instances": 300},
    "heavy tails (t with 3 degrees of freedom)": {"noise": "heavy"},
    "saturating effects (tanh)": {"link": "tanh"},
    "parabolas": {"link": "square"},
    'parabolas, `test="nonlinear"`': {"link": "square", "test": "nonlinear"},
    "a tenth of all values missing": {"missing": 0.1},
    "shocks common to each period": {"shocks": 1.0},
    "a hidden common cause": {"hidden": True},
}


def measure(
    seed: int,
    test: str | None = None,
    hidden: bool = False,
    missing: float = 0,
    shocks: float = 0,
    **options: Any,
) -> list[float]:
    """Skeleton precision, recall and F1, then oriented precision and recall, on one random model."""
    if hidden:
        model, data = _with_hidden_cause(seed)
    else:
        model, data = trcd.random_case(2 + seed % 2, 1 + seed // 2 % 10, seed=seed, **options)
    evaluation = trcd.evaluate(trcd.learn(_spoiled(data, missing, shocks, seed), test=test), model)
    return [*evaluation.skeleton, *evaluation.oriented[:2]]


def _spoiled(data: Data, missing: float, shocks: float, seed: int) -> Data:
    random, tables = np.random.default_rng(seed), {}
    common = shocks * random.standard_normal(
        max(table.time.max(initial=0) for table in data.tables.values()) + 1
    )
    for item, table in data.tables.items():
        columns = {
            name: Column(
                np.where(random.random(len(table)) < missing, np.nan, column.values + common[table.time])
            )
            for name, column in table.columns.items()
        }
        tables[item] = replace(table, columns=columns)
    return replace(data, tables=tables)


def _with_hidden_cause(seed: int) -> tuple[trcd.Model, Data]:
    """A random case less an attribute that causes two others, and less the dependencies that name it."""
    random = np.random.default_rng(seed)
    while True:
        model, data = trcd.random_case(2 + seed % 2, 5 + seed // 2 % 6, seed=int(random.integers(2**32)))
        links = {(cause.owner, effect) for cause, effect in model.dependencies if cause.owner != effect}
        causes = sorted(cause for cause, _ in links)
        if hidden := next((cause for cause in causes if causes.count(cause) > 1), None):
            break
    entities, relationships = (
        tuple(
            replace(item, attributes=tuple(a for a in item.attributes if a != hidden.attribute))
            for item in items
        )
        for items in (model.schema.entities, model.schema.relationships)
    )
    schema = trcd.Schema(entities, relationships)
    seen = tuple(each for each in model.dependencies if hidden not in (each.cause.owner, each.effect))
    return trcd.Model(schema, seen), replace(data, schema=schema)


def sachs(folder: Path) -> Iterator[str]:
    """Adjacency scores against the reference graph, from `measurements.tsv` and `graph.txt`."""
    from benchmarks.speed.peers import causal_learn_pc

    raw = pd.read_csv(folder / "measurements.tsv", sep="\t")
    arrows = re.findall(r"(\w+) --> (\w+)", (folder / "graph.txt").read_text())
    model = trcd.load_model(";".join(f"{cause} -> {effect}" for cause, effect in arrows))
    true = {dependency.adjacency for dependency in model.dependencies}
    for values, frame in (("raw", raw), ("logarithms", np.log(raw))):
        found = {
            f"`{test}`": {edge.dependency.adjacency for edge in trcd.learn(frame, test=test).dependencies}
            for test in ("adaptive", "linear", "nonlinear")
        }
        for method, edges in (found | {"causal-learn's PC": causal_learn_pc(frame)}).items():
            yield _row(f"{values} | {method}", score(edges, true))


def _row(name: str, figures: Any) -> str:
    return f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sets", type=int, default=200, help="of each generator; a fifth as many of each strain"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--sachs", type=Path, help="the folder of these data")
    arguments = parser.parse_args()
    print("| Data | Skeleton precision | recall | F1 | Oriented precision | recall |")
    for cases, count in ((TARGETS, arguments.sets), (STRAINS, arguments.sets // 5)):
        for name, options in cases.items() if count else ():
            seeds = range(arguments.seed, arguments.seed + count)
            figures = parallel_map(partial(measure, **options), seeds, arguments.workers, name)
            print(_row(name, np.mean(figures, axis=0)), flush=True)
    if arguments.sachs:
        print("\n| Values | Method | Precision | Recall | F1 |", *sachs(arguments.sachs), sep="\n")


if __name__ == "__main__":
    main()
