import json
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import trcd_asp as trcd
from benchmarks.calibration import lasting, panel
from tests.samples import chain, league, load_long, long_table, noise
from trcd_asp.citests.choice import choose_test
from trcd_asp.model.paths import canonical


def p_value(data, x, y, given=(), **options):
    return trcd.ci_test(data, x, y, given=given, **options).p_value


def test_on_independent_rows_it_is_the_t_test_widened_by_hc3():
    x, y = np.random.default_rng(0).choice([-1.0, 1.0], (2, 200))
    y[:40] = x[:40]
    expected = stats.pearsonr(x, y)
    verdict = trcd.ci_test(pd.DataFrame({"x": x, "y": y}), "x", "y")
    robust = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3", use_t=True)
    assert verdict.p_value == pytest.approx(robust.pvalues[1], rel=1e-2)
    assert (verdict.strength, verdict.sign, verdict.rows) == (pytest.approx(expected.statistic, 1e-4), 1, 200)


def test_a_chain_is_blocked_by_its_middle():
    assert p_value(chain(), "a", "c") < 1e-20
    assert p_value(chain(), "a", "c", ["b"]) > 0.05


@pytest.mark.parametrize("test", ["adaptive", "linear", "nonlinear", "paper"])
def test_shift_and_scale_change_nothing(test):
    frame = chain()
    moved = frame * [1e-9, -3, 1e12] + [0, 1e6, 5]
    assert p_value(moved, "a", "b", "c", test=test) == pytest.approx(
        p_value(frame, "a", "b", "c", test=test), 1e-3
    )


def test_finds_an_effect_beside_shocks():
    shocks, (x, y) = 3 * noise(0, 50, 1), noise(1, 2, 50, 8)
    assert p_value(panel(x=x + shocks, y=y + 0.4 * x + shocks), "x", "y") < 1e-8


def test_finds_a_cause_that_varies_only_over_time():
    x = np.tile(noise(0, 60, 1), 10)
    assert p_value(panel(x=x, y=0.5 * x + noise(1, 60, 10)), "x", "y") < 1e-8


def test_finds_an_effect_between_two_autocorrelated_series():
    random = np.random.default_rng(0)
    x = lasting(random, 300, 1, 0.7)
    assert p_value(panel(x=x, y=0.6 * x + lasting(random, 300, 1, 0.7)), "x", "y") < 1e-6


def test_finds_that_peers_are_alike():
    team = np.arange(400) % 80
    data = league(team, {"size": noise(0, 80)}, {"skill": noise(1, 80)[team] + noise(2, 400)})
    assert p_value(data, "[Player, PlaysFor, Team, PlaysFor, Player].skill", "[Player].skill") < 1e-8


def test_one_wild_row_is_no_evidence():
    frame = pd.DataFrame(noise(0, 300, 2), columns=["x", "y"])
    frame.loc[0] = 987_654
    assert p_value(frame, "x", "y") > 0.05


def test_labels_are_no_numbers():
    colour = np.random.default_rng(0).choice(["blue", "green", "red"], 300)
    frame = pd.DataFrame({"colour": colour, "size": (colour == "green") + noise(1, 300)})
    frame["large"] = frame["size"] > 0.5
    assert p_value(frame, "colour", "size") < 1e-8
    assert p_value(frame, "size", "colour") < 1e-8
    assert p_value(frame, "large", "colour") < 1e-6
    assert [trcd.ci_test(frame, x, "size").sign for x in ("colour", "large")] == [0, 1]


@pytest.mark.parametrize(("x", "y"), ["xy", "yx"])
def test_only_the_linear_test_misses_a_parabola(x, y):
    values = np.linspace(-2, 2, 400)
    frame = pd.DataFrame({"x": values, "y": values**2 + 0.5 * noise(0, 400)})
    assert p_value(frame, x, y, test="linear") > 0.05
    assert p_value(frame, x, y) < 1e-10
    assert p_value(frame, x, y, test="nonlinear") < 1e-10


def test_the_nonlinear_test_holds_a_curve_fixed():
    z, x, y = noise(0, 3, 800)
    frame = pd.DataFrame({"x": z**2 + x, "y": z**2 + y, "z": z})
    assert p_value(frame, "x", "y", "z", test="linear") < 1e-10
    assert p_value(frame, "x", "y", "z") > 0.05
    assert p_value(frame, "x", "y", "z", test="nonlinear") > 0.05


def test_an_empty_set_keeps_its_row_and_a_missing_value_does_not():
    team, skill = np.arange(120) % 60, 50 + noise(0, 120)
    skill[team < 10] = np.nan
    data = league(team, {"wins": noise(1, 100)}, {"skill": skill})
    question = data, "[Team, PlaysFor, Player].skill", "[Team].wins"
    assert trcd.ci_test(*question).rows == 90
    assert trcd.ci_test(*question, test="paper").rows == 50


def test_a_lag_crosses_no_gap():
    frame = long_table(x=noise(0, 6, 20), y=noise(1, 6, 20)).query("time != 2")
    assert trcd.ci_test(load_long(frame), "x(t-1)", "y").rows == 3 * 20


def test_a_fixed_effect_counts_once():
    x, y = np.broadcast_to(noise(0, 2, 1, 30), (2, 10, 30))
    assert trcd.ci_test(load_long(long_table(x=x, y=y)), "x", "y").rows == 30


@pytest.mark.parametrize(
    ("column", "given", "reason"),
    [
        (lambda frame: frame.b.where(frame.index < 3), (), "seen together on 3 rows"),
        (lambda frame: np.nan, (), "seen together on 0 rows"),
        (lambda frame: 0.1, (), "x never varies"),
        (lambda frame: frame.a - 2 * frame.b, ("a", "b"), "x is determined by the given variables"),
    ],
)
def test_says_why_a_question_is_untestable(column, given, reason):
    verdict = trcd.ci_test(chain().assign(x=column), "x", "c", given=given)
    assert verdict.p_value is None
    assert reason in verdict.reason
    assert reason in str(verdict)


def test_the_papers_test_ignores_a_slight_effect():
    x, y = noise(0, 2, 20_000)
    frame = pd.DataFrame({"x": x, "y": y + 0.06 * x})
    assert p_value(frame, "x", "y") < 1e-8
    assert p_value(frame, "x", "y", test="paper") == 1


@pytest.mark.parametrize("name", ["adaptive", "linear", "nonlinear", "paper"])
def test_travels_to_a_worker(name):
    test, question = (
        choose_test(trcd.load_data(chain()), name),
        (canonical("Unit", "a"), canonical("Unit", "b"), ()),
    )
    assert test(*question) == pickle.loads(pickle.dumps(test))(*question)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": "a(t-1)", "y": "b(t-1)"}, "y must be an attribute"),
        ({"x": ["a", "b"], "y": "c"}, "one variable each"),
        ({"x": "a", "y": "b", "given": ["a"]}, "in two parts"),
        ({"x": "a", "y": "b", "test": "liner"}, "did you mean 'linear'"),
        ({"x": "a", "y": "b", "test": 3}, "or a function"),
    ],
)
def test_refuses_a_bad_question(arguments, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.ci_test(chain(), **arguments)


def test_command(cli, tmp_path):
    chain().to_csv(table := tmp_path / "chain.csv", index=False)
    code, output, _ = cli("test", table, "a", "c", "--given", "b", "--json")
    assert code == 0
    assert json.loads(output) == trcd.ci_test(table, "a", "c", given=["b"]).to_dict()
    assert "partial correlation +0." in cli("test", table, "a", "c")[1]


def test_a_sharp_curve_of_a_common_cause_leaves_no_trace():
    def p_of(seed):
        a, b, c = noise(seed, 3, 2000)
        a = np.exp(a)
        frame = pd.DataFrame({"a": a, "b": a**2 + b / 4, "c": a**2 + np.tanh(3 * a - 3) + c / 4})
        return p_value(frame, "b", "c", ["a"])

    assert min(map(p_of, range(5))) > 0.001
