"""Hidden factors as a rival model.

An item's numbers are y = B y + A y(t-1) + L f + e, with sparse and acyclic B, and k normal factors f. The
criterion is that of the sparse equations, with the likelihood of factor analysis for their residuals and the
price of a line for each loading. It is minimised by structural EM (Friedman 1997), and the k with the least
cost is kept. So an observed cause of many columns always has its chance, as k = 0.
"""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from trcd_asp.model.paths import Variable, canonical, own_path
from trcd_asp.stats.criterion import Chosen, Criterion, Selection
from trcd_asp.stats.equations import Equations
from trcd_asp.stats.frame import Frames
from trcd_asp.stats.gram import Gram
from trcd_asp.stats.least_squares import whitening
from trcd_asp.stats.order_search import Node, OrderSearch
from trcd_asp.stats.sampling import budget
from trcd_asp.stats.settings import HARDLY, RANK_TOLERANCE, REPAIRS, ROUNDS
from trcd_asp.stats.terms import Term
from trcd_asp.tables.dataset import Floats

_Fits = dict[Variable, Chosen]


@dataclass(frozen=True, eq=False)
class Scores:
    """One factor on all rows of its item: a draw from its posterior, and in a series the draw before it.

    Its mean alone would tie the columns to each other, as any sum of them does once it is given.
    """

    values: Floats
    leading: tuple[Variable, ...]
    """The attributes, from the one that it moves most."""


class _Model(NamedTuple):
    cost: float
    weights: Floats
    """The Gram matrix's columns by factors: their weights in each factor's mean."""
    doubt: Floats
    """The factors' covariance given the data."""
    loadings: Floats


def hidden_factors(frames: Frames, item: str, kinds: Collection[str] | None = None) -> list[Term]:
    """Those of an item's numbers. They depend on that item alone, and not on what is searched."""
    source = frames.source
    own = (canonical(item, name) for name in source.data.schema[item].attributes)
    numbers = [y for y in own if len(source.column(y).labels) <= 2 and source.unit(y) == "row"]
    if not _identified(len(numbers), 1):
        return []
    frame = frames.of(numbers, budget(len(numbers)))
    pasts = [y._replace(path=own_path(item, 1)) for y in numbers] if frame.timed else []
    if pasts and frame.aggregate(pasts[0]).known.any():
        frame = frame.where(frame.aggregate(pasts[0]).known)
    if len(frame) <= 2 * len(numbers):
        return []
    criterion = Criterion.bic(len(frame), len(numbers), int(frame.time[-1]) + 1)
    equations = Equations(frame, {y: {*numbers, *pasts} - {y} for y in numbers}, criterion, kinds)
    model = _Rivals(equations).best()
    return [] if model is None else _scores(equations, model)


class _Rivals:
    """The models of one item with no factor, with one, and so on."""

    def __init__(self, equations: Equations) -> None:
        self._equations, gram = equations, equations.gram
        effects = [y for y in equations.causes if gram.ranks[equations.places[y]] == 1]
        effects = _not_determined(gram, {y: gram.columns[equations.places[y]][0] for y in effects})
        own_past = {y: [x for x in equations.causes[y] if x.owner == y] for y in effects}
        self._alone = equations.grown(dict.fromkeys(effects, Chosen()), own_past, nonlinear=False)
        self._columns = {y: gram.columns[equations.places[y]][0] for y in effects}
        """From the attribute that is most related to the others."""
        self._prices = {y: equations.selection(y).prices for y in effects}
        bits = {y: 1 << number for number, y in enumerate(effects)}
        barred = 1 << len(effects)
        self._owners = [
            sum(bits.get(x, barred) for x in term.variables if x.canonical) for term in gram.terms
        ]

    def best(self) -> _Model | None:
        """A model with factors that beats none in a quick order must do so after the order search too."""
        best, quick, searched = None, self._fitted(self._equations.gram, False)[0], None
        for factors in count(1):
            if not _identified(len(self._columns), factors) or self._with(factors, 1, False).cost >= quick:
                break
            model = self._with(factors, ROUNDS, True)
            searched = searched or self._fitted(self._equations.gram, True)[0]
            if model.cost >= (best.cost if best else searched):
                break
            best = model
        return best

    def _with(self, factors: int, rounds: int, search: bool) -> _Model:
        gram = self._equations.gram
        model = self._expected(self._alone, gram, factors)
        for step in range(rounds):
            fits = self._fitted(self._given(model), search and step == rounds - 1)[1]
            for _ in range(ROUNDS):
                model = self._expected(fits, self._given(model), factors)
        return model

    def _given(self, model: _Model) -> Gram:
        """The expected Gram matrix of what the factors leave."""
        gram = copy(self._equations.gram)
        cross = gram.matrix @ model.weights
        shared = whitening(model.weights.T @ cross + model.doubt, 1) @ cross.T
        gram.matrix = gram.matrix - shared.T @ shared
        return gram

    def _fitted(self, gram: Gram, search: bool) -> tuple[float, _Fits]:
        """The cost and the terms of the sparse equations."""
        selections = [Selection(gram, self._equations.places[y], self._prices[y]) for y in self._columns]
        if search:
            numbers = (1 << len(selections)) - 1
            blankets = (each.best(lambda term: self._owners[term] <= numbers) for each in selections)
            found = OrderSearch([*map(Node, selections, [self._owners] * len(selections), blankets)])
            fits = [found.chosen[number] for number in range(len(selections))]
        else:
            fits = [
                each.best(lambda term, later=1 << number: self._owners[term] < later)  # type: ignore[misc]
                for number, each in enumerate(selections)
            ]
        return sum(map(Selection.cost, selections, fits)), dict(zip(self._columns, fits, strict=True))

    def _expected(self, fits: _Fits, given: Gram, factors: int) -> _Model:
        """The factors of the residuals, for the slopes that these terms have in the `given` matrix."""
        gram, criterion = self._equations.gram, self._equations.criterion
        maps = np.zeros((len(gram.matrix), len(fits)))
        for number, (y, own) in enumerate(self._columns.items()):
            inputs = [column for term in fits[y] for column in gram.columns[term]]
            scaling = whitening(given.matrix[np.ix_(inputs, inputs)], 1)
            maps[own, number], maps[inputs, number] = 1, -scaling.T @ scaling @ given.matrix[inputs, own]
        covariance = maps.T @ gram.matrix @ maps + RANK_TOLERANCE**0.5 * np.eye(len(fits))
        loadings, unique = _factor_analysis(covariance, factors)
        implied = loadings @ loadings.T + np.diag(unique)
        deviance = np.linalg.slogdet(implied)[1] + np.trace(np.linalg.solve(implied, covariance)) - len(fits)
        paid = sum(self._prices[y][[*chosen]].sum() for y, chosen in fits.items())
        paid += loadings.size * criterion.price(criterion.attributes)
        pulls = loadings / unique[:, None]
        doubt = np.asarray(np.linalg.inv(np.eye(factors) + loadings.T @ pulls), float)
        return _Model(gram.free * deviance + paid, maps @ pulls @ doubt, doubt, loadings)


def _identified(columns: int, factors: int) -> bool:
    """Whether so many factors constrain the covariances: Ledermann's bound."""
    return factors < columns and (columns - factors) ** 2 > columns + factors


def _not_determined(gram: Gram, columns: dict[Variable, int]) -> list[Variable]:
    """From the most related to the others, without any that those before it determine."""
    left = gram.matrix[np.ix_([*columns.values()], [*columns.values()])]
    names, kept = [*columns], []
    for at in np.argsort(-np.square(left).sum(axis=0).round(9), kind="stable").tolist():
        if left[at, at] > RANK_TOLERANCE**0.5:
            left = left - np.outer(left[at], left[at]) / left[at, at]
            kept.append(names[at])
    return kept


def _factor_analysis(covariance: Floats, factors: int) -> tuple[Floats, Floats]:
    """The loadings and the unique variances, by Lawley's iteration for the maximum likelihood."""
    variances, size = covariance.diagonal(), len(covariance)
    unique = 1 / np.linalg.inv(covariance).diagonal()
    for _ in range(REPAIRS):
        root = np.sqrt(unique)
        values, vectors = eigh(covariance / np.outer(root, root), subset_by_index=(size - factors, size - 1))
        loadings = (root[:, None] * vectors * np.sqrt(np.maximum(values - 1, RANK_TOLERANCE)))[:, ::-1]
        before, unique = (
            unique,
            np.maximum(variances - np.square(loadings).sum(axis=1), HARDLY**2 * variances),
        )
        if np.allclose(before, unique, rtol=HARDLY**2, atol=0):
            break
    return loadings, unique


def _scores(equations: Equations, model: _Model) -> list[Term]:
    """The posterior is a linear map of the Gram matrix's terms, and so carries over to all rows."""
    gram, fitted = equations.gram, equations.frame
    whole = fitted.frames.on(fitted.item, np.arange(len(fitted.table)))
    used = [
        at for at, each in enumerate(gram.columns) if gram.terms[at].variables and model.weights[each].any()
    ]
    weights = np.concatenate([model.weights[gram.columns[at]] for at in used]).T
    variables = [gram.terms[at].variables[0] for at in used]
    spreads = [np.linalg.norm(gram.space[gram.terms[at]]) / np.sqrt(gram.free) for at in used]
    signs = [np.sign(np.vdot(gram.rows([at]), gram.space[gram.terms[at]])) for at in used]
    inputs = np.concatenate([fitted[each].standardised(whole.aggregate(each).values) for each in variables])
    means = weights * signs / spreads @ np.nan_to_num(inputs)
    turned = np.where(np.sum((means - means.mean(axis=1, keepdims=True)) ** 3, axis=1) < 0, -1, 1)
    noise = np.random.default_rng(0).standard_normal(means.shape)
    draws = turned[:, None] * means + np.linalg.cholesky(model.doubt * np.outer(turned, turned)) @ noise
    own = [at for at, each in enumerate(variables) if each.canonical]
    terms = []
    for draw, pulls in zip(draws[:, None], np.abs(weights[:, own]), strict=True):
        values = np.concatenate([draw, whole.earlier(draw)]) if whole.timed else draw
        terms.append(
            Term("factor", (), Scores(values, tuple(variables[own[at]] for at in np.argsort(-pulls))))
        )
    return terms
