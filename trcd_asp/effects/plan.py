"""Which regressions give the effect. `identify` proves each, and this file only writes them down.

An effect within a row and a period is one regression of the outcome on the treatment. Through links and over
time, it passes from equation to equation. Where hidden causes bar those, each delay has its own regression.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable, short
from trcd_asp.queries.adjustment import adjusts
from trcd_asp.queries.identification.answer import (
    ADJUSTMENT,
    FRONT_DOOR,
    INSTRUMENT,
    SEQUENTIAL,
    WITHIN,
    Identification,
)
from trcd_asp.queries.identification.districts import without_districts
from trcd_asp.queries.identification.identify import identify
from trcd_asp.queries.identification.routes import Pathways, find_routes
from trcd_asp.queries.means import earlier
from trcd_asp.queries.separation import separated

Group = tuple[Variable, ...]

EQUATIONS = "equations"
LONGEST_DELAY = 200


class Unidentified(Exception):
    """The model or the data leave the effect open. The message says why."""


class Recipe(NamedTuple):
    """One regression, of which only the terms of the `causes` count as causal."""

    effect: Variable
    causes: Group
    given: Group
    method: str = EQUATIONS
    instruments: Group = ()
    traits: Group = ()
    """Hidden causes that are fixed for life, and so drop out when each instance is compared with itself."""
    dynamic: bool = False
    """Whether its noise may reach later values of its regressors, so that instances bring Nickell's bias."""
    lingering: bool = False
    """Whether that noise also spans several periods, so that the bias cannot be corrected."""
    sharing: Group = ()
    """Further variables that its rows must hold, so that several regressions have the same rows."""

    @property
    def variables(self) -> Group:
        return self.effect, *self.causes, *self.given, *self.instruments, *self.sharing

    def __str__(self) -> str:
        parts = {"on": self.causes, "given": self.given, "with the instruments": self.instruments}
        listed = (f"{word} {', '.join(map(short, group))}" for word, group in parts.items() if group)
        return f"{short(self.effect)} {'; '.join(listed)}"


class Scheme(NamedTuple):
    """The equations that pass a change on."""

    method: str
    order: tuple[Recipe, ...]
    """Causes first."""
    stages: tuple[tuple[Recipe, int], ...]
    """Each with the periods since the change, causes first."""
    repeats: bool = False

    def holding(self, attribute: Variable, last: int) -> "Scheme":
        """For an attribute that is held up to the `last` age, and until then does not follow its causes."""
        stages = ((recipe, age) for recipe, age in self.stages if recipe.effect != attribute or age > last)
        return self._replace(stages=tuple(stages))

    def repeated(self) -> "Scheme":
        """For a change that is made in every period, and so may be anywhere at any age."""
        recipes = sorted({recipe for recipe, _ in self.stages}, key=self.order.index)
        ages = range(max(age for _, age in self.stages) + 1)
        return self._replace(stages=tuple((recipe, age) for age in ages for recipe in recipes), repeats=True)


class Plan:
    """For the effect of `x` on `y`, up to `after` periods later. No regression depends on `after`.

    Of covariates that are not needed, `affordable` picks those that the data allow.
    """

    def __init__(
        self,
        model: Model,
        x: Variable,
        y: Variable,
        after: int,
        affordable: Callable[[Iterable[Variable]], list[Variable]],
    ) -> None:
        self.model, self.x, self.y, self.after, self._affordable = model, x, y, after, affordable
        self.routes = self._routes(model, after)
        self._hidden = tuple(model.schema.marked("hidden"))

    def reaches(self, delay: int) -> bool:
        """Whether the model has a route that takes so long."""
        return bool(self.routes.passing) and (self.routes.untimed or (self.y, -delay) in self.routes.passing)

    def crosses_links(self, delay: int) -> bool:
        """Whether a route up to that delay passes from one instance to another."""
        causes = [cause for cause, _ in self._routes(self.model, delay).dependencies]
        return any(each.path.linked for each in (self.x, *causes))

    @property
    def lifelong(self) -> Group:
        """Those of `x` and `y` that have one value for life."""
        schema = self.model.schema
        return tuple(each for each in (self.x, self.y) if each.attribute in schema[each.path.item].lifelong)

    @property
    def whole_at_once(self) -> bool:
        """Whether one regression gives all of the effect, since what is for life has no delay."""
        return bool(self.lifelong) and self.x.canonical and not self.crosses_links(0)

    @property
    def states_delays(self) -> bool:
        """Whether the model says how the effect goes on, beyond the treatment's own persistence."""
        routes = self._routes(self.model, self._longest).dependencies
        return any(cause.path.lag and not cause.owner == effect == self.x for cause, effect in routes)

    def before_start(self, recipe: Recipe) -> Recipe:
        """The regression for the rows before a treatment starts. It holds nothing that the start changes."""
        changed = {each for each, _ in self.affected_by([self.x]).changed}
        given = tuple(each for each in recipe.given if each.owner not in changed)
        return recipe._replace(given=given, dynamic=False, lingering=False)

    @property
    def _longest(self) -> int:
        """A delay within which every route shows: one that passes each attribute once, and any loop."""
        return min(2 * self.model.lag * len(self.model.schema.attributes) + self.x.path.lag, LONGEST_DELAY)

    def affected_by(self, sources: Iterable[Variable]) -> Pathways:
        """All that these attributes may change, however long it takes."""
        return _routes_from(self.model, tuple(sources), self.y, self._longest)

    def single(self, delay: int) -> Recipe:
        """The outcome on the treatment of so many periods before."""
        x = earlier(self.x, delay)
        found = self._identified if x == self.x else identify(self.model, x, self.y)
        routes = _routes_from(self.model, (x,), self.y, 0)
        others = {cause for each, lag in routes.passing[1:] for cause in self._causes(each, lag)}
        recipe = self._regression(self.model, found, (each for each in others if not routes.changes(each)))
        return self._timed(recipe, [each for each, _ in routes.passing[1:]], x.path.lag > 0)

    def unrouted(self, delay: int) -> Recipe:
        """The same where the model has no route, so that the outcome's causes are unaffected."""
        x = earlier(self.x, delay)
        given = tuple(sorted({*self._causes(self.y)} - {x}))
        return self._timed(Recipe(self.y, (x,), given, ADJUSTMENT), [self.y])

    def sequence(self) -> list[Recipe]:
        """For a treatment that is held: the outcome on it in each period, given all that came before."""
        found = identify(self.model, [earlier(self.x, delay) for delay in range(self.after + 1)], self.y)
        if not (found.stages and found.means_suffice):
            raise Unidentified(found.reason)
        recipes, past = [], Group()
        for x, joining in zip(found.x, found.stages, strict=True):
            recipe = Recipe(self.y, (x,), (*past, *joining), found.method or "", traits=found.traits)
            recipes.append(recipe._replace(dynamic=True, lingering=True, sharing=(*found.x, *found.given)))
            past = (*recipe.given, x)
        return recipes

    @cached_property
    def scheme(self) -> Scheme | None:
        """None unless every equation on every route is proved."""
        models = [self.model, without_districts(self.model, self.x)] if self._hidden else [self.model]
        for model in dict.fromkeys(models):
            try:
                return self._equations(model)
            except Unidentified:
                continue
        found = self._identified
        if (
            found.method != FRONT_DOOR
            or self.model.lag
            or not all(each.canonical for each in found.mediators)
        ):
            return None
        legs = [Recipe(each, found.x, found.given) for each in found.mediators]
        legs.append(Recipe(self.y, found.mediators, (*found.x, *found.given)))
        return Scheme(FRONT_DOOR, tuple(legs), tuple((leg, 0) for leg in legs))

    @cached_property
    def _identified(self) -> Identification:
        return identify(self.model, self.x, self.y)

    def _routes(self, model: Model, after: int) -> Pathways:
        return _routes_from(model, (self.x,), self.y, after)

    def _causes(self, effect: Variable, lag: int = 0) -> list[Variable]:
        """The observed ones, of the outcome's own instance."""
        causes = (
            cause for cause, _ in self.model.into.get(effect, ()) if effect.path.base == self.y.path.base
        )
        return [earlier(cause, lag) for cause in causes if self.model.schema.observes(cause)]

    def _equations(self, model: Model) -> Scheme:
        passing: dict[Variable, Group] = {}
        for cause, effect in self._routes(model, self._longest).dependencies:
            passing[effect] = (*passing.get(effect, ()), cause)
        recipes = {effect: self._equation(model, effect, causes) for effect, causes in passing.items()}
        routes, start = self._routes(model, self.after), self.x.path.lag
        stages = tuple(
            (recipe, age)
            for age in range(start + self.after + 1)
            for effect, recipe in recipes.items()
            if (effect, age) != (self.x.owner, 0)
            and (routes.untimed or (effect, start - age) in routes.passing)
        )
        methods = [each for each in (INSTRUMENT, WITHIN) if any(r.method == each for r in recipes.values())]
        if self._hidden and self._identified.method == FRONT_DOOR:
            methods.append(FRONT_DOOR)
        method = next(iter(methods), EQUATIONS if model is self.model else SEQUENTIAL)
        return Scheme(method, tuple(recipes.values()), stages)

    def _equation(self, model: Model, effect: Variable, causes: Group) -> Recipe:
        """An attribute on the causes that bring it the change, given its others."""
        if not all(map(model.schema.observes, (effect, *causes))):
            raise Unidentified("a route passes a hidden attribute")
        others = sorted({cause for cause, _ in model.into[effect]} - {*causes})
        stated = {claim.effect for claim in model.knowledge.instruments} & {each.owner for each in causes}
        if all(map(model.schema.observes, others)) and not (stated or model.schema.marked("selected")):
            return self._timed(Recipe(effect, causes, tuple(others)), [effect])
        found = identify(model, causes, effect)
        recipe = self._regression(model, found, filter(model.schema.observes, others))
        if recipe.instruments:  # a cause that is not confounded is its own instrument
            hidden = [each for each in others if not model.schema.observes(each)]
            own = (
                each for each in causes if hidden and separated(model, each, hidden, recipe.given).independent
            )
            recipe = recipe._replace(instruments=(*recipe.instruments, *own))
        return self._timed(recipe, [effect])

    def _regression(self, model: Model, found: Identification, others: Iterable[Variable]) -> Recipe:
        """The outcome's other causes cut its noise, so they are given too where that is proved harmless."""
        method = INSTRUMENT if found.instruments else found.method
        if method not in (ADJUSTMENT, INSTRUMENT, WITHIN) or (method == WITHIN and any(found.stages[1:])):
            obstacle = found.reason or "no one regression is proved"
            raise Unidentified(f"hidden or selected attributes may bias it, and {obstacle}")
        if not found.means_suffice:
            raise Unidentified(
                "it needs every member of a set held fixed, and a regression has only their mean"
            )
        given = tuple(sorted(found.given))
        others = {*others} - {*given, *found.x, *found.y, *found.instruments}
        wider = tuple(sorted([*given, *(self._affordable(others) if found.y[0] == self.y else others)]))
        if wider != given and self._stays_valid(model, found, wider):
            given = wider
        return Recipe(found.y[0], found.x, given, method, found.instruments, found.traits)

    def _stays_valid(self, model: Model, found: Identification, given: Group) -> bool:
        if found.instruments:
            return separated(model, found.instruments, found.y, given, do=found.x).independent
        traits = {each.attribute for each in found.traits}
        seen = model.schema.changed(lambda item: replace(item, hidden=tuple(sorted({*item.hidden} - traits))))
        return adjusts(replace(model, schema=seen), found.x, found.y, (*given, *found.traits)).means_suffice

    def _timed(self, recipe: Recipe, unfitted: list[Variable], delayed: bool = False) -> Recipe:
        """The noise of a regression is that of the `unfitted` attributes, and of hidden ones."""
        if not self.model.lag:
            return recipe
        hidden = [each for each in self._hidden if each not in self.model.schema.marked("fixed")]
        regressors = recipe.instruments or recipe.causes
        if not self.reaches_later([*unfitted, *hidden], (*regressors, *recipe.given)):
            return recipe
        return recipe._replace(dynamic=True, lingering=delayed or self.reaches_later(hidden, hidden))

    def reaches_later(self, sources: Iterable[Variable], variables: Iterable[Variable]) -> bool:
        """Whether these attributes may change any of the variables in a later period."""
        reached, lags = self.affected_by(sources), {each.owner: each.path.lag for each in sorted(variables)}
        return any(each in lags and (reached.untimed or lag < lags[each]) for each, lag in reached.changed)


@lru_cache(maxsize=32)
def _routes_from(model: Model, sources: Group, y: Variable, after: int) -> Pathways:
    return find_routes(model, sources, [y], after)
