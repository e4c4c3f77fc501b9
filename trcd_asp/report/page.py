"""The report: one HTML file that works offline and without scripts. Its markup is in `templates`."""

import base64
import hashlib
import html
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from trcd_asp.errors import InputError, located
from trcd_asp.model import nouns
from trcd_asp.model.formats.knowledge_table import read_attribute
from trcd_asp.model.paths import Variable
from trcd_asp.report.axes import Axis, best_line
from trcd_asp.report.content import Content
from trcd_asp.results import disclosure, explanation, findings, records, story, text
from trcd_asp.results.result import Result
from trcd_asp.results.saved import load_either
from trcd_asp.results.totals import with_totals
from trcd_asp.support import wording

if TYPE_CHECKING:
    from jinja2 import Environment

_SCRIPTS = ("layout.js", "map.js", "navigation.js")


class Page(str):
    """The text of an HTML file. A notebook shows it inline."""

    def __repr__(self) -> str:
        return "A report: a notebook shows it, and it is the text of an HTML file."

    def _repr_html_(self) -> str:
        """In a frame, so that the notebook and the report keep their own styles, scripts and links."""
        look = "width: 100%; height: 760px; border: 1px solid #dadce0; resize: vertical"
        framed = html.escape(self.replace("<head>", '<head><base href="about:srcdoc">', 1))
        return f'<iframe title="Report" sandbox="allow-scripts" style="{look}" srcdoc="{framed}"></iframe>'


def to_html(source: Any, *, focus: str | Variable | None = None, data: Any = None) -> Page:
    """The report on a result. It holds summaries, and never a row or a key of the tables.

    Args:
        focus: The outcome that it opens with. By default the schema's, or the best explained.
        data: The tables that a saved result was learned from, for total effects that it does not hold.
    """
    if not isinstance(result := load_either(source), Result):
        raise InputError("only a result of `learn` has a report; draw a model, or learn it as an oracle")
    with located("focus"):
        outcome = None if focus is None else read_attribute(result.schema, str(focus))
    outcome = outcome or next(iter(result.schema.observed.marked("outcome")), None)
    result = with_totals(result, outcome, data)
    result = replace(result, findings=tuple(map(findings.without_examples, result.findings)))
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    values = {"result": result, "words": result.glossary, "content": Content(result, outcome)}
    template = _templates().get_template("page.html")
    return Page(template.render(values, style=_asset("page.css"), script=script, digest=digest))


@cache
def _templates() -> "Environment":
    """Every value is escaped, so that no name is ever read as markup."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("trcd_asp.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    modules = (disclosure, explanation, findings, nouns, records, story, text, wording)
    templates.globals.update({each.__name__.rpartition(".")[2]: each for each in modules})
    templates.globals.update(Axis=Axis, best_line=best_line)
    templates.tests["doubtful"] = story.doubtful
    return templates


def _asset(name: str) -> str:
    return (files("trcd_asp.report") / "assets" / name).read_text(encoding="utf-8")
