"""Relational schemas: entities, relationships and their attributes."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from trcd_asp.model.paths import PLAIN_ENTITY, Variable, canonical, quote
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable

MARKS = ("fixed", "final", "unchanging", "hidden", "selected", "exposure", "outcome")
"""The fields of an item that list some of its attributes. Each is also a predicate of model/schema.lp."""
DAG_MARKS = MARKS[3:]
"""Those that a plain DAG may put on a variable."""


@readable
class Participant(NamedTuple):
    """One place in a relationship. Its role is the entity's name unless the user gave another."""

    role: str
    entity: str
    many: bool
    """Whether one instance of the entity may fill this role in many links at one time."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        role = "" if self.role == self.entity else f":{quote(self.role)}"
        return f"{'many' if self.many else 'one'} {quote(self.entity)}{role}"


@readable
@dataclass(frozen=True)
class Item:
    """An entity, or a relationship between its participants."""

    name: str
    attributes: tuple[str, ...] = ()
    participants: tuple[Participant, ...] = ()
    fixed: tuple[str, ...] = ()
    """The attributes that keep one value for life, which nothing that varies can cause."""
    timeless: bool = False
    """Whether the same instances exist at every time. Its attributes are then fixed, or final."""
    keyed: bool = False
    """Whether a relationship has a key of its own, so that several links may join the same participants."""
    symmetric: bool = False
    """Whether a relationship's two participants are interchangeable, so that one link is a tie both ways."""
    final: tuple[str, ...] = ()
    """The attributes whose one value for life is an effect of the instance's history."""
    unchanging: tuple[str, ...] = ()
    """Those that have one value for life in the tables, but are declared neither fixed nor final."""
    hidden: tuple[str, ...] = ()
    """The attributes that are part of the model, but in no table."""
    selected: tuple[str, ...] = ()
    """Those on which the rows were chosen. Every query is given them, and no table needs them."""
    exposure: tuple[str, ...] = field(default=(), compare=False)
    outcome: tuple[str, ...] = field(default=(), compare=False)
    """With `exposure`, the default X and Y of a query. They are no part of the causal structure."""
    units: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What each attribute is measured in, where the schema file says it."""
    categories: tuple[str, ...] = field(default=(), compare=False)
    """The attributes of loaded tables that were declared to hold categories, so that labels may be shown."""

    @cached_property
    def names(self) -> Collection[str]:
        """The attributes, in a form that is quick to search."""
        return dict.fromkeys(self.attributes)

    @property
    def observed(self) -> tuple[str, ...]:
        """The attributes that are neither hidden nor selected."""
        absent = {*self.hidden, *self.selected}
        return tuple(name for name in self.attributes if name not in absent)

    @property
    def roles(self) -> tuple[Participant, ...]:
        """The participants as paths see them. The two ends of a tie fill one role, named for their entity."""
        if not self.symmetric:
            return self.participants
        return tuple(dict.fromkeys(each._replace(role=each.entity) for each in self.participants))

    @property
    def lifelong(self) -> tuple[str, ...]:
        """The attributes that have one value for life, on whatever ground."""
        return self.attributes if self.timeless else self.fixed + self.final + self.unchanging

    def unused_name(self, wish: str) -> str:
        """This name, or one like it that no attribute has."""
        return self.unused_name(wish + "'") if wish in self.attributes else wish

    def narrowed(self, attributes: tuple[str, ...]) -> "Item":
        """The same item with only these attributes."""
        wanted = set(attributes)
        kept: Any = {mark: tuple(filter(wanted.__contains__, getattr(self, mark))) for mark in MARKS}
        return replace(self, attributes=attributes, **kept)

    def with_unobserved(self, modelled: "Item") -> "Item":
        """This item of the tables, with the hidden and selected attributes that a model gives it."""
        absent = modelled.narrowed(
            tuple(name for name in modelled.attributes if name not in modelled.observed)
        )
        if self.timeless:
            absent = replace(
                absent, fixed=tuple(name for name in absent.attributes if name not in absent.final)
            )
        lists: Any = {name: getattr(self, name) + getattr(absent, name) for name in ("attributes", *MARKS)}
        return replace(self, **lists)

    def to_dict(self) -> dict[str, Any]:
        used = [name for name in ("symmetric", *MARKS[1:], "categories") if getattr(self, name)]
        fields = plain_fields(self, "name", "attributes", "participants", "fixed", "timeless", "keyed", *used)
        return fields | {"units": dict(self.units)} if self.units else fields

    def __str__(self) -> str:
        flags = [flag for flag in ("symmetric", "timeless", "keyed") if getattr(self, flag)]
        traits = ", ".join([*map(str, self.participants), *flags])
        attributes = ", ".join(
            quote(name) + "".join(f" ({mark})" for mark in MARKS if name in getattr(self, mark))
            for name in self.attributes
        )
        return quote(self.name) + (traits and f" ({traits})") + (attributes and f": {attributes}")


@readable
@dataclass(frozen=True)
class Schema:
    """The items of a domain. `schema["Student"]` is the item of that name."""

    entities: tuple[Item, ...]
    relationships: tuple[Item, ...] = ()

    @cached_property
    def items(self) -> dict[str, Item]:
        """Entities, then relationships, by name."""
        return {item.name: item for item in self.entities + self.relationships}

    def __getitem__(self, name: str) -> Item:
        return self.items[name]

    @property
    def attributes(self) -> list[Variable]:
        """Every attribute, as a canonical variable."""
        return [canonical(item.name, name) for item in self.items.values() for name in item.attributes]

    @property
    def plain(self) -> bool:
        """Whether there is a single entity, so that bare names can stand for variables."""
        return len(self.items) == 1

    @cached_property
    def observed(self) -> "Schema":
        """The schema of the tables: without the hidden and the selected attributes."""
        return self.changed(lambda item: item.narrowed(item.observed))

    def observes(self, variable: Variable) -> bool:
        """Whether its attribute is neither hidden nor selected."""
        item = self[variable.path.item]
        return variable.attribute not in item.hidden and variable.attribute not in item.selected

    def marked(self, mark: str) -> list[Variable]:
        """The attributes with one of the `MARKS`, as canonical variables."""
        return [canonical(item.name, name) for item in self.items.values() for name in getattr(item, mark)]

    def changed(self, change: Callable[[Item], Item]) -> "Schema":
        """The schema of each item as changed."""
        return Schema(tuple(map(change, self.entities)), tuple(map(change, self.relationships)))

    def narrowed(self, variables: Iterable[Variable]) -> "Schema":
        """The same items with only the attributes of these variables."""
        names: dict[str, dict[str, None]] = {item: {} for item in self.items}
        for path, name in variables:
            names[path.item][name] = None
        return self.changed(lambda item: item.narrowed(tuple(names[item.name])))

    def roles_between(self, first: str, second: str) -> list[str]:
        """The roles that link two items, in either order."""
        return [
            participant.role
            for relationship, entity in ((first, second), (second, first))
            for participant in self[relationship].roles
            if participant.entity == entity
        ]

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "entities", "relationships")

    def __str__(self) -> str:
        return "\n".join(map(str, self.items.values()))


def plain_schema(names: Iterable[str], **marks: Collection[str]) -> Schema:
    """The schema of a plain DAG over these variables, some of which may have `DAG_MARKS`."""
    attributes = tuple(dict.fromkeys(names))
    marked: Any = {mark: tuple(name for name in attributes if name in marks[mark]) for mark in marks}
    return Schema((Item(PLAIN_ENTITY, attributes, **marked),))
