"""Searches whose answers must hold in every model that a result allows."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from trcd_asp.errors import TimeLimitError
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel, direction_of
from trcd_asp.queries.lifting import Lifting

T = TypeVar("T")


def in_every_member(
    lifting: Lifting,
    propose: Callable[[Lifting], Iterable[T]],
    defeat: Callable[[T], Model | None],
    time_limit: float,
) -> Iterator[T]:
    """Propose answers for one member. Where another defeats one, start again with that member beside it.

    An answer that is minimal or optimal for some members, and holds in all, is so for all.
    """
    if not isinstance(model := lifting.model, OpenModel):
        yield from propose(lifting)
        return
    members = replace(lifting, model=model.directed({*map(direction_of, model.open)}))
    deadline, accepted = time.monotonic() + time_limit, []
    while time.monotonic() <= deadline:
        for answer in propose(members):
            if answer in accepted:
                continue
            if member := defeat(answer):
                members = replace(members, beside=(*members.beside, member))
                break
            accepted.append(answer)
            yield answer
            deadline = time.monotonic() + time_limit
        else:
            return
    raise TimeLimitError
