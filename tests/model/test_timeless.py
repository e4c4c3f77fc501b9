"""`time = false` means the same to a model as to its tables."""

import tomllib

import pytest

import trcd_asp as trcd

LOANS = """
dependencies = ["[Firm, Loan, Bank].size -> [Firm].age"]
[entities.Bank]
time = false
attributes = ["size"]
fixed = ["size"]
[entities.Firm]
time = false
attributes = ["age"]
fixed = ["age"]
[relationships.Loan]
time = false
participants = { Firm = "many", Bank = "many" }
"""


def test_an_export_with_timeless_items_loads_again():
    model = trcd.load_model(tomllib.loads(LOANS))
    assert all(item.timeless for item in model.schema.items.values())
    assert trcd.load_model(tomllib.loads(trcd.to_toml(model))) == model


@pytest.mark.parametrize(
    ("top", "x", "timeless"),
    [
        ({"time": "year"}, {}, True),
        ({"time": "year"}, {"table": "more", "time": False}, True),
        ({"time": "year"}, {"table": "more"}, False),
        ({}, {}, False),
    ],
)
def test_attributes_are_fixed_only_where_no_table_can_date_them(top, x, timeless):
    item = trcd.load_model({**top, "entities": {"A": {"time": False, "attributes": {"x": x}}}}).schema["A"]
    assert (item.timeless, item.fixed) == (timeless, ("x",) * timeless)


def test_a_stored_model_in_which_an_undated_attribute_varies_opens_whole():
    dependencies = ["[A, A(t-1)].x -> [A].y", "[A, R, B].z -> [A].x"]
    model = trcd.load_model(
        {
            "time": "year",
            "dependencies": dependencies,
            "entities": {"A": {"time": False, "attributes": ["x", "y"]}, "B": {"attributes": ["z"]}},
            "relationships": {"R": {"participants": {"A": "many", "B": "many"}}},
        }
    )
    assert {*map(str, model.dependencies)} == {*dependencies}
    assert not model.schema["A"].lifelong
