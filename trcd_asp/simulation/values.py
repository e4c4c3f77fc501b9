"""Data drawn from a model, as in section 8.2 of the paper."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from trcd_asp.errors import InputError, LimitError, require_count, resolve_name
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable, canonical
from trcd_asp.simulation.random_models import Seed, random_model, random_source
from trcd_asp.simulation.random_skeletons import PoissonShape, SkeletonSize, random_skeleton
from trcd_asp.simulation.selection import LinearEquation, select
from trcd_asp.tables.dataset import Column, Data, Finding, Floats, Integers
from trcd_asp.tables.terminal_sets import TerminalSets

Link = Callable[[Floats], Floats]
Noise = Callable[[np.random.Generator, int], Floats]
Instances = int | Mapping[str, int] | None
"""How many of each entity: one number for all, or a number for some by name."""

MOST_PAIRS = 100_000_000
_MODEL_ATTEMPTS = 100


class ExplosionError(LimitError):
    """A model's feedback drives its values past the generator's bound."""


@dataclass(frozen=True)
class Generator:
    """The parameters of a linear process. Each pair is the range of a uniform draw."""

    weights: tuple[float, float]
    signs: tuple[int, ...]
    noise: float
    root_mean: tuple[float, float]
    root_deviation: tuple[float, float]
    """Of an attribute without causes."""
    offset: float
    """The largest constant added to an attribute afterwards."""
    persistence: float
    bound: float
    attempts: int
    """How often to redraw weights that explode."""


GENERATORS = {
    "paper": Generator((1, 1), (1,), 0.1, (0, 5), (0, 1), offset=0, persistence=0, bound=1e6, attempts=1),
    "stable": Generator(
        (0.3, 0.8), (-1, 1), 1, (0, 0), (1, 1), offset=50, persistence=0.7, bound=100, attempts=20
    ),
}
SKELETONS = {"varied": SkeletonSize, "poisson": PoissonShape}
NOISES: dict[str, Noise] = {
    "normal": lambda random, rows: random.standard_normal(rows),
    "heavy": lambda random, rows: random.standard_t(3, rows) / np.sqrt(3),
}
LINKS: dict[str, Link] = {
    "linear": lambda mean: mean,
    "tanh": lambda mean: 2 * np.tanh(mean),
    "square": lambda mean: np.minimum(mean**2, 9),
}


def simulate(
    model: Any,
    *,
    seed: Seed = 0,
    generator: str = "stable",
    skeleton: str = "varied",
    periods: int | None = None,
    instances: Instances = None,
    degree: float | None = None,
    noise: str = "normal",
    link: str | Link = "linear",
) -> Data:
    """Draw a skeleton, and on it each effect as a weighted sum of its causes' means, plus noise.

    A temporal model gets 4 to 20 instances for 300 periods, or ten times its lag if that is more.
    A static one gets 1,000 instances.
    `degree` is the number of links offered to an instance; it is 3 where `instances` is not left to chance.
    `link` bends each mean before it is weighed. Weights that explode are redrawn, and a finding says so.
    The tables lack what is hidden or selected, and are drawn given one value of each selected attribute.
    """
    model, random = load_model(model), random_source(seed)
    model.require_acyclic("`simulate`")
    process = GENERATORS[resolve_name(generator, GENERATORS, "generator")]
    draw = NOISES[resolve_name(noise, NOISES, "noise")]
    bend = link if callable(link) else LINKS[resolve_name(link, LINKS, "link")]
    kind = SKELETONS[resolve_name(skeleton, SKELETONS, "skeleton")]
    if (selected := model.schema.marked("selected")) and (bend, draw) != (LINKS["linear"], NOISES["normal"]):
        raise InputError(f"{selected[0]} is selected, and selection needs the linear link and normal noise")
    periods, instances, degree = _size(model, periods, instances, degree)
    tables = random_skeleton(model.schema, kind(periods, process.persistence, instances, degree), random)
    bare = Data(model.schema, tables, periods > 1, model.observed.knowledge)
    equations = _equations(model, bare)
    for attempt in range(process.attempts):
        values = _values(equations, bare, process, draw, bend, random)
        if values is not None:
            return _noting(_filled(bare, values, process.offset, random), attempt, "weights")
    raise ExplosionError(
        f"the model's feedback drives its values past {process.bound:,.0f} under the {generator!r} "
        "generator; use fewer periods, the 'stable' generator or the 'tanh' link"
    )


def random_case(
    entities: int = 2, dependencies: int = 5, *, seed: Seed = 0, **options: Any
) -> tuple[Model, Data]:
    """A random model, and data that `simulate` draws from it with these options.

    A model that explodes is redrawn, and a finding says so.
    """
    random = random_source(seed)
    for attempt in range(_MODEL_ATTEMPTS):
        model = random_model(entities, dependencies, seed=random)
        try:
            return model, _noting(simulate(model, seed=random, **options), attempt, "model")
        except ExplosionError:
            continue
    raise ExplosionError(f"all {_MODEL_ATTEMPTS} models that were drawn explode; ask for fewer dependencies")


def _size(
    model: Model, periods: int | None, instances: Instances, degree: float | None
) -> tuple[int, dict[str, int], float | None]:
    """The same, checked and with the defaults filled in."""
    if periods is None:
        periods = max(300, 10 * model.lag) if model.lag else 1
    require_count("periods", periods, model.lag + 1)
    entities = [entity.name for entity in model.schema.entities]
    counts = dict.fromkeys(entities, 1000) if periods == 1 else {}
    if isinstance(instances, Mapping):
        counts |= {resolve_name(name, entities, "entity"): count for name, count in instances.items()}
    elif instances is not None:
        counts = dict.fromkeys(entities, instances)
    for count in counts.values():
        require_count("instances", count, 1)
    if counts and degree is None:
        degree = 3
    if degree is not None and not (isinstance(degree, Real) and 0 < float(degree) < np.inf):
        raise InputError(f"degree must be a number above 0, not {degree!r}")
    return periods, counts, degree


class _Term(NamedTuple):
    """One cause's terminal sets: the members of row r are `members[ends[r] : ends[r + 1]]`."""

    cause: Variable
    members: Integers
    ends: Integers
    owners: Integers
    shares: Floats

    def means(self, values: Floats, first: int, last: int) -> Floats:
        """The mean over the set of each row in this range; 0 for an empty one."""
        span = slice(self.ends[first], self.ends[last])
        parts = values[self.members[span]] * self.shares[span]
        return np.asarray(np.bincount(self.owners[span] - first, parts, last - first), float)

    def matrix(self, skeleton: Data) -> sparse.csr_array:
        """The same means, as weights on the rows of the cause."""
        shape = len(self.ends) - 1, len(skeleton.tables[self.cause.path.base])
        return sparse.csr_array((self.shares, self.members, self.ends), shape)


def _equations(model: Model, skeleton: Data) -> dict[Variable, list[_Term]]:
    """The terms of each attribute, which comes after its same-time causes."""
    order: TopologicalSorter[Variable] = TopologicalSorter(dict.fromkeys(model.schema.attributes, ()))
    for dependency in model.dependencies:
        if not dependency.lagged:
            order.add(dependency.effect, dependency.cause.owner)
    equations: dict[Variable, list[_Term]] = {effect: [] for effect in order.static_order()}
    sets = TerminalSets(skeleton)
    for dependency in sorted(model.dependencies):
        equations[dependency.effect].append(_term(sets, dependency))
    return equations


def _term(sets: TerminalSets, dependency: Dependency) -> _Term:
    size = sets.summary(dependency.cause.path, ()).size
    if size.sum() > MOST_PAIRS:
        raise LimitError(
            f"{dependency} joins over {MOST_PAIRS:,} pairs of rows; lower periods, instances or degree"
        )
    matrix, owners = sets.matrix(dependency.cause.path), np.repeat(np.arange(len(size)), size)
    return _Term(dependency.cause.owner, matrix.indices, matrix.indptr, owners, 1 / size[owners])


def _values(
    equations: Mapping[Variable, list[_Term]],
    skeleton: Data,
    process: Generator,
    draw: Noise,
    bend: Link,
    random: np.random.Generator,
) -> dict[Variable, Floats] | None:
    """Each attribute's value on each row, or None if they explode."""
    periods = max(int(table.time.max(initial=0)) for table in skeleton.tables.values()) + 1
    values, schedule, outcomes = {}, [], []
    drawn: dict[Variable, LinearEquation] = {}
    selected = skeleton.schema.marked("selected")
    for effect, terms in equations.items():
        item, table = skeleton.schema[effect.path.base], skeleton.tables[effect.path.base]
        owners = table.instance if effect.attribute in item.lifelong else np.arange(len(table))
        noise = draw(random, int(owners.max(initial=0)) + 1)[owners]
        if not terms:
            mean, deviation = random.uniform(*process.root_mean), random.uniform(*process.root_deviation)
            values[effect], drawn[effect] = mean + deviation * noise, LinearEquation(owners, deviation, [])
            continue
        values[effect] = process.noise * noise
        weights = random.uniform(*process.weights, len(terms)) * random.choice(process.signs, len(terms))
        weighted = list(zip(weights, terms, strict=True))
        if selected:
            causes = [(term.cause, weight * term.matrix(skeleton)) for weight, term in weighted]
            drawn[effect] = LinearEquation(owners, process.noise, causes)
        if effect.attribute in item.final:
            outcomes.append((values[effect], owners, weighted))
        else:
            starts = np.searchsorted(table.time, np.arange(periods + 1)).tolist()
            schedule.append((values[effect], starts, weighted))
    with np.errstate(over="ignore", invalid="ignore"):
        for time in range(periods):
            for column, starts, weighted in schedule:
                first, last = starts[time : time + 2]
                for weight, term in weighted:
                    column[first:last] += weight * bend(term.means(values[term.cause], first, last))
        for column, owners, weighted in outcomes:  # each cause counts with its mean over the instance's life
            for weight, term in weighted:
                totals = np.bincount(owners, term.means(values[term.cause], 0, len(owners)))
                column += weight * bend(totals[owners] / np.bincount(owners)[owners])
    bound = (
        process.bound if draw is NOISES["normal"] else 100 * process.bound
    )  # one wild draw is no explosion
    if not all((np.abs(column) <= bound).all() for column in values.values()):
        return None
    return select(values, drawn, selected) if selected else values


def _filled(
    skeleton: Data, values: Mapping[Variable, Floats], offset: float, random: np.random.Generator
) -> Data:
    tables = {}
    for item in skeleton.schema.items.values():
        columns = {
            name: Column(values[canonical(item.name, name)] + random.uniform(-offset, offset))
            for name in item.observed
        }
        tables[item.name] = replace(skeleton.tables[item.name], columns=columns)
    return replace(skeleton, schema=skeleton.schema.observed, tables=tables)


def _noting(data: Data, redraws: int, what: str) -> Data:
    if not redraws:
        return data
    finding = Finding("redrawn", what, f"{redraws} earlier draw(s) of the {what} made the values explode")
    return replace(data, findings=(*data.findings, finding))
