"""The one fit: the solution b of  sum over rows of z (y - g(x'b)) = 0.

With z = x and no link g this is least squares. With a logit or log link it is quasi-likelihood (Wedderburn
1974), which needs only the mean to be right. With z as the instruments predict x, it is two-stage least
squares. In each case the error of b is, to first order, a weighted sum of the rows' noise.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from trcd_asp.stats.least_squares import leverage, orthonormal, residuals, whitening
from trcd_asp.stats.settings import HORIZON, RANK_TOLERANCE
from trcd_asp.tables.dataset import Floats


class Link(NamedTuple):
    name: str
    predictor: Callable[[Floats], Floats]
    """From the mean."""
    mean: Callable[[Floats], Floats]
    """From the linear predictor."""
    slope: Callable[[Floats], Floats]
    """Of the mean in the linear predictor, from the mean."""
    cumulant: Callable[[Floats], Floats]
    """The integral of the mean over the linear predictor."""

    def loss(self, outputs: Floats, predictor: Floats) -> float:
        """Minus the mean quasi-likelihood."""
        return float(np.mean(self.cumulant(predictor) - outputs * predictor))


def _exp(predictor: Floats) -> Floats:
    return np.asarray(np.exp(np.minimum(predictor, -np.log(RANK_TOLERANCE))))


LOG = Link("log", np.log, _exp, lambda mean: mean, _exp)
LOGIT = Link(
    "logit", logit, expit, lambda mean: mean * (1 - mean), lambda predictor: np.logaddexp(0, predictor)
)


class Fit:
    """Least squares of some outputs on `columns`, beside an orthonormal basis that is `held`."""

    link: Link | None = None
    roots: Floats | float = 1.0
    """Of the rows' weights."""

    def __init__(
        self, outputs: Floats, columns: Floats, held: Floats, instruments: Floats | None = None
    ) -> None:
        self.columns = residuals(columns, held)
        moving, outputs = self.columns, residuals(outputs, held)
        if instruments is not None:
            instruments = orthonormal(residuals(instruments, held))
            moving = moving - residuals(moving, instruments)
        self._factor(moving, held)
        self.coefficients: Floats = outputs @ self.solving.T @ self.scaling
        """Outputs by columns."""
        self.noise: Floats = outputs - self.coefficients @ self.columns
        self.errors = self.noise
        """The residuals in the outputs' units."""
        self.reduced = self.noise if instruments is None else residuals(outputs, instruments)
        """The noise of the regression on the instruments themselves."""

    def _factor(self, moving: Floats, held: Floats) -> None:
        self._gram = moving @ moving.T
        self.scaling = whitening(self._gram, moving.shape[1])
        self.basis = np.concatenate([held, self.scaling @ moving])
        self.solving = self.basis[len(held) :]
        self.leverage = leverage(self.basis)

    def weights(self, gradient: Floats) -> Floats:
        """The weight of each row's noise in an estimate that moves so with the coefficients."""
        return np.asarray(gradient @ self.scaling.T @ self.solving)

    def first_stage_noise(self) -> Floats:
        """What the instruments leave of each column, less the part that the other columns could stand for."""
        inverse = self.scaling.T @ self.scaling
        return np.asarray(inverse / inverse.diagonal()[:, None] @ residuals(self.columns, self.solving))

    def determines(self, gradient: Floats) -> bool:
        """Whether such an estimate is the same for all coefficients that fit equally well."""
        lost = gradient @ self.scaling.T @ self.scaling @ self._gram - gradient
        return bool(np.vdot(lost, lost) <= RANK_TOLERANCE**0.5 * np.vdot(gradient, gradient))


class LinkedFit(Fit):
    """By iteratively reweighted least squares. The held columns and a constant follow the `columns`."""

    link: Link

    def __init__(self, outputs: Floats, columns: Floats, held: Floats, link: Link) -> None:
        rows = outputs.shape[1]
        origin = outputs.min() if link is LOGIT else 0.0
        self.unit = float(np.ptp(outputs) if link is LOGIT else outputs.mean())
        """Of the link's mean, in the outputs' units."""
        outputs = (outputs - origin) / self.unit
        self.link, self.columns = link, np.concatenate([columns, held * rows**0.5, np.ones((1, rows))])
        self.predictor = link.predictor(np.full_like(outputs, outputs.mean()))
        self.coefficients = np.zeros((1, len(self.columns)))
        self.coefficients[0, -1] = self.predictor[0, 0]
        for _ in range(HORIZON):
            mean, loss = link.mean(self.predictor), link.loss(outputs, self.predictor)
            root = np.sqrt(np.maximum(link.slope(mean), RANK_TOLERANCE))
            self._factor(self.columns * root, held[:0])
            step = ((outputs - mean) / root) @ self.solving.T @ self.scaling
            move = step @ self.columns
            while link.loss(outputs, self.predictor + move) > loss:  # Newton's step may overshoot
                step, move = step / 2, move / 2
            self.coefficients, self.predictor = self.coefficients + step, self.predictor + move
            if loss - link.loss(outputs, self.predictor) < RANK_TOLERANCE:
                break
        left = outputs - link.mean(self.predictor)
        self.roots, self.errors = root, left * self.unit
        self.noise = self.reduced = left / root
