"""Waiting for a call into clingo that ignores Ctrl-C."""

import atexit
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05
_INTERRUPTED = 130

_running: set[object] = set()


def interruptibly(call: Callable[[], T]) -> T:
    """The result of a call in another thread. After Ctrl-C, the call runs to its end unheeded."""
    results: list[T] = []
    errors: list[Exception] = []
    busy = Lock()

    def run() -> None:
        _running.add(busy)
        try:
            results.append(call())
        except Exception as error:
            errors.append(error)
        finally:
            _running.remove(busy)
            busy.release()

    busy.acquire()
    Thread(target=run, daemon=True).start()
    while not busy.acquire(timeout=POLL_SECONDS):
        pass
    if errors:
        raise errors.pop()
    return results.pop()


@atexit.register
def _leave_at_once() -> None:
    """An orderly exit frees clingo's symbols under a call that still uses them, and crashes."""
    if _running:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        os._exit(_INTERRUPTED)
