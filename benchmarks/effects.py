"""The accuracy and the cost of `effect`.

python -m benchmarks.effects known --sets 40 [--learned] [--shared 0.7] [--curved]
python -m benchmarks.effects designs --sets 100
python -m benchmarks.effects textbook
python -m benchmarks.effects series
python -m benchmarks.effects speed
"""

from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np
import pandas as pd

import trcd_asp as trcd
from benchmarks.effects_designs import DESIGNS
from benchmarks.effects_known import OUTCOME, TREATMENTS, generate
from benchmarks.effects_textbook import studies
from benchmarks.speed.measuring import duration, measure, size, timed

PERIODS = 10


def known(arguments: Namespace) -> None:
    """Coverage and error over three treatments, three delays and three kinds of effect."""
    rows = []
    for seed in range(arguments.seed, arguments.seed + arguments.sets):
        model, frames, truth = generate(seed, shared=arguments.shared, curved=arguments.curved)
        data = _load(model, frames)
        source = trcd.learn(data) if arguments.learned else model
        for x in TREATMENTS:
            found = trcd.effect(source, data, x, OUTCOME, after=2).to_dict()
            rows += [
                {"x": x, "after": delay, "kind": kind, "truth": value, **found["steps"][delay][kind]}
                for delay, values in enumerate(truth[x])
                for kind, value in values.items()
            ]
    table = (
        pd.DataFrame(rows)
        .astype({"estimate": float})
        .eval("error = estimate - truth\nsquare = error ** 2")
        .eval("covered = low <= truth <= high\nwidth = high - low")
    )
    each = table.groupby(["x", "after", "kind"])[["error", "square", "covered", "width"]].mean()
    if arguments.verbose:
        print(each.round(4).to_string())
    print(
        f"coverage {table.covered.mean():.1%} (worst estimand {each.covered.min():.0%}), "
        f"root mean squared error {table.square.mean() ** 0.5:.3f} (worst {each.square.max() ** 0.5:.3f}), "
        f"largest bias {each.error.abs().max():.3f}, mean width {table.width.mean():.3f}, "
        f"left open {table.estimate.isna().mean():.1%}"
    )


def designs(arguments: Namespace) -> None:
    """Coverage and error under each design, on 2,000 rows."""
    for name, design in DESIGNS.items():
        rows = []
        for seed in range(arguments.seed, arguments.seed + arguments.sets):
            case = design(np.random.default_rng(seed), 2_000)
            estimate, low, high, _share = case.effect().lasting.overall
            rows.append((low <= case.truth <= high, estimate - case.truth, high - low))
        covered, bias, width = np.mean(rows, axis=0)
        print(f"{name}: coverage {covered:.0%}, bias {bias:.3f}, mean width {width:.3f}")


def textbook(_: Namespace) -> None:
    """Each estimate with its standard error, taken as the interval's width over 3.92."""
    for study in studies():
        reference = f"reference {study.estimate} ({study.error})"
        estimate, low, high, _share = trcd.effect(study.model, study.data, study.x, study.y).steps[0].targeted
        print(f"{study.name}: {estimate:.3f} ({(high - low) / 3.92:.3f}); {reference}")


def series(arguments: Namespace) -> None:
    """Against Wright's estimate in tigramite's `CausalEffects`, on one series with feedback."""
    from tigramite.causal_effects import CausalEffects
    from tigramite.data_processing import DataFrame

    names = "zxmy"
    weights = {
        "zz1": 0.5,
        "zx0": 0.6,
        "xx1": 0.4,
        "yx1": -0.2,
        "xm0": 0.7,
        "mm1": 0.3,
        "my1": 0.5,
        "xy0": 0.3,
    }
    weights |= {"zy0": 0.5, "yy1": 0.4}
    links = [(names.index(cause), names.index(effect), int(lag)) for cause, effect, lag in weights]
    values = np.random.default_rng(arguments.seed).normal(size=(2_000, 4))
    for now in range(1, len(values)):
        for (cause, effect, lag), weight in sorted(
            zip(links, weights.values(), strict=True), key=lambda e: e[0][1]
        ):
            values[now, effect] += weight * values[now - lag, cause]
    model = "; ".join(f"{names[cause]}{'(t-1)' * lag} -> {names[effect]}" for cause, effect, lag in links)
    data = trcd.load_data(pd.DataFrame(values, columns=[*names]).reset_index(names="t"), time="t")
    graph = np.full((4, 4, 2), "", "<U3")
    for cause, effect, lag in links:
        graph[cause, effect, lag] = "-->"
        if not lag:
            graph[effect, cause, 0] = "<--"
    for delay, step in enumerate(trcd.effect(model, data, "x", "y", after=3).steps):
        peer = CausalEffects(graph, "stationary_dag", X=[(1, -delay)], Y=[(3, 0)])
        peer.fit_wright_effect(DataFrame(values))
        raised, plain = peer.predict_wright_effect(np.array([[1.0], [0.0]])).ravel()
        print(f"after {delay}: {step.targeted.estimate:.4f}; tigramite {raised - plain:.4f}")


def speed(arguments: Namespace) -> None:
    """The effect of friends' x at three delays, in a process that first draws the tables."""
    for rows in arguments.rows:
        _, peak, (drawn, seconds) = measure(_timed_effect, rows, arguments.seed, arguments.curved)
        print(f"{drawn:,} rows of people: {duration(seconds)}, {size(peak)}")


def _timed_effect(rows: int, seed: int, curved: bool) -> tuple[int, float]:
    model, people = generate(seed, people=20)[0], rows // PERIODS * 10 // 9  # a tenth are absent
    instances = {"Person": people, "Group": people // 10}
    data = trcd.simulate(
        model, seed=seed, periods=PERIODS, instances=instances, degree=4, link="tanh" if curved else "linear"
    )
    return len(data.tables["Person"]), timed(
        lambda: trcd.effect(model, data, TREATMENTS[1], OUTCOME, after=2)
    )[0]


def _load(model: dict[str, Any], frames: dict[str, pd.DataFrame]) -> trcd.Data:
    return trcd.load_data({key: value for key, value in model.items() if key != "dependencies"}, frames)


def main() -> None:
    tasks = {task.__name__: task for task in (known, designs, textbook, series, speed)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--sets", type=int, default=40, help="how many data sets with known effects")
    parser.add_argument("--learned", action="store_true", help="use the result of `learn` as the model")
    parser.add_argument("--shared", type=float, default=0.0, help="the spread of a group's shock to y")
    parser.add_argument("--curved", action="store_true", help="let every cause saturate")
    parser.add_argument("--verbose", action="store_true", help="print each estimand")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--seed", type=int, default=1_000)
    arguments = parser.parse_args()
    tasks[arguments.task](arguments)


if __name__ == "__main__":
    main()
