"""Links that were sorted on the values, as where good players join rich teams.

The model takes links as given. Where they follow the values, an attribute goes with those across its links
without any effect. That shows among new links: their two ends were alike a period before they were joined.
Where an end did not exist then, as with a school class, sorting cannot be ruled out.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, product

import numpy as np

from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.citests.statistic import Regression, partial_test
from trcd_asp.learning.marks_facts import Clue
from trcd_asp.model.paths import Path, Step, Variable
from trcd_asp.model.schema import Item
from trcd_asp.stats.absorb import PERIOD
from trcd_asp.stats.frame import Frame, Frames
from trcd_asp.stats.sampling import budget, sampled
from trcd_asp.stats.settings import FEWEST_ROWS, SEPARATED
from trcd_asp.stats.space import Space


def despite_sorting(test: IndependenceTest, clues: Sequence[Clue]) -> list[Clue]:
    """Without the screenings along links that may have been sorted on the effect."""
    assert isinstance(test, RegressionTest)

    @cache
    def sorted_on(item: str) -> set[Variable]:
        """By Bonferroni's correction over the pairs of attributes."""
        asked = dict(_among_new_links(test.frames, test.data.schema[item]))
        p_values = {pair: p for pair, p in asked.items() if p is not None}
        alike = (pair for pair, p in p_values.items() if p * len(p_values) < SEPARATED)
        return {*chain(*alike)} | ({*chain(*asked)} - {*chain(*p_values)})

    def checked(clue: Clue) -> Clue:
        cause, effect = clue.reading
        crossed = (step.item for step in cause.path.steps if test.data.schema[step.item].participants)
        if clue.kind == "screens" and any(effect in sorted_on(item) for item in crossed):
            return Clue("sorted", clue.reading)
        return clue

    return [*dict.fromkeys(map(checked, clues))]


def _among_new_links(frames: Frames, link: Item) -> Iterator[tuple[tuple[Variable, Variable], float | None]]:
    """The p-value of each two attributes at different ends, a period before, with the period held."""
    schema, table = frames.source.data.schema, frames.source.data.tables[link.name]
    ends = [
        [
            Variable(Path((Step(link.name), Step(entity, 0, role), Step(entity, 1))), name)
            for name in schema[entity].attributes
        ]
        for role, entity, _ in link.participants
    ]
    new = np.flatnonzero((table.shifted(-1) < 0) & (table.time > 0))
    if len(new) < FEWEST_ROWS:
        return
    links = frames.on(link.name, sampled(table, new, int(budget(np.inf))))
    for x, y in (pair for two in combinations(ends, 2) for pair in product(*two)):
        frame = links.where(links[x].present & links[y].present)
        yield (x.owner, y.owner), _p_value(frame, x, y)


def _p_value(frame: Frame, x: Variable, y: Variable) -> float | None:
    if len(frame) < FEWEST_ROWS:
        return None
    nothing = Regression(Space(frame, (PERIOD,)), np.zeros((0, len(frame))), ())
    return partial_test(nothing, x, y).p_value
