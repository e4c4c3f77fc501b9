from functools import partial
from random import Random

import pytest

import trcd_asp as trcd
from tests.reference.models import all_variables, random_schema
from trcd_asp.model.candidates import candidates, variables_by_length
from trcd_asp.model.paths import canonical


def test_the_candidates_of_figure_4(university):
    assert list(map(str, candidates(university.schema, 3, 1)[canonical("Student", "gpa")])) == [
        "[Student, Student(t-1)].gpa",
        "[Student, Takes, Course].difficulty",
        "[Student, Student(t-1), Takes(t-1), Course(t-1)].difficulty",
        "[Student, Takes, Course, Course(t-1)].difficulty",
        "[Student, Takes, Takes(t-1), Course(t-1)].difficulty",
        "[Student, Takes, Takes(t-1), Student(t-1)].gpa",
    ]


def test_too_many_hops_are_refused_before_grounding(university):
    with pytest.raises(trcd.LimitError, match="lower hops"):
        candidates(university.schema, 60, 1)


@pytest.mark.parametrize("hops", [-1, 2.5, "3", True])
def test_hops_must_be_a_count(university, hops):
    with pytest.raises(trcd.InputError, match="hops must be"):
        candidates(university.schema, hops, 1)


@pytest.mark.parametrize("hops", [1, 3, 4, 6])
def test_candidates_grow_in_proportion_to_the_lag(university, hops):
    none, one, twelve = (
        sum(map(len, candidates(university.schema, hops, lag).values())) for lag in (0, 1, 12)
    )
    assert twelve - none == 12 * (one - none) > 0


@pytest.mark.parametrize("seed", range(6))
def test_candidates_are_the_valid_paths_that_visit_one_past_time(seed):
    schema = random_schema(Random(seed), three_way=False)
    for effect, causes in candidates(schema, 4, 3).items():
        searched = {each for each in all_variables(schema, effect.path.base, 4, 3) if len(each.path.past) < 2}
        assert set(causes) == {each for each in searched if each.path.lag or each.owner != effect}
        assert sum(variables_by_length(schema, effect.path.base, 4, 3)) >= len(searched)


@pytest.mark.parametrize("call", [trcd.learn, trcd.implications, partial(trcd.independent_of, y="y")])
def test_a_lag_without_hops_is_an_error(call):
    call("x(t-2) -> y", hops=0)
    with pytest.raises(trcd.InputError, match="lag 2 needs hops of at least 1"):
        call("x(t-2) -> y", hops=0, lag=2)
