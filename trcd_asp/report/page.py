"""The report: one HTML file that works offline. The files in `assets` draw what `content` says."""

import base64
import hashlib
import html
import json
from dataclasses import replace
from importlib.resources import files
from string import Template
from typing import Any

from trcd_asp.errors import InputError
from trcd_asp.report.content import content
from trcd_asp.report.disclosure import with_numbered_labels
from trcd_asp.results.findings import without_examples
from trcd_asp.results.result import Result
from trcd_asp.results.saved import load_either

_SCRIPTS = ("elements.js", "layout.js", "graph.js", "plots.js", "panels.js", "main.js")


class Page(str):
    """The text of an HTML file. A notebook shows it inline."""

    def __repr__(self) -> str:
        return "A report: a notebook shows it, and it is the text of an HTML file."

    def _repr_html_(self) -> str:
        """In a frame, so that the notebook and the report keep their own styles and scripts."""
        look = "width: 100%; height: 760px; border: 1px solid #dadce0; resize: vertical"
        text = html.escape(self)
        return f'<iframe title="Report" sandbox="allow-scripts" style="{look}" srcdoc="{text}"></iframe>'


def to_html(source: Any) -> Page:
    """The report on a result. It holds summaries, and never a row or a key of the tables."""
    if not isinstance(result := load_either(source), Result):
        raise InputError("only a result of `learn` has a report; draw a model, or learn it as an oracle")
    result = replace(with_numbered_labels(result), findings=tuple(map(without_examples, result.findings)))
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no `<` in it, no name can end the element that holds it.
        content=json.dumps(content(result), allow_nan=False, separators=(",", ":")).replace("<", "\\u003c"),
        text=html.escape(str(result)),
    )
    return Page(page)


def _asset(name: str) -> str:
    return (files("trcd_asp.report") / "assets" / name).read_text(encoding="utf-8")
