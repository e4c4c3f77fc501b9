"""The laws of the statistics. Each takes a case, and yields a sentence for every violation."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from pandas.api.types import is_numeric_dtype

import trcd_asp as trcd
from trcd_asp.model.paths import Dependency


def names(case):
    """New names, whose alphabetical order is the reverse of the old."""
    old = sorted({name for item in case.tables for name in case.attributes(item)}, reverse=True)
    new = {name: f"v{place:02}" for place, name in enumerate(old)}
    yield from _differences(case, case.changed(lambda table, _: table.rename(columns=new)), new)


def labels(case):
    """New labels and keys, likewise."""
    columns = pd.concat(case.tables.values())
    named = [name for name in columns if name in case.keys.values() or not is_numeric_dtype(columns[name])]
    new = {
        name: {old: f"l{place:04}" for place, old in enumerate(sorted({*columns[name].dropna()})[::-1])}
        for name in named
    }

    def relabel(table, _):
        return table.assign(**{name: table[name].map(new[name]) for name in named if name in table})

    yield from _differences(case, case.changed(relabel))


def order(case):
    """Of the columns and the rows."""
    yield from _differences(case, case.changed(lambda table, _: table.iloc[::-1, ::-1]))


def units(case):
    factors = cycle([1e-6, 2.54, 1e9])
    yield from _differences(case, _with_numbers(case, lambda column: column * next(factors)))


def signs(case):
    factors = cycle([-1, 1])
    yield from _differences(case, _with_numbers(case, lambda column: column * next(factors)))


def origins(case):
    shifts = cycle([1000, -40, 0.5])
    yield from _differences(case, _with_numbers(case, lambda column: column + next(shifts) * column.std()))


def bystanders(case):
    """Columns and an unlinked table outside a question change no test."""
    random = np.random.default_rng(0)

    def widen(table, attributes):
        """Noise with gaps, and noisy copies, which share a factor with the table's own columns."""
        shared = table[attributes[0]].rank(pct=True).to_numpy()
        extra = random.normal(size=(8, len(table))) + np.outer([0, 5] * 4, shared)
        extra[0, ::2] = np.nan
        return table.assign(**{f"{attributes[0]}_{place}": each for place, each in enumerate(extra)})

    apart = pd.DataFrame({"apart": random.normal(size=500)})
    if case.time:  # it starts before the others, and ends after them
        apart[case.time] = min(table[case.time].min() for table in case.tables.values()) + apart.index - 7
    wider = case.changed(widen)
    wider = replace(wider, tables=wider.tables | {"Apart": apart})
    for x, y, given, _ in _trials(case.learned):
        alone, beside = (trcd.ci_test(each.data, x, y, given) for each in (case, wider))
        if replace(alone, shape="") != replace(beside, shape=""):  # a shape may name the period
            yield f"{alone}\nbecomes\n{beside}"


def one_slope(case):
    """An edge, its test, its plot and its effect have one slope, on the same rows."""
    result = case.learned
    for edge in result.dependencies:
        if not (edge.oriented and edge.slope):
            continue
        (x, y), slope = edge.dependency, edge.slope
        causes = [each for each in result.member if each.effect == y]
        others = [each.cause for each in causes if each.cause != x]
        test = trcd.ci_test(case.data, x, y, others, **result.test_options)
        if test.slope != pytest.approx(slope, rel=1e-4):
            yield f"{edge.notation} has the slope {slope}, and its test {test.slope}"
        if (plot := result.relations.get(edge.dependency)) and not test.shape:
            places, heights, rows, _ = zip(*plot.bins, strict=True)
            if not slope.low < (drawn := np.polyfit(places, heights, 1, w=np.sqrt(rows))[0]) < slope.high:
                yield f"{edge.notation} has the slope {slope}, and its plot {drawn:.3g}"
            if not x.path.linked and plot.rows != test.rows:
                yield f"{edge.notation} is tested on {test.rows} rows, and plotted on {plot.rows}"
        yield from _effect_differences(case, edge, causes)


def _effect_differences(case, edge, causes):
    """An effect is an edge's slope where it is straight, and the edge is its only route."""
    x, y = edge.dependency
    if x.owner == y or (
        x.path.lag and any(each.cause.owner in (y, x.owner) for each in {*causes} - {(x, y)})
    ):
        return
    effect = trcd.effect(trcd.Model(case.data.schema, tuple(causes)), case.data, x, y)
    figure, (equation, *_) = effect.steps[0].targeted, effect.estimates.equations
    if "curved" not in equation and figure.estimate != pytest.approx(edge.slope.estimate, rel=1e-3):
        yield f"{edge.notation} has the slope {edge.slope}, and the effect {figure.interval} from {equation}"


LAWS = [names, labels, order, units, signs, origins, bystanders, one_slope]


def _with_numbers(case, change):
    def changed(table, attributes):
        numbers = [name for name in attributes if is_numeric_dtype(table[name])]
        return table.assign(**{name: change(table[name]) for name in numbers})

    return case.changed(changed)


def _trials(result):
    return [*(edge.trial for edge in result.dependencies if edge.trial), *result.rejected.values()]


def _differences(case, changed, new_names=None):
    """In the edges, arrows, marks and p-values that are learned."""
    old_names = {new: old for old, new in (new_names or {}).items()}
    before, after = _findings(case.learned, {}), _findings(changed.learned, old_names)
    for pair in sorted({*before, *after}):
        old, new = (each.get(pair, ("untested", 1)) for each in (before, after))
        if old[0] != new[0] or old[1] != pytest.approx(new[1], rel=1e-3, abs=0):
            yield f"{pair}: {old} becomes {new}"


def _findings(result, names):
    """For each pair that was tested, what became of it and its p-value."""

    def named(pair):
        return Dependency(*(v._replace(attribute=names.get(v.attribute, v.attribute)) for v in pair))

    found = {named(pair).adjacency: ("no edge", t.outcome.p_value) for pair, t in result.rejected.items()}
    for edge in result.dependencies:
        pair = named(edge.dependency)
        verdict = f"{edge.mark} of {pair.effect}" if edge.oriented else edge.status
        found[pair.adjacency] = verdict, edge.trial.outcome.p_value
    return found
