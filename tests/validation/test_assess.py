import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from trcd_asp.citests.protocol import Outcome
from trcd_asp.simulation.values import simulate


@pytest.fixture(scope="module")
def chain():
    """A -> B -> C -> D, with a column of noise and one that the models leave out."""
    noise = np.random.default_rng(0).normal(size=(2000, 6))
    noise[:, :4] = noise[:, :4].cumsum(axis=1)
    return pd.DataFrame(noise, columns=[*"ABCD", "noise", "other"])


def texts(dependencies):
    return [f"{cause.attribute} -> {effect.attribute}" for cause, effect in dependencies]


def test_the_true_model_stands(chain):
    found = trcd.assess("A -> B -> C -> D", chain)
    assert found.verdict == "not rejected"
    assert len(found.checks) == 3
    assert not found.missing and not found.superfluous and not found.untestable


def test_one_missing_dependency_explains_several_violations(chain):
    found = trcd.assess("A -> B -> C; noise -> D; A -> D", chain)
    assert found.verdict == "rejected"
    assert len(found.violations) > 1
    assert texts(gap.dependency for gap in found.missing) == ["C -> D"]
    assert sorted(texts(found.superfluous)) == ["A -> D", "noise -> D"]
    assert "Most likely missing:\n  C -> D  (" in str(found)


def test_a_missing_dependency_whose_reverse_would_close_a_cycle(chain):
    (gap,) = trcd.assess("A -> noise -> B", chain).missing
    assert texts([gap.dependency]) == ["A -> B"]
    assert not gap.reversible


def test_linked_tables(university):
    data = simulate(university, seed=1)
    assert trcd.assess(university, data).verdict == "not rejected"
    for kept, dropped in (university.dependencies, university.dependencies[::-1]):
        found = trcd.assess(replace(university, dependencies=(kept,)), data)
        assert found.missing[0].dependency.adjacency == dropped.adjacency


def test_holms_correction(chain):
    def test(x, y, given):
        return Outcome({"AB": 0.03, "AC": 0.004, "BC": 0.02}["".join(sorted(x.attribute + y.attribute))])

    found = trcd.assess("A; B; C", chain, alpha=0.02, test=test)
    assert [check.adjusted for check in found.checks] == pytest.approx([0.012, 0.04, 0.04])
    assert len(found.violations) == 1


def test_the_untestable_is_neither_confirmed_nor_superfluous(chain):
    found = trcd.assess("A -> B -> C", chain.assign(C=1.0))
    assert found.verdict == "untestable"
    assert len(found.untestable) == 2
    assert not found.superfluous
    assert all(entry["reason"] for entry in found.to_dict()["untestable"])


def test_a_model_without_implications_is_untestable(chain):
    assert "it implies no independence" in str(trcd.assess("A -> B", chain))


def test_names_are_matched_to_the_tables(chain):
    data = trcd.load_data({"entities": {"Patient": {"attributes": list("ABC")}}}, {"Patient": chain})
    assert trcd.assess("a -> b -> c", data).to_dict()["implications"][0]["given"] == ["[Patient].B"]
    with pytest.raises(trcd.InputError, match=r"does not fit the tables.*'nosie'; did you mean 'noise'"):
        trcd.assess("A -> nosie", chain)


def test_a_level_out_of_range(chain):
    with pytest.raises(trcd.InputError, match="alpha"):
        trcd.assess("A -> B", chain, alpha=5)


def test_the_command(cli, chain, tmp_path):
    chain.to_csv(tmp_path / "chain.csv", index=False)
    code, output, _ = cli("assess", "A -> B; C", tmp_path / "chain.csv", "--json")
    assert code == 0
    assert json.loads(output)["verdict"] == "rejected"


def test_a_missing_dependency_that_fits_either_way(chain):
    assert "or its reverse" in str(trcd.assess("A; B", chain))


def test_dependent_peers_point_to_a_common_cause(university):
    def peers_only(x, y, given):
        return Outcome(0.0 if x.owner == y and not x.path.lag else 1.0)

    data = simulate(university, seed=0, periods=5)
    (gap,) = trcd.assess(university, data, hops=4, test=peers_only).missing
    assert gap.dependency is None
    assert str(gap).startswith("a common cause of")


def test_a_stand_in_for_the_missing_cause_is_not_listed(chain):
    def test(x, y, given):
        stands_in = x.attribute == "A" and "B" not in [other.attribute for other in given]
        p_value = 1e-9 if stands_in else 1e-6 if x.attribute == "B" else 1.0
        return Outcome(p_value if y.attribute == "D" else 1.0)

    found = trcd.assess("A -> C <- B; C -> D", chain, test=test)
    assert texts(gap.dependency for gap in found.missing) == ["B -> D"]
