"""What a query needs of a result of `learn`, saved or not. It starts faster without the rest."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from trcd_asp.errors import InputError
from trcd_asp.model.notation import parse_dependency
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Item, Participant, Schema
from trcd_asp.support.files import parse_json


class LearnedGraph(NamedTuple):
    schema: Schema
    member: tuple[Dependency, ...]
    unoriented: tuple[tuple[Dependency, str], ...]
    """The adjacency and the status of each edge that has no direction."""
    stated: tuple[str, ...]

    @property
    def mutual(self) -> tuple[Dependency, ...]:
        """Both directions of each mutual edge."""
        pairs = (pair for pair, status in self.unoriented if status == "mutual")
        return tuple(dict.fromkeys(reading for pair in pairs for reading in pair.readings))


def is_result(source: object) -> bool:
    return hasattr(type(source), "to_model")


def is_saved_result(content: object) -> bool:
    return isinstance(content, Mapping) and "format" in content and "member" in content


def read_result(result: Any) -> LearnedGraph:
    statuses = {edge.dependency.adjacency: edge.status for edge in result.dependencies if not edge.oriented}
    return LearnedGraph(result.schema, result.member, tuple(statuses.items()), result.stated)


def parse_saved_result(text: str) -> LearnedGraph:
    return read_saved_result(parse_json(text))


def read_saved_result(saved: Any) -> LearnedGraph:
    if not is_saved_result(saved):
        raise InputError("this is not a saved result of `learn`; a model file is TOML")
    try:
        schema = read_schema(saved["schema"])
        statuses = {
            parse_dependency(schema, f"{edge['cause']} -> {edge['effect']}").adjacency: edge["status"]
            for edge in saved["dependencies"]
            if edge["status"] != "oriented"
        }
        member = tuple(parse_dependency(schema, text) for text in saved["member"])
        return LearnedGraph(schema, member, tuple(statuses.items()), tuple(saved.get("stated", ())))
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
