"""The `trcd-asp` command: it picks a subcommand, and turns errors into messages and exit codes."""

import argparse
import errno
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import NoReturn

from trcd_asp.cli import commands
from trcd_asp.cli.leaving import leave_solver_behind
from trcd_asp.errors import InputError, LimitError, TrcdError
from trcd_asp.passwords import without_passwords
from trcd_asp.support.progress import show_progress
from trcd_asp.support.wording import section, stacked

EXIT_CODES = """exit codes:
  0    done, whatever the answer
  1    a missing extra, or another failure
  2    bad input or arguments
  3    past a limit of size, time or memory
  130  interrupted"""

JOBS = {
    "get tables ready": ("init", "check", "example", "simulate"),
    "learn what causes what": ("learn", "explain", "plan", "export"),
    "estimate an effect": ("effect", "identify", "adjust"),
    "check a model against data": ("assess", "test", "implications"),
    "ask what a model implies": ("separated", "independent", "separators", "ask", "tagg"),
    "study the method": ("equivalence", "equivalent", "pattern", "verify", "counterexample", "experiment"),
}
"""The modules of `commands`, by the job that they do."""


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
        if isinstance(error, KeyboardInterrupt):
            leave_solver_behind(code)
        return code
    finally:
        _drop_unwritable_output()
    return 0


def _run(argv: Sequence[str]) -> None:
    arguments = _parser(argv).parse_args(argv)
    with show_progress(bool(sys.stderr and sys.stderr.isatty())), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"trcd-asp: {message}", file=sys.stderr)
        arguments.run(arguments)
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


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            super().error(without_passwords(message, " ".join(argv)))

    layout = argparse.RawDescriptionHelpFormatter
    names = [name for group in JOBS.values() for name in group]
    modules = {
        name: import_module(f"{commands.__name__}.{name}")
        for name in [name for name in names if name in argv[:1]] or names
    }
    parser = Parser(
        prog="trcd-asp",
        usage="trcd-asp COMMAND ...",
        description=_overview(modules),
        epilog=EXIT_CODES,
        formatter_class=layout,
    )
    if "--version" in argv or {"-h", "--help"} & set(argv[:1]):
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"trcd-asp {version('trcd-asp')}")
    subparsers = parser.add_subparsers(
        required=True, prog="trcd-asp", metavar="COMMAND", help=argparse.SUPPRESS
    )
    for name, command in modules.items():
        subparser = subparsers.add_parser(
            name, description=command.__doc__, epilog=EXIT_CODES, formatter_class=layout
        )
        if name in argv:  # its options import its part of the library
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser


def _overview(modules: Mapping[str, ModuleType]) -> str:
    """Each command with the first line of its help."""
    summaries = {name: (module.__doc__ or "").partition("\n")[0] for name, module in modules.items()}
    return stacked(
        "Causal reasoning and discovery for linked tables that change over time.",
        *(
            section(job, (f"{name:16}{summaries[name]}" for name in names if name in summaries))
            for job, names in JOBS.items()
        ),
        "`trcd-asp COMMAND --help` gives a command's options and an example. To begin:\n"
        "  trcd-asp example university tables\n  trcd-asp learn tables",
        gap=True,
    )
