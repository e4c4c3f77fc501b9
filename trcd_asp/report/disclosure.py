"""Labels that may be the names of people stay out of what is handed on."""

from dataclasses import replace

from trcd_asp.model.paths import Dependency, short
from trcd_asp.results.result import Result
from trcd_asp.support.wording import listed


def _private(result: Result) -> list[Dependency]:
    """The edges whose cause has more than two labels, and was not declared a category."""
    found = []
    for dependency, relation in result.relations.items():
        path, name = cause = dependency.cause
        measure = result.measures.get(cause.owner)
        public = name in result.schema[path.item].categories or (measure and measure.label is not None)
        if not public and any(each.label is not None for each in relation.bins):
            found.append(dependency)
    return found


def with_numbered_labels(result: Result) -> Result:
    """Those labels as `#1`, `#2` and so on, by their means, since even the alphabet tells something."""
    relations = dict(result.relations)
    for dependency in _private(result):
        ranked = enumerate(sorted(relations[dependency].bins, key=lambda each: each.y))
        bins = tuple(each._replace(x=float(place), label=f"#{place + 1}") for place, each in ranked)
        relations[dependency] = relations[dependency]._replace(bins=bins)
    return replace(result, relations=relations)


def how_to_show_labels(result: Result) -> str:
    """Nothing, unless some are numbered."""
    names = sorted({short(dependency.cause.owner) for dependency in _private(result)})
    advice = 'declare type = "category" in the schema file, or pass a pandas Categorical, and learn again'
    return (
        f"the labels of {listed(names)} are numbered, as they may be names; to show them, {advice}"
        if names
        else ""
    )
