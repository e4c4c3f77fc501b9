"""Estimate an effect."""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import TEST_OPTIONS, Command, Given, Run
from trcd_asp.cli.queries import add_query, add_search
from trcd_asp.errors import InputError
from trcd_asp.support.extras import require_extra


def effect(command: Command) -> Run:
    """Estimate what a change in X does to Y, through links and over time.

    Example:
      trcd-asp effect 'age -> dose -> pulse <- age' patients.csv dose pulse
      trcd-asp effect result.json tables '[Student, Takes, Course].difficulty' '[Student].gpa' --after 2
    """
    command.steps.append(_check_effect)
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
    return _effect


def _check_effect(given: Given) -> None:
    if given.get("save"):
        from trcd_asp.report.pictures import require_drawable

        require_drawable(given["save"])
        require_extra("matplotlib", "plot")


def _effect(change: Any = None, save: str = "", **given: Any) -> object:
    found = trcd.effect(change=change[0] if len(change or ()) == 1 else change, **given)
    if save:
        trcd.save(found, save)
    return found


def identify(command: Command) -> Run:
    """Say whether observation can give the effect of X on Y, and by which formula. It needs no data.

    Example:
      trcd-asp identify 'smoking -> tar -> cancer; smoking <-> cancer' smoking cancer
      trcd-asp identify 'a(t-1) -> l -> a -> y; a(t-1) -> y; l <-> y' 'a(t-1)' y --also-x a
    """
    add_query(command, "x", "y")
    command.add_options(
        trcd.identify,
        hops="the longest path in a formula (default: enough for the causes of X)",
        lag="the deepest lag in a formula (default: enough for the causes of X)",
        time_limit="in seconds, for each method",
    )
    return trcd.identify


def adjust(command: Command) -> Run:
    """List the minimal sets to hold fixed for the effect of X on Y, find a smallest one, or check one.

    Example:
      trcd-asp adjust 'Z -> X -> Y; Z -> W -> Y' X Y
      trcd-asp adjust 'X <-> M <-> Y; X -> Y' X Y --given M
    """
    add_query(command, "x", "y")
    command.add_list("--given", "check this set, which may be empty", nargs="*")
    add_search(command, trcd.adjustment_sets)
    command.add_options(
        trcd.adjustment_sets,
        hops="the longest path (default: enough for the causes of X)",
        lag="the deepest lag (default: enough for the causes of X)",
        time_limit="in seconds",
    )
    return _adjust


def _adjust(**given: Any) -> object:
    if "given" not in given:
        return trcd.adjustment_sets(**given)
    if given.keys() & {"required", "excluded", "smallest", "limit"}:
        raise InputError(
            "--given checks one set; --require, --exclude, --smallest and --limit are for a search"
        )
    return trcd.adjusts(**given)
