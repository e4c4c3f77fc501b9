"""One way to spread independent jobs over cores or machines."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from trcd_asp.errors import require_count
from trcd_asp.support.progress import track

T = TypeVar("T")
R = TypeVar("R")

Workers = int | str
"""A number of local processes, or the address of a dask scheduler."""


def parallel_map(job: Callable[[T], R], items: Sequence[T], workers: Workers, label: str) -> list[R]:
    """Apply `job` to each item, and return the results in the items' order."""
    require_count("workers", workers, 1)
    if workers == 1:
        return [job(item) for item in track(items, label)]
    from joblib import Parallel, delayed

    results = Parallel(n_jobs=workers, return_as="generator")(delayed(job)(item) for item in items)
    return list(track(results, label, len(items)))
