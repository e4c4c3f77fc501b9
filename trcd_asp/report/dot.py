"""Graphviz text. Users' names appear only in attributes, and always escaped."""

import html
import json
from collections.abc import Hashable, Sequence

_ESCAPES = str.maketrans(
    {code: f"\\\\x{code:02x}" for code in range(32)}
    | {ord("\\"): "\\\\", ord('"'): '\\"', ord("&"): "&amp;", ord("\n"): "\\n"}
)
FONT = "DejaVu Sans,Verdana,sans-serif"


class Markup(str):
    """Graphviz's HTML-like text, in which all that a user wrote is escaped."""


def span(text: str, colour: object = None, size: int | None = None) -> Markup:
    """One run of text. Graphviz reads backslashes here too, and fails on an empty run."""
    shown = "".join(each if each.isprintable() else "\ufffd" for each in text)
    look = f' color="{colour}"' * bool(colour) + f' point-size="{size}"' * bool(size)
    return Markup(f"<font{look}>{html.escape(shown.replace(chr(92), chr(92) * 2)) or ' '}</font>")


def table(lines: Sequence[Markup], align: str = "center", ground: str = "transparent") -> str:
    """A label of these lines."""
    rows = "".join(f'<tr><td align="{align}">{line}</td></tr>' for line in lines)
    look = f'border="0" cellspacing="0" cellpadding="1" bgcolor="{ground}"'
    return Markup(f"<table {look}>{rows}</table>") if lines else ""


class Dot:
    """A directed graph under construction. Any hashable value can stand for a node."""

    def __init__(self, **attributes: object) -> None:
        self._ids: dict[Hashable, str] = {}
        font = _attributes({"fontname": FONT, "fontsize": 11})
        self._lines: list[str] = []
        self._header = [f"graph {font}", f"node {font}", f"edge {font}", f"graph {_attributes(attributes)}"]

    def node(self, key: Hashable, label: str, **attributes: object) -> None:
        self._lines.append(f"{self._id(key)} {_attributes({'label': label, **attributes})}")

    def edge(self, tail: Hashable, head: Hashable, **attributes: object) -> None:
        self._lines.append(f"{self._id(tail)} -> {self._id(head)} {_attributes(attributes)}")

    def _id(self, key: Hashable) -> str:
        return self._ids.setdefault(key, f"n{len(self._ids)}")

    def __len__(self) -> int:
        """The number of nodes and edges."""
        return len(self._lines)

    def __str__(self) -> str:
        return "\n  ".join(["digraph {", *self._header, *self._lines]) + "\n}\n"


def _attributes(attributes: dict[str, object]) -> str:
    return "[" + ", ".join(f"{name}={_value(value)}" for name, value in attributes.items()) + "]"


def _value(value: object) -> str:
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, Markup):
        return f"<{value}>"
    return f'"{str(value).translate(_ESCAPES)}"'
