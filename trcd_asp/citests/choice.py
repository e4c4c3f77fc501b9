"""The tests that a user can ask for by name."""

from collections.abc import Callable
from functools import partial

from trcd_asp.citests.paper import PaperTest
from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.errors import InputError, resolve_name
from trcd_asp.tables.dataset import Data

_TESTS: dict[str, Callable[[Data], IndependenceTest]] = {
    "linear": RegressionTest,
    "nonlinear": partial(RegressionTest, curved=True),
    "paper": PaperTest,
}
TEST_NAMES = tuple(_TESTS)


def choose_test(data: Data, test: str | IndependenceTest = "linear") -> IndependenceTest:
    """The named test on these data. A user's own test is returned as it is."""
    if isinstance(test, str):
        return _TESTS[resolve_name(test, TEST_NAMES, "test")](data)
    if not callable(test):
        raise InputError(f"test must be one of {', '.join(TEST_NAMES)}, or a function, not {test!r}")
    return test
