"""Section 8.2: TRCD against RCD, which sees the same data without time (Figures 10 and 11)."""

from dataclasses import replace

import numpy as np

from trcd_asp.experiments.plan import TESTS, Case, Design, Record, SummaryTable
from trcd_asp.experiments.plots import plot_recovery
from trcd_asp.learning.learn import learn
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.results.result import Result
from trcd_asp.simulation.values import simulate
from trcd_asp.tables.dataset import Data

FIGURE_10 = {
    "entities": {"A": {"attributes": ["X1", "X2", "X3"]}, "B": {"attributes": ["Y1", "Y2"]}},
    "relationships": {
        "AB": {"participants": {"A": "many", "B": "many"}, "attributes": ["XY1", "XY2", "XY3"]}
    },
    "dependencies": [
        "[A, A(t-1), AB(t-1)].XY2 -> [A].X2",
        "[A, A(t-1)].X2 -> [A].X3",
        "[AB, A, AB, AB(t-1)].XY1 -> [AB].XY3",
        "[B, AB, A, AB].XY3 -> [B].Y1",
        "[B].Y2 -> [B].Y1",
    ],
}


def run_flattened(plan: Design) -> list[SummaryTable]:
    runs = plan.run("flattened", _learn_one, plan.cases([2], [5], 20))
    shares = runs.groupby(["method", "dependency"], sort=False)[["found", "oriented"]].mean()
    plot_recovery(shares.drop("false ones", level="dependency"), plan.folder / "figures10_11.png")
    title = "Figures 10 and 11: share of data sets with each dependency, and mean count of false ones"
    return [plan.table("figures10_11", title, shares)]


def flatten(data: Data) -> Data:
    """The same rows as static data, so that each instance at each time is an instance of its own."""
    tables = {
        name: replace(table, instance=np.arange(len(table)), time=np.zeros_like(table.time))
        for name, table in data.tables.items()
    }
    return replace(data, tables=tables, temporal=False)


def _learn_one(case: Case) -> list[Record]:
    model = load_model(FIGURE_10)
    data = simulate(model, seed=case.random(), generator="paper", skeleton="poisson")
    return [
        {"method": f"{method}, {name}", **record}
        for name, options in TESTS.items()
        for method, seen in (("TRCD", data), ("RCD", flatten(data)))
        for record in _recovery(learn(seen, **options), model)
    ]


def _recovery(result: Result, model: Model) -> list[Record]:
    found = {edge.dependency.adjacency for edge in result.dependencies}
    arrows = {edge.dependency for edge in result.dependencies if edge.oriented}
    records: list[Record] = [
        {"dependency": str(true), "found": int(true.adjacency in found), "oriented": int(true in arrows)}
        for true in model.dependencies
    ]
    found -= {true.adjacency for true in model.dependencies}
    arrows -= set(model.dependencies)
    return [*records, {"dependency": "false ones", "found": len(found), "oriented": len(arrows)}]
