"""When a context gives way to an attribute, and when it does not."""

import numpy as np
import pandas as pd

import trcd_asp as trcd
from benchmarks.calibration import panel
from tests.samples import noise, pairs


def visits(seed, **attributes):
    """Each of 60 customers visits 10 of 300 shops. An attribute is a function of the shops and a noise."""
    customer = np.arange(600) // 10
    shop = np.random.default_rng(seed).permutation(600) // 2
    columns = {
        name: value(shop, noise(seed + n, 600)) for n, (name, value) in enumerate(attributes.items(), 1)
    }
    schema = {
        "entities": {"Customer": {"key": "customer"}, "Shop": {"key": "shop"}},
        "relationships": {
            "Visit": {"participants": {"Customer": "many", "Shop": "many"}, "attributes": [*attributes]}
        },
    }
    tables = {
        "Customer": pd.DataFrame({"customer": range(60)}),
        "Shop": pd.DataFrame({"shop": range(300)}),
        "Visit": pd.DataFrame({"customer": customer, "shop": shop, **columns}).drop_duplicates(
            ["customer", "shop"]
        ),
    }
    return trcd.load_data(schema, tables=tables)


def test_weather_that_is_much_the_same_everywhere_goes_before_the_period():
    rain = noise(0, 300, 1) + 0.1 * noise(1, 300, 3)
    data = panel(rain=rain, delay=0.5 * rain + noise(2, 300, 1) + noise(3, 300, 3))
    assert pairs(trcd.learn(data)) == {"delay-rain"}
    assert pairs(trcd.learn(data, context=["period"])) == set()


def test_a_shock_that_dwarfs_two_attributes_does_not_join_them():
    x, y = 4 * noise(0, 100, 1) + noise(1, 2, 100, 5)
    assert pairs(trcd.learn(panel(x=x, y=y))) == set()


def test_holding_one_neighbour_does_not_make_the_peers_at_another_alike():
    data = visits(0, spent=lambda shop, own: 2 * noise(9, 300)[shop] + own)
    result = trcd.learn(data)
    assert ([each.kind for each in result.context], result.dependencies) == (["neighbour"], ())
    assert trcd.ci_test(data, "[Visit, Customer, Visit].spent", "[Visit].spent").p_value > 0.01


def test_shocks_do_not_hide_that_instances_differ():
    def holds_instances(seed):
        values = 0.5 * noise(seed, 3, 1, 10) + 3 * noise(seed + 10, 3, 50, 1) + noise(seed + 20, 3, 50, 10)
        for time in range(1, 50):
            values[:, time] += 0.5 * values[:, time - 1]
        result = trcd.learn(panel(**dict(zip("xyz", values, strict=True))), lag=1)
        return {each.kind for each in result.context} >= {"instance", "period"}

    assert all(map(holds_instances, range(5)))


def test_instances_are_held_where_no_two_periods_are_adjacent():
    x, y = noise(0, 2, 8, 40) + 3 * noise(1, 40)
    time, key = np.indices(x.shape).reshape(2, -1)
    frame = pd.DataFrame({"year": 1952 + 5 * time, "country": key, "x": x.ravel(), "y": y.ravel()})
    result = trcd.learn(trcd.load_data(frame, time="year", key="country"))
    assert (pairs(result), [each.kind for each in result.context]) == (set(), ["instance"])
