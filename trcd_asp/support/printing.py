"""What a notebook or a prompt shows of a result."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import TypeVar

T = TypeVar("T")

SHOWN_LINES, SHOWN_WIDTH = 30, 240


def readable(cls: type[T]) -> type[T]:
    """Make a class's `repr` the start of its `str`. It goes above `@dataclass`."""
    assert cls.__str__ is not object.__str__, f"{cls.__name__} needs a __str__"
    cls.__repr__ = lambda self: abridged(str(self).splitlines())  # type: ignore[method-assign]
    return cls


def abridged(lines: Iterable[str]) -> str:
    """The first lines, with dots for whatever is cut. It reads no further than it must."""
    shown = [*islice(lines, SHOWN_LINES + 1)]
    shown[SHOWN_LINES:] = ["..."] * (len(shown) > SHOWN_LINES)
    return "\n".join(line if len(line) <= SHOWN_WIDTH else f"{line[:SHOWN_WIDTH]} ..." for line in shown)


class Listing(ABC):
    """A result whose lines are found one by one, so its `repr` seeks only the first. Needs `repr=False`."""

    @abstractmethod
    def lines(self) -> Iterator[str]: ...

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        return abridged(self.lines())


class Stream(Iterator[T]):
    """An iterator that shows its next values without using them up."""

    def __init__(self, values: Iterable[T]) -> None:
        self._values = iter(values)

    def __next__(self) -> T:
        return next(self._values)

    def __repr__(self) -> str:
        self._values, ahead = tee(self._values)
        return abridged(line for value in ahead for line in str(value).splitlines()) or "(none)"
