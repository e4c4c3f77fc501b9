"""Section 4: paths that step back in time at different places reach different sets (Table 1)."""

from itertools import combinations
from tempfile import TemporaryDirectory

import pandas as pd

from trcd_asp.experiments.plan import Design, SummaryTable
from trcd_asp.model.notation import parse_variables
from trcd_asp.simulation.examples import write_example
from trcd_asp.tables.loading import load_data
from trcd_asp.tables.terminal_sets import TerminalSets

PATHS = {
    "P1": "[Franchise, Franchise(t-1), Contract(t-1), Player(t-1)]",  # last season's players
    "P2": "[Franchise, Contract, Contract(t-1), Player(t-1)]",  # the players who stayed
    "P3": "[Franchise, Contract, Player, Player(t-1)]",  # this season's players, wherever they were
}


def run_expressiveness(plan: Design) -> list[SummaryTable]:
    with TemporaryDirectory() as folder:
        data = load_data(write_example("lahman", folder))
    sets = TerminalSets(data)
    paths = [x.path for x in parse_variables(data.schema, [f"{path}.home_runs" for path in PATHS.values()])]
    rows = sets.summary(paths[0], ()).observed.nonzero()[0]
    matrices = {name: sets.matrix(path, rows) for name, path in zip(PATHS, paths, strict=True)}
    distances = {}
    for (first, left), (second, right) in combinations(matrices.items(), 2):
        both, either = (left * right).sum(axis=1), left.maximum(right).sum(axis=1)
        distances[f"{first} vs. {second}"] = (either - both) / either.clip(min=1)
    summary = pd.DataFrame(distances).agg(["mean", "min", "max", "median"]).rename_axis("Jaccard distance")
    return [
        plan.table("table1", f"Table 1: three paths on {len(rows)} seasons of baseball franchises", summary)
    ]
