import pytest

import trcd_asp as trcd
from trcd_asp.model.candidates import candidates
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
