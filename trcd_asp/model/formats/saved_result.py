"""The model inside a saved result. A query needs no more of it, and starts faster without the rest."""

import json
from collections.abc import Mapping
from typing import Any

from trcd_asp.errors import InputError
from trcd_asp.model.notation import parse_dependency
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Item, Participant, Schema


def is_saved_result(content: object) -> bool:
    return isinstance(content, Mapping) and "format" in content and "member" in content


def parse_saved_result(text: str) -> tuple[Schema, list[Dependency]]:
    try:
        return read_saved_result(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error}") from None


def read_saved_result(saved: Any) -> tuple[Schema, list[Dependency]]:
    """Its schema, and the directions of its `member`."""
    if not is_saved_result(saved):
        raise InputError("this is not a saved result of `learn`; a model file is TOML")
    try:
        schema = read_schema(saved["schema"])
        return schema, [parse_dependency(schema, text) for text in saved["member"]]
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"this saved result is damaged, or of a later release: {error!r}") from None


def read_schema(saved: Any) -> Schema:
    """The reverse of `Schema.to_dict`."""
    return Schema(*(tuple(map(_item, saved[kind])) for kind in ("entities", "relationships")))


def _item(saved: Any) -> Item:
    fields: Any = {
        key: tuple(value) if isinstance(value, list) else value for key, value in dict(saved).items()
    }
    return Item(**fields | {"participants": tuple(Participant(**each) for each in saved["participants"])})
