"""`learn` against its peers, on the same data and from the same DataFrame."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from statistics import fmean, geometric_mean
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import trcd_asp as trcd
from benchmarks import hidden_causes, marks
from benchmarks.speed import workloads
from benchmarks.speed.measuring import Cells, Setting, duration, quickest, timed
from trcd_asp.model.paths import Dependency
from trcd_asp.support.extras import require_extra
from trcd_asp.validation.evaluation import score

COLUMNS = ("Row", "Work", "trcd-asp", "The peer", "Times as fast")

DATA_SETS = 3
FLOP_SIZES = ((50, 5_000), (20, 500_000), (100, 100_000), (200, 2_000))
"""Columns and rows."""

Learner = Callable[[pd.DataFrame], set[Dependency]]
Case = tuple[trcd.Model, pd.DataFrame]


class Lap(NamedTuple):
    seconds: float
    f1: float

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, F1 {self.f1:.3f}"


def flop(columns: int, rows: int, setting: Setting) -> Cells:
    return f"FLOP on {columns} columns of {rows:,} rows", *_cells(*_race_flop(columns, rows, setting))


def flop_overall(setting: Setting) -> Cells:
    sides = zip(*(_race_flop(*each, setting) for each in FLOP_SIZES), strict=True)
    means = (
        Lap(geometric_mean(lap.seconds for lap in side), fmean(lap.f1 for lap in side)) for side in sides
    )
    return "FLOP on all four: the geometric mean of the times, and the mean F1", *_cells(*means)


@cache
def _race_flop(columns: int, rows: int, setting: Setting) -> tuple[Lap, Lap]:
    return _race(setting, partial(workloads.columns, columns, rows), _learn_frame, _peers().flop)


def pc(setting: Setting) -> Cells:
    laps = _race(setting, partial(workloads.columns, 50, 5_000), _learn_frame, _peers().causal_learn_pc)
    return "causal-learn's PC on 50 columns of 5,000 rows", *_cells(*laps)


def series(setting: Setting) -> Cells:
    laps = _race(setting, workloads.series, _learn_series, _peers().pcmci_plus)
    return "PCMCI+ on 30 series of 1,000 points, both told lag 1", *_cells(*laps)


def _peers() -> ModuleType:
    for package in ("causallearn", "flopsearch", "tigramite"):
        require_extra(package, "benchmark")
    from benchmarks.speed import peers

    return peers


def _race(setting: Setting, workload: Callable[[int], Case], ours: Learner, peer: Learner) -> tuple[Lap, Lap]:
    cases = [workload(setting.seed + number) for number in range(DATA_SETS)]
    return quickest(_lap, ours, cases).result, quickest(_lap, peer, cases).result


def _lap(learner: Learner, cases: Sequence[Case]) -> Lap:
    seconds, found = zip(*(timed(learner, frame) for _, frame in cases), strict=True)
    true = [{dependency.adjacency for dependency in model.dependencies} for model, _ in cases]
    return Lap(fmean(seconds), fmean(scores.f1 for scores in map(score, found, true)))


def _cells(ours: Lap, peer: Lap) -> Cells:
    return str(ours), str(peer), _ratio(ours.seconds, peer.seconds)


def _ratio(ours: float, peer: float) -> str:
    return f"{peer / ours:.3g}"


def _learn_frame(frame: pd.DataFrame) -> set[Dependency]:
    return _adjacencies(trcd.learn(frame))


def _learn_series(frame: pd.DataFrame) -> set[Dependency]:
    return _adjacencies(_learn_with_lag(frame))


def _learn_with_lag(frame: pd.DataFrame) -> trcd.Result:
    return trcd.learn(trcd.load_data(frame.assign(time=range(len(frame))), time="time"), lag=1)


def _adjacencies(result: trcd.Result) -> set[Dependency]:
    return {edge.dependency.adjacency for edge in result.dependencies}


def lpcmci(setting: Setting) -> Cells:
    cases = [hidden_causes.series(setting.seed + number, attributes=10) for number in range(DATA_SETS)]
    ours, peer = (quickest(_claim, each, cases).result for each in (_marked_causes, _peers().lpcmci_causes))
    return (
        "LPCMCI on 10 series of 1,000 points with 2 hidden causes, both told lag 1",
        *(
            f"{duration(seconds)}, {right} of {claimed} causes right"
            for seconds, right, claimed in (ours, peer)
        ),
        _ratio(ours[0], peer[0]),
    )


def _claim(learner: Callable[[Any], Any], cases: Sequence[hidden_causes.Case]) -> tuple[float, int, int]:
    """The mean time, how many claims of a cause are right, and how many are made."""
    frames = [case.frames["Unit"].drop(columns=["Unit", "time"]) for case in cases]
    seconds, claims = zip(*(timed(learner, frame) for frame in frames), strict=True)
    counts = [
        hidden_causes.counts(case, (), causes)["causes precision"]
        for case, causes in zip(cases, claims, strict=True)
    ]
    return fmean(seconds), *np.sum(counts, axis=0).tolist()


def _marked_causes(frame: pd.DataFrame) -> list[tuple[str, str, int]]:
    return marks.claims(_learn_with_lag(frame))


ROWS: dict[str, Callable[[Setting], Cells]] = {
    **{f"flop-{columns}": partial(flop, columns, rows) for columns, rows in FLOP_SIZES},
    "flop": flop_overall,
    "pc": pc,
    "series": series,
    "lpcmci": lpcmci,
}
