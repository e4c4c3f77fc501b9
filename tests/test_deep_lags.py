"""Lags far above the hop threshold, from the notation to a learned result."""

from random import Random

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.reference.equivalence import brute_force_class
from tests.reference.ground import random_grounds, refuted
from tests.reference.models import random_model, random_query, random_schema
from trcd_asp.model.candidates import candidates

SPLIT = "[A, A(t-1), AB(t-1), B(t-1), B(t-3)].x"


def series(lag):
    return trcd.load_model(f"x(t-{lag}) -> y; y(t-1) -> y; y -> v; w -> x; w(t-1) -> w")


def linked(*dependencies):
    return trcd.load_model(
        {
            "entities": {"A": {"attributes": ["y", "v"]}, "B": {"attributes": ["x"]}},
            "relationships": {"AB": {"participants": {"A": "many", "B": "many"}}},
            "dependencies": dependencies,
        }
    )


def arrows(result):
    return {edge.dependency for edge in result.dependencies if edge.oriented}


@pytest.mark.parametrize("lag", [12, 168])
def test_the_lag_alone_finds_a_distant_cause_in_one_series(lag):
    model = trcd.load_model(f"x(t-{lag}) -> y")
    data = trcd.simulate(model, instances=1, periods=2000)
    assert arrows(trcd.learn(data, lag=lag)) == set(model.dependencies)


@pytest.mark.parametrize("lag", [12, 168])
def test_the_lag_alone_finds_a_distant_cause_across_a_link(lag):
    """Each A is linked to one B for life, and follows it."""
    periods = 400
    x, noise = np.random.default_rng(0).normal(size=(2, lag + periods, 5))
    time, key = np.indices((periods, 5)).reshape(2, -1)
    rows = pd.DataFrame(
        {"t": time, "A": key, "B": key, "x": x[lag:].ravel(), "y": (x[:-lag] + noise[lag:]).ravel()}
    )
    schema = {
        "time": "t",
        "entities": {"A": {"attributes": ["y"]}, "B": {"attributes": ["x"]}},
        "relationships": {"AB": {"participants": {"A": "many", "B": "many"}}},
    }
    (found,) = arrows(trcd.learn(trcd.load_data(schema, dict.fromkeys(["A", "B", "AB"], rows)), lag=lag))
    assert (found.cause.attribute, found.cause.path.lag, str(found.effect)) == ("x", lag, "[A].y")


def test_a_distant_cause_is_found_across_links_that_change():
    model = linked("[A, AB, B, B(t-12)].x -> [A].y", "[A].y -> [A].v")
    assert arrows(trcd.learn(trcd.simulate(model, instances=10), lag=12)) == set(model.dependencies)


def test_a_month_that_is_always_missing_does_not_hide_last_year():
    x, noise = np.random.default_rng(0).normal(size=(2, 412))
    months = pd.date_range("1980-01-01", periods=400, freq="MS")
    table = pd.DataFrame({"month": months, "x": x[12:], "y": x[:-12] + noise[12:]})
    result = trcd.learn(trcd.load_data(table[months.month != 7], time="month"), lag=12)
    assert [*map(str, arrows(result))] == ["[Unit, Unit(t-12)].x -> [Unit].y"]


def test_queries_reach_a_year_of_days():
    model = series(365)
    assert trcd.separated(model, "w(t-365)", "y", ["x(t-365)", "y(t-1)"]).independent
    assert trcd.separated(model, "x(t-366)", "y", "x(t-365)").verdict == "dependent"
    assert trcd.separated("y(t-24) -> y; y(t-168) -> y", "y(t-23)", "y").independent
    assert not trcd.separated("y(t-24) -> y; y(t-168) -> y", "y(t-48)", "y").independent


def test_heirs_of_a_lasting_cause_are_related_at_every_gap():
    model = "w(t-1) -> w; w(t-5) -> x; w(t-9) -> y"
    assert all(trcd.separated(model, f"x(t-{lag})", "y").verdict == "dependent" for lag in range(10))
    assert trcd.separated(model, "x(t-9)", "y", "w(t-9)").independent


@pytest.mark.parametrize("semantics", ["sound", "paper"])
def test_the_oracle_finds_a_week_of_hours(semantics):
    assert arrows(trcd.learn(series(168), semantics=semantics)) == set(series(168).dependencies)


def test_a_model_may_name_a_path_that_no_search_takes():
    model = linked(f"{SPLIT} -> [A].y", "[A].y -> [A].v")
    assert SPLIT not in {str(each.cause) for each in arrows(trcd.learn(model))}  # nor does the oracle's
    statements = {str(each.y): each.to_dict() for each in trcd.implications(model)}
    assert statements["[A].y"]["given"] == [SPLIT]
    assert SPLIT in statements["[A].v"]["x"]
    assert "visits 2 past times" in str(
        trcd.explain(trcd.learn(linked(), hops=4, lag=3), f"{SPLIT} -> [A].y")
    )


def test_a_separating_set_may_pass_through_the_times_of_the_query():
    model = linked("[B, B(t-2)].x -> [B].x")
    x, given, y = (f"[A, A(t-1), AB(t-1), B(t-1){jump}].x" for jump in (", B(t-5)", ", B(t-3)", ""))
    assert [*map(str, trcd.smallest_separating_set(model, x, y, hops=4).given)] == [given]


def test_extend_joins_two_jumps():
    graph = trcd.tagg("x(t-2) -> y; y(t-3) -> v", "Unit", lag=5)
    assert graph.has_edge("[Unit, Unit(t-5)].x", "[Unit, Unit(t-3)].y")


@pytest.mark.parametrize("seed", range(8))
def test_no_ground_graph_with_absences_refutes_a_proof(seed):
    rng = Random(seed)
    model = random_model(rng, entities=2, three_way=False, roles=False, lag=3)
    grounds = random_grounds(rng, model, count=2, absence=0.25, size=2, times=8)
    queries = [random_query(rng, model, hops=3) for _ in range(15)]
    assert not [query for query in queries if trcd.separated(model, *query) and refuted(grounds, *query)]


@pytest.mark.parametrize("seed", range(8))
def test_the_oracle_orients_what_brute_force_compels(seed):
    rng = Random(seed)
    model = random_model(rng, schema=random_schema(rng, entities=2, three_way=False, roles=False), lag=3)
    searched = candidates(model.schema, 3, 3)
    model = trcd.Model(model.schema, tuple(e for e in model.dependencies if e.cause in searched[e.effect]))
    assert arrows(trcd.learn(model)) == frozenset.intersection(*brute_force_class(rng, model))
