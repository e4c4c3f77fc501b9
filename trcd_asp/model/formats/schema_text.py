"""The layout of the schema and model files that we write."""

from collections.abc import Mapping, Sequence
from typing import Any

from trcd_asp.model.order import has_cycle
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import DAG_MARKS, Item, Schema
from trcd_asp.support.toml import toml_key, toml_line, toml_value


def declaration(item: Item) -> dict[str, Any]:
    """An item's section, without what says where its table is."""
    participants = {
        role: {"entity": entity, "cardinality": "many" if many else "one"}
        for role, entity, many in item.participants
    }
    with_units = {name: {"unit": item.units[name]} if name in item.units else {} for name in item.attributes}
    section = {
        "key": item.keyed and item.name,
        "symmetric": item.symmetric,
        "participants": participants,
        "attributes": with_units if item.units else item.attributes,
        "fixed": item.fixed,
        "final": item.final,
        **{mark: getattr(item, mark) for mark in DAG_MARKS},
    }
    return ({"time": False} if item.timeless else {}) | {
        key: value for key, value in section.items() if value
    }


def schema_text(
    schema: Schema,
    sections: Mapping[str, Mapping[str, Any]],
    dependencies: Sequence[Dependency],
    *,
    time: str | None = None,
    knowledge: Mapping[str, Any] | None = None,
) -> str:
    """A whole file, with the section of each item under its name."""
    lines = [toml_line("time", time)] if time else []
    if has_cycle(dependencies):
        lines.append(toml_line("feedback", True))
    if dependencies:
        lines += ["dependencies = [", *(f"    {toml_value(str(each))}," for each in dependencies), "]"]
    tables = {
        f"{'relationships' if item.participants else 'entities'}.{toml_key(name)}": sections[name]
        for name, item in schema.items.items()
    }
    for heading, entries in (tables | ({"knowledge": knowledge} if knowledge else {})).items():
        lines += ["", f"[{heading}]", *(toml_line(*entry) for entry in entries.items())]
    return "\n".join([*lines, ""]).lstrip()
