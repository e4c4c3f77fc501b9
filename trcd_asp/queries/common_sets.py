"""The minimal sets that meet a criterion in every model that a result allows."""

import time
from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from trcd_asp.errors import TimeLimitError
from trcd_asp.model.paths import Variable
from trcd_asp.model.statements import Query
from trcd_asp.queries.lifting import Lifting
from trcd_asp.queries.obstacle import Obstacle


def common_sets(
    known: Query,
    first: Lifting,
    completions: Callable[[Query, Lifting], Iterator[Query]],
    obstacle: Callable[[Query], Obstacle],
    time_limit: float,
) -> Iterator[Query]:
    """Propose the sets of the `first` member. Where another defeats one, propose its completions there.

    `completions` are the minimal ways to add to a query's given part so that it holds in one member.
    A set that holds in all contains one of them, so none is missed.
    """
    deadline = time.monotonic() + time_limit
    waiting: list[tuple[int, Query]] = []

    def proposals() -> Iterator[Query]:
        yield from completions(known, first)
        while waiting:  # smallest first, so that a valid one is minimal unless it holds an earlier one
            yield heappop(waiting)[1]

    seen: set[frozenset[Variable]] = set()
    valid: list[frozenset[Variable]] = []
    for query in proposals():
        if time.monotonic() > deadline:
            raise TimeLimitError
        if (given := frozenset(query.given)) in seen or any(each <= given for each in valid):
            continue
        seen.add(given)
        if member := obstacle(query).lifting:
            for larger in completions(query, member):
                heappush(waiting, (len(larger.given), larger))
        else:
            valid.append(given)
            yield known._replace(given=(*known.given, *sorted(given.difference(known.given))))
