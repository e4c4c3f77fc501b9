"""`effect`: what happens to Y if X changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from trcd_asp.citests.choice import choose_test
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.equation import everyone
from trcd_asp.effects.estimation import Estimator
from trcd_asp.effects.identification import Unidentified
from trcd_asp.effects.omissions import with_omissions
from trcd_asp.effects.reconciling import Rival, reconciled
from trcd_asp.effects.result import Effect, Estimates, Figures
from trcd_asp.effects.rivals import rival_models
from trcd_asp.effects.routes import Routes
from trcd_asp.effects.treatment import Contrast, contrasts
from trcd_asp.errors import InputError, located, require_count
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable, short
from trcd_asp.model.unchanging import settled
from trcd_asp.model.validity import read_sides
from trcd_asp.results.records import CAUSE, MARKS
from trcd_asp.results.result import Result
from trcd_asp.results.saved import load_either
from trcd_asp.results.units import glossary_of
from trcd_asp.support.parallel import Workers, parallel_map, require_workers
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Data
from trcd_asp.tables.loading import load_data
from trcd_asp.validation.assess import on_schema

LONGEST_DELAY = 200


def effect(
    model: Any,
    data: Any,
    x: str | Variable | None = None,
    y: str | Variable | None = None,
    *,
    after: int = 0,
    change: Any = None,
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
        context: What to hold fixed, such as `["instance", "period"]`. By default, what the data call for.
        workers: A number of processes, or the address of a dask scheduler, for a result's rival models.
    """
    require_count("after", after)
    require_workers(workers)
    model = load_either(model)
    if result := model if isinstance(model, Result) else None:
        model = Model(settled(result.schema, result.member), result.member)
    data = load_data(data)
    with located("the model does not fit the tables"):
        model = on_schema(model, data.schema)
    routes = _question(model, data, x, y, int(after))
    test = choose_test(_narrowed(data, model), "adaptive", context)
    assert isinstance(test, RegressionTest)
    estimator = Estimator(test, contrasts(everyone(test.frames, routes.x.path.item), routes.x, change))
    rivals = rival_models(result, routes) if result else {(): model}
    job = partial(_solve, estimator, result, routes)
    try:
        solved = parallel_map(job, [*rivals.items()], workers if len(rivals) > 1 else 1, "estimating")
        answers = [*map(reconciled, zip(*solved, strict=True))]
    except Unidentified as reason:
        blank = Estimates((Figures(),) * len(routes.ages), Figures())
        answers = [(blank, str(reason), ())] * len(estimator.contrasts)
    glossary = glossary_of(data)
    first, *others = (
        Effect(routes.x, routes.y, contrast.name, glossary, *answer)
        for contrast, answer in zip(estimator.contrasts, answers, strict=True)
    )
    notes = (*_notes(routes, estimator.contrasts[0], result, first), *map(str, test.frames.source.findings))
    return replace(first, notes=notes, other_labels=tuple(others))


def _question(model: Model, data: Data, x: Any, y: Any, after: int) -> Routes:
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
    return Routes(model, x, y, after)


def _narrowed(data: Data, model: Model) -> Data:
    """Without the attributes that the model does not have, so that they change nothing."""
    named = model.schema.observed.items
    schema = data.schema.changed(
        lambda item: item.narrowed(named[item.name].attributes if item.name in named else ())
    )
    tables = {
        name: replace(table, columns={each: table.columns[each] for each in schema[name].attributes})
        for name, table in data.tables.items()
    }
    return replace(data, schema=schema, tables=tables)


def _solve(
    estimator: Estimator, result: Result | None, asked: Routes, rival: tuple[tuple[str, ...], Model]
) -> list[Rival]:
    """For each contrast."""

    def within(model: Model) -> Routes:
        return Routes(model, asked.x, asked.y, len(asked.ages) - 1)

    directions, routes = rival[0], within(rival[1])
    plain = wider = estimator(routes)
    if result and (model := with_omissions(estimator.test, result, routes)) != routes.model:
        with suppress(Unidentified):  # a further cause may only repeat one, or leave too few rows
            wider = estimator(within(model))
    return [Rival(directions, *pair) for pair in zip(plain, wider, strict=True)]


def _notes(routes: Routes, contrast: Contrast, result: Result | None, found: Effect) -> Iterator[str]:
    schema = routes.model.schema
    x, y = routes.x, routes.y
    if not routes.dependencies and not found.rivals:
        within = " within these delays" * bool(routes.model.lag)
        yield f"The model has no route from {short(x)} to {short(y)}{within}."
        if found.estimates.informative:
            yield "The figures allow for weak causes that the learner may have missed."
        return
    if contrast.far:
        yield "The change takes most rows beyond all values in the data, so it follows straight lines."
    lifelong = [each for each in (x, y) if each.attribute in schema[each.path.item].lifelong]
    if lifelong and routes.model.lag:
        yield (
            f"{short(lifelong[0])} has one value for life, so each delay is only a part of the effect. "
            "The whole is the lasting effect, once `after` is large enough for it to settle."
        )
    if result:
        yield "The model was learned, so the figures also allow for the causes that were nearly kept."
        passed = {x.owner, *routes.carriers}
        doubted = defaultdict[str, list[str]](list)
        for edge in result.dependencies:
            if edge.status == "mutual" and edge.dependency.effect in passed:
                yield f"The mutual edge {edge.notation} is left out, and may spread the effect further."
            elif edge.mark and edge.mark != CAUSE and edge.dependency in routes.dependencies:
                doubted[edge.mark].append(edge.notation)
        for mark, arrows in doubted.items():
            yield f"It passes through {listed(arrows, 6, '; ')} ({mark}: {MARKS[mark]})."
