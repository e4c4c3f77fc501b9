"""Every number on the page is that of `effect`, of `ci_test` or of the tables."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.report.shops import numbers, parsed, said, shops
from tests.samples import noise
from trcd_asp.report.axes import Axis
from trcd_asp.results import story


@cache
def clinic():
    """Labels on both sides, and causes on scales far from 1."""
    treated, income, dose, ward, health, cured = noise(1, 6, 1500)
    ward = np.digitize(ward, [-0.5, 0.5])
    health += (treated > 0) + 0.5 * income - 0.5 * dose + np.array([0, 1, -1])[ward]
    frame = pd.DataFrame({"treated": treated > 0, "income": 25_000 * income, "dose": 0.003 * dose})
    frame["ward"] = pd.Categorical.from_codes(ward, ["east", "north", "west"])
    data = trcd.load_data(frame.assign(health=health, cured=health + cured > 0))
    return data, trcd.learn(data, bootstrap=2)


@cache
def school():
    model = {
        "dependencies": [
            "[Course, Takes, Student].gpa -> [Course].difficulty",
            "[Student, Student(t-1), Takes(t-1), Course(t-1)].difficulty -> [Student].gpa",
        ],
        "entities": {"Student": {"attributes": ["gpa"]}, "Course": {"attributes": ["difficulty"]}},
        "relationships": {"Takes": {"participants": {"Student": "many", "Course": "many"}}},
    }
    data = trcd.simulate(trcd.load_model(model), seed=0, periods=30, instances=60)
    return data, trcd.learn(data, lag=1)


def rounded(*values, digits=3):
    return [float(f"{value:.{digits}g}") for value in values]


def cards(result, page):
    """Each driver with its card, which is known by the notation of its edges."""
    shown = {frozenset(map(said, each.select(".notation"))): each for each in page.select(".card")}
    return [(each, shown[frozenset(edge.notation for edge in each.edges)]) for each in result.drivers]


@pytest.mark.parametrize("case", [shops, clinic, school])
def test_each_drivers_figures_are_those_of_effect(case):
    data, result = case()
    assert len(result.drivers) > 1
    for driver, card in cards(result, parsed(result)):
        total = result.totals[driver.attributes]
        after = 3 if data.temporal else 0
        found = trcd.effect(result, data, total.x, driver.effect, after=after, change=total.change)
        steps, lag = [step.targeted[:3] for step in found.steps], total.x.path.lag
        in_percent = driver.own_past or result.glossary.answer(driver.effect)
        factor = 100 / (total.change if driver.own_past else 1) if in_percent else 1

        def shown(*values, whole=driver.own_past, factor=factor):
            return [round(factor * each) if whole else rounded(factor * each)[0] for each in values]

        estimate, *ends = map(abs, steps[0])
        change = [] if driver.own_past or isinstance(total.change, tuple) else [total.change]
        delay = [lag] * (lag > 0 and not total.x.path.linked)
        assert numbers(card.select_one(".claim")) == [*change, *shown(estimate), *delay]
        assert ("raise" in said(card.select_one(".claim")) or driver.own_past) == (steps[0][0] > 0)
        lasting = found.lasting.targeted[:3]
        repeated = [*shown(lasting[0]), after + 1 + lag] if after and not driver.own_past else []
        assert numbers(card.select_one(".range")) == [*shown(*sorted(ends)), *repeated]

        rows = (
            [[delay] * (delay > 0) + shown(*step) for delay, step in enumerate(steps, lag)] if after else []
        )
        assert [*map(numbers, card.select(".course tr"))] == rows + [shown(*lasting)] * bool(repeated)
        widths = [float(bar["width"][:-1]) for bar in card.select(".course rect")][: len(steps)]
        sizes = [abs(step[0]) for step in steps]
        assert not after or np.divide(widths, max(widths)) == pytest.approx(
            np.divide(sizes, max(sizes)), abs=0.01
        )
        assert numbers(card.select_one(".gain")) == rounded(100 * driver.gain, digits=2)


@pytest.mark.parametrize("case", [shops, clinic, school])
def test_each_links_slope_test_and_plot_are_those_of_ci_test(case):
    data, result = case()
    links = {said(each.select_one(".notation")): each for each in parsed(result).select(".link")}
    assert len(links) == len(result.dependencies)
    for edge in result.dependencies:
        link, (x, y) = links[edge.notation], edge.dependency
        tested = trcd.ci_test(data, *edge.trial[:3], **result.test_options)
        strength, p_value, rows = numbers(link.select_one(".test"))
        assert (abs(strength), rows) == (round(tested.strength, 2), tested.rows)
        assert [p_value] == rounded(tested.p_value or 1e-300, digits=2)
        assert str(edge.trial.outcome) in said(link.pre)

        others = [cause for cause, effect in result.member if effect == y and cause != x]
        direct = trcd.ci_test(data, x, y, others, **result.test_options)
        assert numbers(link.figcaption) == [direct.rows] or x.path.linked
        assert ("also counts" in said(link.figcaption)) == (numbers(link.figcaption)[0] < rows)
        if direct.slope:
            factor = 100 if result.glossary.answer(y) else 1
            assert numbers(link.select_one(".slope")) == rounded(*(factor * each for each in direct.slope))
        if plot := link.select_one(".plot"):
            assert direct.slope.low < plotted_slope(plot) < direct.slope.high


def plotted_slope(plot):
    """Of the dots, as a reader would take it from the labels of the axes."""

    def values(ticks, coordinate):
        labels = plot.select(f"{ticks} span")
        places = [float(each["style"].split()[1][:-1]) for each in labels]
        scale = np.polyfit(places, [numbers(each)[0] for each in labels], 1)
        return np.polyval(scale, [float(dot[coordinate][:-1]) for dot in plot.select("circle")])

    return np.polyfit(values(".x-ticks", "cx"), values(".y-ticks", "cy"), 1)[0]


def test_a_change_is_a_round_amount_on_the_causes_own_scale():
    text = said(parsed(clinic()[1], focus="health").select_one("#answer"))
    for change in (
        "10,000 in income",
        "0.001 in dose",
        "treated from no to yes",
        "ward from 'west' to 'north'",
    ):
        assert change in text


def test_a_slope_that_breaks_is_given_before_and_after():
    x, y = noise(0, 2, 400)
    year = np.arange(1600, 2000)
    frame = pd.DataFrame({"year": year, "x": 10 * x, "y": y + np.where(year < 1800, -1, 3) * np.roll(x, 1)})
    result = trcd.learn(trcd.load_data(frame, time="year"), context=[])
    start, before, after = numbers(parsed(result).select_one(".shape"))
    halves = [trcd.load_data(frame[part], time="year") for part in (year < start, year >= start - 1)]
    slopes = [trcd.ci_test(each, "x(t-1)", "y", test="linear", context=[]).slope.estimate for each in halves]
    assert abs(start - 1800) < 20 and [before, after] == pytest.approx(slopes, rel=0.02)


def test_stability_is_said_alike_wherever_it_stands():
    result = clinic()[1]
    for driver, card in cards(result, parsed(result)):
        (edge,) = driver.edges
        shares = dict.fromkeys([100 * edge.stability.adjacency, 100 * edge.stability.direction])
        assert numbers(card.select_one(".trust")) == [*shares]
        assert story.resampled(edge) in said(card.dl)


def test_the_counts_are_those_of_the_tables_and_the_plan():
    result = shops()[1]
    page = parsed(result)
    assert said(page.select_one(".scope")).startswith("From 24 shops, 1992 to 2015.")
    assert numbers(page.select_one("#tables")) == [24 * 24, 24, 1, 1992, 1992, 2015]
    for row, attribute in zip(page.select("#attributes tr")[1:], result.schema.attributes, strict=True):
        drivers = sum(each.effect == attribute for each in result.drivers)
        share = rounded(100 * story.detectable(result, attribute), digits=2)
        assert [numbers(cell)[0] for cell in row.select("td")] == [24 * 24, drivers, *share]
    plan = trcd.plan_experiments(result)
    assert f"sets {plan.first.attribute} at random" in said(page.select_one("#plan"))
    assert numbers(page.select_one("#plan"))[0] == len(plan.open)


def test_a_cause_of_the_size_that_could_be_missed_is_found_about_four_times_in_five():
    def learned(seed, share):
        values = noise(seed, 150, 4)
        values[:, 0] += np.sqrt(share / (1 - share)) * values[:, 1]
        return trcd.learn(pd.DataFrame(values, columns=[*"yxuv"]))

    empty = learned(0, 0)
    share = story.detectable(empty, empty.schema.attributes[0])
    assert not empty.dependencies
    assert 0.6 < np.mean([bool(learned(seed, share).dependencies) for seed in range(40)]) < 0.95


@pytest.mark.parametrize("values", [(2.2e7, 2.6e7), (1e-9, 3e-9), (-5, 5), (7, 7), (0, 0), (1e9, 1e9 + 1)])
def test_an_axis_has_whole_and_distinct_labels(values):
    axis = Axis(values)
    labels = {
        place: float(label.replace(",", "").replace("\u2212", "-")) for place, label in axis.ticks.items()
    }
    assert len({*labels.values()}) == len(labels) > 1
    assert [*map(axis, labels.values())] == pytest.approx([*labels], abs=0.011)
