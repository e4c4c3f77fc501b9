"""Progress of long loops: silent unless the caller asks to see it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_visible = ContextVar("visible", default=False)


@contextmanager
def show_progress(visible: bool = True) -> Iterator[None]:
    """Inside this block, loops that last over a second draw a bar on standard error."""
    token = _visible.set(visible)
    try:
        yield
    finally:
        _visible.reset(token)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The same items, counted on a progress bar if one is wanted."""
    if not _visible.get():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=1, leave=False)
