"""Estimate what a change in X does to Y, through links and over time.

Example:
  trcd-asp effect 'age -> dose -> pulse <- age' patients.csv dose pulse
  trcd-asp effect result.json tables '[Student, Takes, Course].difficulty' '[Student].gpa' --after 2
"""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import TEST_OPTIONS, Command, Given, Run
from trcd_asp.support.extras import require_extra


def declare(command: Command) -> Run:
    command.steps.append(_check)
    command.add_model()
    command.add_data()
    command.add_side("x", "the treatment")
    command.add_side("y", "the outcome")
    meaning = "a number to add (default: 1), or two values or labels to compare"
    command.add_argument("--change", nargs="+", metavar="VALUE", help=meaning)
    command.add_options(
        trcd.effect,
        after="the longest delay, in periods",
        on="'all' rows, or only the 'treated' (default: the overlap decides)",
        context=TEST_OPTIONS["context"],
    )
    command.add_argument("--save", metavar="FILE", help="also plot it over the delay, as .svg, .png or .pdf")
    command.add_workers()
    return _run


def _check(given: Given) -> None:
    if given.get("save"):
        from trcd_asp.report.pictures import require_drawable

        require_drawable(given["save"])
        require_extra("matplotlib", "plot")


def _run(change: Any = None, save: str = "", **given: Any) -> object:
    found = trcd.effect(change=change[0] if len(change or ()) == 1 else change, **given)
    if save:
        trcd.save(found, save)
    return found
