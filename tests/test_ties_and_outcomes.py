"""Each part of the product against brute force, with symmetric relationships and final attributes."""

from random import Random

import numpy as np
import pytest

import trcd_asp as trcd
from benchmarks.separation import soundness
from tests.frames import contents
from tests.reference.equivalence import brute_force_class
from tests.reference.ground import random_grounds, refuted
from tests.reference.models import (
    _may_cause,
    all_paths,
    all_variables,
    random_model,
    random_query,
    random_schema,
    restless_model,
    with_ties_and_outcomes,
)
from tests.reference.skeletons import random_skeleton
from tests.reference.witnesses import check_witness
from tests.tables.arrays import as_data
from trcd_asp.model.candidates import candidates, variables_by_length
from trcd_asp.tables.terminal_sets import TerminalSets

SEEDS = pytest.mark.parametrize("seed", range(10))


def restless(seed):
    rng = Random(seed)
    return rng, restless_model(rng, ties_and_outcomes=True)


def plain(seed):
    rng = Random(seed)
    schema = with_ties_and_outcomes(rng, random_schema(rng, entities=rng.choice((1, 1, 2)), three_way=False))
    return rng, random_model(rng, schema=schema, lag=seed % 2, dependencies=rng.randint(1, 5))


@SEEDS
def test_the_candidates(seed):
    schema = restless(seed)[1].schema
    for effect, causes in candidates(schema, 4, 1).items():
        searched = all_variables(schema, effect.path.base, 4, 1)
        possible = {each for each in searched if each.path.lag or each.owner != effect}
        assert set(causes) == {each for each in possible if _may_cause(schema, each, effect)}
        assert sum(variables_by_length(schema, effect.path.base, 4, 1)) >= len(searched)


@SEEDS
def test_terminal_sets(seed):
    rng, model = restless(seed)
    skeleton = random_skeleton(rng, model.schema, times=2, size=6, handover=0.5)
    data, listed = as_data(skeleton)
    sets = TerminalSets(data, most_pairs=100 if seed % 2 else None)
    paths = all_paths(model.schema, rng.choice([name for name in listed if listed[name]]), 5, 1)
    for path in sorted(rng.sample(paths, min(20, len(paths)))):
        found = [
            {listed[path.item][row] for row in np.flatnonzero(rows)} for rows in sets.matrix(path).toarray()
        ]
        expected = [skeleton.terminal_set(start, path) for start in listed[path.base]]
        assert found == expected
        assert sets.summary(path).size.tolist() == [*map(len, expected)]


def test_no_refuted_query_is_called_independent():
    counts = soundness(600, seed=1, queries_a_model=40, ties_and_outcomes=True)
    assert (counts["refuted"], counts["refuted, yet called independent"]) == (600, 0)
    assert (
        min(counts["refuted, with a final attribute"], counts["refuted, with a symmetric relationship"]) > 200
    )


@SEEDS
def test_whatever_a_random_skeleton_connects_has_a_witness(seed):
    rng, model = restless(seed)
    grounds = random_grounds(rng, model, 3, size=2, times=2 + model.lag)
    queries = (random_query(rng, model) for _ in range(500))
    query = next(query for query in queries if refuted(grounds, *query))
    check_witness(model, *query, trcd.separated(model, *query).witness().to_dict())


@SEEDS
def test_no_ground_graph_refutes_an_implication(seed):
    rng, model = restless(seed)
    grounds = random_grounds(rng, model, 4, size=3, times=2 + model.lag, absence=0.2, handover=0.5, gaps=True)
    for found in trcd.implications(model, hops=2):
        assert not refuted(grounds, found.x, (found.y,), found.given), found


@SEEDS
def test_the_class_and_the_oracle(seed):
    rng, model = plain(seed)
    expected = brute_force_class(rng, model, skeletons=100)
    assert {frozenset(each.dependencies) for each in trcd.equivalent_models(model)} == expected
    edges = trcd.learn(model, hops=3).dependencies
    assert {edge.dependency.adjacency for edge in edges} == model.adjacencies
    assert {edge.dependency for edge in edges if edge.oriented} <= frozenset.intersection(*expected)


@SEEDS
def test_simulated_tables_obey_the_schema_and_load_back(seed, tmp_path):
    model = plain(seed)[1]
    data = trcd.simulate(model, seed=seed, periods=4, instances=12, skeleton=["varied", "poisson"][seed % 2])
    loaded = trcd.load_data(trcd.write_tables(data, tmp_path, model.dependencies))
    assert not {"merged", "dropped"} & {finding.kind for finding in loaded.findings}
    assert {name: len(table) for name, table in loaded.tables.items()} == {
        name: len(table) for name, table in data.tables.items()
    }
    for name, item in model.schema.items.items():
        assert (loaded.schema[name].symmetric, loaded.schema[name].final) == (item.symmetric, item.final)
    assert contents(trcd.load_data(trcd.write_tables(loaded, tmp_path / "again"))) == contents(loaded)


@SEEDS
def test_exports_load_back(seed, tmp_path):
    model = plain(seed)[1]
    trcd.save(model, tmp_path / "model.dot")
    trcd.save(model, tmp_path / "model.toml")
    trcd.save(trcd.learn(model, hops=1), tmp_path / "result.json")
    assert trcd.load_model(tmp_path / "model.dot") == model == trcd.load_model(tmp_path / "model.toml")
    assert trcd.load_result(tmp_path / "result.json").schema == model.schema
