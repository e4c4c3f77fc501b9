"""Learn a causal model from tables.

Example:
  trcd-asp example university tables
  trcd-asp learn tables/schema.toml --save result.json --save report.html
"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

import trcd_asp as trcd
from trcd_asp.cli.options import (
    TEST_OPTIONS,
    add_data,
    add_json,
    add_options,
    add_workers,
    options,
    print_result,
    read_data,
)
from trcd_asp.errors import InputError, TrcdError


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--oracle", action="store_true", help="the source is a model, and answers the tests")
    add_options(
        parser,
        trcd.learn,
        hops="the longest path to a cause (default: 3)",
        lag="the deepest lag (default: as deep as the data call for)",
        **TEST_OPTIONS,
        alpha="the nominal false discovery rate (default: 0.01)",
        semantics="sound or paper",
        bootstrap="how many replicates measure stability",
        seed="the seed of the bootstrap",
        time_limit="seconds for settling conflicts",
    )
    parser.add_argument(
        "--save", action="append", default=[], metavar="FILE", help="also write the result, as `export` does"
    )
    parser.add_argument(
        "--focus", metavar="ATTRIBUTE", help="the outcome that a saved report or picture is about"
    )
    parser.add_argument("--all", action="store_true", help="print every edge and every note")
    add_workers(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    from trcd_asp.model.loading import is_plain_model
    from trcd_asp.report.exports import require_options, require_writable, save_all

    if arguments.oracle and arguments.knowledge:
        raise InputError("--knowledge goes with data; a model file states its own under [knowledge]")
    forms = [*map(require_writable, arguments.save)]
    require_options(forms, focus=arguments.focus)
    source = trcd.load_model(arguments.source) if arguments.oracle else read_data(arguments)
    if ".dagitty" in forms:  # not every schema has that form
        source = (
            trcd.load_model(source) if is_plain_model(source) or arguments.oracle else trcd.load_data(source)
        )
        trcd.to_dagitty(trcd.Model(source.schema))
    result = trcd.learn(source, workers=arguments.workers, **options(arguments))
    try:
        save_all(result, arguments.save, focus=arguments.focus)
    except TrcdError:
        with suppress(OSError):  # the result is not lost with its file, and the failure not with the pipe
            _print(result, arguments)
        raise
    _print(result, arguments)


def _print(result: "trcd.Result", arguments: Namespace) -> None:
    if arguments.all and not arguments.json:
        print(result.full_text())
    else:
        print_result(result, arguments)
