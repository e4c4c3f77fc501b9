"""Fixed attributes whose causes hold other instances at other times."""

from dataclasses import replace
from random import Random

import networkx as nx
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.reference.models import restless_model
from tests.reference.witnesses import check_witness
from trcd_asp.model.model import Model
from trcd_asp.model.validity import read_query

RATE, SIZE = "[Loan].rate", "[Loan, Bank].size"
FORMER_SIZE, OTHER_SIZE = "[Loan, Loan(t-1), Bank(t-1)].size", "[Loan, Firm, Loan, Bank].size"


def fixed(*names):
    return {"attributes": [*names], "fixed": [*names]}


def loans(*dependencies, **key):
    loan = {"participants": {"Bank": "many", "Firm": "many"}, **fixed("rate"), **key}
    return {
        "time": "t",
        "entities": {"Bank": fixed("size", "staff"), "Firm": fixed("age")},
        "relationships": {"Loan": loan},
        "dependencies": [f"{SIZE} -> {RATE}", *dependencies],
    }


def timeless_loans(*timeless):
    """A firm's age is caused by the size of its banks, along loans that have no time column."""
    model = trcd.load_model(loans())
    entities = tuple(replace(item, timeless=item.name in timeless) for item in model.schema.entities)
    links = tuple(replace(item, timeless=True) for item in model.schema.relationships)
    schema = replace(model.schema, entities=entities, relationships=links)
    (cause,), (effect,) = read_query(schema, "[Firm, Loan, Bank].size", "[Firm].age")
    return Model(schema, (trcd.Dependency(cause, effect),))


def witness(model, *query):
    model = trcd.load_model(model)
    answer = trcd.separated(model, *query)
    assert answer.verdict == "dependent"
    found = answer.witness().to_dict()
    check_witness(model, answer.query.x, answer.query.y, answer.query.given, found)
    return found["tables"]


@pytest.mark.parametrize("x", [FORMER_SIZE, OTHER_SIZE], ids=["a lag in the query", "no lag anywhere"])
def test_a_former_holder_is_a_cause_only_of_a_link_that_can_change_hands(x):
    rows = witness(loans(key="id"), x, RATE, SIZE)["Loan"]
    assert len({row["Bank"] for row in rows if row["Loan"] == "l1"}) == 2
    assert trcd.separated(loans(), x, RATE, SIZE)


def test_a_given_fixed_attribute_joins_the_holders_of_all_times():
    query = OTHER_SIZE, SIZE, RATE
    assert witness(loans(key="id"), *query)
    assert trcd.separated(loans(), *query)


def test_two_links_share_a_former_holder():
    query = "[Loan, Firm, Loan].rate", RATE, [SIZE, OTHER_SIZE]
    assert witness(loans(key="id"), *query)
    assert trcd.separated(loans(), *query)


def test_a_link_keeps_its_participants_in_a_witness_that_needs_no_more():
    rows = witness(loans(key="id"), FORMER_SIZE, RATE)["Loan"]
    assert len({(row["Bank"], row["Firm"]) for row in rows}) == 1


def test_a_timeless_link_is_absent_with_its_participant():
    query = "[Firm, Loan, Bank, Loan, Firm].age", "[Firm].age", "[Firm, Loan, Bank].size"
    assert len({row["time"] for row in witness(timeless_loans(), *query)["Loan"]}) == 2
    assert trcd.separated(timeless_loans("Bank"), *query)


def test_implications_keep_only_what_holds_of_such_an_attribute():
    def screened(model, y):
        return {str(x) for each in trcd.implications(model, hops=4) if str(each.y) == y for x in each.x}

    model = loans("[Bank].staff -> [Bank].size", key="id")
    assert screened(model, RATE) == {"[Loan, Bank].staff", "[Loan, Firm].age"}
    peers = "[Firm, Loan, Bank, Loan, Firm].age"
    assert peers in screened(timeless_loans("Bank"), "[Firm].age")
    assert peers not in screened(timeless_loans(), "[Firm].age")


@pytest.mark.parametrize("seed", [8, 16, 40, 44, 54])
def test_parents_of_other_times_leave_the_oracle_no_further_adjacency(seed):
    model = restless_model(Random(seed))
    assert {edge.dependency.adjacency for edge in trcd.learn(model, hops=3).dependencies} == model.adjacencies


def test_the_ground_graph_of_tables_has_every_holder_as_a_parent():
    model = loans(key="id")
    tables = {
        "Bank": pd.DataFrame({"Bank": ["old", "new"], "size": [1, 2], "staff": [3, 4]}),
        "Firm": pd.DataFrame({"Firm": ["f"], "age": [1]}),
        "Loan": pd.DataFrame({"id": 7, "t": [1, 2], "Bank": ["old", "new"], "Firm": "f", "rate": 5}),
    }
    graph = trcd.ground_graph(model, trcd.load_data(model, tables))
    (rate,) = (node for node in graph if node.attribute == "rate")
    assert {graph.nodes[node]["key"] for node in nx.ancestors(graph, rate)} == {"old", "new"}


def test_a_given_fixed_attribute_of_the_base_blocks_at_every_time():
    model = {
        "entities": {"A": {"attributes": ["f", "g", "y"], "fixed": ["f", "g"]}},
        "dependencies": ["f -> g", "g -> y", "y(t-1) -> y"],
    }
    assert trcd.separated(model, "y", "f", "g")
