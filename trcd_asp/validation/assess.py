"""Testing a model against data: its implications must hold, and each of its dependencies should show."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, starmap
from typing import Any

from trcd_asp.citests.choice import choose_test
from trcd_asp.citests.protocol import IndependenceTest, Outcome, Trial
from trcd_asp.errors import InputError, located, require_alpha, resolve_name
from trcd_asp.model.candidates import require_size
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.loading import checked_model, load_model
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dependency
from trcd_asp.model.paths import Dependency, Path, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.queries.implications import implications, usual_bounds
from trcd_asp.queries.means import as_means
from trcd_asp.queries.separation import separated
from trcd_asp.support.progress import track
from trcd_asp.tables.loading import load_data
from trcd_asp.validation.assessment import Assessment, Check, Gap

MOST_GAPS = 10
_BEYOND_MEANS = Outcome(None, reason="it holds given every member of a set, and a test has only their mean")


def assess(
    model: Any,
    data: Any,
    *,
    hops: int | None = None,
    lag: int | None = None,
    alpha: float = 0.01,
    test: str | IndependenceTest = "adaptive",
    context: Sequence[str] | None = None,
) -> Assessment:
    """Test the model's implications on the data, and point to what it most likely lacks or does not need.

    `alpha` bounds the chance of rejecting a true model. `hops` and `lag` are as in `implications`, but
    data with a time column are searched at least one time point back.
    """
    require_alpha(alpha)
    model = load_model(model)
    model.require_acyclic("`assess`")
    data = load_data(data)
    with located("the model does not fit the tables"):
        model = on_schema(model, data.schema)
    run = choose_test(data, test, context)
    if lag is None:
        lag = 0 if hops == 0 else max(model.lag, int(data.temporal))
    else:
        data.checked_lag(lag)
    require_size(model.schema, model.schema.items, *usual_bounds(model, hops, lag))  # each pair is a test

    @cache
    def trial(x: Variable, y: Variable, given: tuple[Variable, ...]) -> Trial:
        return Trial(x, y, given, run(x, y, given))

    @cache
    def examine(model: Model) -> Assessment:
        implied = implications(model, hops=hops, lag=lag)
        questions = [(x, implication.y, implication.given) for implication in implied for x in implication.x]
        trials = [
            trial(*question) if _holds_of_means(model, *question) else Trial(*question, _BEYOND_MEANS)
            for question in track(questions, "testing implications")
        ]
        return Assessment(alpha, _corrected(trials), missing=(), supports=())

    gaps, mended = _mend(model, examine)

    def support(cause: Variable, effect: Variable) -> Trial:
        others = (x for x, y in mended.observed.dependencies if y == effect and x != cause)
        return trial(cause, effect, tuple(others))

    # An early gap may only have stood in for a later one.
    missing = (
        gap for gap in gaps if not (gap.dependency and support(*gap.dependency).outcome.independent(alpha))
    )
    supports = sorted(starmap(support, model.observed.dependencies), key=_evidence, reverse=True)
    return replace(examine(model), missing=tuple(missing), supports=tuple(supports))


def _holds_of_means(model: Model, x: Variable, y: Variable, given: tuple[Variable, ...]) -> bool:
    """Causes act through their means. A set that stands in for a hidden cause need not."""
    if model.schema == model.schema.observed or all(Dependency(z, y) in model.dependencies for z in given):
        return True
    found = as_means(model, given, (y,))
    return found is not None and (found[1] == given or separated(found[0], x, y, found[1]).independent)


def _mend(model: Model, examine: Callable[[Model], Assessment]) -> tuple[list[Gap], Model]:
    """One missing dependency breaks many implications, so add the clearest and examine the model again."""
    gaps: list[Gap] = []
    while len(gaps) < MOST_GAPS and (violated := [check.trial for check in examine(model).violations]):
        clearest = next((trial for trial in violated if not _between_peers(trial)), None)
        if not clearest:
            return [*gaps, Gap(None, False, violated[0])], model
        options = [*extensions(model, Dependency(clearest.x, clearest.y))]
        faults = [len(examine(option).violations) for option in options]
        model = options[faults.index(min(faults))]
        gaps.append(Gap(model.dependencies[-1], faults.count(min(faults)) > 1, clearest))
    return gaps, model


def _between_peers(trial: Trial) -> bool:
    return trial.x.owner == trial.y and not trial.x.path.lag


def extensions(model: Model, dependency: Dependency) -> Iterator[Model]:
    """The model with this dependency, in each direction that is valid."""
    for reading in dependency.readings:
        with suppress(InputError):
            yield checked_model(model.schema, [*model.dependencies, reading])


def _evidence(trial: Trial) -> tuple[float, float, int]:
    """Sorts the clearest dependence first. Strength tells apart p-values that are too small for a float."""
    p_value, strength, *_ = trial.outcome
    return 1 if p_value is None else p_value, -(strength or 0), trial.x.path.hops


def _corrected(trials: Sequence[Trial]) -> tuple[Check, ...]:
    """Holm's correction, which holds however the tests depend on each other."""
    tested = sorted((trial for trial in trials if trial.outcome.p_value is not None), key=_evidence)
    scaled = (min(1.0, (len(tested) - rank) * _evidence(trial)[0]) for rank, trial in enumerate(tested))
    untested = (Check(trial, None) for trial in trials if trial.outcome.p_value is None)
    return (*map(Check, tested, accumulate(scaled, max)), *untested)


def on_schema(model: Model, schema: Schema) -> Model:
    """The model in the tables' names, with what they show to be fixed, and without their other attributes."""
    model.require_acyclic("a regression")
    if model.schema.plain and schema.plain:
        model = _with_entity(model, schema.entities[0].name)
    items = {}
    for item in model.schema.items.values():
        found = schema[resolve_name(item.name, schema.items, "table")]
        names = tuple(resolve_name(name, found.attributes, f"{found.name} column") for name in item.observed)
        items[found.name] = found.narrowed(names).with_unobserved(item)
    narrow = Schema(
        tuple(items.get(item.name) or item.narrowed(()) for item in schema.entities),
        tuple(items[item.name] for item in schema.relationships if item.name in items),
    )
    checked = checked_model(narrow, [parse_dependency(narrow, each) for each in model.dependencies])
    return replace(checked, knowledge=Knowledge(instruments=model.knowledge.instruments))


def _with_entity(model: Model, name: str) -> Model:
    """A model of one entity, under another name for it."""

    def moved(variable: Variable) -> Variable:
        return variable._replace(path=Path(tuple(step._replace(item=name) for step in variable.path.steps)))

    schema = Schema((replace(model.schema.entities[0], name=name),))
    dependencies = tuple(Dependency(*map(moved, each)) for each in model.dependencies)
    stated = (z._replace(cause=moved(z.cause), effect=moved(z.effect)) for z in model.knowledge.instruments)
    return Model(schema, dependencies, Knowledge(instruments=tuple(stated)))
