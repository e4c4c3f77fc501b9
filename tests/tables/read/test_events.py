import numpy as np
import pandas as pd

import trcd_asp as trcd
from tests.frames import linked, reported

ORDERS = pd.DataFrame({"Order": [1, 2, 3], "year": [2020, 2022, 2021], "discount": [10, 20, 30]})
LINES = pd.DataFrame(
    {"Line": [1, 2, 3, 4], "Order": [1, 2, 2, 3], "Product": list("abab"), "n": [5, 6, 7, 8]}
)
PRODUCTS = pd.DataFrame({"Product": ["a", "b"], "weight": [1, 2]})


def shop(tables=(), entities=(), **relationships):
    schema = {
        "time": "year",
        "entities": {
            "Order": {"attributes": "discount"},
            "Product": {"attributes": "weight"},
            "Line": {"attributes": "n"},
        }
        | dict(entities),
        "relationships": {
            "Of": {"table": "Line", "participants": {"Line": "one", "Order": "many"}},
            "For": {"table": "Line", "participants": {"Line": "one", "Product": "many"}},
        }
        | relationships,
    }
    return trcd.load_data(schema, {"Order": ORDERS, "Line": LINES, "Product": PRODUCTS} | dict(tables))


def test_lines_and_their_links_take_the_period_of_their_order():
    data = shop()
    assert [item.name for item in data.schema.items.values() if item.timeless] == ["Product"]
    assert data.schema["Line"].fixed == ()
    assert data.tables["Line"].time.tolist() == data.tables["For"].time.tolist() == [0, 1, 2, 2]
    assert linked(data, "Of", "Order", "discount") == [10, 30, 20, 20]
    assert linked(data, "For", "Line", "n") == [5, 8, 6, 7]
    assert "period of the event" in reported(data, "time")["Line"]


def test_the_attributes_of_a_link_to_an_event_are_not_fixed():
    data = shop(
        Has={"table": "Line", "participants": {"Order": "many", "Product": "many"}, "attributes": "n"}
    )
    assert (data.schema["Has"].fixed, data.tables["Has"].time.tolist()) == ((), [0, 1, 2, 2])


def test_a_further_table_of_an_event_is_not_fixed():
    order = {"attributes": {"discount": {}, "tip": {"table": "tips"}}}
    data = shop({"tips": pd.DataFrame({"Order": [1, 2], "tip": [3, 4]})}, {"Order": order})
    assert (data.schema["Order"].fixed, linked(data, "Of", "Order", "tip")) == ((), [3, None, 4, 4])


def test_lines_of_no_dated_order_are_left_out_and_reported():
    data = shop({"Order": ORDERS[:2]})
    assert linked(data, "For", "Line", "n") == [5, 6, 7]
    assert (
        "1 of 4 rows (25%) were left out: they belong to no dated event" in reported(data, "dropped")["Line"]
    )


def test_what_is_declared_timeless_or_belongs_to_something_lasting_stays_fixed():
    assert shop(entities={"Line": {"attributes": "n", "time": False}}).schema["Line"].timeless
    assert shop({"Order": pd.concat([ORDERS, ORDERS.assign(year=2023)])}).schema["Line"].timeless


def test_what_has_links_at_other_times_stays_fixed():
    counts = pd.DataFrame({"Line": 1, "Product": "a", "year": [2020, 2021]})
    data = shop({"Counts": counts}, Counts={"participants": {"Line": "many", "Product": "many"}})
    assert data.schema["Line"].timeless


def test_an_order_may_cause_its_lines():
    random = np.random.default_rng(0)
    orders = pd.DataFrame(
        {"Order": range(200), "year": np.arange(200) // 20, "discount": random.normal(size=200)}
    )
    lines = pd.DataFrame({"Line": range(2000), "Order": np.arange(2000) // 10})
    lines["n"] = orders.discount.to_numpy()[lines.Order] + random.normal(size=2000)
    schema = {
        "time": "year",
        "entities": {"Order": {"attributes": "discount"}, "Line": {"attributes": "n"}},
        "relationships": {"Of": {"table": "Line", "participants": {"Line": "one", "Order": "many"}}},
    }
    result = trcd.learn(trcd.load_data(schema, {"Order": orders, "Line": lines}))
    assert [str(edge.dependency) for edge in result.dependencies] == [
        "[Line, Of, Order].discount -> [Line].n"
    ]
