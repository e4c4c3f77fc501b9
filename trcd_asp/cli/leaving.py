"""Ending the command while clingo is still at work."""

import os
from threading import Timer

from trcd_asp.solver.background import still_running

_GRACE_SECONDS = 0.2
"""For Python to stop any worker processes, which it does before it waits for threads."""


def leave_solver_behind(code: int) -> None:
    """Nothing stops a grounding, and Python would wait for its end. The command does not."""
    if still_running():
        timer = Timer(_GRACE_SECONDS, os._exit, [code])
        timer.daemon = True
        timer.start()
