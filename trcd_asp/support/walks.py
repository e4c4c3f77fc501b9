"""Reading one walk off the moves that an answer set lists."""

from collections import deque
from collections.abc import Hashable, Iterable
from typing import TypeVar

State = TypeVar("State", bound=Hashable)


def shortest_walk(moves: Iterable[tuple[State, State]], start: State, goal: State) -> list[State]:
    """The states strictly between `start` and `goal`, which must be within its reach."""
    onward: dict[State, list[State]] = {}
    for state, following in moves:
        onward.setdefault(state, []).append(following)
    came_from, queue = {start: start}, deque([start])
    while goal not in came_from:
        state = queue.popleft()
        for following in onward.get(state, ()):
            if following not in came_from:
                came_from[following] = state
                queue.append(following)
    walk = [came_from[goal]]
    while came_from[walk[-1]] != start:
        walk.append(came_from[walk[-1]])
    return walk[::-1]
