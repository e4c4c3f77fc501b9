import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd


def learned(frame, plain, formula, time=False, **options):
    attributes = {name: {} for name in plain} | {"d": {"formula": formula}}
    schema = {"time": time, "entities": {"Unit": {"attributes": attributes}}}
    return trcd.learn(trcd.load_data(schema, {"Unit": frame}), **options)


def pairs(dependencies):
    return {"".join(sorted(variable.attribute for variable in each)) for each in dependencies}


def edges(result):
    return pairs(edge.dependency for edge in result.dependencies)


def by_definition(result):
    return pairs(pair for pair, reason in result.untestable.items() if "by definition" in reason)


def with_effect(formula, cause):
    z, u, *noise = np.random.default_rng(0).normal(size=(5, 1500))
    frame = pd.DataFrame({"z": z, "u": u, "a": 20 + 2 * z + 2 * noise[0], "b": 10 + u + noise[1]})
    values = frame.eval(formula if cause == "d" else cause)
    return frame.assign(w=values / values.std() + noise[2])


@pytest.mark.parametrize("formula", ["a / b", "a - b"])
@pytest.mark.parametrize("cause", "ad")
def test_an_attribute_and_its_parts_each_keep_their_own_edges(formula, cause):
    result = learned(with_effect(formula, cause), "zuabw", formula)
    assert edges(result) == {"az", "bu", f"{cause}w"}
    assert by_definition(result) == {"ad", "bd"}
    assert not result.clashes


@pytest.mark.parametrize("test", ["adaptive", "paper"])
def test_the_causes_of_a_part_that_is_no_attribute_are_its_own(test):
    result = learned(with_effect("a - b", "d"), "zubw", "a - b", test=test)
    assert edges(result) == {"dz", "bu", "dw"}
    assert by_definition(result) == {"bd"}


@pytest.mark.parametrize(("plain", "expected"), [("zw", {"dz", "dw"}), ("zwy", {"yz", "yy", "dw"})])
def test_a_growth_is_tied_to_its_level_at_every_lag(plain, expected):
    z, first, second = np.random.default_rng(0).normal(size=(3, 30, 40))
    growth, (unit, time) = np.roll(z, 1, axis=1) + first, np.indices(z.shape)
    grids = {"Unit": unit, "t": time, "z": z, "w": growth + second, "y": np.cumprod(1 + growth / 100, axis=1)}
    result = learned(
        pd.DataFrame({name: grid.ravel() for name, grid in grids.items()}), plain, "growth(y)", "t"
    )
    assert edges(result) == expected
    assert by_definition(result) == ({"dy"} if "y" in plain else set())
