"""`effect` under each design, on a small and a large table."""

from functools import partial

import numpy as np

from benchmarks.effects_designs import DESIGNS
from benchmarks.speed.measuring import Cells, Setting, duration, measure, size, timed

COLUMNS = ("Row", "2,000 rows", "1,000,000 rows", "Peak memory")


def _row(name: str, setting: Setting) -> Cells:
    small, large = (measure(_seconds, name, rows, setting.seed) for rows in (2_000, 1_000_000))
    return duration(small.result), duration(large.result), size(large.peak)


def _seconds(name: str, rows: int, seed: int) -> float:
    return timed(DESIGNS[name](np.random.default_rng(seed), rows).effect)[0]


ROWS = {f"effect-{name}": partial(_row, name) for name in DESIGNS}
