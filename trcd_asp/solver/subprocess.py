"""Solving in a child process, the only way to stop a grounding that will not end."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from trcd_asp.errors import LimitError, TrcdError
from trcd_asp.solver.background import wait_for
from trcd_asp.solver.grounding import out_of_time

T = TypeVar("T")

_KILLED = -9


def run_in_child(job: Callable[[], Iterable[T]], time_limit: float) -> Generator[T, None, None]:
    """What a job yields, which must pickle. The child imports as this process does, but not from `.`."""
    command = [sys.executable, "-P", "-m", __name__]
    folders = (str(folder or Path(__file__).parents[2]) for folder in sys.path)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}
    pipe = subprocess.PIPE
    with (
        TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=environment) as child,
    ):
        assert child.stdin and child.stdout
        try:
            pickle.dump(job, child.stdin)
            child.stdin.flush()
            yield from _receive(child.stdout, time_limit)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                child.wait(1)
            log.seek(0)
            raise _cause_of_death(child.returncode, log.read()) from None
        finally:
            child.kill()
            with suppress(BrokenPipeError):
                child.stdin.close()


def _cause_of_death(code: int | None, log: str) -> TrcdError:
    if code == _KILLED:
        return LimitError("the solver's process was killed, as happens when memory runs out")
    last_words = log.strip().rpartition("\n")[2]
    return TrcdError(f"the solver's process failed: {last_words or f'exit code {code}'}")


def _receive(pipe: IO[bytes], time_limit: float) -> Generator[Any, None, None]:
    remaining = time_limit
    while True:
        started = time.monotonic()
        try:
            message = wait_for(lambda: pickle.load(pipe), remaining)
        except TimeoutError:
            raise out_of_time(time_limit) from None
        remaining -= time.monotonic() - started
        if message is None:
            return
        if isinstance(message, Exception):
            raise message
        yield message


def _serve() -> None:
    """The child: send all that the job yields, then None or an error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    job = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        for answer in job():
            _send(answer)
        _send(None)
    except MemoryError:
        _send(LimitError("the solver ran out of memory"))
    except TrcdError as error:
        _send(error)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _exit_with_parent() -> None:
    """A parent that was killed cannot stop its child, but the pipe from it closes."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    _serve()
