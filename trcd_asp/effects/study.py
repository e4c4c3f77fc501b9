"""The data as one question sees them. Rival models share its regressions and its clusters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from trcd_asp.citests.choice import choose_test
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.clusters import assignment, natural_clusters
from trcd_asp.effects.equation import Equation
from trcd_asp.effects.plan import Group, Recipe
from trcd_asp.effects.treatment import amounts, everyone
from trcd_asp.model.paths import Variable, canonical
from trcd_asp.stats.least_squares import orthonormal, residuals
from trcd_asp.stats.settings import FEWEST_CLUSTERS, KEPT_ROWS, ROWS_PER_COLUMN
from trcd_asp.stats.sampling import budget
from trcd_asp.tables.dataset import Data, Integers


class Study:
    """Only the `attributes` of the model are fitted. Any other column may still be the level of assignment."""

    def __init__(
        self, data: Data, attributes: Iterable[Variable], x: Variable, y: Variable, context: Sequence[str] | None
    ) -> None:
        test = choose_test(_narrowed(data, {*attributes}), "adaptive", context)
        assert isinstance(test, RegressionTest)
        self.test, self._data, self._x, self._y = test, data, x, y
        self._equations: dict[tuple[Recipe, str], Equation] = {}

    def equation(self, recipe: Recipe, form: str) -> Equation:
        if (recipe, form) not in self._equations:
            self._equations[recipe, form] = Equation(self.test, recipe, form)
        return self._equations[recipe, form]

    def clusters(self, assigned: Group, item: str) -> dict[str, Integers]:
        """The ways to group an item's rows, by name. `assigned` is the treatment, or its instruments."""
        frame = everyone(self.test.frames, item)
        own = tuple(each.owner for each in assigned if each.path.item == item)
        found = frame.keep(natural_clusters, partial(natural_clusters, frame.source, item))
        if not own:
            return found

        def level() -> dict[str, Integers]:
            asked = {each.attribute for each in (self._x, self._y, *own) if each.path.item == item}
            table = self._data.tables[item]
            columns = {name: each.values for name, each in table.columns.items() if name not in asked}
            columns |= {name: np.where(codes < 0, np.nan, codes) for name, codes in table.clusters.items()}
            return assignment(columns, table.time, np.concatenate([amounts(frame, each) for each in own]))

        return found | frame.keep((assignment, own), level)

    def is_assigning(self, variable: Variable) -> bool:
        """Whether its labels are the groups to which the treatment was given."""
        labels = self.test.frames.source.column(variable).labels
        return len(labels) >= FEWEST_CLUSTERS and self._determines_treatment(variable)

    def affordable(self, extras: Iterable[Variable]) -> list[Variable]:
        """Those further covariates that leave the treatment its variation, and most rows complete."""
        frame = self.test.frames.of([self._y], budget(np.inf)).complete([self._y, self._x])
        kept, complete = [], np.ones(len(frame), bool)
        for each in sorted({*extras}, key=lambda z: (-np.count_nonzero(frame[z].usable), z)):
            if np.mean(complete & frame[each].usable) >= KEPT_ROWS and not self._determines_treatment(each):
                kept.append(each)
                complete &= frame[each].usable
        return kept if ROWS_PER_COLUMN * sum(len(frame[z].values) for z in kept) <= len(frame) else []

    def _determines_treatment(self, variable: Variable) -> bool:
        frame = self.test.frames.of([self._y], budget(np.inf)).complete([self._x, variable])
        treatment = frame[self._x].values
        return len(orthonormal(residuals(treatment, orthonormal(frame[variable].values)))) < len(treatment)


def _narrowed(data: Data, attributes: set[Variable]) -> Data:
    schema = data.schema.changed(
        lambda item: item.narrowed(tuple(z for z in item.attributes if canonical(item.name, z) in attributes))
    )
    tables = {
        name: replace(table, columns={each: table.columns[each] for each in schema[name].attributes})
        for name, table in data.tables.items()
    }
    return replace(data, schema=schema, tables=tables)
