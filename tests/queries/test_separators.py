from itertools import combinations
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.asp import answer_sets
from tests.reference.models import all_variables

DIAMOND = "A -> B -> D; A -> C -> D; D -> E"


def names(variables):
    return "".join(sorted(variable.attribute for variable in variables))


def sets(*arguments, **options):
    return sorted(names(query.given) for query in trcd.separating_sets(*arguments, **options))


@pytest.mark.parametrize("seed", range(12))
def test_minimal_and_smallest_sets_equal_brute_force(seed):
    rng = Random(seed)
    graph = nx.DiGraph(edge for edge in combinations("ABCDEFG", 2) if rng.random() < 0.4)
    x, y = rng.sample(sorted(graph), 2)
    rest = sorted(set(graph) - {x, y})
    subsets = [set(chosen) for size in range(6) for chosen in combinations(rest, size)]
    separating = [given for given in subsets if nx.is_d_separator(graph, x, y, given)]
    minimal = [given for given in separating if not any(other < given for other in separating)]
    assert sets(graph, x, y) == sorted("".join(sorted(given)) for given in minimal)
    smallest = trcd.smallest_separating_set(graph, x, y)
    assert (smallest and len(smallest.given)) == min(map(len, minimal), default=None)


def test_no_set_and_the_empty_set_are_different_answers():
    assert trcd.smallest_separating_set("A -> B <- C", "A", "C").given == ()
    assert trcd.smallest_separating_set("A -> B <- C", "A", "B") is None
    assert str(trcd.separating_sets("A -> B <- C", "A", "B")) == "No set is proved to separate them."


def test_required_excluded_and_limit():
    assert sets(DIAMOND, "A", "E") == ["BC", "D"]
    assert sets(DIAMOND, "A", "E", required="B") == ["BC", "BD"]
    assert sets(DIAMOND, "A", "E", excluded=["C"]) == ["D"]
    assert len(sets(DIAMOND, "A", "E", limit=1)) == 1
    with pytest.raises(trcd.InputError, match="limit must be"):
        trcd.separating_sets(DIAMOND, "A", "E", limit=0)


def test_a_set_may_lie_deeper_than_the_query():
    found = trcd.smallest_separating_set("w(t-1) -> x; w(t-1) -> y", "x(t-1)", "y(t-1)")
    assert str(found) == "x(t-1) _||_ y(t-1) | w(t-2)"


@pytest.mark.parametrize("semantics", ["sound", "paper"])
def test_everything_independent_is_what_separated_proves(university, semantics):
    y, given = "[Student].gpa", "[Student, Student(t-1), Takes(t-1), Course(t-1)].difficulty"
    options = {"hops": 4, "semantics": semantics}
    others = [x for x in all_variables(university.schema, "Student", 4, 1) if str(x) not in (y, given)]
    expected = {x for x in others if trcd.separated(university, x, y, given, **options)}
    assert 0 < len(expected) < len(others)
    assert {query.x[0] for query in trcd.independent_of(university, y, given, **options)} == expected


def test_plain_clingo_solves_the_program_to_the_same_answers():
    program = trcd.independent_of(DIAMOND, "E", "D").program()
    assert program.startswith("% clingo 0 ")
    assert answer_sets("", program, "found") == [[f'found(base("Unit"),"{name}")'] for name in "ABC"]


def test_a_time_out_is_undecided():
    with pytest.raises(trcd.LimitError, match="undecided"):
        sets(DIAMOND, "A", "E", time_limit=0)
