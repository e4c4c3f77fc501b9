"""Arrows on dense linear Gaussian DAGs, and whether they depend on the columns' names.

python -m benchmarks.dense --sets 100 --seed 0
"""

from argparse import ArgumentParser

import numpy as np
import pandas as pd

import trcd_asp as trcd

SETTINGS = [(300, 6, 0.5), (1000, 12, 0.35), (200, 8, 0.35)]
"""Rows, columns, and the chance that a pair is joined."""

Arrow = tuple[str, str]


def dense_dag(seed: int, rows: int, columns: int, chance: float) -> tuple[pd.DataFrame, set[Arrow]]:
    """Weights are 0.4 to 1 in size, of either sign, and the names say nothing of the order."""
    random = np.random.default_rng([seed, rows, columns])
    joined = np.triu(random.random((columns, columns)) < chance, 1)
    weights = joined * random.uniform(0.4, 1, joined.shape) * random.choice([-1, 1], joined.shape)
    values = random.standard_normal((rows, columns)) @ np.linalg.inv(np.eye(columns) - weights)
    names = [f"v{number}" for number in random.permutation(columns)]
    return pd.DataFrame(values, columns=names), {(names[a], names[b]) for a, b in np.argwhere(joined)}


def graph(frame: pd.DataFrame) -> tuple[set[frozenset[str]], set[Arrow]]:
    """The adjacencies and the arrows that `learn` finds."""
    edges = trcd.learn(frame).dependencies
    ends = {tuple(each.attribute for each in edge.dependency): edge.oriented for edge in edges}
    return {*map(frozenset, ends)}, {arrow for arrow, oriented in ends.items() if oriented}


def survives_renaming(frame: pd.DataFrame, seed: int) -> bool:
    names = dict(zip(frame, np.random.default_rng(seed).permutation(frame.columns), strict=True))
    adjacencies, arrows = graph(frame)
    return graph(frame.rename(columns=names)) == (
        {frozenset(map(names.get, pair)) for pair in adjacencies},
        {tuple(map(names.get, arrow)) for arrow in arrows},
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=100, help="of each setting")
    parser.add_argument(
        "--renamed", type=int, default=100, help="how many graphs are learned under other names"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    totals = {}
    for setting in SETTINGS:
        counts = np.zeros(5)
        for seed in range(arguments.seed, arguments.seed + arguments.sets):
            frame, true = dense_dag(seed, *setting)
            adjacencies, arrows = graph(frame)
            right = adjacencies & {*map(frozenset, true)}
            counts += len(arrows & true), len(arrows), len(true), len(right), len(adjacencies)
        totals["{:,} rows, {} columns, chance {}".format(*setting)] = counts
    print("| Data | Adjacency F1 | Arrow precision | Arrow recall |")
    for name, (hits, drawn, true, right, joined) in (totals | {"Together": sum(totals.values())}).items():
        print(f"| {name} | {2 * right / (joined + true):.3f} | {hits / drawn:.3f} | {hits / true:.3f} |")
    seeds = range(arguments.seed, arguments.seed + arguments.renamed)
    changed = sum(not survives_renaming(dense_dag(seed, *SETTINGS[seed % 3])[0], seed) for seed in seeds)
    print(f"Renaming the columns changed {changed} of {len(seeds)} graphs.")


if __name__ == "__main__":
    main()
