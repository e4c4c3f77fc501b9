"""Solving in a child process, the only way to stop a grounding that will not end."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from queue import Empty, Queue
from typing import IO, Any

from trcd_asp.errors import LimitError, TimeLimitError, TrcdError
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program


def isolated_answers(
    program: Program,
    options: Sequence[str] = (),
    *,
    limit: int = 0,
    mode: str = "auto",
    time_limit: float,
    inspect: Callable[[Grounding], None] | None = None,
) -> Generator[AnswerSet, None, None]:
    """Like `Grounding.answers`, but Ctrl-C and the time limit stop grounding too.

    Only the time spent waiting for the solver counts, so the caller may read at leisure.
    The child calls `inspect`, which must pickle, on the grounding before it solves.
    """
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        try:
            pickle.dump((program, options, limit, mode, inspect), child.stdin)
            child.stdin.flush()
            yield from _receive(child.stdout, time_limit)
        finally:
            child.kill()


def _receive(pipe: IO[bytes], time_limit: float) -> Generator[AnswerSet, None, None]:
    remaining = time_limit
    while True:
        started = time.monotonic()
        inbox: Queue[Any] = Queue()
        threading.Thread(target=_read_one, args=(pipe, inbox), daemon=True).start()
        try:
            message = inbox.get(timeout=min(max(remaining, 0), threading.TIMEOUT_MAX))
        except Empty:
            raise TimeLimitError(f"the solver did not finish within {time_limit:g} s") from None
        remaining -= time.monotonic() - started
        if message is None:
            return
        if isinstance(message, Exception):
            raise message
        yield message


def _read_one(pipe: IO[bytes], inbox: Queue[Any]) -> None:
    try:
        inbox.put(pickle.load(pipe))
    except (EOFError, ValueError, pickle.UnpicklingError):
        inbox.put(LimitError("the solver stopped early, most likely for lack of memory"))


def _serve() -> None:
    """The child: send each answer set, then None or an error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    program, options, limit, mode, inspect = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        grounding = Grounding(program, options)
        if inspect:
            inspect(grounding)
        for answer in grounding.answers(limit=limit, mode=mode):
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
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _serve()
