"""One pass over an item's rows, after which any plain regression among its variables is nearly free."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.design import Design, Periods
from trcd_asp.citests.moments import Layout, Moments
from trcd_asp.citests.regression import FEWEST_ROWS, RegressionTest
from trcd_asp.citests.regressors import Mask, Regressor
from trcd_asp.citests.whitening import whitening
from trcd_asp.errors import LimitError
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Variable
from trcd_asp.tables.dataset import Floats, Integers

MOST_COLUMNS = 10_000
MOST_CELLS = 1_000_000_000
"""Columns times rows, for one item."""

COMPLETE = 0.995
"""With values on this share of the rows, a variable's few gaps hardly matter to the screen."""

MOST_DRIFT_CELLS = 10_000_000
"""Past this, or a tenth of the rows, only the calibrated test holds the drifts fixed."""


@dataclass(frozen=True, eq=False)
class Screen:
    """What one effect's search needs. A variable is known by its place in `variables`, shortest first."""

    effect: Variable
    variables: Sequence[Variable]
    causes: list[int]
    """The candidates, but for aliases."""
    aliases: dict[int, int]
    """Each candidate whose values repeat those of an earlier one, with that one."""
    original: int | None
    """An earlier attribute of the same item, of which the effect is a copy."""
    searched: list[int]
    """The causes that the score may propose."""
    present: float
    """The share of the rows on which the effect is not missing."""
    together: Integers
    """On how many rows each variable and the effect both have a value."""
    usable: Floats
    """On what share of the effect's rows each variable is not missing."""
    pooled: Moments
    within: Moments | None = None
    """Within periods, where these hold several rows."""

    @cached_property
    def places(self) -> dict[Variable, int]:
        return {variable: place for place, variable in enumerate(self.variables)}

    @cached_property
    def offered(self) -> set[Variable]:
        """All the candidates."""
        return {self.variables[cause] for cause in (*self.causes, *self.aliases)}

    @property
    def testable(self) -> Mask:
        """Whether each variable varies, and is seen with the effect often enough."""
        return (self.together >= FEWEST_ROWS) & (self.pooled.layout.widths > 0)


class _Sums(NamedTuple):
    together: Integers
    usable: Floats
    layout: Layout
    grams: list[tuple[Floats, int]]
    """Pooled, and then perhaps within periods, each with its degrees of freedom."""


def by_item(candidates: Candidates) -> list[Candidates]:
    """The candidates of each base item."""
    groups: dict[str, Candidates] = defaultdict(dict)
    for effect in sorted(candidates):
        groups[effect.path.base][effect] = candidates[effect]
    return list(groups.values())


def screen(test: RegressionTest, candidates: Candidates) -> list[Screen]:
    """The screens of effects that belong to one item."""
    variables = sorted(
        set(candidates).union(*candidates.values()), key=lambda v: (v.path.hops, len(v.attribute), v)
    )
    places = {variable: place for place, variable in enumerate(variables)}
    parts = _regressors(test, variables)
    twins = _twins(parts)
    targets = [test.regressors.effect(effect) for effect in candidates]
    if test.curved:
        parts += targets
    # Rows without a past would tie the lagged causes to others, so they stay only if few would be left.
    recent = _with_history(test, variables)
    known: dict[tuple[bool, bytes], _Sums] = {}
    screens = []
    for number, (effect, target) in enumerate(zip(candidates, targets, strict=True)):
        enough = np.count_nonzero(target.usable & recent) >= 0.2 * np.count_nonzero(target.usable)
        periods = test.periods(effect, target.usable & recent if enough else target.usable)
        seen = test.periods(effect, target.usable).rows
        key = periods.panel, np.packbits(seen).tobytes()
        if key not in known:
            known[key] = _sums(parts, periods, seen)
        together, usable, layout, grams = known[key]
        own = places[effect]
        pooled, *within = (
            Moments(gram, layout, len(variables) + number if test.curved else own, periods.count, free)
            for gram, free in grams
        )
        causes, aliases = _distinct([places[cause] for cause in candidates[effect]], twins)
        copies = [place for place in causes if twins[place] == twins[own] and variables[place].canonical]
        original = copies[0] if copies and copies[0] < own else None
        search = causes, aliases, original, causes if original is None else [original]
        coverage = target.usable.sum() / max(len(seen), 1), together, usable
        screens.append(Screen(effect, variables, *search, *coverage, pooled, *within))
    return screens


def _regressors(test: RegressionTest, variables: Sequence[Variable]) -> list[Regressor]:
    item = variables[0].path.base
    rows, columns, parts = len(test.data.tables[item]), 0, {}
    for variable in sorted(variables):  # paths in this order share the work on their prefixes
        parts[variable] = test.regressors.cause(variable)
        columns += len(parts[variable].values)
        width = max(columns, len(variables))
        if width > MOST_COLUMNS or width * rows > MOST_CELLS:
            raise LimitError(
                f"{item} has {rows:,} rows and at least {width:,} columns of possible causes, "
                f"past the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells; "
                "lower hops or lag, or name fewer attributes"
            )
    return [parts[variable] for variable in variables]


def _with_history(test: RegressionTest, variables: Sequence[Variable]) -> Mask:
    """The rows for which the data cover every period that a path passes through."""
    deepest = max(variables, key=lambda variable: variable.path.depth)
    return test.regressors.summary(deepest)[1]


def _twins(parts: Sequence[Regressor]) -> list[int]:
    """For each regressor, the first that spans the same columns, told by projecting a few fixed vectors."""
    rows = len(parts[0].usable)
    probes = np.random.default_rng(0).uniform(-1, 1, (3, rows)).T / np.sqrt(max(rows, 1))
    first: dict[tuple[float, ...], int] = {}
    return [
        first.setdefault(tuple(((part.values @ probes) ** 2).sum(axis=0).round(7).tolist()), place)
        if len(part.values) and np.count_nonzero(part.present) >= FEWEST_ROWS
        else place
        for place, part in enumerate(parts)
    ]


def _distinct(causes: Sequence[int], twins: Sequence[int]) -> tuple[list[int], dict[int, int]]:
    first: dict[int, int] = {}
    stands_for = {cause: first.setdefault(twins[cause], cause) for cause in sorted(causes)}
    return list(first.values()), {cause: other for cause, other in stands_for.items() if cause != other}


def _sums(parts: Sequence[Regressor], periods: Periods, seen: Mask) -> _Sums:
    """The Gram matrices, less all that the emptiness of any set explains."""
    columns = sum(len(part.drift) for part in parts)
    drifts = periods.panel and 10 * columns < periods.count and columns * len(seen) < MOST_DRIFT_CELLS
    # A last column of zeros stands in for every constant.
    design = Design(
        [*parts, parts[0]._replace(values=np.zeros((1, len(seen))), drift=parts[0].drift[:0])],
        periods,
        drifts,
    )
    grams = []
    for within in (False, True) if periods.panel else (False,):
        gram = design.gram(within)
        held = design.flags + [column for drift in design.drifts for column in drift] * within
        basis = whitening(gram[held][:, held], periods.count) @ gram[held]
        grams.append((gram - basis.T @ basis, periods.count - periods.absorbed(within) - len(basis)))
    together = np.array([np.count_nonzero(part.present & seen) for part in parts])
    usable = np.array([np.count_nonzero(part.usable & periods.rows) for part in parts]) / max(
        periods.count, 1
    )
    return _Sums(together, usable, Layout(design.columns[:-1], design.columns[-1][0]), grams)
