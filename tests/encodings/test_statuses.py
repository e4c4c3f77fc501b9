"""What withholds an arrow that the searches have graded."""

import pytest

from tests.asp import atoms


def statuses(facts):
    return [atom.split('"')[1] for atom in atoms("orientation/statuses", facts, "arrow_status")]


@pytest.mark.parametrize(
    ("grade", "status"),
    [
        ("unidentifiable", "conflict"),
        ("weak", "conflict"),
        *((same, same) for same in ("oriented", "undecided")),
    ],
)
def test_a_turned_arrow_of_an_overruled_triple_is_in_conflict(grade, status):
    graded = f'graded(a,b,"{grade}"; b,c,"{grade}"; c,d,"{grade}").'
    assert statuses(graded + "given_up(a,b,c).") == [status, status, grade]


def test_doubt_spreads_along_open_edges_and_no_further():
    graded = 'graded(a,b,"unidentifiable"; c,b,"unidentifiable"; c,d,"oriented"; d,e,"unidentifiable").'
    assert statuses(graded + "unjudged(b,a).") == ["weak", "weak", "oriented", "unidentifiable"]
    assert "weak" not in statuses(graded + "unjudged(c,d).")
    assert statuses(graded + "unjudged(b,a). given_up(a,b,x).")[:2] == ["conflict", "unidentifiable"]


@pytest.mark.parametrize(
    ("facts", "status"),
    [
        ("plausible(b,a). unaided(a,b).", "weak"),
        ("plausible(a,b). unaided(a,b).", "oriented"),
        ("plausible(b,a).", "oriented"),
    ],
)
def test_a_plausible_reverse_withholds_only_what_the_data_alone_would_draw(facts, status):
    assert statuses('graded(a,b,"oriented").' + facts) == [status]
