"""What a schema file asks to have done to the tables, in words for a reader who never sees that file."""

from collections.abc import Iterator, Sequence

from trcd_asp.model.formats.schema_file import AttributeSection, Condition, SchemaFile
from trcd_asp.support.wording import counted, listed
from trcd_asp.tables.dataset import Preparation

TRANSFORMED = "turned into"
_TRANSFORMS = {
    "log": "logarithms",
    "log1p": "logarithms, after adding 1",
    "sqrt": "square roots",
    "rank": "ranks",
    "standardise": "standard deviations (SD) from the mean",
}
_WITHIN_PERIODS = ("rank", "standardise")


def preparation(file: SchemaFile) -> Iterator[Preparation]:
    """Each condition on rows, each formula and each transform."""
    for item, section in (file.entities | file.relationships).items():
        times = file.time if section.time is None else section.time
        for column, condition in section.where.items():
            yield Preparation(item, "", f"only rows where {_condition(column, condition, times)}")
        for name, form in section.attributes.items():
            if steps := [*_steps(form, times)]:
                yield Preparation(item, name, ", then ".join(steps))


def _steps(form: AttributeSection, times: Sequence[str]) -> Iterator[str]:
    for column, condition in form.where.items():
        yield f"read from rows where {_condition(column, condition, times)}"
    if form.formula:
        yield f"computed as {form.formula}"
    for transform in form.transform:
        within = " within each period" * (bool(times) and transform in _WITHIN_PERIODS)
        yield f"{TRANSFORMED} {_TRANSFORMS[transform]}{within}"


def _condition(column: str, condition: Condition, times: Sequence[str]) -> str:
    """Listed values may be keys or people's names, so only those of the time are spelt out."""

    def values(some: Sequence[object]) -> str:
        is_time = column.lower() in map(str.lower, times)
        return listed([*map(str, some)]) if is_time else counted(len(some), "listed value")

    parts = [f"among {values(condition.only)}"] if condition.only else []
    parts += [f"at least {condition.min}"] * (condition.min is not None)
    parts += [f"at most {condition.max}"] * (condition.max is not None)
    parts += [f"not among {values(condition.exclude)}"] * bool(condition.exclude)
    return f"{column} is {' and '.join(parts) or 'anything'}"
