"""The options that choose a set of orientation rules."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from trcd_asp.cli.options import add_options, options


def add_rule_options(parser: ArgumentParser, function: Callable[..., object]) -> None:
    names = "'temporal precedence', collider, RBO, KNC, CA, MR3, MR4"
    parser.add_argument(
        "--rules",
        type=_names,
        default=["paper"],
        help=f"paper (the default), all, or a list with commas of {names}",
    )
    parser.add_argument(
        "--drop",
        type=_names,
        action="extend",
        default=[],
        metavar="RULE",
        help="leave a rule out; repeatable",
    )
    parser.add_argument(
        "--rule-file", action="append", default=[], metavar="FILE", help="your own rules, in ASP; repeatable"
    )
    triples = "paper gives the rules the paper's triples, and sound all those that a skeleton realises"
    add_options(parser, function, semantics=triples)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def rule_options(arguments: Namespace) -> dict[str, Any]:
    """That choice and the other `options`, as keyword arguments."""
    rules = {"rules": arguments.rules, "drop": arguments.drop, "rule_files": arguments.rule_file}
    return options(arguments) | rules
