"""The `trcd-asp` command: it picks a subcommand, and turns errors into messages and exit codes."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from trcd_asp.cli import commands
from trcd_asp.errors import InputError, LimitError, TrcdError
from trcd_asp.support.progress import show_progress

EXIT_CODES = """exit codes:
  0    done, whatever the answer
  1    a missing extra, or another failure
  2    bad input or arguments
  3    past a limit of size, time or memory
  130  interrupted"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit code."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as files are read, so that saved output loads back
    try:
        arguments = _parser(argv).parse_args(argv)
        with show_progress(sys.stderr.isatty()):
            arguments.run(arguments)
        sys.stdout.flush()
    except TrcdError as error:
        return _fail(error, 2 if isinstance(error, InputError) else 3 if isinstance(error, LimitError) else 1)
    except MemoryError:
        return _fail("out of memory; lower hops or lag", 3)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _fail(message: object, code: int) -> int:
    print(f"trcd-asp: {message}", file=sys.stderr)
    return code


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="trcd-asp",
        description="Causal reasoning and discovery for linked tables that change over time.",
        epilog=EXIT_CODES,
        formatter_class=layout,
    )
    if "--version" in argv or {"-h", "--help"} & set(argv[:1]):
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"trcd-asp {version('trcd-asp')}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name in argv[:1]] or names:
        command = import_module(f"{commands.__name__}.{name}")
        manual = command.__doc__ or ""
        subparser = subparsers.add_parser(
            name,
            help=manual.partition("\n")[0],
            description=manual,
            epilog=EXIT_CODES,
            formatter_class=layout,
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
