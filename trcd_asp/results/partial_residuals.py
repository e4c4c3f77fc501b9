"""An edge's relation with the other causes held, as means over bins of rows.

These are partial residuals (Larsen and McCleary 1972): what the effect's regression leaves, plus the part
that it gives to this cause. The best line through them has the edge's slope.
"""

import math

import numpy as np

from trcd_asp.citests.protocol import BREAK, Estimate
from trcd_asp.citests.statistic import Regression, rounded
from trcd_asp.model.paths import Variable
from trcd_asp.results.records import Bin, Edge, Relation
from trcd_asp.stats.least_squares import coefficients, orthonormal, residuals
from trcd_asp.stats.terms import Term, line
from trcd_asp.tables.dataset import Floats, Integers

# These decide what a plot discloses, and change no finding.
MOST_BINS, USUAL_ROWS = 12, 15
FEWEST_ROWS = 5
"""A smaller bin is left out, as its mean would come close to showing a row."""

FEWEST_INSTANCES = 3
"""A label that fewer instances have may be their name."""


def partial_residuals(held: Regression, edge: Edge, slope: Estimate | None) -> Relation | None:
    """None where the effect is no single number, or too few rows have the cause."""
    frame, (x, y) = held.space.frame, edge.dependency
    shown = frame[x].present
    if not frame[y].is_number or shown.sum() < 2 * FEWEST_ROWS or (frame[x].is_number and slope is None):
        return None
    values, labels = frame.aggregate(x).values[:, shown], frame.source.column(x).labels
    shares = np.concatenate([1 - values, values]) if len(values) < len(labels) else values
    if labels and np.isin(shares, (0, 1)).all() and (shares.sum(axis=0) == 1).all():
        codes = shares.argmax(axis=0)
        places, kept = codes.astype(float), _common(codes, frame.instance[shown])
    elif frame[x].is_number:
        places, labels = values[0], ()
        codes = _quantile_bins(places)
        kept = np.arange(codes.max() + 1)
    else:
        return None
    rows = np.bincount(codes)
    xs, ys = _means(places, codes), _means(_heights(held, x, y, slope), codes)
    bins = [
        Bin(xs[code], ys[code], int(rows[code]), labels[code] if labels else None)
        for code in kept
        if rows[code] >= FEWEST_ROWS
    ]
    spread = np.ptp(places) * (places / (np.ptp(places) or 1)).std()  # squares of the values may overflow
    found = Relation(tuple(bins), float(f"{spread:.4g}"), len(places), _broken(held, edge) if slope else None)
    return found if len(bins) > 1 else None


def _broken(held: Regression, edge: Edge) -> tuple[float, float] | None:
    """The slopes before and after the period that the edge's shape names, if it names one."""
    frame, (x, y), shape = held.space.frame, edge.dependency, edge.trial.outcome.shape if edge.trial else ""
    for start in np.unique(frame.time).tolist() if shape.startswith(BREAK) else ():
        if shape == f"{BREAK} {frame.source.data.period_name(start)}":
            inputs = held.left(line(x), Term("slope break", (x,), start))
            slopes = coefficients(held.left(line(y)), inputs) * frame[x].scaling / frame[y].scaling
            before, after = map(rounded, slopes.cumsum())
            return before, after
    return None


def _heights(held: Regression, x: Variable, y: Variable, slope: Estimate | None) -> Floats:
    """The partial residuals of the rows that have the cause, in the effect's units and about its mean."""
    cause, effect = held.space.frame[x], held.space.frame[y]
    inputs, outputs = held.left(line(x)), held.left(line(y))
    slopes = coefficients(outputs, inputs)
    noise, values = (outputs - slopes @ inputs)[:, cause.present], cause.values[:, cause.present]
    # Once corrected for Nickell's bias, the noise goes with the cause's raw values, and would tilt the dots.
    noise = residuals(noise - noise.mean(), orthonormal(values))
    if slope:  # the paper's test has a slope of its own
        slopes = slope.estimate * effect.scaling / cause.scaling
    return np.asarray((noise + slopes @ values)[0] / effect.scaling.item() + effect.centre.item())


def _quantile_bins(values: Floats) -> Integers:
    """Bins of about equal size, which part no tie. Few distinct values each get their own."""
    count = min(max(len(values) // USUAL_ROWS, 2), MOST_BINS)
    distinct = np.unique(values)
    limits = distinct if len(distinct) <= count else np.quantile(values, np.arange(1, count) / count)
    return np.searchsorted(limits, values)


def _common(codes: Integers, instances: Integers) -> Integers:
    """The most frequent labels, among those that several instances share."""
    holders = np.bincount(np.unique(instances * (codes.max() + 1) + codes) % (codes.max() + 1))
    rows = np.bincount(codes) * (holders >= min(FEWEST_INSTANCES, len(np.unique(instances))))
    return np.sort(np.argsort(-rows, kind="stable")[: min(MOST_BINS, int(np.count_nonzero(rows)))])


def _means(values: Floats, codes: Integers) -> list[float]:
    """Of each bin, to five digits of the values' range."""
    means = np.bincount(codes, values) / np.maximum(np.bincount(codes), 1)
    digits = 4 - math.floor(math.log10(np.ptp(values) or 1))
    return [round(mean, digits) + 0.0 for mean in means.tolist()]
