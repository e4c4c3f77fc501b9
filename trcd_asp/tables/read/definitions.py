"""What the formulas of one item refer to."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from trcd_asp.errors import InputError
from trcd_asp.model.formats.formula import names_in, parse_formula
from trcd_asp.model.formats.schema_file import AttributeSection
from trcd_asp.tables.dataset import Definition
from trcd_asp.tables.read.sheet import fold


def input_name(name: str, derived: str) -> str:
    """What a name in a formula is called while the tables are read."""
    return f"{name} in the formula of {derived}"


class Formulas:
    """A name in a formula means another attribute, before its transforms, or else a column."""

    def __init__(self, attributes: Mapping[str, AttributeSection]) -> None:
        self.attributes = attributes
        self.parsed = {name: parse_formula(form.formula) for name, form in attributes.items() if form.formula}
        self.meant = {
            derived: {name: self._attribute(name, derived) for name in names_in(formula)}
            for derived, formula in sorted(self.parsed.items())
        }
        """For each name in each formula, the attribute that it means, if any."""
        needs = {derived: self.parsed.keys() & meant.values() for derived, meant in self.meant.items()}
        try:
            self.order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise InputError(f"the formulas of {sorted({*error.args[1]})} refer to each other") from None

    def _attribute(self, name: str, derived: str) -> str | None:
        alike = [other for other in self.attributes if other != derived and fold(other) == fold(name)]
        return name if name in alike else alike[0] if len(alike) == 1 and name != derived else None

    def to_read(self) -> dict[str, AttributeSection]:
        """The attributes that are read from columns, and the inputs of the others."""
        forms = {name: form for name, form in self.attributes.items() if not form.formula}
        return forms | {
            input_name(name, derived): form
            for derived in self.order
            for name, form in self.inputs(derived).items()
        }

    def inputs(self, derived: str) -> dict[str, AttributeSection]:
        """How each name that is no formula itself is read."""
        own, forms = self.attributes[derived], {}
        for name, attribute in self.meant[derived].items():
            form = self.attributes[attribute] if attribute else AttributeSection()
            if form.type == "size":
                raise InputError(f"the formula of {derived!r} holds the size {name!r}, which is always 1")
            if not form.formula:
                changes = {
                    "column": form.column or attribute or name,
                    "merge": form.merge or own.merge,
                    "missing": form.missing if own.missing is None else own.missing + (form.missing or ()),
                    "transform": (),
                }
                forms[name] = form.model_copy(update=changes)
        return forms

    def definitions(self) -> dict[str, Definition]:
        """An attribute is a part of a derived one that is made from all its columns."""
        columns = {name: {_column(name, form)} for name, form in self.attributes.items() if not form.formula}
        given = {column for own in columns.values() for column in own}
        found = {}
        for derived in self.order:
            columns[derived] = {_column(*each) for each in self.inputs(derived).items()}.union(
                *(columns[name] for name in self.meant[derived].values() if name)
            )
        for at, derived in enumerate(self.order):
            own, later = columns[derived], self.order[at:]
            parts = [name for name, its in columns.items() if its < own or (its == own and name not in later)]
            found[derived] = Definition(tuple(sorted(parts)), determined=own <= given)
        return found


def _column(name: str, form: AttributeSection) -> tuple[object, ...]:
    return form.table, fold(form.column or name), form.label, str(form.where)
