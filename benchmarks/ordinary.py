"""Ordinary series, panels and tables that mislead a plain learner, each with its right answer.

python -m benchmarks.ordinary --sets 20 --seed 0
"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

import trcd_asp as trcd


class Case(NamedTuple):
    data: Any
    edges: set[str]
    """The pairs of different attributes that are joined, at whatever lag."""
    says: str = ""
    """A text that the result must hold."""
    options: dict[str, Any] | None = None


def joined(result: trcd.Result) -> set[str]:
    ends = ({each.attribute for each in edge.dependency} for edge in result.dependencies)
    return {"-".join(sorted(pair)) for pair in ends if len(pair) == 2}


def right(case: Case) -> bool:
    result = trcd.learn(case.data, **case.options or {})
    return joined(result) == case.edges and case.says in str(result)


def series(**columns: Any) -> trcd.Data:
    frame = pd.DataFrame(columns)
    return trcd.load_data(frame.assign(t=frame.index), time="t")


def panel(**grids: Any) -> trcd.Data:
    """From an array of periods by instances for each attribute."""
    grids = dict(zip(grids, np.broadcast_arrays(*grids.values()), strict=True))
    time, unit = np.indices(next(iter(grids.values())).shape).reshape(2, -1)
    frame = pd.DataFrame({"t": time, "unit": unit, **{name: grid.ravel() for name, grid in grids.items()}})
    return trcd.load_data(frame, time="t", key="unit")


def cycle(length: float, periods: int, random: Generator) -> Case:
    angle = np.arange(periods) * 2 * np.pi / length + random.uniform(0, 6)
    x, y = 2 * np.sin(angle) + np.sin(2 * angle) + random.normal(size=(2, periods))
    return Case(series(x=x, y=y), set(), "seasonal cycle")


def seasonal_cause(random: Generator) -> Case:
    heat = 3 * np.sin(np.arange(360) * np.pi / 6) + random.normal(size=360)
    ices, swims = heat + random.normal(size=(2, 360))
    return Case(series(heat=heat, ices=ices, swims=swims), {"heat-ices", "heat-swims"})


def shared_break(random: Generator) -> Case:
    x, y = random.uniform(1, 5) * (np.arange(600) >= random.integers(100, 500)) + random.normal(size=(2, 600))
    return Case(series(x=x, y=y), set())


def law(random: Generator) -> Case:
    law = np.arange(300) >= random.integers(60, 240)
    y, z = random.normal(size=(2, 300))
    return Case(series(law=law, y=y - 1.5 * law, z=z), {"law-y"})


def law_in_a_panel(random: Generator) -> Case:
    law = (np.arange(40) >= 25)[:, None]
    y = 2 * law + random.normal(size=30) + 0.3 * random.normal(size=(40, 1)) + random.normal(size=(40, 30))
    return Case(panel(law=law, y=y), {"law-y"})


def unit_levels(random: Generator) -> Case:
    x, y = random.normal(size=300) + random.normal(size=(2, 8, 300))
    return Case(panel(x=x, y=y), set(), "own level")


def treated_for_life(random: Generator) -> Case:
    treated = random.random(200) < 0.5
    return Case(
        panel(treated=treated, y=treated + random.normal(size=200) + random.normal(size=(6, 200))),
        {"treated-y"},
    )


def hidden_team(random: Generator) -> Case:
    players = pd.DataFrame({"Player": range(1000), "Team": np.arange(1000) % 200})
    players["x"] = random.normal(size=200)[players.Team] + random.normal(size=1000)
    players["y"] = players.x + random.normal(size=1000)
    schema = {
        "entities": {"Team": {}, "Player": {"attributes": ["x", "y"]}},
        "relationships": {"On": {"participants": {"Player": "one", "Team": "many"}}},
    }
    return Case(
        trcd.load_data(schema, {"Player": players, "On": players}), {"x-y"}, "1 dependency", {"hops": 4}
    )


def parabola(random: Generator) -> Case:
    w, x, y, z = random.normal(size=(4, 1000))
    return Case(pd.DataFrame({"w": w, "x": x, "y": x**2 + y, "z": x**2 + y + z}), {"x-y", "y-z"}, "curve")


def exclusive_or(random: Generator) -> Case:
    a, b, d, flip = random.random((4, 1000)) < [[0.35], [0.35], [0.5], [0.05]]
    return Case(pd.DataFrame({"a": a, "b": b, "c": a ^ b ^ flip, "d": d}), {"a-c", "b-c"}, "product")


def two_flags(random: Generator) -> Case:
    z = random.normal(size=3000)
    a, b = random.random((2, 3000)) < 1 / (1 + np.exp(-3 * z))
    return Case(pd.DataFrame({"a": a, "b": b, "z": z}), {"a-z", "b-z"})


def two_flags_of_two_causes(random: Generator) -> Case:
    w, z = random.normal(size=(2, 3000))
    a, b = random.random((2, 3000)) < 1 / (1 + np.exp(-2 * (z + w)))
    return Case(pd.DataFrame({"a": a, "b": b, "w": w, "z": z}), {"a-w", "b-w", "a-z", "b-z"})


def coded_regions(random: Generator) -> Case:
    region = random.integers(4, size=2000)
    x, y = np.array([[1, -1, -1, 1], [0, -2, 0, 1]])[:, region] + random.normal(size=(2, 2000))
    return Case(pd.DataFrame({"region": region, "x": x, "y": y}), {"region-x", "region-y"})


def _chain(random: Generator, rows: int = 5000) -> pd.DataFrame:
    a, b, c, d = random.normal(size=(4, rows))
    return pd.DataFrame({"a": 10 + a, "b": 20 + a + b, "c": 5 + c, "d": d})


def wild_row(total: bool, random: Generator) -> Case:
    frame = _chain(random)
    frame.iloc[-1] = frame.sum() if total else -999
    return Case(frame, {"a-b"}, "row 5000")


def coded_missing(random: Generator) -> Case:
    frame = _chain(random)
    frame.loc[random.random(5000) < 0.02, ["b", "c"]] = -99
    return Case(frame, {"a-b"}, "-99")


def heavy_tails(random: Generator) -> Case:
    a, b, c, d = random.standard_t(2, size=(4, 500))
    return Case(pd.DataFrame({"a": a, "b": 0.5 * a + b, "c": 0.25 * a + 0.5 * b + c, "d": d}), {"a-b", "b-c"})


def percentages(digits: int, random: Generator) -> Case:
    shares = pd.DataFrame(100 * random.dirichlet([4] * 6, 1000), columns=list("abcdef")).round(digits)
    return Case(shares, set(), "constant total")


def changed_sign(random: Generator) -> Case:
    x, y, z = random.normal(size=(3, 600))
    return Case(
        series(x=x, y=np.where(np.arange(600) < 300, 0.7, -0.7) * x + y, z=z), {"x-y"}, "slope changes"
    )


def hidden_between_colliders(random: Generator) -> Case:
    a, b, c, d, hidden = random.normal(size=(5, 2000))
    frame = pd.DataFrame({"a": a, "b": a + hidden + b, "c": d + hidden + c, "d": d})
    return Case(frame, {"a-b", "b-c", "c-d"}, "b -- c")


def market(random: Generator) -> Case:
    returns = random.normal(size=(1000, 25)) + random.normal(size=(1000, 1)) * random.uniform(0.5, 1.5, 25)
    returns[:, 1] += 0.5 * returns[:, 0]
    return Case(
        series(**{f"s{number:02}": each for number, each in enumerate(returns.T)}), {"s00-s01"}, "factor"
    )


def late_effect(random: Generator) -> Case:
    x, y = random.normal(size=(2, 400))
    return Case(series(x=x, y=y + 0.6 * np.roll(x, 12)), {"x-y"}, "x(t-12)")


def wandering(random: Generator) -> Case:
    x, y = random.normal(size=(2, 300)).cumsum(axis=1)
    return Case(series(x=x, y=y), set())


CASES: dict[str, Callable[[Generator], Case]] = {
    "a yearly cycle in 360 months": partial(cycle, 12, 360),
    "a yearly cycle in 1,500 days": partial(cycle, 365.25, 1500),
    "a weekly cycle in 200 days": partial(cycle, 7, 200),
    "a daily cycle in 1,000 hours": partial(cycle, 24, 1000),
    "a seasonal cause of two series": seasonal_cause,
    "two series that step up on one day": shared_break,
    "two random walks": wandering,
    "a law that starts one day": law,
    "the same in a panel with shocks": law_in_a_panel,
    "a panel whose units differ in level": unit_levels,
    "a treatment for life, in such a panel": treated_for_life,
    "a team's hidden quality behind x": hidden_team,
    "an effect after 12 periods": late_effect,
    "y = x²": parabola,
    "c = a XOR b, of coins that favour one side": exclusive_or,
    "two yes/no outcomes of one cause": two_flags,
    "two yes/no outcomes of two causes": two_flags_of_two_causes,
    "regions coded 0 to 3": coded_regions,
    "one row of -999": partial(wild_row, False),
    "a row of column sums": partial(wild_row, True),
    "-99 for missing on 2% of rows": coded_missing,
    "heavy tails (t with 2 degrees of freedom)": heavy_tails,
    "six percentages, to one decimal": partial(percentages, 1),
    "six percentages, as whole numbers": partial(percentages, 0),
    "an effect that changes sign halfway": changed_sign,
    "A -> B <- hidden -> C <- D": hidden_between_colliders,
    "a market behind 25 returns": market,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.sets)
    print("| Data | Right |")
    for name, draw in CASES.items():
        print(
            f"| {name} | {sum(right(draw(np.random.default_rng(seed))) for seed in seeds)} of {len(seeds)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
