"""Ordinary data, with no settings."""

import json

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from benchmarks import accuracy, dense, hidden_causes, ordinary
from tests.samples import chain, noise, pairs


def draw(case, seed=0):
    return case(np.random.default_rng(seed)).data


def held(result):
    return {entry["kind"]: entry for entry in result.to_dict()["context"]}


@pytest.mark.parametrize("name", ordinary.CASES)
def test_is_right_with_no_settings(name):
    assert sum(ordinary.right(ordinary.CASES[name](np.random.default_rng(seed))) for seed in range(2, 5)) >= 2


def test_the_result_says_what_was_held_and_why():
    data = draw(ordinary.unit_levels)
    (entry,) = trcd.learn(data).to_dict()["context"]
    assert (entry["kind"], entry["attributes"]) == ("instance", ["x", "y"])
    assert "differ lastingly" in entry["reason"] and "p = " in entry["reason"]
    assert trcd.learn(chain()).context == ()


def test_context_overrides_the_data_in_every_function():
    data = draw(ordinary.unit_levels)
    assert pairs(trcd.learn(data, context=[])) >= {"x-y"}
    asked = trcd.learn(data, context=["instance", "Period"])
    assert (pairs(asked), [*held(asked)], held(asked)["period"]["reason"]) == (
        set(),
        ["instance", "period"],
        "as asked",
    )
    assert (
        trcd.ci_test(data, "x", "y", context=[]).p_value < 1e-10 < 0.01 < trcd.ci_test(data, "x", "y").p_value
    )
    assert [trcd.assess("x; y", data, context=each).verdict for each in ([], None)] == [
        "rejected",
        "not rejected",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"context": ["instances"]}, "did you mean 'instance'"),
        ({"context": 3}, "list of names"),
        ({"context": ["period"]}, "needs data over time"),
        ({"context": ["neighbour"]}, "needs linked tables"),
        ({"context": ["factor"], "test": "paper"}, "no other can hold it"),
    ],
)
def test_a_context_that_cannot_be_held_is_refused(options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.learn(chain(), **options)


def test_the_command_takes_a_context(cli, tmp_path):
    trcd.write_tables(draw(ordinary.unit_levels), tmp_path)
    runs = [
        json.loads(cli("learn", tmp_path, "--json", "--context", each)[1])
        for each in ("none", "instance,period")
    ]
    assert [len(each["context"]) for each in runs] == [0, 2]


def test_an_observed_cause_goes_before_the_season():
    context = trcd.learn(draw(ordinary.seasonal_cause)).to_dict()["context"]
    assert [each["attributes"] for each in context if "12" in each["name"] or "month" in each["name"]] == [
        ["heat"]
    ]


def test_a_break_is_named_by_its_date():
    x, y = 4 * (np.arange(120) >= 60) + noise(0, 2, 120)
    frame = pd.DataFrame({"month": pd.date_range("1990", periods=120, freq="MS"), "x": x, "y": y})
    assert held(trcd.learn(trcd.load_data(frame, time="month")))["break"]["name"] == "a break at 1995-01"


def test_a_cause_that_hardly_moves_within_instances_is_untestable_and_not_independent():
    level = noise(0, 50)
    tax, deaths = level + 0.1 * noise(1, 7, 50), level + noise(2, 50) + 0.3 * noise(3, 7, 50)
    result = trcd.learn(ordinary.panel(tax=tax, deaths=deaths))
    assert not pairs(result)
    assert "hardly moves within each instance" in str(trcd.explain(result, "tax -> deaths"))


@pytest.mark.parametrize(
    ("hidden", "periods", "draws"), [("trait", 5, 8), ("trait", 30, 1), ("neighbour", 10, 3), ("none", 10, 2)]
)
def test_panels_with_something_hidden(hidden, periods, draws):
    assert hidden_causes.adjacency_f1(hidden, periods, range(draws)) > 0.8


def test_the_lag_is_the_given_one_or_else_that_of_the_data():
    data = draw(ordinary.late_effect)
    assert [trcd.learn(data, lag=lag).settings.lag for lag in (None, 3)] == [12, 3]
    assert trcd.learn(draw(ordinary.wandering)).settings.lag == 1


def test_near_misses_are_listed_and_explain_states_the_level():
    a, b, c = noise(0, 3, 1000)
    b -= a * (a @ b) / (a @ a)
    result = trcd.learn(pd.DataFrame({"a": a, "b": b + 0.085 * a, "c": c}))
    ((x, y, _, outcome),) = result.near_misses
    assert ({x.attribute, y.attribute}, result.dependencies) == ({"a", "b"}, ())
    assert result.to_dict()["near_misses"][0]["p_value"] == outcome.p_value > result.levels["Unit"]
    assert f"the level was {result.levels['Unit']:.2g}" in str(trcd.explain(result, "a -> b"))


def test_a_saved_result_keeps_its_context():
    result = trcd.learn(draw(ordinary.changed_sign), context=["trend"])
    assert trcd.load_result(json.loads(json.dumps(result.to_dict()))) == result


def test_arrows_on_dense_models_hold():
    cases = [dense.dense_dag(seed, *dense.SETTINGS[1]) for seed in range(4)]
    right = [arrow in true for frame, true in cases for arrow in dense.graph(frame)[1]]
    assert np.mean(right) > 0.92 and sum(right) > 0.6 * sum(len(true) for _, true in cases)


@pytest.mark.parametrize("seed", range(6))
def test_other_names_give_the_same_graph(seed):
    assert dense.survives_renaming(dense.dense_dag(seed, *dense.SETTINGS[seed % 3])[0], seed)


def test_pruning_alone_sees_through_a_hidden_team():
    edges = trcd.learn(draw(ordinary.hidden_team), hops=4, context=[]).dependencies
    assert [edge.notation for edge in edges if edge.status != "mutual"] == ["[Player].x -- [Player].y"]


def test_nearly_opposite_columns_with_few_values_are_no_exact_function():
    jobless = np.array([9.7, 9.6, 7.5, 7.2, 7.0, 6.2, 5.5])[:, None]
    working = np.array([57.8, 57.9, 59.5, 60.1, 60.7, 61.5, 62.3])[:, None]
    data = ordinary.panel(jobless=jobless, working=working, other=noise(0, 7, 48))
    assert [each for each in trcd.check(data).findings if each.kind == "function"] == []


def test_pupils_in_classes_that_last_one_period():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"t": np.arange(1600) // 400, "id": np.arange(1600) % 400})
    rows["tch"] = 20 * rows.t + random.integers(20, size=len(rows))
    rows["girl"], rows["exp"] = rows.id % 2 == 0, noise(1, 80)[rows.tch]
    rows["math"] = (1 + rows.girl + rows.exp + noise(2, len(rows))).groupby(rows.id).cumsum()
    rows = rows.sample(frac=0.8, random_state=0)  # so that some pupils have no score from last year
    pupil = {"key": "id", "attributes": ["girl", "math"], "fixed": ["girl"]}
    schema = {
        "time": "t",
        "entities": {"Pupil": pupil, "Class": {"key": "tch", "attributes": ["exp"]}},
        "relationships": {"In": {"participants": {"Pupil": "one", "Class": "many"}}},
    }
    frames = {"Pupil": rows, "Class": rows[["tch", "t", "exp"]].drop_duplicates(), "In": rows}
    assert pairs(trcd.learn(trcd.load_data(schema, frames))) == {"girl-math", "exp-math", "math>math"}


@pytest.mark.parametrize("knowledge", [{"tiers": [["sales"], ["price"]]}, {"no_causes": ["sales"]}])
def test_knowledge_against_the_data_keeps_the_edge_and_lists_the_clash(knowledge):
    price, sales = noise(0, 2, 30, 40)
    for time in range(1, 30):
        price[time] += 0.7 * price[time - 1]
        sales[time] += 0.7 * sales[time - 1] - price[time]
    result = trcd.learn(ordinary.panel(price=price, sales=sales), knowledge=knowledge)
    assert "[Unit].sales -> [Unit].price" in [
        str(each.dependency) for each in result.dependencies if each.oriented
    ]
    assert "[Unit].sales -> [Unit].price" in map(str, result.clashes)


def test_a_cause_that_knowledge_rules_out_is_a_clash_and_no_edge():
    x, treated = noise(0, 2, 400)
    result = trcd.learn(
        ordinary.series(x=x, treated=treated + np.roll(x, 1)), knowledge={"no_causes": ["treated"]}
    )
    assert (result.dependencies, [*map(str, result.clashes)]) == (
        (),
        ["[Unit, Unit(t-1)].x -> [Unit].treated"],
    )
    assert "the data show it" in str(trcd.explain(result, "x(t-1) -> treated"))


def test_a_periods_shock_in_sets_that_are_sometimes_empty_makes_no_edge():
    precision, recall, *_ = accuracy.measure(54002, shocks=1.0)
    assert precision == recall == 1


def test_a_label_with_many_effects_does_not_join_them():
    random = np.random.default_rng(0)
    disease = random.integers(6, size=4000)
    frame = pd.DataFrame({"disease": disease})
    for name in "abcde":
        chances = random.dirichlet([0.3] * 3, 6).cumsum(axis=1)[disease]
        frame[name] = (random.random((4000, 1)) > chances).sum(axis=1)
    assert pairs(trcd.learn("v" + frame.astype(str))) == {f"{name}-disease" for name in "abcd"} | {
        "disease-e"
    }
