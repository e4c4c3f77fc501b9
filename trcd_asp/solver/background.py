"""Waiting for a call that ignores Ctrl-C and the clock."""

import atexit
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05
_INTERRUPTED = 130

_running: set[object] = set()


def wait_for(call: Callable[[], T], seconds: float = inf) -> T:
    """The result of a call in another thread. After Ctrl-C or a `TimeoutError`, the call runs on unheeded."""
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(call())
        except Exception as error:
            errors.append(error)
        done.set()

    done, deadline = Event(), time.monotonic() + seconds
    Thread(target=run, daemon=True).start()
    while not done.wait(min(POLL_SECONDS, deadline - time.monotonic())):
        if time.monotonic() >= deadline:
            raise TimeoutError
    if errors:
        raise errors.pop()
    return results.pop()


def interruptibly(call: Callable[[], T]) -> T:
    """Wait for a call into clingo, which must not see the interpreter shut down."""

    def run() -> T:
        _running.add(run)
        try:
            return call()
        finally:
            _running.remove(run)

    return wait_for(run)


@atexit.register
def _leave_at_once() -> None:
    """An orderly exit frees clingo's symbols under a call that still uses them, and crashes."""
    if _running:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        os._exit(_INTERRUPTED)
