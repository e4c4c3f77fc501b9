"""On independent or clustered rows, estimates and variances are those of statsmodels and linearmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from linearmodels import IV2SLS, PanelOLS
from scipy.special import expit

import trcd_asp as trcd
from tests.samples import load_long, long_table, noise
from trcd_asp.stats import absorb
from trcd_asp.stats.frame import Frames
from trcd_asp.stats.source import Observed

MODEL = "z -> x -> y <- z"


def table(spread, rows=500):
    """Our variance is the larger of HC3 and the classical one. `spread` of x's own part decides which."""
    z, x, rest = noise(0, 3, rows)
    site = np.array([*"uvw"])[np.arange(rows) % 3]
    rest *= spread(x)
    return pd.DataFrame({"z": z, "site": site, "x": x + z, "y": 0.2 * x + z + 0.2 * (site == "v") + rest})


def narrowing(x):
    return 1 / (1 + x**2)


def effect(model, data, **options):
    return trcd.effect(model, data, "x", "y", **options).steps[0].targeted


def agree(figure, estimate, interval, rel):
    """The estimate to the digits that are kept, and the interval's width to `rel`."""
    assert figure.estimate == pytest.approx(estimate, rel=1e-4)
    assert figure.high - figure.low == pytest.approx(np.ptp(interval), rel=rel)


@pytest.mark.parametrize(("spread", "variance"), [(narrowing, "nonrobust"), (np.abs, "HC3")])
def test_least_squares(spread, variance):
    frame = table(spread)
    fit = smf.ols("y ~ x + z", frame).fit(cov_type=variance, use_t=True)
    for figure in (trcd.ci_test(frame, "x", "y", "z").slope, effect(MODEL, frame)):
        agree(figure, fit.params.x, fit.conf_int().loc["x"], rel=0.01)


def test_labels_that_are_given_and_rows_with_a_gap():
    frame = table(narrowing)
    frame.loc[::7, "z"] = np.nan
    fit = smf.ols("y ~ x + z + site", frame).fit()
    verdict = trcd.ci_test(frame, "x", "y", ["z", "site"])
    agree(verdict.slope, fit.params.x, fit.conf_int().loc["x"], rel=1e-4)
    assert (verdict.rows, verdict.p_value) == (fit.nobs, pytest.approx(fit.pvalues.x, rel=1e-4))


def test_labels_as_a_cause_get_the_f_test():
    frame = table(np.sign)
    fit = smf.ols("y ~ x + z + site", frame).fit(cov_type="HC3")
    p_value = fit.f_test("site[T.v], site[T.w]").pvalue
    assert trcd.ci_test(frame, "site", "y", ["x", "z"]).p_value == pytest.approx(p_value, rel=0.05)


def test_a_yes_or_no_gets_the_mean_change_of_a_logit():
    x = noise(0, 3000)
    frame = pd.DataFrame({"x": x, "y": 1 * (np.random.default_rng(1).random(3000) < expit(2 * x - 1))})
    fit = smf.logit("y ~ x", frame).fit(disp=False)
    margins, slopes = fit.get_margeff(), fit.params.x * fit.predict() * (1 - fit.predict())
    # statsmodels takes the rows as fixed, and an effect takes them as a sample.
    error = np.sqrt(margins.margeff_se[0] ** 2 + slopes.var() / 3000)
    agree(effect("x -> y", frame, change=1e-4), 1e-4 * margins.margeff[0], [0, 3.92e-4 * error], rel=0.05)


def test_two_stage_least_squares():
    z, hidden, x, y = noise(0, 4, 1000)
    x += z + hidden
    frame = pd.DataFrame({"z": z, "x": x, "y": 0.5 * x + hidden + y})
    fit = IV2SLS.from_formula("y ~ 1 + [x ~ z]", frame).fit(cov_type="robust", debiased=True)
    agree(effect("z -> x -> y; x <-> y", frame), fit.params.x, fit.conf_int().loc["x"], rel=0.05)


def panel(persistence=0.0, slopes=0.0):
    """Unbalanced, with a level for each instance and each period."""
    x, y = noise(0, 2, 8, 300)
    for period in range(1, 8):
        x[period] += persistence * x[period - 1]
        y[period] += persistence * y[period - 1]
    level = noise(1, 300) + noise(2, 8, 1)
    frame = long_table(x=x + level, y=y + (0.5 + slopes * noise(3, 300)) * x + 2 * level)
    return frame.sample(frac=0.9, random_state=0)


def within(frame, effects="EntityEffects + TimeEffects", **variance):
    fit = PanelOLS.from_formula(f"y ~ x + {effects}", frame.set_index(["key", "time"])).fit(**variance)
    return fit.params.x, fit.conf_int().loc["x"]


@pytest.mark.parametrize(
    ("context", "effects"),
    [(["instance"], "EntityEffects"), (["period"], "TimeEffects"), (None, "EntityEffects + TimeEffects")],
)
def test_fixed_effects(context, effects):
    frame = panel()
    estimate, _ = within(frame, effects)
    slope = trcd.ci_test(load_long(frame), "x", "y", test="linear", context=context).slope
    assert slope.estimate == pytest.approx(estimate, rel=1e-4)


@pytest.mark.parametrize("persistence", [0, 0.8])
def test_a_panel_clustered_by_instance(persistence):
    frame = panel(persistence)
    expected = within(frame, cov_type="clustered", cluster_entity=True, auto_df=False, count_effects=False)
    for figure in (trcd.ci_test(load_long(frame), "x", "y").slope, effect("x -> y", load_long(frame))):
        agree(figure, *expected, rel=0.1)


def test_instances_with_slopes_of_their_own():
    frame = panel(slopes=1)
    expected = within(frame, cov_type="clustered", cluster_entity=True, auto_df=False, count_effects=False)
    agree(effect("x -> y", load_long(frame)), *expected, rel=0.05)


def test_pupils_whose_school_is_treated():
    """With schools of one size, the test is the regression of their means, and the effect's variance HC3."""
    school = np.arange(4000) % 400
    x = noise(0, 400)[school]
    frame = pd.DataFrame({"school": school, "x": x, "y": 0.3 * x + noise(1, 400)[school] + noise(2, 4000)})
    means = smf.ols("y ~ x", frame.groupby("school").mean())
    slope = trcd.ci_test(
        trcd.load_data(frame, groups="school"), "[Unit, Unit_school, school].x", "[Unit].y"
    ).slope
    for figure, variance in [(slope, "nonrobust"), (effect("x -> y", frame), "HC3")]:
        fit = means.fit(cov_type=variance, use_t=True)
        agree(figure, fit.params.x, fit.conf_int().loc["x"], rel=0.02)


@pytest.mark.parametrize("cells", [0, 10**6], ids=["iterated", "factored"])
def test_crossed_groups_are_absorbed_as_dummies_would_be(monkeypatch, cells):
    monkeypatch.setattr(absorb, "MOST_CELLS", cells)
    rows = pd.DataFrame(np.argwhere(noise(0, 60, 30) > 0.8), columns=["unit", "t"])
    rows["y"] = noise(1, 1, len(rows))[0]
    data = trcd.load_data(rows, time="t", key="unit")
    frame = Frames(Observed(data, None)).on(data.schema.entities[0].name, np.arange(len(rows)))
    rows = pd.DataFrame({"unit": frame.instance, "t": frame.time, "y": rows.y})
    left = absorb.Absorber(frame, (absorb.INSTANCE, absorb.PERIOD))(rows.y.to_numpy()[None])
    assert left[0] == pytest.approx(smf.ols("y ~ C(unit) + C(t)", rows).fit().resid.to_numpy(), abs=1e-6)
