"""The `trcd-asp` command: it picks a subcommand, and turns errors into messages and exit codes."""

import errno
import os
import sys
import warnings
from argparse import SUPPRESS
from collections.abc import Sequence
from contextlib import suppress
from inspect import getdoc
from io import TextIOWrapper
from threading import Timer

from trcd_asp.cli.command import Command, Subcommand
from trcd_asp.cli.commands import asking, estimating, learning, preparing, studying, testing
from trcd_asp.errors import InputError, LimitError, TrcdError
from trcd_asp.passwords import without_passwords
from trcd_asp.solver.background import still_running
from trcd_asp.support.progress import elapsed, say, show_progress
from trcd_asp.support.wording import section, stacked

EXIT_CODES = """exit codes:
  0    done, whatever the answer
  1    a missing extra, or another failure
  2    bad input or arguments
  3    past a limit of size, time or memory
  130  interrupted"""

JOBS: dict[str, list[Subcommand]] = {
    "get tables ready": [preparing.init, preparing.check, preparing.example, preparing.simulate],
    "learn what causes what": [learning.learn, learning.explain, learning.plan, learning.export],
    "estimate an effect": [estimating.effect, estimating.identify, estimating.adjust],
    "check a model against data": [testing.assess, testing.test, testing.implications],
    "ask what a model implies": [
        asking.separated,
        asking.independent,
        asking.separators,
        asking.ask,
        asking.tagg,
    ],
    "study the method": [
        studying.equivalence,
        studying.equivalent,
        studying.pattern,
        studying.verify,
        studying.counterexample,
        studying.experiment,
    ],
}
COMMANDS = {each.__name__: each for group in JOBS.values() for each in group}

_GRACE_SECONDS = 0.2
"""For Python to stop any worker processes, which it does before it waits for threads."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit code."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as files are read, so that saved output loads back
    try:
        _run(argv)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 0
    except (Exception, KeyboardInterrupt) as error:
        message, code = _explain(error)
        with suppress(OSError):
            print(without_passwords(f"trcd-asp: {message}", " ".join(argv)), file=sys.stderr)
        if isinstance(error, KeyboardInterrupt) and still_running():
            # Nothing stops a grounding, and Python would wait for its end. The command does not.
            timer = Timer(_GRACE_SECONDS, os._exit, [code])
            timer.daemon = True
            timer.start()
        return code
    finally:
        _drop_unwritable_output()
    return 0


def _run(argv: Sequence[str]) -> None:
    declare = COMMANDS[name := _chosen(argv)]
    command = Command(argv[1:], prog=f"trcd-asp {name}", description=getdoc(declare), epilog=EXIT_CODES)
    with show_progress(bool(sys.stderr and sys.stderr.isatty())), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"trcd-asp: {message}", sys.stderr)
        with elapsed(command.prog):
            command.execute(declare(command))
    print(end="", flush=True)


def _explain(error: BaseException) -> tuple[object, int]:
    """The message and the exit code."""
    match error:
        case InputError():
            return error, 2
        case LimitError():
            return error, 3
        case MemoryError():
            return "out of memory; lower hops or lag", 3
        case KeyboardInterrupt():
            return "interrupted", 130
        case OSError(errno=errno.ENOSPC | errno.EFBIG | errno.EBADF, filename=None):
            return f"cannot write the output: {error.strerror}", 1
        case TrcdError() | OSError():
            return error, 1
    import traceback

    return "".join(["this is a fault of ours\n", *traceback.format_exception(error)]), 1


def _drop_unwritable_output() -> None:
    """Python would try again as it exits, and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _chosen(words: Sequence[str]) -> str:
    """The subcommand that the first word names. Any other word ends in the help, the version or an error."""
    if words and words[0] in COMMANDS:
        return words[0]
    from importlib.metadata import version

    usage = "trcd-asp COMMAND ..."
    parser = Command(words, prog="trcd-asp", usage=usage, description=_overview(), epilog=EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"trcd-asp {version('trcd-asp')}")
    parser.add_argument("name", metavar="COMMAND", choices=COMMANDS, help=SUPPRESS)
    return str(parser.parse_args(words[:1]).name)


def _overview() -> str:
    """Each command with the first line of its help."""
    return stacked(
        "Causal reasoning and discovery for linked tables that change over time.",
        *(
            section(job, (f"{each.__name__:16}{str(each.__doc__).splitlines()[0]}" for each in group))
            for job, group in JOBS.items()
        ),
        "`trcd-asp COMMAND --help` gives a command's options and an example. To begin:\n"
        "  trcd-asp example university tables\n  trcd-asp learn tables",
        gap=True,
    )
