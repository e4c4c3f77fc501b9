"""CPU time and peak memory of one job, in a process of its own."""

import multiprocessing
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

REFERENCE_LOOP = 0.671
"""Seconds for the calibration loop on the machine that timed the relational peers."""

REPEATS, LONG = 3, 20.0
"""A job whose time is compared runs so many times, unless it takes so many seconds."""

COMMAND = str(Path(sys.executable).with_name("trcd-asp"))
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024

# A fork of this server has all imports done and all caches empty, and starts its own record of peak memory.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["benchmarks.speed.preloaded"])

Cells = tuple[str, ...]


class Setting(NamedTuple):
    """What every row is given."""

    seed: int
    loop: float
    scratch: Path
    cases: Path | None

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def scaled(self, seconds: float) -> float:
        """The time that the reference machine would have taken."""
        return seconds * REFERENCE_LOOP / self.loop


class Cost(NamedTuple):
    seconds: float
    peak: int
    """The most bytes that the process held."""
    result: Any


def calibration_loop() -> float:
    return min(
        timeit.repeat("sum(i * i for i in range(10**7))", timer=time.process_time, number=1, repeat=REPEATS)
    )


def measure(job: Callable[..., Any], *arguments: Any) -> Cost:
    """Run a job once. Its time includes that of any process it starts, and no imports."""
    with ProcessPoolExecutor(1, _processes) as pool:
        return pool.submit(_measured, job, *arguments).result()


def quickest(job: Callable[..., Any], *arguments: Any) -> Cost:
    """The quickest of as many runs as the calibration loop gets, or of fewer if they take long."""
    costs = [measure(job, *arguments)]
    while len(costs) < REPEATS and costs[0].seconds < LONG:
        costs.append(measure(job, *arguments))
    return min(costs, key=lambda cost: cost.seconds)


def _measured(job: Callable[..., Any], *arguments: Any) -> Cost:
    seconds, result = timed(job, *arguments)
    return Cost(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT, result)


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The CPU time and result of a job run here and now."""
    started = _cpu_seconds()
    result = job(*arguments)
    return _cpu_seconds() - started, result


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def run_command(*arguments: object) -> None:
    """Run `trcd-asp` as a user would, from start-up to exit."""
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def size(held: float) -> str:
    return f"{held / 2**20:,.0f} MiB"
