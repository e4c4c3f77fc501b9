"""How the edges that are kept set the level."""

import pytest
from trcd_asp.learning.multiplicity import FalseDiscoveries

from trcd_asp.citests.protocol import Outcome
from trcd_asp.model.paths import canonical


def level(p_value, statistic):
    edge = canonical("Unit", "x"), canonical("Unit", "y"), Outcome(p_value, statistic=statistic)
    return FalseDiscoveries({"Unit": 1000}, {"Unit": 500}, 0.05).levels([edge] * 100)["Unit"]


def test_doubtful_edges_give_the_level_of_benjamini_and_hochberg():
    assert level(1e-3, 11) == pytest.approx(0.05 * 100 / 1000)


def test_the_stronger_the_edges_the_less_they_raise_the_level():
    assert level(1e-3, 11) > level(1e-9, 37) == level(1e-20, 87) > level(1e-90, 400) > level(0, 2000)
