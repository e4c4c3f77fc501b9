"""The data as one question sees them. Rival models share its regressions and its clusters."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.clusters import assignment, natural_clusters
from trcd_asp.effects.equation import Equation
from trcd_asp.effects.plan import Group, Recipe
from trcd_asp.effects.treatment import amounts, everyone
from trcd_asp.model.paths import Variable, canonical
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import orthonormal, residuals
from trcd_asp.stats.sampling import budget
from trcd_asp.stats.settings import FEWEST_CLUSTERS, KEPT_ROWS, ROWS_PER_COLUMN
from trcd_asp.tables.dataset import Data, Integers


@dataclass
class Study:
    """The `test` reads only the model's attributes. Any column of `data` may be the level of assignment."""

    data: Data
    test: RegressionTest
    x: Variable
    y: Variable
    unsure: Collection[Variable] = ()
    """Neighbours of the outcome that may be its effects."""
    _equations: dict[tuple[Recipe, str], Equation] = field(default_factory=dict)
    _clusters: dict[tuple[str, Group], dict[str, Integers]] = field(default_factory=dict)

    def equation(self, recipe: Recipe, form: str) -> Equation:
        if (recipe, form) not in self._equations:
            clusters = partial(self.clusters, recipe.instruments or (self.x,))
            self._equations[recipe, form] = Equation(self.test, recipe, form, clusters)
        return self._equations[recipe, form]

    def clusters(self, assigned: Group, item: str) -> dict[str, Integers]:
        """The ways to group an item's rows, by name. `assigned` is the treatment, or its instruments."""
        own = tuple(each.owner for each in assigned if each.path.item == item)
        if (item, own) not in self._clusters:
            source = self.test.frames.source
            found = (
                self.clusters((), item) | self._level(item, own) if own else natural_clusters(source, item)
            )
            self._clusters[item, own] = found
        return self._clusters[item, own]

    def is_assigning(self, variable: Variable) -> bool:
        """Whether its labels are the groups to which the treatment was given."""
        labels = self.test.frames.source.column(variable).labels
        return variable != self.x and len(labels) >= FEWEST_CLUSTERS and self._determines_treatment(variable)

    def affordable(self, extras: Iterable[Variable]) -> list[Variable]:
        """Those further covariates that leave the treatment its variation, and most rows complete."""
        frame, kept = self._sample(), []
        complete, columns = np.ones(len(frame), bool), 0
        for each in sorted({*extras} - {*self.unsure}, key=lambda z: (-np.count_nonzero(frame[z].usable), z)):
            rows = np.count_nonzero(complete & frame[each].usable)
            if rows >= KEPT_ROWS * len(frame) and not self._determines_treatment(each):
                kept.append(each)
                complete &= frame[each].usable
                columns += len(frame[each].values)
        return kept if ROWS_PER_COLUMN * columns <= len(frame) else []

    def _level(self, item: str, assigned: Group) -> dict[str, Integers]:
        asked = {each.attribute for each in (self.x, self.y, *assigned) if each.path.item == item}
        table, frame = self.data.tables[item], everyone(self.test.frames, item)
        columns = {name: each.values for name, each in table.columns.items() if name not in asked}
        columns |= {name: np.where(codes < 0, np.nan, codes) for name, codes in table.clusters.items()}
        return assignment(columns, table.time, np.concatenate([amounts(frame, each) for each in assigned]))

    def _sample(self) -> Frame:
        return self.test.frames.of([self.y], budget(np.inf)).complete([self.y, self.x])

    def _determines_treatment(self, variable: Variable) -> bool:
        frame = self._sample().complete([variable])
        treatment = frame[self.x].values
        return len(orthonormal(residuals(treatment, orthonormal(frame[variable].values)))) < len(treatment)


def narrowed(data: Data, attributes: Collection[Variable]) -> Data:
    """Without other attributes, so that those change nothing."""
    schema = data.schema.changed(
        lambda item: item.narrowed(tuple(z for z in item.attributes if canonical(item.name, z) in attributes))
    )
    tables = {
        name: replace(table, columns={each: table.columns[each] for each in schema[name].attributes})
        for name, table in data.tables.items()
    }
    return replace(data, schema=schema, tables=tables)
