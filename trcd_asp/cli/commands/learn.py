"""Learn a causal model from tables.

Example:
  trcd-asp example university tables
  trcd-asp learn tables/schema.toml --save result.json --save result.svg
"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

import trcd_asp as trcd
from trcd_asp.cli.options import add_data, add_json, add_workers, print_result, read_data
from trcd_asp.errors import TrcdError


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--oracle", action="store_true", help="the source is a model, and answers the tests")
    parser.add_argument("--hops", type=int, help="the longest path to a cause (default 3)")
    parser.add_argument("--lag", type=int, help="the deepest lag (default 1, and 0 for static data)")
    parser.add_argument("--test", help="linear (default), nonlinear, or paper with the paper's search")
    parser.add_argument("--alpha", type=float, help="the significance level (default 0.01; paper: 0.05)")
    parser.add_argument("--semantics", default="sound", help="sound (default), or paper")
    parser.add_argument(
        "--bootstrap", type=int, default=0, metavar="N", help="measure stability on N replicates"
    )
    parser.add_argument("--seed", type=int, default=0, help="the seed of the bootstrap")
    parser.add_argument(
        "--time-limit", type=float, default=60, help="seconds for settling conflicts (default 60)"
    )
    parser.add_argument(
        "--save", action="append", default=[], metavar="FILE", help="also write the result, as `export` does"
    )
    add_workers(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    from trcd_asp.model.loading import is_plain_model
    from trcd_asp.report.exports import require_writable, save_all

    forms = [*map(require_writable, arguments.save)]
    source = trcd.load_model(arguments.source) if arguments.oracle else read_data(arguments)
    if ".dagitty" in forms:  # not every schema has that form
        source = (
            trcd.load_model(source) if is_plain_model(source) or arguments.oracle else trcd.load_data(source)
        )
        trcd.to_dagitty(trcd.Model(source.schema))
    names = ("hops", "lag", "test", "alpha", "semantics", "bootstrap", "seed", "workers", "time_limit")
    result = trcd.learn(source, **{name: getattr(arguments, name) for name in names})
    try:
        save_all(result, arguments.save)
    except TrcdError:
        with suppress(OSError):  # the result is not lost with its file, and the failure not with the pipe
            print_result(result, arguments)
        raise
    print_result(result, arguments)
