"""Plain values as TOML text, for the schema files that we write with comments between them."""

import json
import re
from collections.abc import Mapping


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: object) -> str:
    """A text, number, boolean, list or inline table."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(toml_line(*entry) for entry in value.items())} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def toml_line(name: str, value: object, comment: str = "") -> str:
    line = f"{toml_key(name)} = {toml_value(value)}"
    return f"{line}  {toml_comment(comment)}" if comment else line


def toml_comment(text: str) -> str:
    """A comment that stays on its line, whatever the text holds."""
    return "# " + "".join(character if character.isprintable() else " " for character in text)
