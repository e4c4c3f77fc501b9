"""Friendships, one row each or one for each direction."""

import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents, reported, values
from trcd_asp.model.notation import parse_variables
from trcd_asp.tables.terminal_sets import TerminalSets

PEOPLE = pd.DataFrame({"Person": [*"pqrs"], "x": [1, 10, 100, 1000]})
ONCE = [("p", "q", 1), ("r", "q", 2), ("r", "s", 3)]
BACK = [(b, a, years) for a, b, years in ONCE]


def load(rows, cardinality="many", **section):
    end = {"entity": "Person", "cardinality": cardinality}
    friend = {"symmetric": True, "participants": {"a": end, "b": end}, "attributes": ["years"]} | section
    schema = {"entities": {"Person": {"attributes": ["x"]}}, "relationships": {"Friend": friend}}
    ties = pd.DataFrame(rows, columns=["a", "b", "years"])
    return trcd.load_data(schema, {"Person": PEOPLE, "Friend": ties})


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("[Person, Friend, Person].x", [10, 50.5, 505, 100]),
        ("[Person, Friend, Person, Friend, Person].x", [100, 1000, 1, 10]),
        ("[Person, Friend].years", [1, 1.5, 2.5, 3]),
        ("[Friend, Person].x", [5.5, 55, 550]),
    ],
)
def test_a_tie_is_followed_from_either_end(text, means):
    data = load(ONCE)
    ((path, name),) = parse_variables(data.schema, [text])
    assert TerminalSets(data).summary(path).values[name].ravel().tolist() == means


@pytest.mark.parametrize("rows", [BACK, ONCE + BACK, ONCE + ONCE[:1], [*ONCE, ("q", "p", None)]])
def test_the_direction_and_repeats_of_a_row_do_not_matter(rows):
    assert contents(load(rows)) == contents(load(ONCE))


def test_a_tie_to_oneself_is_left_out_and_reported():
    data = load([*ONCE, ("s", "s", 9)])
    assert contents(data) == contents(load(ONCE))
    assert "tie an instance to itself" in reported(data, "dropped")["Friend"]


def test_directions_that_disagree_need_a_merge():
    rows = [*ONCE, ("q", "p", 2)]
    with pytest.raises(trcd.InputError, match=r"different values of 'years':\n +row 1: .*\n +row 4: "):
        load(rows)
    assert values(load(rows, merge="mean"), "Friend", "years") == [1.5, 2, 3]


def test_one_counts_the_ties_at_both_ends():
    assert len(load([ONCE[0], BACK[0], ONCE[2]], "one").tables["Friend"]) == 2
    with pytest.raises(trcd.InputError, match=r'each end is declared "one".*\n +row 1: .*\n +row 2: '):
        load(ONCE[:2], "one")


@pytest.mark.parametrize(
    "others",
    [{}, {"b": {"entity": "Person", "cardinality": "one"}}, {"b": {"entity": "Dog", "cardinality": "many"}}],
)
def test_the_ends_must_be_two_of_a_kind(others):
    with pytest.raises(trcd.InputError, match="Friend: a symmetric relationship needs two participants"):
        load(ONCE, participants={"a": {"entity": "Person", "cardinality": "many"}} | others)
