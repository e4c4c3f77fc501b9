"""Section 8.1: learning from an oracle (Figure 8, Table 2), and whether the paper's rules are complete."""

import pandas as pd

from trcd_asp.experiments.plan import DEPENDENCIES, MEASURES, Case, Design, Record, SummaryTable, measures
from trcd_asp.experiments.plots import plot_accuracy
from trcd_asp.learning.learn import learn
from trcd_asp.simulation.random_models import random_model
from trcd_asp.validation.evaluation import evaluate
from trcd_asp.verification.verify import verify

RULES = ["collider", "KNC", "RBO"]


def run_oracle(plan: Design) -> list[SummaryTable]:
    runs = plan.run("oracle", _learn_one, plan.cases((1, 2, 3), DEPENDENCIES, 500))
    plot_accuracy({"Oracle": runs}, plan.folder / "figure8.png")
    groups = runs.groupby("entities")
    counts = groups[[*RULES, "other rules"]].sum()
    shares = 100 * counts.div(counts.sum(axis=1), axis=0)
    shares["lagged"] = 100 * groups["lagged"].sum() / groups["dependencies"].sum()
    verdicts = pd.DataFrame(
        {
            "models": True,
            "learned exactly": (runs[MEASURES[:3]] == 1).all(axis=1) & runs["draws all that is compelled"],
            "paper's rules sound": runs["wrong"] == 0,
            "paper's rules complete": runs["missed"] == 0,
        }
    )
    return [
        plan.table("figure8", "Figure 8: mean accuracy with the oracle", groups[MEASURES].mean()),
        plan.table("table2", "Table 2: % of same-time arrows by rule, and % of lagged dependencies", shares),
        plan.table(
            "completeness", "Models checked against their class", verdicts.groupby(runs["entities"]).sum()
        ),
    ]


def _learn_one(case: Case) -> list[Record]:
    model = random_model(case.entities, case.dependencies, seed=case.random())
    result, verdict = learn(model, hops=3, lag=1), verify(model, hops=3)
    arrows = [edge for edge in result.dependencies if edge.oriented]
    rules = [edge.rule for edge in arrows if not edge.dependency.lagged]
    record = measures(evaluate(result, model)) | {rule: rules.count(rule) for rule in RULES}
    record["other rules"] = sum(rule not in RULES for rule in rules)
    record["lagged"] = sum(dependency.lagged for dependency in model.dependencies)
    record["draws all that is compelled"] = {edge.dependency for edge in arrows} == set(verdict.compelled)
    return [record | {"missed": len(verdict.missed), "wrong": len(verdict.wrong)}]
