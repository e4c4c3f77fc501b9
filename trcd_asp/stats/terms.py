"""The dictionary of terms. A term turns variables into columns, and can be evaluated at new values.

A nonlinear term of one variable spans only what it adds to that variable's line. The spline is the natural
cubic one of Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 5.2.1.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import group_codes, group_means
from trcd_asp.stats.frame import Frame, compact
from trcd_asp.stats.least_squares import Mask, coefficients, whitening
from trcd_asp.stats.settings import KNOTS, MOST_LABELS, RANK_TOLERANCE, ROWS_PER_COLUMN
from trcd_asp.tables.dataset import Floats, Integers

Kind = Literal[
    "line",  # a number, a yes or no, or labels
    "empty",  # a flag for the rows whose terminal set is empty
    "spline",  # detail: its knots
    "levels",  # a level for each value of a number
    "interaction",  # of two variables, or the square of one
    "index",  # a spline in a weighted sum; detail: the weight of each standardised column
    "slope break",  # detail: the first period of the new slope
    "memory",  # a variable one period before, and 0 where that row is not in the frame
    "trend",  # a polynomial in time; detail: its degree
    "wave",  # a sine and a cosine; detail: their length in periods
    "season",  # a level for each phase; detail: a whole number of periods, or "hour", "weekday" or "month"
    "shift",  # of the level; detail: the first period after it
    "mean",  # of a variable in each row's group; detail: the grouping
    "factor",  # a hidden one, now and a period before; detail: its `Scores`
    "level",  # a slow hidden one of the effect; detail: its `Guess`
    "reading",  # what other variables say of the level behind a noisy cause; detail: its `Guess`
]

DETERMINISTIC = {"trend": "trend", "wave": "cycle", "season": "cycle", "shift": "break"}
"""The kinds that are functions of time alone, each with the name of its context."""

GUESSES = ("level", "reading")

CALENDAR = {"hour": ("h", 24), "weekday": ("D", 7), "month": ("M", 12)}
"""Each cycle of the calendar: numpy's unit, and how many of those it has."""

Curve = Callable[[Floats], Floats]
"""From the values of one column to several columns."""


@dataclass(frozen=True, eq=False)
class Guess:
    """A column for something hidden, on the rows of one frame."""

    values: Floats


class Term(NamedTuple):
    kind: Kind
    variables: tuple[Variable, ...] = ()
    detail: Any = None

    @property
    def is_nonlinear(self) -> bool:
        return self.kind in ("spline", "levels", "interaction", "index", "slope break")


def line(variable: Variable) -> Term:
    return Term("line", (variable,))


def interaction(first: Variable, second: Variable) -> Term:
    return Term("interaction", tuple(sorted((first, second))))


def curves(frame: Frame, variable: Variable) -> list[Term]:
    """The nonlinear terms that one variable offers by itself.

    A number may be a code only if its values recur, both here and where they are recorded. Else its levels
    would be those of single rows, or of a neighbour or an instance.
    """
    count = len(distinct_values(frame, variable))
    offered = {
        Term("spline", (variable,), KNOTS): count > KNOTS,
        Term("levels", (variable,)): 2 < count <= MOST_LABELS
        and _recurs(frame, variable)
        and _recurs(frame.frames.of([variable.owner]), variable.owner),
        interaction(variable, variable): count > 3,
    }
    return [term for term, possible in offered.items() if possible]


def _recurs(frame: Frame, variable: Variable) -> bool:
    return len(distinct_values(frame, variable)) * ROWS_PER_COLUMN <= int(frame[variable].present.sum())


def flags(frame: Frame, variables: Iterable[Variable]) -> list[Term]:
    """One for each pattern of empty sets. With it, adding a constant to an attribute changes nothing."""
    patterns = {
        np.packbits(frame[each].empty).tobytes(): Term("empty", (each,))
        for each in variables
        if each.path.hops and frame[each].empty.any()
    }
    return [*patterns.values()]


def columns(frame: Frame, term: Term, at: Mapping[Variable, Floats] | None = None) -> Floats:
    """A term's columns, with a variance of about 1. `at` holds other standardised values to use."""
    if term.kind in DETERMINISTIC:
        return _of_time(frame, term)
    inputs = [at[each] if at and each in at else frame[each].values for each in term.variables]
    match term.kind:
        case "line":
            return inputs[0]
        case "empty":
            return frame[term.variables[0]].empty[None].astype(float)
        case "spline" | "levels":
            return _curve(frame, term)(inputs[0][0]) * frame[term.variables[0]].present
        case "index":
            return _curve(frame, term)(np.array(term.detail) @ np.concatenate(inputs))
        case "interaction":
            return (inputs[0][:, None] * inputs[1]).reshape(-1, len(frame))
        case "slope break":
            return np.asarray(inputs[0] * (frame.time >= term.detail))
        case "memory":
            return frame.earlier(inputs[0])
        case "level" | "reading":
            return np.asarray(term.detail.values)
        case "mean":
            codes = group_codes(frame, term.detail)
            assert codes is not None
            return group_means(inputs[0], codes, frame[term.variables[0]].present)
    return np.asarray(term.detail.values[:, frame.rows])


def distinct_values(frame: Frame, variable: Variable) -> Floats:
    """Of a number, standardised and in order. Labels have none."""
    regressor = frame[variable]
    if not regressor.is_number:
        return np.zeros(0)
    return frame.keep(("distinct", variable), lambda: _distinct(regressor.values[0, regressor.present]))


def phases(frame: Frame, cycle: int | str) -> Integers:
    """Where each row stands in a season."""
    if not isinstance(cycle, str):
        return np.asarray(frame.time % cycle)
    names = frame.source.data.period_names
    if names is None or names.names.dtype.kind != "M":
        return np.zeros_like(frame.time)
    unit, length = CALENDAR[cycle]
    dates = names.names.take(np.searchsorted(names.periods, frame.time), mode="clip")
    return np.asarray(dates.astype(f"datetime64[{unit}]").astype(np.int64) % length)


def _of_time(frame: Frame, term: Term) -> Floats:
    time = frame.time
    if term.kind == "shift":
        return np.asarray(time >= term.detail, float)[None]
    if term.kind == "trend":
        scaled = 2 * (time - time[0]) / max(time[-1] - time[0], 1) - 1
        return np.asarray(np.polynomial.legendre.legvander(scaled, term.detail).T[1:])
    if term.kind == "wave":
        angles = time * (2 * np.pi / term.detail)
        return np.array([np.cos(angles), np.sin(angles)])
    codes = compact(phases(frame, term.detail))
    return np.asarray(codes == np.arange(1, codes.max() + 1)[:, None], float)


def _curve(frame: Frame, term: Term) -> Curve:
    """It remembers its knots or levels, so that one basis serves fitting and prediction."""

    def fit() -> Curve:
        if term.kind == "index":
            values = np.array(term.detail) @ np.concatenate([frame[each].values for each in term.variables])
            return _beyond_line(_natural_spline(_distinct(values), KNOTS), values)
        regressor, distinct = frame[term.variables[0]], distinct_values(frame, term.variables[0])
        basis = _natural_spline(distinct, term.detail) if term.kind == "spline" else _levels(distinct)
        return _beyond_line(basis, regressor.values[0, regressor.present])

    return frame.keep(term, fit)


def _distinct(values: Floats) -> Floats:
    ordered = np.sort(values)
    return np.asarray(ordered[np.diff(ordered, prepend=-np.inf) > RANK_TOLERANCE])


def _natural_spline(distinct: Floats, count: int) -> Curve:
    """Columns whose second derivatives are hat functions at the inner knots, and 0 beyond the outer."""
    if len(distinct) <= count:
        return _levels(distinct)
    places = (1 / 4 + np.arange(count) * (count - 1 / 2) / (count - 1)) / count * (len(distinct) - 1)
    knots = np.interp(places, np.arange(len(distinct)), distinct)[:, None]

    def basis(values: Floats) -> Floats:
        beyond = np.maximum(np.minimum(values, knots[-1]) - knots, 0)
        cubes = beyond * beyond * (beyond + 3 * np.maximum(values - knots[-1], 0))
        ramps = (cubes[:-1] - cubes[1:]) / (knots[1:] - knots[:-1])
        return np.asarray((ramps[:-1] - ramps[1:]) / (knots[2:] - knots[:-2]))

    return basis


def _levels(distinct: Floats) -> Curve:
    """A dummy for each value. Between two values, a straight line joins their levels."""
    places = np.arange(len(distinct), dtype=float)
    return lambda values: np.maximum(1 - np.abs(np.interp(values, distinct, places) - places[:, None]), 0)


def _beyond_line(basis: Curve, observed: Floats) -> Curve:
    """Uncorrelated columns of variance 1 for what a basis adds to a line."""

    def straight(values: Floats) -> Floats:
        return np.array([np.ones_like(values), values])

    raw = basis(observed)
    slopes = coefficients(raw, straight(observed))
    left = raw - slopes @ straight(observed)
    scaling = whitening(left @ left.T, len(observed)) * np.sqrt(len(observed))
    return lambda values: scaling @ (basis(values) - slopes @ straight(values))


def is_present(frame: Frame, term: Term) -> Mask | None:
    """The rows on which a line has a value, unless they are all."""
    if term.kind != "line" or frame[term.variables[0]].present.all():
        return None
    return frame[term.variables[0]].present
