"""Waiting for a call that ignores Ctrl-C and the clock."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from math import inf
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05
_THREAD_NAME = "trcd-asp solver"


def wait_for(call: Callable[[], T], seconds: float = inf) -> T:
    """The result of a call in another thread. After Ctrl-C or a `TimeoutError`, the call runs on unheeded.

    Python waits for it before it exits, which would otherwise free the symbols that clingo still uses.
    """
    pool = ThreadPoolExecutor(1, _THREAD_NAME)
    future, deadline = pool.submit(call), time.monotonic() + seconds
    pool.shutdown(wait=False)
    while not wait([future], min(POLL_SECONDS, deadline - time.monotonic())).done:
        if time.monotonic() >= deadline:
            raise TimeoutError
    return future.result()


def still_running() -> bool:
    """Whether any such call has yet to end."""
    return any(thread.name.startswith(_THREAD_NAME) for thread in threading.enumerate())
