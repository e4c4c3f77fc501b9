"""Write a saved result or a model as a report, a picture, or in another tool's form.

The ending of each file picks its form:
  .html            a report to hand to a colleague, in one file that works offline
  .svg .png .pdf   a picture (needs the `plot` extra)
  .toml            a model to query; unoriented edges take one member's directions
  .csv             one row for each dependency
  .dot .lp         Graphviz text, ASP facts
  .dagitty         dagitty text, for plain DAGs
  .json            the whole result

Example:
  trcd-asp export result.json report.html picture.svg model.toml
  trcd-asp export result.json gpa.html gpa.png --focus gpa
"""

from typing import Any

from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_argument("source", help="a result saved as JSON, a model file, or a plain DAG")
    command.add_argument("files", nargs="+", metavar="file", help="a file to write")
    look = command.add_mutually_exclusive_group()
    look.add_argument("--focus", metavar="ATTRIBUTE", help="the outcome that a report or a picture is about")
    look.add_argument("--slices", action="store_true", help="draw over the schema, in two time slices")
    command.add_argument("--data", help="the result's tables, for total effects that it does not hold")
    return _run


def _run(source: str, files: list[str], **options: Any) -> None:
    from trcd_asp.report.exports import require_options, require_writable, save_all
    from trcd_asp.results.saved import load_either

    require_options([*map(require_writable, files)], **options)
    save_all(load_either(source), files, **options)
