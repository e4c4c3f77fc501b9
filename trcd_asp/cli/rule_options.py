"""The options that choose a set of orientation rules."""

from argparse import ArgumentParser, Namespace
from typing import Any


def add_rule_options(parser: ArgumentParser) -> None:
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
    parser.add_argument(
        "--semantics",
        choices=["paper", "sound"],
        default="paper",
        help="give the rules the paper's triples (the default), or all those that a skeleton realises",
    )


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def rule_options(arguments: Namespace) -> dict[str, Any]:
    """The same choice as keyword arguments."""
    return {
        "rules": arguments.rules,
        "drop": arguments.drop,
        "rule_files": arguments.rule_file,
        "semantics": arguments.semantics,
    }
