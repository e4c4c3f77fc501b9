"""A model in which a query is given the means of some variables, and not all their members.

Each dependency acts through a mean. So the mean is made an attribute of the base item, which stands between
the cause and its effects: to be given it blocks those dependencies, and no other walk through the members.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from trcd_asp.model.facts import path_term, schema_facts
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Dependency, Path, Step, Variable, canonical
from trcd_asp.model.schema import Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term


def as_means(
    model: Model, given: Sequence[Variable], sides: Sequence[Variable]
) -> tuple[Model, tuple[Variable, ...]] | None:
    """The model, and what stands for `given` in it. None if one is final, as no varying mean can follow that,
    or if it acts along an open edge.

    `sides` are the query's other variables. They show at which times the base instance exists.
    """
    schema, base = model.schema, sides[0].path.base
    times = sorted({0, *(path.lag for path, _ in sides if {step.item for step in path.steps} == {base})})
    causes = sorted({cause for cause, effect in model.dependencies if effect.path.base == base})
    means: dict[Variable, Variable] = {}
    standing = []
    for variable in given:
        if _is_lone(schema, variable.path):
            standing.append(variable)
            continue
        if variable.attribute in schema[variable.path.item].final:
            return None
        readings = [(cause, lag) for cause in causes for lag in times if earlier(cause, lag) == variable]
        for cause, lag in readings or [(variable, 0)]:
            means.setdefault(cause, canonical(base, schema[base].unused_name(f"mean of {cause}")))
            standing.append(earlier(means[cause], lag))

    if isinstance(model, OpenModel) and any(cause in means for cause, _ in model.open):
        return None

    def rerouted(cause: Variable, effect: Variable) -> Dependency:
        varies = effect.attribute not in schema[effect.path.base].lifelong
        return Dependency(means.get(cause, cause) if varies else cause, effect)

    names = tuple(mean.attribute for mean in means.values())
    wider = schema.changed(
        lambda item: replace(item, attributes=item.attributes + names * (item.name == base))
    )
    dependencies = [rerouted(*each) for each in model.dependencies] + [
        Dependency(*each) for each in means.items()
    ]
    return replace(model, schema=wider, dependencies=tuple(dependencies)), tuple(dict.fromkeys(standing))


def earlier(variable: Variable, lag: int) -> Variable:
    """The variable as the base instance had it so many periods ago."""
    if not lag:
        return variable
    first, *rest = (step._replace(lag=step.lag + lag) for step in variable.path.steps)
    jumps_at_once = bool(rest) and not rest[0].role
    return variable._replace(path=Path((Step(first.item), *[first] * (not jumps_at_once), *rest)))


@lru_cache(maxsize=1024)
def _is_lone(schema: Schema, path: Path) -> bool:
    """Whether the path holds at most one instance, which is then its own mean."""
    if not any(step.role for step in path.steps):
        return True
    facts = [*schema_facts(schema), term("explore", path.base, 0, 0), term("named_path", path_term(path))]
    return (path_term(path),) in Grounding(Program(["separation/abstract_nodes"], facts)).facts("lone", 1)
