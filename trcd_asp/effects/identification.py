"""Which regressions give the effect. Where hidden or selected attributes interfere, the walk proves each."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from trcd_asp.effects.routes import Routes
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable, short
from trcd_asp.queries.adjustment import adjustment_sets
from trcd_asp.queries.means import as_means, earlier
from trcd_asp.queries.separation import separated
from trcd_asp.queries.separators import separating_sets

Group = tuple[Variable, ...]

TRIED_SETS = 20
"""So many proved sets are looked at for one whose means suffice."""


class Unidentified(Exception):
    """The model or the data leave the effect open. The message says why."""


class Recipe(NamedTuple):
    """One regression, of which only the carriers' terms count as causal."""

    effect: Variable
    carriers: Group
    given: Group
    instruments: Group = ()
    traits: Group = ()
    """Hidden causes that are fixed for life, and so drop out when each instance is compared with itself."""

    def __str__(self) -> str:
        parts = {"on": self.carriers, "given": self.given, "with the instruments": self.instruments}
        listed = (f"{word} {', '.join(map(short, group))}" for word, group in parts.items() if group)
        return f"{short(self.effect)} {'; '.join(listed)}"


class Scheme(NamedTuple):
    """The regressions that pass the change on, at each age."""

    method: str
    """`equations`, `front door`, `adjustment`, `instrument` or `within instances`."""
    recipes: tuple[tuple[Recipe, ...], ...]
    whole: bool = True
    """False if it gives the targeted effect alone."""


def identify(routes: Routes) -> Scheme:
    """The first way that is proved: each equation, adjustment, instruments, or each instance's own past."""
    model, x, y = routes.model, routes.x, routes.y
    effects = dict.fromkeys(each for some in routes.changing for each in some)
    recipes = {effect: _direct(routes, effect) for effect in effects}
    if all(recipes.values()):
        hidden = any(_unobserved(model, routes.bystanders(effect)) for effect in effects)
        door = hidden and not any(recipe and x in recipe.carriers for recipe in [recipes.get(y)])
        return _by_age(routes, "front door" if door and _is_confounded(routes) else "equations", recipes)
    if scheme := _by_adjustment(routes):
        return scheme
    for effect in effects:
        carriers = routes.carriers[effect]
        if not recipes[effect] and not _unobserved(model, (effect, *carriers)):
            recipes[effect] = _instrumented(routes, effect, carriers, routes.bystanders(effect), effect)
    if all(recipes.values()):
        return _by_age(routes, "instrument", recipes)
    if x.canonical and all(cause.canonical for cause, _ in routes.dependencies):
        # The routes stay within one row, so they add up to one equation.
        sources = sorted({cause for effect in effects for cause in routes.bystanders(effect)})
        if recipe := _instrumented(routes, y, (x,), sources, x):
            return Scheme("instrument", ((recipe,), *[()] * routes.ages[-1]))
    recipes = {effect: recipe or _within_instances(routes, effect) for effect, recipe in recipes.items()}
    if all(recipes.values()):
        return _by_age(routes, "within instances", recipes)
    raise Unidentified(
        "hidden or selected attributes may bias it, and no adjustment set, front door or instrument is proved"
    )


def _by_age(routes: Routes, method: str, recipes: dict[Variable, Recipe | None]) -> Scheme:
    return Scheme(method, tuple((*filter(None, map(recipes.get, some)),) for some in routes.changing))


def _is_confounded(routes: Routes) -> bool:
    return not adjustment_sets(routes.model, routes.x, routes.y).exists


def _direct(routes: Routes, effect: Variable) -> Recipe | None:
    """An attribute on its causes, and on whatever else closes the back doors of its carriers."""
    model, carriers, others = routes.model, routes.carriers[effect], routes.bystanders(effect)
    if _unobserved(model, (effect, *carriers)):
        return None
    if not _unobserved(model, others) and not model.schema.marked("selected"):
        return Recipe(effect, carriers, others)
    observed = tuple(filter(model.schema.observes, others))
    return _adjusted(model, effect, carriers, observed) or _adjusted(model, effect, carriers, ())


def _by_adjustment(routes: Routes) -> Scheme | None:
    """The outcome on the treatment of each delay. This needs no equation of anything between them."""
    x, y, recipes = routes.x, routes.y, []
    if len(routes.ages) > 1 and x.attribute in routes.model.schema[x.path.item].lifelong:
        return None
    for age, changing in enumerate(routes.changing):
        if age not in routes.ages or y not in changing:
            recipes.append(tuple[Recipe, ...]())
        elif recipe := _adjusted(routes.model, y, (earlier(x, age - x.path.lag),), ()):
            recipes.append((recipe,))
        else:
            return None
    return Scheme("adjustment", tuple(recipes), whole=not routes.linked)


def _adjusted(model: Model, effect: Variable, carriers: Group, required: Group) -> Recipe | None:
    sets = islice(adjustment_sets(model, carriers, effect, required=required), TRIED_SETS)
    usable = [tuple(sorted(each.given)) for each in sets if each.means_suffice]
    return Recipe(effect, carriers, min(usable, key=lambda given: (len(given), given))) if usable else None


def _instrumented(
    routes: Routes, effect: Variable, carriers: Group, sources: Sequence[Variable], first: Variable
) -> Recipe | None:
    """`sources` are the other causes of the routes from `first` on. An instrument is independent of them."""
    model, base = routes.model, effect.path.base
    hidden, held = _unobserved(model, sources), tuple(filter(model.schema.observes, sources))
    if not hidden or model.schema.marked("selected"):
        return None
    known = {*model.schema.attributes, *(cause for cause, _ in model.dependencies)}
    pool = sorted(each for each in known - {*held} if each.path.base == base and model.schema.observes(each))
    later = [each for each in pool if not routes.precedes(each, first)]
    pool = [each for each in pool if each not in later]

    def serves(each: Variable, given: Group) -> bool:
        if each in given or not all(routes.precedes(other, first) for other in given):
            return False
        if not (means := as_means(model, given, (each, *hidden))):
            return False
        moves = each in carriers or not separated(model, each, carriers, given).independent
        return moves and separated(means[0], each, hidden, means[1]).independent

    for candidate in pool:
        barred = {*later, *carriers} - {candidate}
        for query in separating_sets(
            model, candidate, hidden, required=held, excluded=barred, limit=TRIED_SETS
        ):
            given = tuple(sorted(query.given))
            if serves(candidate, given):
                instruments = tuple(each for each in pool if serves(each, given))
                if len(instruments) >= len(carriers):
                    return Recipe(effect, carriers, given, instruments)
    return None


def _within_instances(routes: Routes, effect: Variable) -> Recipe | None:
    model, carriers, others = routes.model, routes.carriers[effect], routes.bystanders(effect)
    traits, fixed = _unobserved(model, others), model.schema[effect.path.base].fixed
    if model.schema.marked("selected") or _unobserved(model, (effect, *carriers)):
        return None
    if not all(each.canonical and each.attribute in fixed for each in traits):
        return None
    return Recipe(effect, carriers, tuple(filter(model.schema.observes, others)), traits=traits)


def _unobserved(model: Model, variables: Sequence[Variable]) -> Group:
    return tuple(each for each in variables if not model.schema.observes(each))
