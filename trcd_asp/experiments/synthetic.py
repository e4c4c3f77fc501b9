"""Section 8.2: learning from simulated data (Figure 9)."""

from trcd_asp.experiments.plan import (
    DEPENDENCIES,
    MEASURES,
    TESTS,
    Case,
    Design,
    Record,
    SummaryTable,
    measures,
)
from trcd_asp.experiments.plots import plot_accuracy
from trcd_asp.learning.learn import learn
from trcd_asp.simulation.values import random_case
from trcd_asp.validation.evaluation import evaluate


def run_synthetic(plan: Design) -> list[SummaryTable]:
    runs = plan.run("synthetic", _learn_one, plan.cases((2, 3), DEPENDENCIES, 15))
    plot_accuracy(
        {name.capitalize(): runs[runs["test"] == name] for name in TESTS}, plan.folder / "figure9.png"
    )
    groups = runs.groupby(["test", "entities"], sort=False)
    means = groups[[*MEASURES, "skeleton F1"]].mean().assign(redrawn=groups["redrawn"].sum())
    return [
        plan.table("figure9", "Figure 9: mean accuracy on data", means.sort_index(ascending=[False, True]))
    ]


def _learn_one(case: Case) -> list[Record]:
    model, data = random_case(
        case.entities, case.dependencies, seed=case.random(), generator="paper", skeleton="poisson"
    )
    records = []
    for name, options in TESTS.items():
        scores = evaluate(learn(data, **options), model)
        records.append(
            {
                "test": name,
                **measures(scores),
                "skeleton F1": scores.skeleton.f1,
                "redrawn": bool(data.findings),
            }
        )
    return records
