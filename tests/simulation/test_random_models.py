from collections import Counter

import pytest

import trcd_asp as trcd
from trcd_asp.model.validity import validate


@pytest.mark.parametrize("seed", range(30))
def test_models_follow_section_8_1(seed):
    entities, dependencies = 1 + seed % 3, 1 + seed // 3
    model = trcd.random_model(entities, dependencies, seed=seed)
    validate(model.schema, model.dependencies)
    assert (len(model.schema.entities), len(model.schema.relationships)) == (entities, entities - 1)
    assert len({dependency.adjacency for dependency in model.dependencies}) == dependencies
    assert max(Counter(effect for _, effect in model.dependencies).values()) <= 3
    assert model.lag == 1
    assert model.hops <= 3


def test_items_have_two_attributes_on_average():
    counts = [
        len(item.attributes)
        for seed in range(100)
        for item in trcd.random_schema(3, seed=seed).items.values()
    ]
    assert min(counts) == 1
    assert sum(counts) / len(counts) == pytest.approx(2, abs=0.15)


def test_the_seed_decides_the_model():
    assert trcd.random_model(seed=1) == trcd.random_model(seed=1) != trcd.random_model(seed=2)


def test_a_static_model_on_a_given_schema(university):
    model = trcd.random_model(dependencies=1, lag=0, schema=university.schema)
    assert (model.schema, model.lag, len(model.dependencies)) == (university.schema, 0, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entities": 1, "dependencies": 50}, "found no model with 50 dependencies"),
        ({"entities": 0}, "entities must be"),
        ({"entities": 27}, "at most 26"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_impossible_requests_are_refused(options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.random_model(**options)
