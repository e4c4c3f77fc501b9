"""Reading TOML files, and plain values as TOML text for the files that we write with comments."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from trcd_asp.errors import InputError, located
from trcd_asp.support.files import FilePath, read_text


def read_toml(path: FilePath) -> dict[str, Any]:
    text = read_text(path)
    with located(path):
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            lines = [text.split("\n")[int(number) - 1] for number in re.findall(r"at line (\d+)", str(error))]
            raise InputError("\n    ".join([f"this is not valid TOML: {error}", *lines])) from None
        except RecursionError:
            raise InputError("its lists or tables are nested too deeply") from None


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
