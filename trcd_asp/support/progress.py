"""Progress of long loops: silent unless the caller asks to see it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread
from typing import TextIO, TypeVar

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


@contextmanager
def elapsed(label: str) -> Iterator[None]:
    """If progress is wanted, a clock runs during this block. It serves the steps that count nothing."""
    if not _visible.get():
        yield
        return
    from tqdm import tqdm

    def tick() -> None:
        if not done.wait(1):
            with tqdm(desc=label, bar_format="{desc}: {n} s", initial=1, leave=False) as clock:
                while not done.wait(1):
                    clock.n = 1 + round(clock.format_dict["elapsed"])
                    clock.refresh()

    done, ticker = Event(), Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def say(text: str, file: TextIO) -> None:
    """Print a line at once, clear of any bar."""
    if not _visible.get():
        print(text, file=file, flush=True)
        return
    from tqdm import tqdm

    with tqdm.external_write_mode(file):
        print(text, file=file, flush=True)
