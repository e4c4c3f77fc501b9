"""The one TOML file that declares a schema, a model and its tables."""

import tomllib
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from trcd_asp.errors import InputError, located, match_name, raise_problems, resolve_name
from trcd_asp.model.schema import Item, Participant, Schema
from trcd_asp.support.files import FilePath, read_text


class Section(BaseModel):
    """A TOML table whose keys may be in any letter case."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, section: Any) -> Any:
        if not isinstance(section, Mapping):
            return section
        return {resolve_name(str(key), cls.model_fields, "key"): value for key, value in section.items()}


class ParticipantSection(Section):
    entity: str | None = None
    cardinality: Literal["one", "many"]
    column: str | None = None

    @field_validator("cardinality", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value


class EntitySection(Section):
    attributes: list[str] = []
    fixed: list[str] = []
    table: str | None = None
    key: str | None = None


class RelationshipSection(EntitySection):
    participants: dict[str, ParticipantSection]

    @field_validator("participants", mode="before")
    @classmethod
    def _short_form(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        return {
            role: {"cardinality": form} if isinstance(form, str) else form for role, form in value.items()
        }


class SchemaFile(Section):
    time: str | None = None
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

    def _item(self, name: str, section: EntitySection) -> Item:
        participants = []
        if isinstance(section, RelationshipSection):
            for role, form in section.participants.items():
                entity = match_name(form.entity or role, self.entities) or form.entity or role
                participants.append(
                    Participant(role if form.entity else entity, entity, form.cardinality == "many")
                )
        return Item(name, tuple(dict.fromkeys(section.attributes)), tuple(participants), tuple(section.fixed))


def read_schema_file(source: FilePath | Mapping[str, Any]) -> SchemaFile:
    """Parse a TOML file, or a dict of the same form."""
    if isinstance(source, Mapping):
        return _parse(source)
    text = read_text(source)
    with located(source):
        try:
            return _parse(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise InputError(str(error)) from None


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
