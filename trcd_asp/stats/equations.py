"""The regressions of some attributes of one item on their possible causes, all from one Gram matrix."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from trcd_asp.errors import LimitError
from trcd_asp.model.paths import Variable
from trcd_asp.stats.criterion import Allowed, Chosen, Criterion, Selection
from trcd_asp.stats.dynamic_panel import without_nickell_bias
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.gram import Gram
from trcd_asp.stats.groups import choose_groupings, groupings_of
from trcd_asp.stats.least_squares import orthonormal, residuals
from trcd_asp.stats.nuisance import CONTEXTS
from trcd_asp.stats.offers import Offers, Residuals
from trcd_asp.stats.settings import FEWEST_ROWS, HARDLY, RANK_TOLERANCE, ROUNDS
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import GUESSES, Term, flags, line
from trcd_asp.tables.dataset import Floats

MOST_COLUMNS = 10_000
"""More are refused."""

Causes = Mapping[Variable, Collection[Variable]]


class Equations:
    """The lines of all variables come first in `gram`, shortest first. Other terms join as fits need them.

    `kinds` are the contexts that a user chose, and `held` are terms that every equation has.
    """

    def __init__(
        self,
        frame: Frame,
        causes: Causes,
        criterion: Criterion,
        kinds: Collection[str] | None = None,
        held: Sequence[Term] = (),
    ) -> None:
        self.frame, self.criterion, self._held = frame, criterion, held
        self.variables = sorted(set(causes).union(*causes.values()), key=_shortest_first)
        self.places = {each: place for place, each in enumerate(self.variables)}
        self._require_size()
        self.gram = self.pooled = self._gram(Space(frame))
        self.aliases = {effect: self._aliases(xs) for effect, xs in causes.items()}
        """For each effect: the candidates that repeat a shorter one, with that one."""
        self.together = {effect: self._together(effect, xs) for effect, xs in causes.items()}
        """For each effect: the candidates that it shares too few rows with, and how many."""
        self.causes = {y: {*xs}.difference(self.aliases[y], self.together[y]) for y, xs in causes.items()}
        self._contexts = CONTEXTS if kinds is None else [each for each in CONTEXTS if each in kinds]
        self._selections: dict[tuple[Variable, Criterion], Selection] = {}

        level = criterion.level(len(causes))
        asked = kinds is None and bool(groupings_of(frame))
        self.groupings = choose_groupings(frame, self._reduced_forms() if asked else {}, level, kinds)
        """Those that are absorbed, each with the p-value that showed the need."""
        if self.groupings:
            self.gram = self._gram(without_nickell_bias(Space(frame, (*self.groupings,)), self.variables))
            self._selections.clear()

    def selection(self, effect: Variable, criterion: Criterion | None = None) -> Selection:
        """Among the terms that the Gram matrix holds now, and that read only the effect's candidates."""
        key = effect, criterion or self.criterion
        if key not in self._selections or len(self._selections[key].prices) < len(self.gram.terms):
            prices = self.prices(self.gram, *key)
            self._selections[key] = Selection(self.gram, self.places[effect], prices)
        return self._selections[key]

    def prices(self, gram: Gram, effect: Variable, criterion: Criterion) -> Floats:
        causes = self.causes[effect]
        usable = [causes.issuperset(term.variables) for term in gram.terms]
        return np.where(usable, criterion.prices(gram, self.places[effect]), np.inf)

    def restrict(self, effect: Variable, causes: Collection[Variable]) -> None:
        """Leave an effect only these candidates."""
        self.causes[effect] = self.causes[effect].intersection(causes)
        self._selections = {key: each for key, each in self._selections.items() if key[0] != effect}

    def reading(self, variables: Callable[[Variable], object]) -> Allowed:
        """Allows the terms whose variables are all allowed. A guess serves only the fit that made it."""
        terms = self.gram.terms
        return lambda at: terms[at].kind not in GUESSES and all(map(variables, terms[at].variables))

    def without_twins(self, effect: Variable, chosen: Chosen, allowed: set[Variable]) -> Chosen:
        """Paths that all but agree wherever both lead somewhere are one cause. Its other paths are taken out
        of `allowed`. The simplest stays, unless another is better by the price of a line."""
        search = self.selection(effect)
        for cause in self.variables_in(chosen):
            twins = [z for z in self._near_twins(cause) if z in allowed] if cause in allowed else []
            if len(twins) > 1:
                allowed.difference_update(twins)
                rest = Chosen(filter(self.reading(allowed.__contains__), chosen))
                fits = {z: search.polished(self.reading({*allowed, z}.__contains__), rest) for z in twins}
                enough = min(map(search.cost, fits.values())) + self.criterion.base
                kept = next(z for z in twins if search.cost(fits[z]) < enough)
                chosen = fits[kept]
                allowed.add(kept)
        return chosen

    def variables_in(self, chosen: Chosen) -> list[Variable]:
        return [*dict.fromkeys(each for place in sorted(chosen) for each in self.gram.terms[place].variables)]

    def grown(
        self, starts: Mapping[Variable, Chosen], allowed: Causes, nonlinear: bool
    ) -> dict[Variable, Chosen]:
        """Each effect's best terms among the whole dictionary, as far as they read its allowed variables."""
        offers = self._nonlinear_offers if nonlinear else self._linear_offers
        fits, growing = dict(starts), [*starts]
        self.gram.extend(
            term for y in growing for term in self._linear_offers.promising(self._left(y, Chosen()))
        )
        for last in [*[False] * ROUNDS, True]:
            for y in growing:
                search, usable = self.selection(y), self.reading(allowed[y].__contains__)
                # Many lags together can keep out a season, so the search also starts from time alone.
                timed = search.best(self.reading(lambda _: False))
                found = (search.polished(usable, start) for start in dict.fromkeys([fits[y], timed]))
                fits[y] = min(found, key=search.cost)
            if last:
                break
            new = {y: offers.promising(self._left(y, fits[y]), allowed[y]) for y in growing}
            growing = [y for y in growing if any(term not in self.gram.places for term in new[y])]
            self.gram.extend(term for y in growing for term in new[y])
        return fits

    def between_groups(
        self, effect: Variable, chosen: Chosen, allowed: Collection[Variable], criterion: Criterion
    ) -> list[Variable]:
        """The causes that hardly move within the absorbed groups, and so show only between them.

        Each is chosen on the pooled rows, with its gain divided by the design effect of the groups.
        """
        if not self.groupings:
            return []
        shares = self.gram.shares[: len(self.variables)] / np.maximum(self.pooled.shares, RANK_TOLERANCE)
        still = {self.places[x] for x in allowed if shares[self.places[x]] < HARDLY}
        search = Selection(self.pooled, self.places[effect], self.prices(self.pooled, effect, criterion))
        start = Chosen(self.places[x] for x in self.variables_in(chosen))
        return [
            self.variables[place] for place in sorted(search.despite_ties(still.__contains__, start) - start)
        ]

    def _left(self, effect: Variable, chosen: Chosen) -> Residuals:
        basis = self.gram.basis(sorted(chosen))
        noise = orthonormal(residuals(self.gram.rows([self.places[effect]]), basis), RANK_TOLERANCE**-0.5)
        return Residuals(
            basis, noise, self.gram.free - len(basis), [self.gram.terms[at] for at in sorted(chosen)]
        )

    @cached_property
    def _linear_offers(self) -> Offers:
        return Offers(self.gram.space, self.criterion, (), self._contexts)

    @cached_property
    def _nonlinear_offers(self) -> Offers:
        variables = [each for each in self.variables if any(each in xs for xs in self.causes.values())]
        return Offers(self.gram.space, self.criterion, variables, self._contexts)

    def _gram(self, space: Space) -> Gram:
        held = orthonormal(space.matrix([*flags(self.frame, self.variables), *self._held]))
        return Gram(space, held, map(line, self.variables))

    def _reduced_forms(self) -> dict[Variable, list[Term]]:
        """Each effect on the past and on other rows. Its own row could stand in for a group."""
        elsewhere = self.reading(lambda x: not x.canonical)
        fits = {y: self.selection(y).best(elsewhere) for y in self.causes}
        return {y: [*(self.gram.terms[place] for place in sorted(chosen))] for y, chosen in fits.items()}

    @cached_property
    def twins(self) -> list[int]:
        """For each variable, the first that spans the same columns."""
        gram = self.pooled
        shared = np.add.reduceat(np.add.reduceat(np.square(gram.matrix), gram.starts), gram.starts, axis=1)
        same = shared > np.maximum.outer(gram.ranks, gram.ranks).clip(1) - RANK_TOLERANCE
        enough = [np.count_nonzero(self.frame[each].present) >= FEWEST_ROWS for each in self.variables]
        first: list[int] = ((same & enough) | np.eye(len(same), dtype=bool)).argmax(axis=1).tolist()
        return first

    def _near_twins(self, cause: Variable) -> list[Variable]:
        """With the cause itself, from the shortest path, and then from the one that is most often filled."""
        own, twins = self.frame[cause], []
        for z in self.variables:
            if (z.owner, z.path.lag) == (cause.owner, cause.path.lag) and own.is_number:
                both = own.present & self.frame[z].present
                pair = np.concatenate([own.values, self.frame[z].values])[:, both]
                if len(pair) == 2 and both.sum() >= FEWEST_ROWS:
                    first, second = (orthonormal(each[None] - each.mean()) for each in pair)
                    twins += [z] if np.square(first @ second.T).sum() > 1 - HARDLY else []
        return sorted(twins, key=lambda z: (z.path.hops, self._absent[z]))

    def _aliases(self, causes: Collection[Variable]) -> dict[Variable, Variable]:
        first: dict[int, int] = {}
        pairs = (
            (at, first.setdefault(self.twins[at], at)) for at in sorted(map(self.places.__getitem__, causes))
        )
        return {self.variables[at]: self.variables[other] for at, other in pairs if at != other}

    def _together(self, effect: Variable, causes: Collection[Variable]) -> dict[Variable, int]:
        present = self.frame[effect].present
        count = int(np.count_nonzero(present))
        rare = (x for x in causes if count - self._absent[x] < FEWEST_ROWS)
        counts = {x: int(np.count_nonzero(self.frame[x].present & present)) for x in rare}
        return {x: count for x, count in counts.items() if count < FEWEST_ROWS}

    @cached_property
    def _absent(self) -> dict[Variable, int]:
        return {each: int(np.count_nonzero(~self.frame[each].present)) for each in self.variables}

    def _require_size(self) -> None:
        columns = 0
        for variable in sorted(self.variables):  # paths in this order share the work on their prefixes
            columns += len(self.frame[variable].values)
            if max(columns, len(self.variables)) > MOST_COLUMNS:
                raise LimitError(
                    f"{self.frame.item} has at least {max(columns, len(self.variables)):,} columns of "
                    f"possible causes, past the limit of {MOST_COLUMNS:,}; lower hops or lag, or name fewer "
                    "attributes"
                )


def _shortest_first(variable: Variable) -> tuple[int, int, int, Variable]:
    return variable.path.hops, variable.path.depth, len(variable.attribute), variable
