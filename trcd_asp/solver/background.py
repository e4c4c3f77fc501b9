"""Waiting for a call that ignores Ctrl-C and the clock."""

import threading
import time
from collections.abc import Callable
from math import inf
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05
_THREAD_NAME = "trcd-asp solver"


def wait_for(call: Callable[[], T], seconds: float = inf) -> T:
    """The result of a call in another thread. After Ctrl-C or a `TimeoutError`, the call runs on unheeded.

    The thread is no daemon, so Python waits for it before it exits. An exit would free clingo's symbols under
    a call that still uses them, and crash.
    """
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(call())
        except Exception as error:
            errors.append(error)
        done.set()

    done, deadline = threading.Event(), time.monotonic() + seconds
    threading.Thread(target=run, name=_THREAD_NAME, daemon=False).start()
    while not done.wait(min(POLL_SECONDS, deadline - time.monotonic())):
        if time.monotonic() >= deadline:
            raise TimeoutError
    if errors:
        raise errors.pop()
    return results.pop()


def still_running() -> bool:
    """Whether any such call has yet to end."""
    return any(thread.name == _THREAD_NAME for thread in threading.enumerate())
