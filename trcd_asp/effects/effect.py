"""`effect`: what happens to Y if X changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from trcd_asp.citests.choice import choose_test
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.estimation import Estimator
from trcd_asp.effects.learned import rival_models
from trcd_asp.effects.plan import LONGEST_DELAY, Plan
from trcd_asp.effects.reconciling import reconciled
from trcd_asp.effects.result import ALL, COMPLIERS, TREATED, Effect, Estimates, Figures
from trcd_asp.effects.study import Study, narrowed
from trcd_asp.effects.treatment import Contrast, contrasts, everyone
from trcd_asp.errors import InputError, located, require_count, resolve_name
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import open_edge
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.model.validity import read_sides
from trcd_asp.results.records import CAUSE, MARKS
from trcd_asp.results.result import Result
from trcd_asp.results.saved import load_either
from trcd_asp.results.units import glossary_of
from trcd_asp.support.parallel import Workers, parallel_map, require_workers
from trcd_asp.support.wording import counted, listed
from trcd_asp.tables.dataset import Data
from trcd_asp.tables.loading import load_data
from trcd_asp.validation.assess import on_schema


def effect(
    model: Any,
    data: Any,
    x: str | Variable | None = None,
    y: str | Variable | None = None,
    *,
    after: int = 0,
    change: Any = None,
    on: str | None = None,
    context: Sequence[str] | None = None,
    workers: Workers = 1,
) -> Effect:
    """Estimate the mean change in `y` that a change in `x` brings about, through links and over time.

    Args:
        model: A result of `learn`, saved or not, or anything that `load_model` reads.
        data: `Data`, or anything that `load_data` reads.
        x: The treatment, such as `[Person, Friend, Person].smokes`. By default the model's exposure.
        y: An attribute of the item that the path of `x` starts from. By default the model's outcome.
        after: The longest delay, in periods.
        change: A number to add, by default 1; or the two values or labels to compare.
        on: `"all"` rows, or only the `"treated"`. By default the overlap of the two arms decides.
        context: What to hold fixed, such as `["instance", "period"]`. By default, what the data call for.
        workers: A number of processes, or the address of a dask scheduler, for a result's rival models.
    """
    require_count("after", after)
    require_workers(workers)
    on = None if on is None else resolve_name(str(on), (ALL, TREATED), "population")
    source, data = load_either(model), load_data(data)
    model, mutual = _acyclic(source)
    with located("the model does not fit the tables"):
        model = on_schema(model, data.schema)
    x, y = _question(model, data, x, y, after)
    study = _study(source, model, data, x, y, context)
    compared = contrasts(everyone(study.test.frames, x.path.item), x, change)
    if on == TREATED and not (x.canonical and compared[0].arms):
        raise InputError(f"on='treated' needs two values of the row's own to compare, which {short(x)} lacks")

    learned = isinstance(source, Result)
    models = rival_models(source, study) if isinstance(source, Result) else [((), model)]
    plans = [(arrows, Plan(each, x, y, int(after), study.affordable)) for arrows, each in models]
    job = partial(_solve, study, compared, on, learned)
    solved = parallel_map(job, plans, workers if len(plans) > 1 else 1, "estimating")
    first, *others = (
        Effect(x, y, contrast.name, glossary_of(data), *reconciled(answers))
        for contrast, answers in zip(compared, zip(*solved, strict=True), strict=True)
    )
    if on and first.population == COMPLIERS:
        raise InputError(f"an instrument gives the effect on those whom it moves, so leave out on={on!r}")
    if not x.path.lag and Dependency(x, y) in mutual:
        reason = "it runs along a mutual edge, whose two directions no regression tells apart"
        first = replace(first, estimates=Estimates((Figures(),) * len(first.steps), reason=reason), rivals=())
    notes = [*_notes(plans[0][1], compared[0], first, mutual)]
    if isinstance(source, Result) and not first.rivals:
        notes += _doubts(plans[0][1], source)
    if len(plans) > 1 and first.identified and first.estimates.informative:
        notes.append("Open directions change it little. The intervals span the answers under all of them.")
    notes += map(str, study.test.frames.source.findings)
    return replace(first, notes=tuple(notes), other_labels=tuple(others))


def _acyclic(source: Model | Result) -> tuple[Model, list[Dependency]]:
    """The model without its mutual edges, and both directions of those."""
    if isinstance(source, Result):
        mutual = [edge.dependency for edge in source.dependencies if edge.status == "mutual"]
        model = Model(source.schema, source.member)
    else:
        mutual = [each for each in source.dependencies if each.cause.owner == each.effect and not each.lagged]
        model = replace(
            source, dependencies=tuple(each for each in source.dependencies if each not in mutual)
        )
    return model, [reading for each in mutual for reading in each.readings]


def _question(model: Model, data: Data, x: Any, y: Any, after: int) -> tuple[Variable, Variable]:
    xs, ys = read_sides(model.schema, x, y)
    if len(xs) != 1 or len(ys) != 1:
        raise InputError("x and y must be one variable each")
    (x,), (y,) = xs, ys
    if not y.canonical:
        raise InputError(f"y must be an attribute of the item that the paths start from, not {y}")
    for each in (x, y):
        if not model.schema.observes(each):
            raise InputError(f"{short(each)} is hidden, so no table holds it")
    if len(labels := data.tables[y.path.base].columns[y.attribute].labels) > 2:
        raise InputError(f"y must be a number or a yes/no, and {short(y)} has {len(labels):,} labels")
    if not data.temporal and (after or model.lag or x.path.depth):
        raise InputError("a delay or a lag needs data over time; name the time column with `time`")
    if after > LONGEST_DELAY:
        raise InputError(f"after may be at most {LONGEST_DELAY}, not {after:,}")
    if after > data.tables[y.path.base].time.max(initial=0):
        raise InputError(f"after is too large: no instance is followed for {counted(after, 'period')}")
    return x, y


def _study(source: Model | Result, model: Model, data: Data, x: Variable, y: Variable, context: Any) -> Study:
    edges = source.dependencies if isinstance(source, Result) else ()
    test = choose_test(narrowed(data, {*model.schema.attributes}), "adaptive", context)
    assert isinstance(test, RegressionTest)
    readings = (reading for edge in edges if not edge.oriented for reading in edge.dependency.readings)
    return Study(data, test, x, y, {cause for cause, effect in readings if effect == y})


def _solve(
    study: Study,
    compared: Sequence[Contrast],
    on: str | None,
    learned: bool,
    rival: tuple[tuple[str, ...], Plan],
) -> list[Estimates]:
    """For each contrast."""
    arrows, plan = rival
    return [
        Estimator(study, plan, each, on, learned).estimates()._replace(directions=arrows) for each in compared
    ]


def _notes(plan: Plan, contrast: Contrast, found: Effect, mutual: list[Dependency]) -> Iterator[str]:
    x, y = plan.x, plan.y
    yield from (f"{check.name.capitalize()}: {check.text}." for check in found.checks if not check.passed)
    passed = {x.owner, y, *(each for each, _ in plan.routes.passing)}
    for pair in dict.fromkeys(each.adjacency for each in mutual if each.effect in passed):
        yield f"The mutual edge {open_edge(pair)} is left out, and may spread the effect further."
    if found.identified and not found.estimates.informative:
        within = " within these delays" if plan.model.lag else ""
        yield f"The model has no route from {short(x)} to {short(y)}{within}."
        return
    if contrast.far:
        yield "The change takes most rows beyond all values in the data, so it follows straight lines."
    if plan.lifelong and plan.model.lag and not plan.whole_at_once:
        yield (
            f"{short(plan.lifelong[0])} has one value for life, so each delay is only a part of the effect. "
            "The whole is the lasting effect, once `after` is large enough for it to settle."
        )
    elif plan.after and not found.since_start and any(e == x.owner for _, e in plan.routes.dependencies):
        yield f"{short(x.owner)} goes on responding after it is changed, and the later steps include that."


def _doubts(plan: Plan, result: Result) -> Iterator[str]:
    """On the learned arrows of the routes."""
    doubted = defaultdict[str, list[str]](list)
    for edge in result.dependencies:
        if edge.mark and edge.mark != CAUSE and edge.dependency in plan.routes.dependencies:
            doubted[edge.mark].append(edge.notation)
    for mark, arrows in doubted.items():
        yield f"It passes through {listed(arrows, 6, '; ')} ({mark}: {MARKS[mark]})."
