"""What a regression holds fixed beside the given variables' lines: their nonlinear terms, and time.

A term that confounds two variables predicts both. So terms are selected for each side in turn, and all of
them are held: the double selection of Belloni, Chernozhukov and Hansen (2014).
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.criterion import Chosen, Criterion, Selection
from trcd_asp.stats.gram import Gram
from trcd_asp.stats.kernels import is_tied
from trcd_asp.stats.least_squares import coefficients, extended, orthonormal, residuals
from trcd_asp.stats.offers import Offers, Residuals
from trcd_asp.stats.settings import ROUNDS
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import DETERMINISTIC, Term, distinct_values, line
from trcd_asp.tables.dataset import Floats

CONTEXTS = tuple(dict.fromkeys(DETERMINISTIC.values()))


class Adjusted(NamedTuple):
    terms: list[Term]
    """Those that were selected."""
    basis: Floats
    """Orthonormal columns for them and for the terms that were held from the start."""


class Nuisance:
    """For regressions that all hold `terms`. They may add nonlinear terms of `variables`, and `contexts`."""

    def __init__(
        self,
        space: Space,
        terms: Sequence[Term],
        variables: Sequence[Variable],
        contexts: Collection[str] = CONTEXTS,
    ) -> None:
        self.space, self._variables, frame = space, variables, space.frame
        self.basis = orthonormal(space.matrix(terms))
        periods = int(frame.time[-1] - frame.time[0]) + 1
        self.criterion = Criterion.bic(len(frame), len(variables) + 1, periods)
        self.offers = Offers(space, self.criterion, variables, contexts)
        self._timed = frame.timed and bool(contexts)
        self._selected: dict[tuple[Variable, ...], list[Term]] = {}

    def held(self, targets: Sequence[Variable]) -> Adjusted:
        """What any of the targets needs.

        A target that these terms would explain in full, as a shift does a law, goes before them.
        """
        exact = [each for each in targets if self._is_explained(each)]
        selected = [self._select(each, *exact) for each in targets if each not in exact]
        terms = [*dict.fromkeys(term for some in selected for term in some)]
        return Adjusted(terms, extended(self.basis, self.space.matrix(terms)) if terms else self.basis)

    def _is_explained(self, target: Variable) -> bool:
        terms = [term for term in self._select(target) if term.kind in DETERMINISTIC]
        if not terms:
            return False
        left = residuals(self.space[line(target)], extended(self.basis, self.space.matrix(terms)))
        return not len(orthonormal(left))

    def _select(self, target: Variable, *beside: Variable) -> list[Term]:
        key = target, *beside
        if key not in self._selected:
            held = extended(self.basis, self.space.matrix(map(line, beside))) if beside else self.basis
            self._selected[key] = self._search(target, held)
        return self._selected[key]

    def _search(self, target: Variable, held: Floats) -> list[Term]:
        """The target's last value competes as well, so that mere wandering is not taken for a trend."""
        memory = [Term("memory", (target,))] if self._timed else []
        link = self._link(target)
        terms, gram, chosen = [*memory], None, Chosen([1] if memory else [])
        basis = extended(held, self.space.matrix(memory))
        for _ in range(ROUNDS):
            noise = orthonormal(residuals(self.space[line(target)], basis))
            fit = Residuals(basis, noise, self.space.free - len(basis), terms)
            new = [*self.offers.promising(fit), *link]
            if not new or (gram and all(term in gram.places for term in new)):
                break
            gram = gram or Gram(self.space, held, [line(target), *memory])
            gram.extend(new)
            selection = Selection(gram, 0, self.criterion.prices(gram, 0))
            grow = selection.despite_ties if is_tied(self.space.frame) else selection.best
            before, chosen = chosen, selection.best(lambda _: False, grow(lambda _: True, chosen))
            if chosen == before:
                break
            terms = [gram.terms[place] for place in sorted(chosen)]
            basis = np.concatenate([held, gram.basis(sorted(chosen))])
        return [term for term in terms if term.kind != "memory"]

    def _link(self, target: Variable) -> list[Term]:
        """The chance of a yes is a curve in a weighted sum of its causes, as under a logistic link."""
        if len(self._variables) < 2 or len(distinct_values(self.space.frame, target)) != 2:
            return []
        inputs = self.space.matrix(map(line, self._variables))
        if not len(inputs):
            return []
        weights = coefficients(self.space[line(target)], inputs)[0]
        spread = float(np.std(weights @ inputs))
        return [Term("index", tuple(self._variables), tuple((weights / spread).tolist()))] if spread else []
