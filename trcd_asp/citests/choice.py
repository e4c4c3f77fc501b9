"""The tests that a user can ask for by name."""

from collections.abc import Iterable
from typing import Any

from trcd_asp.citests.paper import PaperTest
from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import FACTOR, RegressionTest
from trcd_asp.errors import InputError, resolve_name
from trcd_asp.tables.dataset import Data

TEST_NAMES = ("adaptive", "linear", "nonlinear", "paper")
KINDS = ("instance", "own trend", "period", "neighbour", "trend", "cycle", "break", "level", "factor")
"""Of context."""


def choose_test(
    data: Data, test: str | IndependenceTest = "adaptive", context: Any = None, *, factors: bool = False
) -> IndependenceTest:
    """The named test on these data. A user's own test is returned as it is.

    With `factors`, a context that is left to the data includes hidden factors.
    """
    kinds = _read_context(data, context)
    if not (isinstance(test, str) or callable(test)):
        raise InputError(f"test must be one of {', '.join(TEST_NAMES)}, or a function, not {test!r}")
    if isinstance(test, str) and (test := resolve_name(test, TEST_NAMES, "test")) != "paper":
        return RegressionTest(data, test, (FACTOR,) if kinds is None and factors else kinds)
    if kinds:
        raise InputError("context goes with the adaptive, linear and nonlinear tests; no other can hold it")
    return PaperTest(data) if isinstance(test, str) else test


def _read_context(data: Data, context: Any) -> tuple[str, ...] | None:
    """The kinds of context that a user chose, as a list or as `a,b`. None leaves the choice to the data."""
    if context is None:
        return None
    if not isinstance(context, Iterable):
        raise InputError(f"context must be a list of names such as {KINDS[0]!r}, not {context!r}")
    names = {
        str(name).strip().lower() for name in (context.split(",") if isinstance(context, str) else context)
    }
    kinds = {resolve_name(name.replace("season", "cycle"), KINDS, "context") for name in names - {"", "none"}}
    if "neighbour" in kinds and not data.schema.relationships:
        raise InputError("context 'neighbour' needs linked tables")
    if not data.temporal and (timed := kinds - {"neighbour", "factor"}):
        raise InputError(f"context {min(timed)!r} needs data over time; name the time column with `time`")
    return tuple(kind for kind in KINDS if kind in kinds)


def name_of(test: IndependenceTest) -> str:
    """What a result calls this test."""
    return (
        test.form if isinstance(test, RegressionTest) else "paper" if isinstance(test, PaperTest) else "own"
    )


def options_of(test: IndependenceTest, *, factors: bool) -> dict[str, str | tuple[str, ...]]:
    """The keywords that give `ci_test` this test. `factors` says whether it found any to hold."""
    if isinstance(test, RegressionTest) and (test.kinds is not None or factors):
        return {"test": test.form, "context": (FACTOR,) if test.kinds is None else tuple(test.kinds)}
    return {"test": name_of(test)}
