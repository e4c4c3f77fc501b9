"""The one TOML file that declares a schema, a model and its tables."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from trcd_asp.errors import located, match_name, raise_problems, resolve_name
from trcd_asp.model.formats.formula import parse_formula
from trcd_asp.model.schema import DAG_MARKS, Item, Participant, Schema
from trcd_asp.support.files import FilePath
from trcd_asp.support.toml import read_toml


class Section(BaseModel):
    """A TOML table whose keys may be in any letter case."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, section: Any) -> Any:
        if not isinstance(section, Mapping):
            return section
        return {resolve_name(str(key), cls.model_fields, "key"): value for key, value in section.items()}


def _keyword(value: Any) -> Any:
    return value.strip().lower().replace("standardize", "standardise") if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    several = isinstance(value, Collection) and not isinstance(value, str | Mapping)
    return list(value) if several else [value]


def _single(value: Any) -> Any:
    if isinstance(value, list | tuple | Mapping):
        raise ValueError(f"expected a number, a text or a date, not {value!r}")
    return value


def _columns(value: Any) -> Any:
    return [] if value is False else _listed(value)


def _short_form(key: str) -> BeforeValidator:
    """Let a bare value stand for a table that holds only `key`."""
    return BeforeValidator(lambda value: value if isinstance(value, Mapping) else {key: value})


def _attribute_names(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value
    if not all(isinstance(name, str) for name in _listed(value)):
        raise ValueError(f"expected a list of names, or a table of options by name, not {value!r}")
    return {name: {} for name in _listed(value)}


KEYWORD, LISTED = BeforeValidator(_keyword), BeforeValidator(_listed)

Value = Annotated[Any, BeforeValidator(_single)]
"""What one cell may hold."""
Columns = Annotated[tuple[str, ...], BeforeValidator(_columns)]
"""One column, several, or `false` for none."""
Merge = Annotated[Literal["mean", "sum", "max", "min", "same"], KEYWORD]
Transform = Annotated[Literal["log", "log1p", "sqrt", "rank", "standardise"], KEYWORD]


class Condition(Section):
    """What a column must hold for a row to be read."""

    only: Annotated[tuple[Value, ...], LISTED] | None = None
    exclude: Annotated[tuple[Value, ...], LISTED] = ()
    min: Value | None = None
    max: Value | None = None


Conditions = dict[str, Annotated[Condition, _short_form("only")]]


def _codec(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding such as 'utf-8' or 'cp1251'") from None
    return name


class Dialect(Section):
    """How a text table is written. What is left out is guessed."""

    separator: Annotated[str, Field(pattern=r"^[\t !#-~]$")] | None = None
    header: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """The line that holds the names of the columns."""
    skip: Annotated[int, Field(ge=0)] | None = None
    """How many rows below it describe the columns further."""
    quoted: bool | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Annotated[str, AfterValidator(_codec)] | None = None

    def over(self, other: "Dialect") -> "Dialect":
        return other.model_copy(update=self.model_dump(exclude_none=True))


class TableSection(Section):
    table: str | None = None
    dialect: Dialect | None = None
    key: Columns | None = None
    time: Columns | None = None
    merge: Merge | None = None


def _formula(text: str) -> str:
    parse_formula(text)
    return text


class AttributeSection(TableSection):
    references: Columns = ()
    column: str | None = None
    formula: Annotated[str, AfterValidator(_formula)] | None = None
    type: Annotated[Literal["number", "category", "boolean", "size"], KEYWORD] | None = None
    label: Annotated[tuple[Value, ...], LISTED] = ()
    missing: Annotated[tuple[Value, ...], LISTED] | None = None
    flags: Annotated[tuple[str, ...], LISTED] = ()
    """Marks after a number that are passed over."""
    where: Conditions = {}
    unit: str | None = None
    transform: Annotated[tuple[Transform, ...], LISTED] = ()
    aggregate: Annotated[Literal["mean", "sum", "max", "min"], KEYWORD] = "mean"

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        if self.type == "size" and self.model_fields_set - {"type", "unit"}:
            raise ValueError("a size takes no other option than `unit`")
        if self.formula and (self.column or self.table or self.label or self.type not in (None, "number")):
            raise ValueError("a formula gives numbers, and takes no `column`, `table` or `label`")
        if self.formula and (self.where or self.flags):
            raise ValueError("`where` and `flags` go with the attributes that a formula names")
        if self.table is None and self.model_fields_set & {"key", "time", "references", "dialect"}:
            raise ValueError("`key`, `time`, `references` and `dialect` go with a `table` of its own")
        return self


class ParticipantSection(Section):
    entity: str | None = None
    cardinality: Annotated[Literal["one", "many"], KEYWORD]
    column: Columns | None = None
    references: Columns = ()


class EntitySection(TableSection):
    attributes: Annotated[
        dict[str, Annotated[AttributeSection, _short_form("type")]], BeforeValidator(_attribute_names)
    ] = {}
    fixed: Columns = ()
    final: Columns = ()
    hidden: Columns = ()
    selected: Columns = ()
    exposure: Columns = ()
    outcome: Columns = ()
    clusters: Columns = ()
    where: Conditions = {}
    waves: dict[str, dict[str, str]] = {}
    """For a table with a column for each time: by time, the column that stands for each name."""


class RelationshipSection(EntitySection):
    participants: dict[str, Annotated[ParticipantSection, _short_form("cardinality")]]
    symmetric: bool = False
    matrix: bool = False

    @model_validator(mode="after")
    def _ends_are_alike(self) -> Self:
        ends = [((form.entity or role).lower(), form.cardinality) for role, form in self.participants.items()]
        if self.symmetric and (len(ends) != 2 or ends[0] != ends[1]):
            raise ValueError(
                "a symmetric relationship needs two participants of the same entity and cardinality, "
                'as in a = { entity = "Person", cardinality = "many" } and the same for b'
            )
        return self


class SchemaFile(Section):
    time: Columns = ()
    period: Any = None
    time_format: str | None = None
    timezone: str | None = None
    database: str | None = Field(default=None, repr=False)
    dialect: Dialect | None = None
    decimal: Literal[".", ","] | None = None
    missing: Annotated[tuple[Value, ...], LISTED] | None = None
    feedback: bool = False
    dependencies: list[str] = []
    entities: dict[str, EntitySection]
    relationships: dict[str, RelationshipSection] = {}
    knowledge: dict[str, Any] = {}

    def to_schema(self) -> Schema:
        """The schema as declared, not yet validated."""
        return Schema(
            tuple(self._item(name, section) for name, section in self.entities.items()),
            tuple(self._item(name, section) for name, section in self.relationships.items()),
        )

    def observed(self) -> "SchemaFile":
        """The file without the hidden and the selected attributes, which no table needs to have."""
        schema = self.to_schema()

        def narrowed(name: str, section: EntitySection) -> EntitySection:
            kept = {each: section.attributes[each] for each in schema[name].observed}
            return section.model_copy(update={"attributes": kept})

        kinds = {kind: getattr(self, kind) for kind in ("entities", "relationships")}
        return self.model_copy(
            update={kind: {name: narrowed(name, kinds[kind][name]) for name in kinds[kind]} for kind in kinds}
        )

    def _item(self, name: str, section: EntitySection) -> Item:
        participants = []
        if isinstance(section, RelationshipSection):
            for role, form in section.participants.items():
                entity = match_name(form.entity or role, self.entities) or form.entity or role
                participants.append(
                    Participant(role if form.entity else entity, entity, form.cardinality == "many")
                )

        def named(attributes: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(match_name(given, section.attributes) or given for given in attributes)

        fixed, final = named(section.fixed), named(section.final)
        tables = [section, *(form for form in section.attributes.values() if form.table)]
        undated = all(table.time == () for table in tables)
        if undated and self.time:
            fixed = tuple(
                dict.fromkeys([*fixed, *(each for each in section.attributes if each not in final)])
            )
        timeless = undated and {*fixed, *final} >= set(section.attributes)
        keyed = bool(participants) and section.key is not None
        symmetric = isinstance(section, RelationshipSection) and section.symmetric
        place = {attribute: number for number, attribute in enumerate(section.attributes)}
        marks: Any = {
            mark: tuple(sorted({*named(getattr(section, mark))}, key=lambda each: place.get(each, -1)))
            for mark in DAG_MARKS
        }
        item = Item(
            name, (*section.attributes,), (*participants,), fixed, timeless, keyed, symmetric, final, **marks
        )
        return replace(
            item, units={each: form.unit for each, form in section.attributes.items() if form.unit}
        )


def read_schema_file(source: FilePath | Mapping[str, Any]) -> SchemaFile:
    """Parse a TOML file, or a dict of the same form."""
    if isinstance(source, Mapping):
        return _parse(source)
    content = read_toml(source)
    with located(source):
        return _parse(content)


def _parse(content: Mapping[str, Any]) -> SchemaFile:
    try:
        return SchemaFile.model_validate(content)
    except ValidationError as error:
        raise_problems([_describe(problem) for problem in error.errors()])
        raise


def _describe(problem: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"])) or "top level"
    if problem["type"] == "value_error":
        return f"{place}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        return f"{place} is missing"
    return f"{place}: {problem['msg'].lower()}, not {problem['input']!r}"
