"""Results as the values of JSON."""

from typing import Any


def plain_fields(result: object, *names: str) -> dict[str, Any]:
    """These attributes. One with a `to_dict` takes that form, and one with a notation is its text."""
    return {name: _plain(getattr(result, name)) for name in names}


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if type(value) is tuple or type(value) is list:
        return [*map(_plain, value)]
    return value if value is None or isinstance(value, int | float) else str(value)
