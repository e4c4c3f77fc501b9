"""How often each test calls a true independence significant at 0.05.

python -m benchmarks.calibration --draws 1000 --seed 0
"""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

import trcd_asp as trcd
from trcd_asp.citests.choice import choose_test
from trcd_asp.citests.paper import plain_regression
from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.model.notation import parse_variables
from trcd_asp.model.schema import plain_schema
from trcd_asp.stats.frame import Frames
from trcd_asp.stats.source import Observed
from trcd_asp.tables.dataset import Column, Data, Floats, Table
from trcd_asp.tables.terminal_sets import TerminalSets

Question = tuple[Data, str, str] | tuple[Data, str, str, list[str]]
"""The data, x, y and perhaps what is given."""
Null = Callable[[Generator], Question]
LEVEL = 0.05
TESTS = "plain", "adaptive", "linear", "nonlinear"


def with_columns(data: Data, item: str, **columns: Floats | Column) -> Data:
    """The data, with these attributes of one item replaced."""
    table = data.tables[item]
    fresh = {name: each if isinstance(each, Column) else Column(each) for name, each in columns.items()}
    return replace(data, tables={**data.tables, item: replace(table, columns={**table.columns, **fresh})})


def panel(**grids: Floats) -> Data:
    """One entity, from an array of periods by instances for each attribute."""
    time, instance = np.indices(next(iter(grids.values())).shape).reshape(2, -1)
    table = Table(instance, time, columns={name: Column(grid.ravel()) for name, grid in grids.items()})
    schema = plain_schema(grids)
    return Data(schema, {schema.entities[0].name: table}, bool(time.any()))


def lasting(random: Generator, periods: int, instances: int, memory: float) -> Floats:
    """Autoregressive series."""
    values = random.standard_normal((periods + 50, instances))
    for time in range(1, len(values)):
        values[time] += memory * values[time - 1]
    return values[50:]


def linked(random: Generator, cardinality: str, **shape: object) -> Data:
    """Noise on A's and B's, linked at random."""
    return trcd.simulate(_unconnected(cardinality), seed=int(random.integers(2**32)), **shape)


@cache
def _unconnected(cardinality: str) -> trcd.Model:
    entities = {name: {"attributes": ["x", "y"]} for name in "AB"}
    link = {"participants": {"A": cardinality, "B": "many"}}
    return trcd.load_model({"entities": entities, "relationships": {"AB": link}})


@cache
def example(name: str) -> Data:
    with TemporaryDirectory() as folder:
        return trcd.load_data(trcd.write_example(name, folder))


def neighbour(cardinality: str, random: Generator, **shape: object) -> Question:
    """A's y follows one attribute of its B's, and meets another."""
    data = linked(random, cardinality, **shape)
    (cause,) = parse_variables(data.schema, ["[A, AB, B].y"])
    means = TerminalSets(data).summary(cause.path).values["y"][:, 0]
    y = np.nan_to_num(means - np.nanmean(means)) + 0.5 * random.standard_normal(len(means))
    return with_columns(data, "A", y=y), "[A, AB, B].x", "[A].y"


def peers(cardinality: str, random: Generator, **shape: object) -> Question:
    return linked(random, cardinality, **shape), "[A, AB, B, AB, A].x", "[A].x"


def in_pairs(random: Generator) -> Question:
    data, x, y = peers("one", random, instances={"A": 200, "B": 100})
    links = data.tables["AB"]
    paired = replace(links, links={**links.links, "B": np.arange(len(links)) // 2})
    return replace(data, tables={**data.tables, "AB": paired}), x, y


def peers_with_shocks(random: Generator) -> Question:
    """Each row's own value is then part of the period's mean, which is taken from its peers'."""
    data, x, y = peers("one", random, periods=60, instances={"A": 8, "B": 3})
    table = data.tables["A"]
    return (
        with_columns(data, "A", x=table.columns["x"].values + 2 * random.standard_normal(60)[table.time]),
        x,
        y,
    )


def series(periods: int, instances: int, memory: float, random: Generator) -> Question:
    x, y = (lasting(random, periods, instances, memory) for _ in "xy")
    return panel(x=x, y=y), "x", "y"


def shared(common: Callable[[Generator], Floats], instances: int, random: Generator) -> Question:
    """Both attributes follow one value for each period."""
    course = common(random)[:, None]
    x, y = course + random.standard_normal((2, len(course), instances))
    return panel(x=x, y=y), "x", "y"


def for_life(random: Generator) -> Question:
    x, y = np.broadcast_to(random.standard_normal((2, 1, 30)), (2, 40, 30))
    return panel(x=x, y=y + random.standard_normal(y.shape)), "x", "y"


def only_over_time(random: Generator) -> Question:
    x, y = (lasting(random, 60, 1, 0.5) for _ in "xy")
    return panel(x=np.tile(x, 20), y=y + random.standard_normal((60, 20))), "x", "y"


def with_traits(periods: int, random: Generator) -> Question:
    """Each has its own past and a share in the instance's trait, and y also causes the next x."""
    trait, (x, y) = random.standard_normal(300), random.standard_normal((2, periods + 30, 300))
    for time in range(1, len(x)):
        x[time] += trait + 0.4 * x[time - 1] + 0.5 * y[time - 1]
        y[time] += trait + 0.4 * y[time - 1]
    return panel(x=x[30:], y=y[30:]), "x(t-1)", "y", ["y(t-1)"]


def hidden_neighbour(random: Generator) -> Question:
    data = linked(random, "one", instances={"A": 400, "B": 80})
    shared = TerminalSets(data).summary(parse_variables(data.schema, ["[A, AB, B].x"])[0].path).values["x"]
    x, y = np.nan_to_num(shared[:, 0]) + random.standard_normal((2, 400))
    return (
        with_columns(with_columns(data, "A", x=x, y=y), "B", x=random.standard_normal(80)),
        "[A].x",
        "[A].y",
    )


def labels(random: Generator) -> Question:
    data = panel(x=np.zeros((1, 300)), y=np.zeros((1, 300)))
    x, y = (Column(random.choice(4, 300, p=[0.6, 0.25, 0.1, 0.05]) * 1.0, tuple("abcd")) for _ in "xy")
    return with_columns(data, data.schema.entities[0].name, x=x, y=y), "x", "y"


def same_spread(random: Generator) -> Question:
    x, y = random.standard_normal((2, 1, 500)) * random.lognormal(0, 0.7, 500)
    return panel(x=x, y=y), "x", "y"


REAL = {
    "noise on team-years, against salaries": ("lahman", "[Contract, Franchise].wins", "[Contract].salary"),
    "noise on airport-days, against delays": (
        "flights",
        "[Flight, Airport:origin].rain",
        "[Flight].dep_delay",
    ),
}
SIMULATED: dict[str, Null] = {
    "one shared neighbour, static": partial(neighbour, "one", instances={"A": 1000, "B": 30}),
    "several shared neighbours, static": partial(neighbour, "many", instances={"A": 1000, "B": 50}),
    "shared neighbours, 30 periods": partial(
        neighbour, "many", periods=30, instances={"A": 60, "B": 8}, degree=2
    ),
    "peers' mean, static": partial(peers, "one", instances={"A": 1000, "B": 200}),
    "peers' mean, pairs": in_pairs,
    "peers' mean, many-to-many, static": partial(peers, "many", instances=500, degree=2),
    "peers' mean, 100 periods of 4 to 20": partial(peers, "many", periods=100),
    "peers' mean, with shared shocks": peers_with_shocks,
    "two series of 200, autocorrelation 0.6": partial(series, 200, 1, 0.6),
    "two series of 200, autocorrelation 0.9": partial(series, 200, 1, 0.9),
    "two series of 1,000, autocorrelation 0.9": partial(series, 1000, 1, 0.9),
    "two series of 50, autocorrelation 0.8": partial(series, 50, 1, 0.8),
    "two random walks of 200": partial(series, 200, 1, 1.0),
    "50 pairs of series of 10, autocorrelation 0.9": partial(series, 10, 50, 0.9),
    "a shared trend, one series": partial(shared, lambda _: np.linspace(0, 2, 200) ** 3, 1),
    "a shared cycle, one series": partial(shared, lambda _: np.sin(np.arange(240) * np.pi / 6), 1),
    "a shared break, one series": partial(shared, lambda _: 6.0 * (np.arange(300) > 120), 1),
    "shared shocks, 3 instances": partial(shared, lambda random: random.standard_normal(100), 3),
    "weak shared shocks, 10 instances": partial(shared, lambda random: 0.3 * random.standard_normal(100), 10),
    "large shocks in one period of ten": partial(shared, lambda random: 8.0 * (random.random(50) < 0.1), 10),
    "a cause that varies only over time": only_over_time,
    "a cause that is fixed for life": for_life,
    "a hidden trait beside lags, 5 periods": partial(with_traits, 5),
    "a hidden trait beside lags, 10 periods": partial(with_traits, 10),
    "a hidden neighbour": hidden_neighbour,
    "two attributes with four labels": labels,
    "uncorrelated, but spread out on the same rows": same_spread,
}


def p_values(null: Null, draws: int, seed: int, tests: Sequence[str] = ("adaptive",)) -> Floats:
    """Draws by tests. An untestable question counts as a p-value of 1."""
    random = np.random.default_rng(seed)
    questions = (null(random) for _ in range(draws))
    found = [[trcd.ci_test(*each, test=_test(each[0], name)).p_value for name in tests] for each in questions]
    return np.nan_to_num(np.array(found, float), nan=1)


def false_positives(null: Null, draws: int, seed: int, tests: Sequence[str] = ("adaptive",)) -> list[float]:
    """For each test, the share of draws with a p-value under the level."""
    return np.mean(p_values(null, draws, seed, tests) < LEVEL, axis=0).tolist()


def on_real_data(name: str, x: str, y: str, draws: int, seed: int, tests: Sequence[str]) -> list[float]:
    """The same, with noise in the place of one attribute of an example."""
    cause, effect = parse_variables(example(name).schema, [x, y])
    noise = np.random.default_rng(seed).standard_normal((draws, len(example(name).tables[cause.path.item])))
    data = with_columns(
        example(name), cause.path.item, **{str(draw): each for draw, each in enumerate(noise)}
    )
    return [
        np.mean(
            [test(cause._replace(attribute=str(draw)), effect, ()).p_value < LEVEL for draw in range(draws)]
        )
        for test in (_test(data, name) for name in tests)
    ]


def _test(data: Data, name: str) -> IndependenceTest:
    return partial(plain_regression, Frames(Observed(data))) if name == "plain" else choose_test(data, name)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000, help="a tenth as many on the real examples")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tests", nargs="+", choices=TESTS, default=TESTS[:2])
    arguments = parser.parse_args()
    jobs = {name: partial(on_real_data, *null, arguments.draws // 10) for name, null in REAL.items()}
    jobs |= {name: partial(false_positives, null, arguments.draws) for name, null in SIMULATED.items()}
    print(f"| True independence | {' | '.join(arguments.tests)} |")
    for name, job in jobs.items():
        print(
            f"| {name} | {' | '.join(f'{share:.1%}' for share in job(arguments.seed, arguments.tests))} |",
            flush=True,
        )
    print(trcd.ci_test(example("flights"), "[Flight, Airport:origin].rain", "[Flight].dep_delay"))


if __name__ == "__main__":
    main()
